// Package source maps instructions to the author's text, from OpLine and from
// NonSemantic.Shader.DebugInfo.100. It reads only what the module embeds, and
// never opens a path that the module names.
package source

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
)

// The instructions of NonSemantic.Shader.DebugInfo that matter here, and the
// argument at which an extended instruction's own operands start.
const (
	debugInfo            = "NonSemantic.Shader.DebugInfo"
	debugSource          = 35
	debugSourceContinued = 102
	debugLine            = 103
	debugNoLine          = 104
	firstOperand         = 4
)

// maxText bounds a file name or a line, in bytes. Many findings may quote one.
const maxText = 400

// Position is a place in a source file. Line is 0 where nothing is known.
type Position struct {
	File         string
	Line, Column int
	Text         string
}

// Map answers for the instructions of one module.
type Map struct {
	m *spirv.Module
	// spans holds, in order, each place where the line in force changes.
	spans []span
	// embedded holds the parts of each text, by the OpString of its file's name.
	embedded map[spirv.ID][]part
	files    map[spirv.ID]*file
	budget   int // how many more bytes of text may be read
}

type span struct {
	from spirv.Index
	line spirv.Inst // an OpLine or a DebugLine, or the zero Inst
}

// part is a string operand.
type part struct {
	in  spirv.Inst
	arg int
}

type file struct {
	name  string
	lines []line // by number
}

type line struct {
	number int
	text   string
}

// text returns that of a line. A number that is given twice has none, as either could be meant.
func (f *file) text(number int) string {
	i, found := slices.BinarySearchFunc(f.lines, number, func(l line, number int) int { return cmp.Compare(l.number, number) })
	if !found || i+1 < len(f.lines) && f.lines[i+1].number == number {
		return ""
	}
	return clip(f.lines[i].text)
}

// New indexes a module's debug information.
func New(m *spirv.Module) *Map {
	s := &Map{m: m, spans: make([]span, 1), embedded: map[spirv.ID][]part{}, files: map[spirv.ID]*file{}}
	// The two kinds of line are in force independently. Where both are, the
	// newer kind wins, as producers that emit both keep that one precise.
	var core, extended spirv.Inst
	var continued spirv.ID
	embed := func(name spirv.ID, text part) {
		if continued = 0; len(s.embedded[name]) == 0 && text.arg < len(text.in.Args()) {
			continued, s.embedded[name] = name, []part{text}
		}
	}
	for in := range m.All() {
		// Many files may name one long string, so the module's size limits them all together.
		s.budget += 4 * len(in.Args())
		switch op := in.Op(); {
		case op == grammar.OpLine:
			core = in
		case op == grammar.OpNoLine:
			core = spirv.Inst{}
		case op == grammar.OpSource:
			embed(in.ID(2), part{in, 3})
		case op == grammar.OpSourceContinued:
			s.embedded[continued] = append(s.embedded[continued], part{in, 0})
		case op == grammar.OpExtInst && in.ExtSet().String() == debugInfo:
			switch in.Arg(3) {
			case debugLine:
				extended = in
			case debugNoLine:
				extended = spirv.Inst{}
			case debugSource:
				embed(in.ID(firstOperand), part{in.Def(firstOperand + 1), 1})
			case debugSourceContinued:
				s.embedded[continued] = append(s.embedded[continued], part{in.Def(firstOperand), 1})
			}
		case cfg.IsTerminator(op) || op == grammar.OpFunctionEnd:
			core, extended = spirv.Inst{}, spirv.Inst{}
			s.start(in.Index()+1, core)
			continue
		default:
			continue
		}
		s.start(in.Index(), cmp.Or(extended, core))
	}
	return s
}

// start puts a line in force from an instruction on.
func (s *Map) start(from spirv.Index, line spirv.Inst) {
	switch last := &s.spans[len(s.spans)-1]; {
	case last.from == from:
		last.line = line
	case last.line != line:
		s.spans = append(s.spans, span{from, line})
	}
}

// Position returns where an instruction came from.
func (s *Map) Position(at spirv.Index) Position {
	position, _ := s.find(at)
	return position
}

// maxComments is how many lines above an instruction are looked at.
const maxComments = 8

// Commentary returns an instruction's line, after those right above it that hold only a comment.
func (s *Map) Commentary(at spirv.Index) []string {
	position, f := s.find(at)
	if position.Text == "" {
		return nil
	}
	lines := []string{position.Text}
	for number := position.Line - 1; len(lines) <= maxComments && isComment(f.text(number)); number-- {
		lines = slices.Insert(lines, 0, f.text(number))
	}
	return lines
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*") && strings.Index(line, "*/") == len(line)-2
}

func (s *Map) find(at spirv.Index) (Position, *file) {
	i, exact := slices.BinarySearchFunc(s.spans, at, func(sp span, at spirv.Index) int { return cmp.Compare(sp.from, at) })
	if !exact {
		i--
	}
	if i < 0 || !s.spans[i].line.Exists() {
		return Position{}, nil
	}
	in := s.spans[i].line
	name, line, column := in.ID(0), uint64(in.Arg(1)), uint64(in.Arg(2))
	if in.Op() != grammar.OpLine {
		name = in.Def(firstOperand).ID(firstOperand)
		line, _ = in.Def(firstOperand + 1).Uint()
		column, _ = in.Def(firstOperand + 3).Uint()
	}
	if line == 0 || max(line, column) >= 1<<31 {
		return Position{}, nil
	}
	f := s.file(name)
	return Position{f.name, int(line), int(column), f.text(int(line))}, f
}

func (s *Map) file(name spirv.ID) *file {
	f := s.files[name]
	if f != nil {
		return f
	}
	f = new(file)
	if def := s.m.Def(name); def.Op() == grammar.OpString {
		var text strings.Builder
		for _, p := range s.embedded[name] {
			if s.budget -= 4 * len(p.in.Args()); s.budget >= 0 {
				text.WriteString(p.in.Text(p.arg))
			}
		}
		f.name = clip(def.Text(1))
		f.lines = numberLines(text.String(), f.name)
	}
	s.files[name] = f
	return f
}

// numberLines numbers the lines of a file's text as its compiler did. glslang
// puts a preamble and "#line 1" ahead of the text, and preprocessed text is
// full of such directives.
func numberLines(text, name string) (lines []line) {
	number, ours := 1, true
	for whole := range strings.Lines(text) {
		trimmed := strings.TrimSpace(whole)
		if next, in, ok := lineDirective(trimmed); ok {
			if in != "" {
				ours = in == name
			}
			number = next
			continue
		}
		if ours && trimmed != "" && !strings.HasPrefix(whole, "// OpModuleProcessed") {
			lines = append(lines, line{number, strings.TrimRight(whole, "\r\n")})
		}
		number++
	}
	slices.SortFunc(lines, func(a, b line) int { return cmp.Compare(a.number, b.number) })
	return lines
}

// lineDirective reads `#line 12` or `#line 12 "name"`.
func lineDirective(line string) (number int, name string, ok bool) {
	rest, ok := strings.CutPrefix(line, "#")
	if !ok || !strings.Contains(rest, "line") {
		return 0, "", false
	}
	fields := strings.Fields(rest)
	if len(fields) < 2 || fields[0] != "line" {
		return 0, "", false
	}
	if _, quoted, found := strings.Cut(rest, `"`); found {
		name, _, _ = strings.Cut(quoted, `"`)
	}
	number, err := strconv.Atoi(fields[1])
	return number, name, err == nil
}

func clip(text string) string {
	if len(text) > maxText {
		return strings.ToValidUTF8(text[:maxText], "") + "..."
	}
	return text
}
