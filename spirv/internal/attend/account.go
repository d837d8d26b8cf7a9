package attend

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Report tells an author what was done to one region, so that they can do the same in the source.
type Report struct {
	// Remark is on the meeting that stands for the region, and Barrier is that or one that it calls.
	Remark
	Barrier         spirv.Inst
	Notes, Warnings []Remark
}

// account gathers that during the layout.
type account struct {
	anyIdle bool
	notes   []Remark
	unsaid  int
	guarded []span
}

// span is the instructions from first up to end.
type span struct{ first, end spirv.Index }

// maxNotes keeps the report on a large region readable.
const maxNotes = 8

// note leaves out what has been said of the same line, as where a function was inlined.
func (l *layout) note(at spirv.Inst, message string) {
	line := l.line(at.Index())
	said := func(r Remark) bool { return line != 0 && r.Message == message && l.line(r.At.Index()) == line }
	switch {
	case slices.ContainsFunc(l.account.notes, said):
	case len(l.account.notes) == maxNotes:
		l.account.unsaid++
	default:
		l.account.notes = append(l.account.notes, Remark{at, message})
	}
}

// line returns that of an instruction, or 0.
func (p *planner) line(at spirv.Index) int { return p.facts.Source().Position(at).Line }

// firstLine returns the first that the code from a block on has, as far as its next branch.
func (p *planner) firstLine(at place) int {
	block := p.block(at)
	for in := range p.p.Range(block.Label+1, block.Last+1) {
		if line := p.line(in.Index()); line != 0 && in.Op() != grammar.OpPhi {
			return line
		}
	}
	return 0
}

// refuseAt takes a format with room for where a block's branch is.
func (l *layout) refuseAt(at place, format string) {
	branch := l.p.Inst(l.block(at).Last)
	where := fmt.Sprintf(" at %#x", branch.Offset())
	if line := l.line(branch.Index()); line != 0 {
		where = fmt.Sprintf(" at line %d", line)
	}
	l.refuse(l.chief.barrier, fmt.Sprintf(format, where))
}

// noteIdle is for an edge on which invocations become idle. It is worth a note if it skipped a meeting.
func (l *layout) noteIdle(from, to place) {
	l.account.anyIdle = true
	f, loop := l.r.function, l.scope.loop
	leavesLoop := loop != cfg.NoConstruct && !l.holds(loop, to)
	if !leavesLoop && len(l.meetingsIn(from+1, to)) == 0 {
		return
	}
	inLoop := to < f.end && l.loopOf(l.order[to]) != cfg.NoConstruct
	if inLoop || len(l.meetingsIn(to, f.end)) > 0 || f.followed {
		l.Rejoins = true
	}
	until := "the workgroup comes to where it was going"
	if to == f.end || l.onlyReturns(to) {
		until = l.p.FuncName(f.id) + " ends"
	} else if line := l.firstLine(to); line != 0 {
		until = "the workgroup comes to line " + strconv.Itoa(line)
	}
	l.note(l.p.Inst(l.block(from).Last), "an invocation that skipped ahead from here now stays, idle, until "+until)
}

// onlyReturns reports whether a block is the one return that an optimiser has left.
func (p *planner) onlyReturns(at place) bool {
	block := p.block(at)
	for in := range p.p.Range(block.Label+1, block.Last) {
		if !isMarker(in) && in.Op() != grammar.OpPhi {
			return false
		}
	}
	return p.ends(block)
}

func (l *layout) report() Report {
	meetings := l.meetingsOf(l.r)
	at := l.p.Inst(l.chief.at)
	what := "attend this barrier"
	if l.chief.callee != program.NoFunc {
		what = "make this call of " + l.p.FuncName(l.chief.callee) + ", and attend its barriers"
	}
	if len(meetings) > 1 {
		what += fmt.Sprintf(", and %d more", len(meetings)-1)
	}
	r := Report{Remark: Remark{at, "all invocations now " + what}, Barrier: l.p.Inst(l.chief.barrier)}
	r.Notes = l.account.notes
	if l.account.unsaid > 0 {
		r.Notes = append(r.Notes, Remark{at, fmt.Sprintf("and %d more such changes", l.account.unsaid)})
	}
	if f := l.r.function; f.flagged {
		r.Notes = append(r.Notes, Remark{at, l.p.FuncName(f.id) + " now takes a flag that says whether its caller is idle"})
	}
	r.Notes = append(r.Notes, Remark{at, "idle invocations skip " + l.guardedLines(meetings)})
	r.Warnings = l.unwritten(l.account.guarded)
	return r
}

// guardedLines names the lines of the guarded code that are in the file of the chief meeting.
func (l *layout) guardedLines(meetings []meeting) string {
	source := l.facts.Source()
	file := source.Position(l.chief.at).File
	guarded := map[int]bool{}
	for _, s := range l.account.guarded {
		for in := range l.p.Range(s.first, s.end) {
			idle := isMarker(in) || in.Op().Class() == grammar.ClassControlFlow
			if at := source.Position(in.Index()); !idle && at.Line != 0 && at.File == file {
				guarded[at.Line] = true
			}
		}
	}
	for _, in := range l.r.shared {
		if in.Exists() {
			guarded[l.line(in.Index())] = false
		}
	}
	for _, m := range meetings {
		guarded[l.line(m.at)] = false
	}
	ranges := rangesOf(guarded)
	const maxRanges = 16
	switch {
	case ranges == nil:
		return "everything but the barriers"
	case len(ranges) > maxRanges:
		ranges = append(ranges[:maxRanges], "and more")
	case len(ranges) == 1 && !strings.Contains(ranges[0], "-"):
		return "line " + ranges[0]
	}
	return "lines " + strings.Join(ranges, ", ")
}

// rangesOf joins the lines that are set, across short gaps such as braces and comments.
// It never joins across a line that is clear.
func rangesOf(lines map[int]bool) (ranges []string) {
	const maxGap = 3
	first, last := 0, 0
	flush := func() {
		if first == last && first != 0 {
			ranges = append(ranges, strconv.Itoa(first))
		} else if first != 0 {
			ranges = append(ranges, fmt.Sprintf("%d-%d", first, last))
		}
		first = 0
	}
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		if !lines[line] || line-last > maxGap+1 {
			flush()
		}
		if lines[line] && first == 0 {
			first = line
		}
		last = line
	}
	flush()
	return ranges
}
