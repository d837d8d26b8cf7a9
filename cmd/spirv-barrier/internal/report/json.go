package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/safejson"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/syncjson"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// NewJSON returns the JSON Lines format: one object for every module and variant.
func NewJSON(w io.Writer) Format { return jsonLines{bufio.NewWriter(w)} }

type jsonLines struct{ out *bufio.Writer }

// Scripts depend on these field names: add to them, but never rename one.
// Those of the line itself are in Write.
type (
	jsonBarrier struct {
		Offset int    `json:"offset"`
		Op     string `json:"op"`
		syncjson.Operands
		Form       *string         `json:"form"`
		Function   string          `json:"function"`
		Uniformity string          `json:"uniformity,omitempty"`
		Source     jsonSource      `json:"source,omitzero"`
		Separates  *jsonSeparation `json:"separates,omitempty"`
		*jsonExplanation
	}
	jsonSeparation struct {
		Pairs    [][2]jsonAccess `json:"pairs"`
		Complete bool            `json:"complete"`
	}
	jsonAccess struct {
		Offset int `json:"offset"`
		jsonPlace
	}
	jsonFinding struct {
		Rule     validate.RuleID `json:"rule"`
		Severity string          `json:"severity"`
		Offset   int             `json:"offset"`
		Message  string          `json:"message"`
		VUID     string          `json:"vuid,omitempty"`
		jsonPlace
		Notes   []jsonNote   `json:"notes"`
		Help    string       `json:"help,omitempty"`
		Witness *jsonWitness `json:"witness,omitempty"`
		Cause   int          `json:"cause,omitempty"`
	}
	jsonIgnored struct {
		jsonFinding
		Reason string `json:"reason"`
	}
	jsonTunable struct {
		Flag    string `json:"flag"`
		Name    string `json:"name,omitempty"`
		Alias   string `json:"alias,omitempty"`
		Type    string `json:"type,omitempty"`
		Value   string `json:"value,omitempty"`
		Decides bool   `json:"decides"`
	}
	jsonPlace struct {
		Function    string     `json:"function,omitempty"`
		Instruction string     `json:"instruction,omitempty"`
		Source      jsonSource `json:"source,omitzero"`
	}
	jsonSource struct {
		File   string `json:"file"`
		Line   int    `json:"line"`
		Column int    `json:"column,omitempty"`
		Text   string `json:"text,omitempty"`
	}
	jsonNote struct {
		Offset  int    `json:"offset"`
		Message string `json:"message"`
		jsonPlace
	}
	jsonChange struct {
		Offset   int                `json:"offset"`
		Op       string             `json:"op"`
		Before   *syncjson.Operands `json:"before"`
		After    *syncjson.Operands `json:"after"`
		Pass     string             `json:"pass"`
		Reason   string             `json:"reason"`
		GivenUp  string             `json:"given_up,omitempty"`
		Source   jsonSource         `json:"source,omitzero"`
		Notes    []jsonNote         `json:"notes,omitempty"`
		Warnings []jsonNote         `json:"warnings,omitempty"`
	}
)

// Write streams the arrays, since a module can have a million barriers.
func (j jsonLines) Write(file *File) error {
	fmt.Fprintf(j.out, `{"file":%s`, marshal(file.Path))
	if file.Member != "" {
		fmt.Fprintf(j.out, `,"member":%s`, marshal(file.Member))
	}
	if file.Variant != "" {
		fmt.Fprintf(j.out, `,"variant":%s`, marshal(file.Variant))
	}
	fmt.Fprint(j.out, `,"barriers":[`)
	j.barriers(file)
	findings := convert(file.Findings, findingJSON)
	if file.Failure != nil {
		findings = append(findings, findingJSON(file.Failure.finding()))
	}
	fmt.Fprintf(j.out, `],"findings":%s,"changes":[`, marshal(findings))
	if file.Changes != nil {
		i := 0
		for c := range file.Changes {
			j.element(i, marshal(changeJSON(c)))
			i++
		}
	}
	fmt.Fprint(j.out, "]")
	if file.Shared != nil {
		fmt.Fprintf(j.out, `,"shared_memory":%s`, marshal(convert(file.Shared, sharedMemoryJSON)))
	}
	if r := file.Races; r != nil {
		fmt.Fprintf(j.out, `,"races":{"shared":%s,"buffers":%s}`, marshal(r.Shared), marshal(r.Buffers))
	}
	if flags := file.reliedOn(); flags != nil {
		fmt.Fprintf(j.out, `,"relied_on":%s`, marshal(flags))
	}
	if file.Ignored != nil {
		ignored := convert(file.Ignored, func(f Ignored) jsonIgnored { return jsonIgnored{findingJSON(f.Finding), f.Reason} })
		fmt.Fprintf(j.out, `,"ignored":%s`, marshal(ignored))
	}
	if file.Match != "" {
		fmt.Fprintf(j.out, `,"settings":%s`, marshal(convert(file.Tunables, tunableJSON)))
	}
	fmt.Fprintln(j.out, "}")
	return j.out.Flush()
}

func (j jsonLines) barriers(file *File) {
	explained := map[barrier.Sync]*jsonExplanation{}
	for i, b := range file.Barriers {
		if file.Translate && explained[b.Sync] == nil {
			explained[b.Sync] = explanationJSON(b.Sync)
		}
		out := barrierJSON(b)
		out.jsonExplanation = explained[b.Sync]
		j.element(i, marshal(out))
	}
}

// element writes an array's object number i. Flush reports a failure.
func (j jsonLines) element(i int, encoded []byte) {
	if i > 0 {
		_ = j.out.WriteByte(',')
	}
	_, _ = j.out.Write(encoded)
}

// marshal is for this package's types, none of which can fail to encode.
func marshal[T any](value T) []byte {
	encoded, _ := safejson.Marshal(value)
	return encoded
}

func (jsonLines) Close() error { return nil }

// convert never returns nil, which would be encoded as null.
func convert[From, To any](items []From, f func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}

func barrierJSON(b Barrier) jsonBarrier {
	out := jsonBarrier{Offset: b.Offset, Op: b.Op().String(), Operands: syncjson.Of(b.Sync), Function: b.Function}
	if form := b.Form.String(); form != "" {
		out.Form = &form
	}
	if b.Verdict != nil {
		out.Uniformity, out.Source = b.Verdict.Uniformity.String(), sourceJSON(b.Verdict.Source)
		out.Separates = separationJSON(b.Verdict.Separates)
	}
	return out
}

func separationJSON(s *Separation) *jsonSeparation {
	if s == nil {
		return nil
	}
	pair := func(p barrier.Separated) [2]jsonAccess {
		return [2]jsonAccess{{p.First.Offset, placeJSON(p.First)}, {p.Second.Offset, placeJSON(p.Second)}}
	}
	return &jsonSeparation{convert(s.Pairs, pair), s.Complete}
}

func findingJSON(f validate.Finding) jsonFinding {
	return jsonFinding{
		Rule: f.Rule, Severity: f.Severity.String(), Offset: f.Offset, Message: f.Message, VUID: f.VUID, Help: f.Help,
		Witness: witnessJSON(f.Witness), Cause: f.Cause,
		jsonPlace: placeJSON(f.Location),
		Notes:     convert(f.Notes, noteJSON),
	}
}

func noteJSON(n validate.Note) jsonNote { return jsonNote{n.Offset, n.Message, placeJSON(n.Location)} }

func tunableJSON(t barrier.Tunable) jsonTunable {
	return jsonTunable{t.Flag, t.Name, t.Alias, t.Type, t.Value, t.Decides}
}

func placeJSON(at validate.Location) jsonPlace {
	return jsonPlace{Function: at.Function, Instruction: clip(at.Instruction), Source: sourceJSON(at.Source)}
}

func sourceJSON(source barrier.Source) jsonSource {
	if source.Line == 0 {
		return jsonSource{}
	}
	return jsonSource{source.File, source.Line, source.Column, clip(source.Text)}
}

func changeJSON(c rewrite.Change) jsonChange {
	out := jsonChange{Offset: c.Offset, Op: c.Before.Op().String(), Pass: c.Pass, Reason: c.Reason, GivenUp: c.GivenUp}
	if !c.Inserted {
		out.Before = new(syncjson.Of(c.Before))
	}
	if c.Account != nil {
		out.Source = sourceJSON(c.Source)
		out.Notes, out.Warnings = convert(c.Account.Notes, noteJSON), convert(c.Account.Warnings, noteJSON)
	}
	if !c.Removed {
		out.After = new(syncjson.Of(c.After))
	}
	return out
}
