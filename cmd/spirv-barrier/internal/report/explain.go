package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/rulebook"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/syncjson"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// An Explainer prints what the explain command has to say.
type Explainer struct {
	To           io.Writer
	JSON, Colour bool
}

type (
	jsonExplanation struct {
		Meaning      string            `json:"meaning"`
		Translations []jsonTranslation `json:"translations"`
	}
	jsonTranslation struct {
		Language barrier.Language `json:"language"`
		Fidelity barrier.Fidelity `json:"fidelity"`
		Code     string           `json:"code,omitempty"`
		Note     string           `json:"note,omitempty"`
	}
	jsonSpelling struct {
		Op     string `json:"op"`
		Opcode uint16 `json:"opcode"`
		syncjson.Operands
		Names jsonNames `json:"names"`
		Form  *string   `json:"form"`
		*jsonExplanation
		Remark string `json:"remark,omitempty"`
	}
	jsonNames struct {
		Execution string `json:"execution,omitempty"`
		Memory    string `json:"memory"`
		Semantics string `json:"semantics"`
	}
	jsonRule struct {
		Rule     validate.RuleID  `json:"rule"`
		Severity string           `json:"severity"`
		Summary  string           `json:"summary"`
		Reason   string           `json:"reason"`
		Bad      rulebook.Example `json:"bad"`
		Good     rulebook.Example `json:"good"`
	}
)

func explanationJSON(s barrier.Sync) *jsonExplanation {
	return &jsonExplanation{s.Meaning(), convert(s.Translate(), func(t barrier.Translation) jsonTranslation { return jsonTranslation(t) })}
}

// formOf names the form that a barrier is, letter for letter, or returns "".
func formOf(s barrier.Sync) string {
	for form := barrier.WorkgroupForm; form <= barrier.StorageWorkgroupForm; form++ {
		if form.Sync() == s {
			return form.String()
		}
	}
	return ""
}

// Barrier prints a barrier in every language.
func (e Explainer) Barrier(s barrier.Sync, remark string) error {
	form := formOf(s)
	if e.JSON {
		out := jsonSpelling{
			Op: s.Op().String(), Opcode: uint16(s.Op()), Operands: syncjson.Of(s), jsonExplanation: explanationJSON(s), Remark: remark,
			Names: jsonNames{Memory: s.Memory.String(), Semantics: s.Semantics.String()},
		}
		if !s.Fence {
			out.Names.Execution = s.Execution.String()
		}
		if form != "" {
			out.Form = &form
		}
		return e.encode(out)
	}
	t := text{TextOptions: TextOptions{Colour: e.Colour}, out: e.To}
	t.print(bold, s.Op().String()+" "+s.Describe())
	t.line("")
	t.line(s.Meaning())
	if form != "" {
		t.line("It is the portable form " + form + ".")
	}
	if remark != "" {
		t.line(remark)
	}
	t.line("")
	t.translations(append([]barrier.Translation{{
		Language: "SPIR-V", Fidelity: barrier.Exact, Code: fmt.Sprintf("%v %v, opcode %d", s.Op(), s, uint16(s.Op())),
	}}, s.Translate()...))
	return t.Close()
}

// Rule prints a rule's page.
func (e Explainer) Rule(page rulebook.Page) error {
	if e.JSON {
		return e.encode(jsonRule{page.ID, page.Severity.String(), page.Summary, strings.ReplaceAll(page.Reason, "\n", " "), page.Bad, page.Good})
	}
	t := text{TextOptions: TextOptions{Colour: e.Colour}, out: e.To}
	t.print(bold, string(page.ID))
	t.line(" (" + page.Severity.String() + "): " + page.Summary)
	t.line("")
	t.block("", page.Reason)
	t.example(red, "Bad:", page.Bad)
	t.example(green, "Good:", page.Good)
	return t.Close()
}

func (e Explainer) encode(value any) error {
	_, err := fmt.Fprintf(e.To, "%s\n", marshal(value))
	return err
}

func (t *text) example(s style, label string, e rulebook.Example) {
	t.line("")
	t.print(s, label)
	t.line(" " + e.Command)
	t.block("    ", e.Source)
}

func (t *text) block(indent, lines string) {
	for line := range strings.Lines(lines) {
		t.line(indent + strings.TrimRight(line, "\r\n"))
	}
}

// translateOnce shows what a barrier means where the module first has it, and
// points back there afterwards, so that a long list stays short.
func (t *text) translateOnce(b barrier.Barrier) {
	if first, shown := t.translated[b.Sync]; shown {
		t.line(fmt.Sprintf("    translated at %#x", first))
		return
	}
	t.translated[b.Sync] = b.Offset
	t.line("    " + b.Meaning())
	if b.Unknown == 0 {
		t.translations(b.Translate())
	}
}

func (t *text) translations(all []barrier.Translation) {
	for _, tr := range all {
		s := green
		switch tr.Fidelity {
		case barrier.Stronger:
			s = yellow
		case barrier.Impossible:
			s = red
		}
		t.print(plain, fmt.Sprintf("    %-9s", tr.Language))
		t.print(s, fmt.Sprintf("%-11s", tr.Fidelity))
		if tr.Code != "" && tr.Note != "" {
			t.line(tr.Code + "  // " + tr.Note)
		} else {
			t.line(tr.Code + tr.Note)
		}
	}
}
