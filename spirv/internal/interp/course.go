package interp

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Course is the way from one access to a later one, in the order of the program.
type Course struct {
	// From and To each hold the calls that lead to an access, and then the access.
	// They start in the function in which the two part.
	From, To []spirv.Index
	// Loop, unless it is 0, is the last instruction of the header of a loop of that function.
	// The second access is in a later trip of it: the next, unless Far is set.
	Loop spirv.Index
	Far  bool
}

// AtOnce reports whether both accesses are made by one execution of one instruction.
func (c Course) AtOnce() bool { return c.Loop == 0 && c.From[0] == c.To[0] }

// Equal reports whether two courses are the same.
func (c Course) Equal(other Course) bool {
	sameTrips := c.Loop == other.Loop && c.Far == other.Far
	return sameTrips && slices.Equal(c.From, other.From) && slices.Equal(c.To, other.To)
}

// Clone returns a course that shares nothing with c.
func (c Course) Clone() Course {
	c.From, c.To = slices.Clone(c.From), slices.Clone(c.To)
	return c
}

// maxTracedNest bounds the calls and loops around an access, and so the cost of a course.
const maxTracedNest = 64

// Tracer finds courses in one run. It takes none of the run's steps.
type Tracer struct {
	run    *Run
	nests  [2][]level
	course Course
}

// NewTracer returns one for a run.
func NewTracer(run *Run) *Tracer { return &Tracer{run: run} }

// Trace returns the course between two accesses, whichever is the earlier. It
// holds until the next call. There is none if either is nested too deeply.
func (t *Tracer) Trace(sites [2]*Site, moments [2]Moment) (course Course, ok bool) {
	for i, moment := range moments {
		if t.nests[i], ok = t.appendNest(t.nests[i][:0], moment); !ok {
			return Course{}, false
		}
	}
	from, to := t.nests[0], t.nests[1]
	if compareNests(from, to, moments[0].pc, moments[1].pc) > 0 {
		from, to = to, from
		sites[0], sites[1] = sites[1], sites[0]
	}
	sameLevel := func() bool { return len(from) > 0 && len(to) > 0 && from[0].pc == to[0].pc }
	for sameLevel() && from[0].iteration == to[0].iteration {
		from, to = from[1:], to[1:]
	}
	course.From = append(t.appendCalls(t.course.From[:0], from), sites[0].At)
	course.To = append(t.appendCalls(t.course.To[:0], to), sites[1].At)
	if sameLevel() {
		byHeader := func(l loop, header address) int { return cmp.Compare(l.header, header) }
		number, _ := slices.BinarySearchFunc(t.run.loops, from[0].pc, byHeader)
		course.Loop = t.run.loops[number].at
		course.Far = to[0].iteration-from[0].iteration > 1
	}
	t.course = course
	return course, true
}

func (t *Tracer) appendNest(nest []level, m Moment) (outermostFirst []level, ok bool) {
	for node := m.nest; node != 0; node = t.run.moments.At(node).node {
		if len(nest) == maxTracedNest {
			return nest, false
		}
		nest = append(nest, *t.run.moments.At(node))
	}
	slices.Reverse(nest)
	return nest, true
}

func (t *Tracer) appendCalls(calls []spirv.Index, nest []level) []spirv.Index {
	for _, l := range nest {
		if l.call {
			calls = append(calls, t.run.code[l.pc].at)
		}
	}
	return calls
}
