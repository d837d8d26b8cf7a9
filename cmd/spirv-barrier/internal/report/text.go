package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/terminal"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// maxQuoted is how many characters of a name or a source line are shown. A
// generated shader can be one line long.
const maxQuoted = 200

// A style is the parameter of an ANSI escape sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	cyan   style = "1;36"
)

// TextOptions chooses how the text format looks.
type TextOptions struct {
	Colour bool
	// Merge shows a finding once, with all the modules that have it. Such findings wait for the end of the run.
	Merge bool
}

// NewText returns the format for people, which reads like a compiler's. It
// leaves out a File's Failure, which belongs on standard error.
func NewText(w io.Writer, options TextOptions) Format {
	t := &text{TextOptions: options, out: w}
	t.merger.emit = t.merged
	return t
}

// DisplayName is how text names the input at path.
func DisplayName(path string) string {
	if path == batch.Stream {
		return "<stdin>"
	}
	return path
}

type text struct {
	TextOptions
	out    io.Writer
	module string // The name of the input being reported.
	buffer bytes.Buffer
	totals summary
	merger merger
	// reliance holds the first lines that say what proofs rest on, until the findings have been shown.
	reliance [][2]string
	relying  int

	translated map[barrier.Sync]int // The offsets in this input at which each was shown.
}

func (t *text) Write(file *File) error {
	t.totals.add(file)
	t.module = file.Name()
	t.translated = map[barrier.Sync]int{}
	for _, b := range file.Barriers {
		t.barrier(b)
		if file.Translate {
			t.translateOnce(b.Barrier)
		}
		t.spill()
	}
	if file.Changes != nil {
		for c := range file.Changes {
			t.change(c)
			t.spill()
		}
	}
	t.merger.add(file, byCause(file.Findings))
	if !t.Merge {
		t.merger.flush()
	}
	t.module = file.Name()
	for _, shared := range file.Shared {
		t.sharedMemory(shared)
	}
	t.proofs(file)
	if file.Outcome != "" {
		t.print(bold, t.module+":")
		t.line(" " + file.Outcome)
	}
	_, err := t.buffer.WriteTo(t.out)
	return err
}

// proofs says what a file's rest on. For races, that is left out where it is
// only the configuration that was asked about, so that a clean module prints nothing.
func (t *text) proofs(file *File) {
	r := file.Races
	if r != nil && file.Translate {
		t.print(bold, t.module+":")
		t.line(fmt.Sprintf(" races within a workgroup: shared memory %s, buffers %s", r.Shared, r.Buffers))
	}
	takenOnTrust := r != nil && beyondConfiguration(r.ProvedFor)
	if flags := file.reliedOn(); flags != nil && (file.ReliedOn.Flags() != nil || takenOnTrust || file.Translate) {
		t.relying++
		if len(t.reliance) < maxReliance {
			t.reliance = append(t.reliance, [2]string{t.module, shellWords(flags)})
		}
	}
	if !t.Merge {
		t.showReliance()
	}
}

// beyondConfiguration reports whether some settings say what only the application can vouch for.
func beyondConfiguration(o barrier.RunOptions) bool {
	return o.Assume != nil || o.LocalSize != [3]uint32{} || o.Dispatch != [3]uint32{}
}

// maxReliance is how many modules are worth a line each for that.
const maxReliance = 10

func (t *text) showReliance() {
	if t.relying > maxReliance {
		t.line(fmt.Sprintf("the proofs of %d modules and variants rely on their settings, which --format json lists", t.relying))
		t.reliance = nil
	}
	for _, line := range t.reliance {
		t.print(bold, line[0]+":")
		t.line(" relies on " + line[1])
	}
	t.reliance, t.relying = nil, 0
}

func (t *text) merged(f *merged) {
	t.module = f.file.Name()
	t.totals.addFinding(f)
	t.finding(f.group[0], f.group[1:])
	if f.copies > 0 {
		t.line("    also at " + Count(f.copies, "other place") + " in this module")
	}
	if others := f.others(); others != "" {
		t.line("    also in " + others)
	}
	t.spill()
}

// Close sums up a run over several modules.
func (t *text) Close() error {
	t.merger.flush()
	t.showReliance()
	for _, line := range t.totals.lines() {
		t.line(line)
	}
	_, err := t.buffer.WriteTo(t.out)
	return err
}

func (t *text) barrier(b Barrier) {
	t.print(bold, t.address(b.Offset)+":")
	t.line(" " + b.Op().String() + " " + b.Describe())

	form := "no portable form"
	if name := b.Form.String(); name != "" {
		form = "form " + name
	}
	stages := "reached by no entry point"
	if len(b.Stages) > 0 {
		stages = strings.Join(convert(b.Stages, grammar.ExecutionModel.String), ", ")
	}
	if b.Function != "" {
		stages = "in " + clip(b.Function) + " (" + stages + ")"
	}
	t.print(plain, "    "+stages+"; "+form)
	if b.Verdict == nil {
		t.line("")
		return
	}
	t.print(plain, "; ")
	t.print(uniformityStyle(b.Verdict.Uniformity), b.Verdict.Uniformity.String())
	t.line("")
	if source := b.Verdict.Source; source.Line != 0 && source.File != "" {
		t.line("    at " + t.position(barrier.Location{Source: source}))
	}
	t.quote(b.Verdict.Source)
	if b.Verdict.Separates != nil {
		t.separation(b.Verdict.Separates)
	}
}

// separation shows each pair of places once, since a line may hold many accesses.
func (t *text) separation(s *Separation) {
	const most = 8
	shown := map[[2]string]bool{}
	for _, pair := range s.Pairs {
		places := [2]string{t.position(pair.First), t.position(pair.Second)}
		if !shown[places] && len(shown) < most {
			t.line("    separates " + places[0] + " from " + places[1])
		}
		shown[places] = true
	}
	switch {
	case len(shown) > most:
		t.line("    and " + Count(len(shown)-most, "more pair") + ", which --format json has")
	case len(shown) == 0 && s.Complete:
		t.line("    alone separates no two accesses that may meet")
	}
	if !s.Complete {
		t.line("    may separate more: the analysis gave up")
	}
}

func uniformityStyle(u barrier.Uniformity) style {
	switch u {
	case barrier.Divergent:
		return red
	case barrier.Unproven, barrier.NotAnalyzed:
		return yellow
	default:
		return plain
	}
}

// spill passes on what has gathered, once there is enough. The error of a
// writer that has failed comes again with the next write.
func (t *text) spill() {
	if t.buffer.Len() >= 64<<10 {
		_, _ = t.buffer.WriteTo(t.out)
	}
}

// finding shows one, and the places of the others that have its cause.
func (t *text) finding(f validate.Finding, others []validate.Finding) {
	t.heading(f.Location, severityStyle(f.Severity), f.Severity.String(), f.Message+" ["+string(f.Rule)+"]")
	t.context(f.Location)
	if f.VUID != "" {
		t.line("    see " + f.VUID)
	}
	previous := f.Location
	for _, note := range f.Notes {
		t.heading(note.Location, cyan, "note", note.Message)
		switch source := note.Source; {
		case note.Location == f.Location || note.Location == previous:
		case source.Line == 0 || source.File == "":
			t.context(note.Location)
		case source.Line != previous.Source.Line || source.File != previous.Source.File:
			t.quote(source)
		}
		previous = note.Location
	}
	for _, other := range others {
		t.heading(other.Location, cyan, "note", "the same branch stands before this one too")
		t.context(other.Location)
	}
	if f.Witness != nil {
		t.line("    replay: " + replayCommand(f.Witness))
	}
	if f.Help != "" {
		t.print(plain, "    ")
		t.print(green, "help:")
		t.line(" " + f.Help)
	}
}

func severityStyle(severity validate.Severity) style {
	switch severity {
	case validate.SeverityError:
		return red
	case validate.SeverityWarning:
		return yellow
	default:
		return cyan
	}
}

func (t *text) heading(at barrier.Location, labelStyle style, label, message string) {
	t.print(bold, t.position(at)+":")
	t.print(plain, " ")
	t.print(labelStyle, label+":")
	t.line(" " + message)
}

// context shows the source line, or else the function and the instruction.
func (t *text) context(at barrier.Location) {
	var where []string
	if at.Function != "" {
		where = append(where, "in "+clip(at.Function))
	}
	if at.Source.Line != 0 {
		// The heading named the source, and many modules may be built from it.
		where = append(where, "at "+t.address(at.Offset))
	}
	parts := []string{strings.Join(where, " "), clip(at.Instruction)}
	if t.quote(at.Source) {
		parts[1] = ""
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) > 0 {
		t.line("    " + strings.Join(parts, ": "))
	}
}

// quote shows a source line, and reports whether the module embeds it.
func (t *text) quote(source barrier.Source) bool {
	code := strings.TrimSpace(source.Text)
	if code != "" {
		t.line(fmt.Sprintf("%5d | %s", source.Line, strings.ReplaceAll(clip(code), "\t", " ")))
	}
	return code != ""
}

func (t *text) position(at barrier.Location) string {
	switch source := at.Source; {
	case source.Line == 0 || source.File == "":
		return t.address(at.Offset)
	case source.Column == 0:
		return fmt.Sprintf("%s:%d", source.File, source.Line)
	default:
		return fmt.Sprintf("%s:%d:%d", source.File, source.Line, source.Column)
	}
}

func (t *text) address(offset int) string { return fmt.Sprintf("%s:%#x", t.module, offset) }

// print is the only way text gets into a report, so all of it is escaped.
func (t *text) print(s style, content string) {
	content = terminal.Escape(content)
	if t.Colour && s != plain {
		content = "\x1b[" + string(s) + "m" + content + "\x1b[0m"
	}
	t.buffer.WriteString(content)
}

func (t *text) line(content string) {
	t.print(plain, content)
	t.buffer.WriteByte('\n')
}

func clip(s string) string {
	count := 0
	for i := range s {
		count++
		if count > maxQuoted {
			return s[:i] + "..."
		}
	}
	return s
}
