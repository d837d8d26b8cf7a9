// Package dot draws a module's control flow in Graphviz's language.
package dot

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/source"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

const (
	// maxLines is how many source lines a block shows, besides those of its
	// barriers, calls and branch.
	maxLines = 4
	// How many characters are shown of a name or a source line, and of the title.
	maxWidth, maxTitle = 72, 200
)

// Draw returns a cluster for each function, with calls, barriers and divergent
// branches marked. Of a broken module it draws what it can.
func Draw(f *facts.Cache, title string) []byte {
	d := &drawing{facts: f, p: f.Program(), g: f.Graph(), sound: f.Analyzable() == nil, branches: &uniform.Result{}}
	if d.sound {
		d.branches = f.AskUniform(uniform.Branches, d.g.Branches())
	}
	d.printf("digraph {\n")
	d.printf("graph [label=<%s> labelloc=t fontname=Helvetica ranksep=0.3]\n", dotText(title, maxTitle))
	d.printf("node [shape=plain fontname=Courier fontsize=11]\n")
	d.printf("edge [fontname=Helvetica fontsize=10 arrowsize=0.7]\n")
	for id := range d.g.Functions {
		d.function(program.FuncID(id))
	}
	for _, function := range d.p.Functions {
		for _, call := range function.Calls {
			d.call(call)
		}
	}
	d.printf("}\n")
	return d.out.Bytes()
}

type drawing struct {
	facts    *facts.Cache
	p        *program.Program
	g        *cfg.Graph
	sound    bool
	branches *uniform.Result
	out      bytes.Buffer
}

func (d *drawing) printf(format string, args ...any) { fmt.Fprintf(&d.out, format, args...) }

func (d *drawing) function(id program.FuncID) {
	function := d.g.Functions[id]
	d.printf("subgraph cluster_%d {\n", id)
	d.printf("graph [label=<%s> labeljust=l style=rounded color=gray60]\n", dotText(d.p.FuncName(id), maxWidth))
	for b := function.Entry; b < function.End; b++ {
		d.block(b)
		d.edges(b)
	}
	d.printf("}\n")
}

func (d *drawing) block(id cfg.BlockID) {
	block := &d.g.Blocks[id]
	d.printf("b%d [label=<<table cellborder=\"0\" cellspacing=\"0\" color=\"gray40\">\n", id)
	heading := fmt.Sprintf("%%%d", d.p.Inst(block.Label).Result())
	switch {
	case !block.Reachable():
		heading += " (unreachable)"
	case block.Continue != cfg.NoBlock:
		heading += " (loop)"
	}
	d.row("gray92", heading)

	var shown source.Position
	lines := 0
	for at := block.Label + 1; at <= block.Last; at++ {
		in := d.p.Inst(at)
		mark, fill := d.mark(in)
		here := d.facts.Source().Position(at)
		if !idle(in.Op()) && here.Line != 0 && (here.Line != shown.Line || here.File != shown.File) {
			lines++
			if lines <= maxLines || mark != "" || at == block.Last {
				d.row("white", sourceLabel(here))
				shown = here
			} else if lines == maxLines+1 {
				d.row("white", "...")
			}
		}
		if mark != "" {
			d.row(fill, mark)
		}
	}
	d.printf("</table>>]\n")
}

// idle tells debug instructions and the jump that ends a block, which often carry a stale line.
func idle(op grammar.Op) bool {
	return op == grammar.OpLine || op == grammar.OpNoLine || op == grammar.OpBranch || op == grammar.OpVariable
}

func sourceLabel(at source.Position) string {
	if code := strings.TrimSpace(at.Text); code != "" {
		return fmt.Sprintf("%d | %.*s", at.Line, maxWidth, code)
	}
	return fmt.Sprintf("%s:%d", at.File[strings.LastIndexAny(at.File, `/\`)+1:], at.Line)
}

var fills = [...]string{
	uniform.NotAnalyzed: "#ddd0f0",
	uniform.Uniform:     "#b9e6b9",
	uniform.Unproven:    "#fff0a0",
	uniform.Divergent:   "#ff9c9c",
	uniform.Exempt:      "#d5e5f5",
}

// mark returns the row that an instruction gets, if it gets one.
func (d *drawing) mark(in spirv.Inst) (text, fill string) {
	switch in.Op() {
	case grammar.OpControlBarrier, grammar.OpMemoryBarrier:
		s, kind := order.Read(in), "barrier"
		if s.Fence {
			kind = "fence"
		}
		verdict := d.facts.BarrierVerdict(in)
		return fmt.Sprintf("%s %s at %#x: %s", kind, s, in.Offset(), verdict), fills[verdict]
	case grammar.OpFunctionCall:
		return "call " + d.p.FuncName(d.p.Func(in.ID(2))), "white"
	case grammar.OpReturn, grammar.OpReturnValue:
		return "return", "white"
	case grammar.OpBranchConditional, grammar.OpSwitch:
		switch d.branches.At(in.Index()) {
		case uniform.Divergent:
			return "divergent branch", "#ffd29c"
		case uniform.Unproven:
			return "unproven branch", "#fff0a0"
		default:
		}
	}
	return "", ""
}

func (d *drawing) row(fill, text string) {
	d.printf("<tr><td align=\"left\" bgcolor=\"%s\">%s</td></tr>\n", fill, dotText(text, maxWidth))
}

func (d *drawing) edges(from cfg.BlockID) {
	last := d.p.Inst(d.g.Blocks[from].Last)
	succs := d.g.Succs(from)
	divergent := d.branches.At(last.Index()) == uniform.Divergent
	for _, to := range succs {
		var attributes []string
		if d.sound && len(succs) == 2 && last.Op() == grammar.OpBranchConditional {
			taken := last.Def(1).Index() == d.g.Blocks[to].Label
			attributes = append(attributes, fmt.Sprintf(`label=" %t"`, taken))
		}
		if divergent {
			attributes = append(attributes, `color="#d96c00" penwidth=2`)
		}
		d.printf("b%d -> b%d [%s]\n", from, to, strings.Join(attributes, " "))
	}
}

func (d *drawing) call(call program.Call) {
	from, callee := d.g.BlockOf(d.p.Inst(call.At)), d.g.Functions[call.Callee]
	if from != cfg.NoBlock && callee.Entry != callee.End {
		d.printf("b%d -> b%d [style=dashed color=gray40]\n", from, callee.Entry)
	}
}

// dotText makes the first width characters of s into text for an HTML-like
// label, where markup, entities and escapes such as \N would otherwise act.
func dotText(s string, width int) string {
	if s == "" {
		return " " // An empty label is a syntax error.
	}
	var text strings.Builder
	for ; s != "" && width > 0; width-- {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\t':
			text.WriteByte(' ')
		case r == '\\':
			text.WriteString(`\\`)
		case strings.ContainsRune(`<>&"`, r):
			fmt.Fprintf(&text, "&#%d;", r)
		case !unicode.IsPrint(r) || r == utf8.RuneError:
			text.WriteString(`\` + strings.Trim(strconv.QuoteToASCII(s[:size]), `"`))
		default:
			text.WriteRune(r)
		}
		s = s[size:]
	}
	if s != "" {
		text.WriteString("...")
	}
	return text.String()
}
