package report

import (
	"encoding/json"
	"io"

	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// NewJSON returns the JSON Lines format: one object for every input.
func NewJSON(w io.Writer) Format {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return jsonLines{encoder}
}

type jsonLines struct{ encoder *json.Encoder }

// Scripts depend on these field names: add to them, but never rename one.
type (
	jsonFile struct {
		File     string        `json:"file"`
		Barriers []jsonBarrier `json:"barriers"`
		Findings []jsonFinding `json:"findings"`
		Changes  []jsonChange  `json:"changes"`
	}
	jsonSync struct {
		Execution jsonOperand `json:"execution,omitzero"`
		Memory    jsonOperand `json:"memory"`
		Semantics jsonOperand `json:"semantics"`
	}
	jsonBarrier struct {
		Offset int    `json:"offset"`
		Op     string `json:"op"`
		jsonSync
		Form       *string    `json:"form"`
		Function   string     `json:"function"`
		Uniformity string     `json:"uniformity,omitempty"`
		Source     jsonSource `json:"source,omitzero"`
		*jsonExplanation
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
		Offset  int       `json:"offset"`
		Op      string    `json:"op"`
		Before  jsonSync  `json:"before"`
		After   *jsonSync `json:"after"`
		Pass    string    `json:"pass"`
		Reason  string    `json:"reason"`
		GivenUp string    `json:"given_up,omitempty"`
	}
)

// A jsonOperand is a number, null when it is unknown, or left out when it is
// the zero value.
type jsonOperand struct {
	present bool
	value   *uint32
}

func (o jsonOperand) IsZero() bool                 { return !o.present }
func (o jsonOperand) MarshalJSON() ([]byte, error) { return json.Marshal(o.value) }

func (j jsonLines) Write(file *File) error {
	out := jsonFile{
		File:     file.Path,
		Barriers: convert(file.Barriers, barrierJSON),
		Findings: convert(file.Findings, findingJSON),
		Changes:  convert(file.Changes, changeJSON),
	}
	if file.Translate {
		explained := map[barrier.Sync]*jsonExplanation{}
		for i, b := range file.Barriers {
			if explained[b.Sync] == nil {
				explained[b.Sync] = explanationJSON(b.Sync)
			}
			out.Barriers[i].jsonExplanation = explained[b.Sync]
		}
	}
	if file.Failure != nil {
		out.Findings = append(out.Findings, findingJSON(file.Failure.finding()))
	}
	return j.encoder.Encode(out)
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

func syncJSON(s barrier.Sync) jsonSync {
	operand := func(which barrier.Operands, value uint32) jsonOperand {
		if s.Unknown&which != 0 {
			return jsonOperand{present: true}
		}
		return jsonOperand{present: true, value: &value}
	}
	out := jsonSync{
		Memory:    operand(barrier.MemoryOperand, uint32(s.Memory)),
		Semantics: operand(barrier.SemanticsOperand, uint32(s.Semantics)),
	}
	if !s.Fence {
		out.Execution = operand(barrier.ExecutionOperand, uint32(s.Execution))
	}
	return out
}

func barrierJSON(b Barrier) jsonBarrier {
	out := jsonBarrier{Offset: b.Offset, Op: b.Op().String(), jsonSync: syncJSON(b.Sync), Function: b.Function}
	if form := b.Form.String(); form != "" {
		out.Form = &form
	}
	if b.Verdict != nil {
		out.Uniformity, out.Source = b.Verdict.Uniformity.String(), sourceJSON(b.Verdict.Source)
	}
	return out
}

func findingJSON(f validate.Finding) jsonFinding {
	return jsonFinding{
		Rule: f.Rule, Severity: f.Severity.String(), Offset: f.Offset, Message: f.Message, VUID: f.VUID, Help: f.Help,
		Witness:   witnessJSON(f.Witness),
		jsonPlace: placeJSON(f.Location),
		Notes:     convert(f.Notes, func(n validate.Note) jsonNote { return jsonNote{n.Offset, n.Message, placeJSON(n.Location)} }),
	}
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
	out := jsonChange{Offset: c.Offset, Op: c.Before.Op().String(), Before: syncJSON(c.Before), Pass: c.Pass, Reason: c.Reason, GivenUp: c.GivenUp}
	if !c.Removed {
		out.After = new(syncJSON(c.After))
	}
	return out
}
