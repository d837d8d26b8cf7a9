// Package handoff says whether one access of a run is ordered before another by
// Vulkan's memory model, through any chain of atomics, fences and barriers.
//
// A [Log] keeps each invocation's synchronisation in order. A question is a
// search through it, forwards from the first access (search.go). To tell what a
// chain lacks, the search is made again with one demand dropped (explain.go).
package handoff

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
)

// level is a scope, as far as a run can tell them apart.
type level uint8

const (
	alone level = iota
	subgroup
	workgroup
	device
	levels
)

func levelOf(scope spirv.Scope) level {
	switch {
	case order.Includes(scope, spirv.QueueFamily):
		return device
	case order.Includes(scope, spirv.Workgroup):
		return workgroup
	case scope == spirv.Subgroup:
		return subgroup
	}
	return alone
}

type kind uint8

const (
	fence kind = iota
	barrier
	arrival // at a split barrier
	wait
	atomicRead
	atomicWrite
)

// event is one step of an invocation's synchronisation.
type event struct {
	at        spirv.Index
	number    int32 // among all those of the run
	semantics spirv.Semantics
	// link is a barrier's instance, or the place in Log.writes of what an atomic writes or reads.
	link             int32
	kind             kind
	scope, execution level
}

// place is one in an invocation's events: just before the one with that number.
type place struct{ invocation, clock int32 }

// write is an atomic one, with those who have read it.
type write struct {
	readers []place
	// next is the atomic that read and replaced it, and so carries its release on, or 0.
	next int32
}

// eventBytes is about what an event takes, with its place in the other tables and in a search.
const eventBytes = 64

// Log is the synchronisation of one run.
type Log struct {
	run    *interp.Run
	events [][]event // by invocation
	count  int32
	// waits holds where each invocation waited at each instance of a barrier.
	waits  map[int32][]place
	writes []write
	latest map[interp.Address]int32 // the atomic write that each cell holds
	// narrowest is the narrowest scope that any event has.
	narrowest level
	searches  map[origin]*search
	kept      int // events that those have marks for
}

// New starts the log of a run.
func New(run *interp.Run) *Log {
	return &Log{
		run: run, events: make([][]event, run.Count()), waits: map[int32][]place{},
		writes: make([]write, 1), latest: map[interp.Address]int32{}, narrowest: device, searches: map[origin]*search{},
	}
}

// Len returns how many events it holds.
func (l *Log) Len() int { return int(l.count) }

// Point is an access, and where it stands among its invocation's synchronisation.
type Point struct {
	*interp.Site
	Invocation, Clock int32
}

func (l *Log) now(invocation int) place {
	return place{int32(invocation), int32(len(l.events[invocation]))}
}

func (l *Log) add(invocation int, e event) {
	e.number = l.count
	l.count++
	l.events[invocation] = append(l.events[invocation], e)
	l.run.Bytes += eventBytes
	if e.scope != alone {
		l.narrowest = min(l.narrowest, e.scope)
	}
}

// Sync takes what [interp.Observer.Sync] is given.
func (l *Log) Sync(invocation int, s *interp.Sync, instance int32) {
	e := event{at: s.At, semantics: s.Semantics, link: instance, kind: barrier, scope: levelOf(s.Memory)}
	e.execution = levelOf(s.Execution)
	switch {
	case s.Fence:
		e.kind = fence
	case s.Half == interp.Arrival:
		e.kind = arrival
	case s.Half == interp.Wait:
		e.kind = wait
	}
	if e.kind == barrier || e.kind == wait {
		l.waits[instance] = append(l.waits[instance], l.now(invocation))
	}
	l.add(invocation, e)
}

// Access takes every access that [interp.Observer.Access] is given, and returns its point.
func (l *Log) Access(a *interp.Access) Point {
	now := l.now(a.Invocation)
	e := event{at: a.At, semantics: a.Order, scope: levelOf(a.Scope)}
	switch {
	case a.Atomic && a.Write:
		e.kind, e.link = atomicWrite, int32(len(l.writes))
		if a.Modifies {
			l.writes[l.latest[a.Address]].next = e.link
		}
		l.writes, l.latest[a.Address] = append(l.writes, write{}), e.link
		l.add(a.Invocation, e)
	case len(l.latest) == 0:
	case a.Write:
		delete(l.latest, a.Address)
	case a.Signals && l.latest[a.Address] != 0:
		e.kind, e.link = atomicRead, l.latest[a.Address]
		if l.repeats(a.Invocation, e) {
			break
		}
		w := &l.writes[e.link]
		w.readers = append(w.readers, now)
		l.add(a.Invocation, e)
	}
	return Point{a.Site, now.invocation, now.clock}
}

// repeats reports whether an event is the last one of its invocation over again, as in a spin.
func (l *Log) repeats(invocation int, e event) bool {
	events := l.events[invocation]
	if len(events) == 0 {
		return false
	}
	e.number = events[len(events)-1].number
	return e == events[len(events)-1]
}

func (l *Log) between(a, b int32) level { return levelOf(l.run.Between(int(a), int(b))) }

// Conflict reports whether two accesses to one cell, by different invocations, have to be ordered.
//
// Atomics need not be if each is in the other's scope. Before the Vulkan memory
// model, a Coherent read may poll what an atomic writes.
func (l *Log) Conflict(a, b Point) bool {
	isAtomic := func(p Point) bool { return p.Atomic || p.Signals && !p.Write }
	inScope := min(levelOf(a.Scope), levelOf(b.Scope)) >= l.between(a.Invocation, b.Invocation)
	return (a.Write || b.Write) && (!isAtomic(a) || !isAtomic(b) || !inScope)
}

// maxKept bounds the memory of the searches that are kept for later questions.
const maxKept = 1 << 19

// Ordered reports whether a comes before b on any GPU, and b sees what a did.
// They are of one class of memory, and a ran first. It takes steps of the run.
func (l *Log) Ordered(a, b Point, class spirv.Semantics) bool {
	if a.Private || b.Private || int(a.Clock) == len(l.events[a.Invocation]) {
		return false
	}
	from := originOf(a, class)
	s := l.searches[from]
	// All that leads to b came before it, so a search holds unless b's invocation has gone on since.
	if s == nil || !s.reaches(b) && b.Clock > 0 && l.events[b.Invocation][b.Clock-1].number >= s.asOf {
		s = l.search(from, 0)
		l.kept += s.size
		if l.kept > maxKept {
			clear(l.searches)
			l.kept = s.size
		}
		l.searches[from] = s
	}
	ordered := s.reaches(b)
	if ordered && l.run.HandsOff { // In another order of the atomics they may not be.
		l.run.Used |= interp.FromSchedule
	}
	return ordered
}
