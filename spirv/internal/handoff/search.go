package handoff

import (
	"math/bits"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// A chain leaves an invocation by a release, and enters the next by an acquire:
//
//   - An atomic write carries its own release, or that of a fence before it, to
//     whoever reads it, or reads an atomic that has modified it since.
//   - A barrier carries a fence's release, its own among them, to all who wait there.
//   - The acquire is the atomic read's own, or that of a later fence.
//
// Each of these must name the class of memory, and have a scope that holds both
// invocations. An atomic's order is no fence: it serves no barrier and no other atomic.
// On the way, a write has to be made available, and then visible to a read.

// origin is all of an access that a search depends on.
type origin struct {
	place
	class spirv.Semantics
	write bool
	scope level
}

func originOf(a Point, class spirv.Semantics) origin {
	return origin{place{a.Invocation, a.Clock}, class, a.Write, levelOf(a.Scope)}
}

// progress is how far the first access, if it is a write, has got.
type progress struct {
	// available is the widest scope around its invocation to which it has been made available.
	available level
	// seen is how far away the nearest invocation is to which it has been made visible. device stands for none.
	seen level
}

// bit returns a state's in a mark. The level is that of a release, or of an acquire that is still owed.
func (p progress) bit(l level) uint64 { return 1 << ((p.available*levels+p.seen)*levels + l) }

// mark holds the states in which a search has come to a place: ordered after the access, or once it acquires.
type mark struct{ ordered, owing uint64 }

// lead is a place that the search has yet to go on from.
type lead struct {
	place
	progress
	// owes is the scope that an acquire must have, or alone if none is owed.
	owes level
	link Link
}

// demands is a set of those that a search drops.
type demands uint8

const (
	ofScope demands = 1 << iota
	ofClass
	ofRelease
	ofAcquire
)

type search struct {
	*Log
	origin
	dropped demands
	asOf    int32 // how many events there were
	size    int

	marks   map[int32][]mark // by invocation, from its last place backwards
	lengths map[int32]int32  // how many events each of those had
	queue   []lead
	carried map[carrier]bool
	// links holds the first atomics on the way to each invocation, if the search is for an explanation.
	links map[int32]Link
}

// carrier is a barrier or an atomic write that has passed a release on, within one instance of a scope.
type carrier struct {
	link, instance int32
	progress
	level
	isWrite bool
}

func (l *Log) search(from origin, dropped demands) *search {
	s := &search{Log: l, origin: from, dropped: dropped, asOf: l.count}
	s.marks, s.lengths, s.carried = map[int32][]mark{}, map[int32]int32{}, map[carrier]bool{}
	if dropped != 0 {
		s.links = map[int32]Link{}
	}
	s.queue = []lead{{place: from.place, progress: progress{from.scope, device}}}
	for i := 0; i < len(s.queue); i++ {
		if next := s.queue[i]; next.owes == alone {
			s.goOn(next)
		} else {
			s.acquire(next)
		}
	}
	l.run.Owed += int64(8*len(s.queue) + s.size)
	s.queue, s.carried = nil, nil
	return s
}

// markAt counts backwards, since a search mostly sees only the end of a long log.
func (s *search) markAt(at place) *mark {
	length := int32(len(s.events[at.invocation]))
	marks := s.marks[at.invocation]
	if missing := int(length-at.clock) + 1 - len(marks); missing > 0 {
		marks = append(marks, make([]mark, missing)...)
		s.marks[at.invocation], s.lengths[at.invocation] = marks, length
		s.size += missing + 4
	}
	return &marks[length-at.clock]
}

func (s *search) scopeOf(e event) level {
	if s.dropped&ofScope != 0 {
		return device
	}
	return e.scope
}

func (s *search) names(e event) bool { return e.semantics&s.class != 0 || s.dropped&ofClass != 0 }

// releases returns the scope to which an event does, or alone.
func (s *search) releases(e event) level {
	if e.kind == atomicRead || !e.semantics.Releases() || !s.names(e) {
		return alone
	}
	return s.scopeOf(e)
}

func (s *search) acquires(e event) level {
	if e.kind == atomicWrite || !e.semantics.Acquires() || !s.names(e) {
		return alone
	}
	return s.scopeOf(e)
}

// goOn follows an invocation from a place that is ordered after the access.
func (s *search) goOn(at lead) {
	events, released := s.events[at.invocation], alone
	if s.dropped&ofRelease != 0 {
		released = device
	}
	if _, known := s.links[at.invocation]; s.links != nil && !known {
		s.links[at.invocation] = at.link
	}
	for ; ; at.clock++ {
		m := s.markAt(at.place)
		isKnown := m.ordered&at.bit(released) != 0
		m.ordered |= at.bit(released)
		if isKnown || int(at.clock) == len(events) {
			return
		}
		e := events[at.clock]
		s.makeVisible(&at, e)
		s.makeAvailable(&at, e)
		switch e.kind {
		case atomicWrite:
			s.publish(at, e, min(max(released, s.releases(e)), s.scopeOf(e)))
		case fence, barrier, arrival:
			released = max(released, s.releases(e))
			if e.kind != fence {
				s.meet(at, e, min(released, e.execution))
			}
		}
	}
}

// makeAvailable lets any invocation to which the write is available pass that on.
func (s *search) makeAvailable(at *lead, e event) {
	if e.semantics&spirv.MakeAvailable != 0 && at.available >= s.between(at.invocation, s.invocation) {
		at.available = max(at.available, s.releases(e))
	}
}

func (s *search) makeVisible(at *lead, e event) {
	if e.semantics&spirv.MakeVisible != 0 && s.sees(at.progress, at.invocation, s.acquires(e)) {
		at.seen = alone
	}
}

// sees reports whether an invocation finds the write if it looks within some scope.
func (s *search) sees(p progress, invocation int32, scope level) bool {
	return min(p.available, scope) >= s.between(invocation, s.invocation) || p.seen <= scope && p.seen != device
}

// instance returns a number for the invocations that share a scope with one.
func (s *search) instance(invocation int32, scope level) int32 {
	switch scope {
	case subgroup:
		return int32(s.run.Subgroup(int(invocation)))
	case workgroup:
		return int32(s.run.Group(int(invocation)))
	}
	return 0
}

// carries reports whether an event has yet to pass a release on within a scope, and notes that it does.
func (s *search) carries(at lead, link int32, scope level, isWrite bool) bool {
	key := carrier{link, s.instance(at.invocation, scope), at.progress, scope, isWrite}
	isNew := !s.carried[key]
	s.carried[key] = true
	s.run.Owed += 4
	return isNew
}

// handOver queues another invocation, if it shares a scope with the one that releases.
func (s *search) handOver(from lead, to place, scope level) {
	s.run.Owed++
	if to.invocation != from.invocation && s.instance(to.invocation, scope) == s.instance(from.invocation, scope) {
		from.place, from.owes, from.seen = to, scope, max(from.seen, scope)
		s.queue = append(s.queue, from)
	}
}

// meet and publish try each scope apart, since an acquire may have any that holds both invocations.
func (s *search) meet(at lead, e event, widest level) {
	for scope := min(s.narrowest, e.execution); scope <= widest; scope++ {
		if scope != alone && s.carries(at, e.link, scope, false) {
			for _, to := range s.waits[e.link] {
				s.handOver(at, to, scope)
			}
		}
	}
}

func (s *search) publish(at lead, e event, widest level) {
	first := at.link == Link{}
	for scope := s.narrowest; scope <= widest; scope++ {
		for w := e.link; w != 0 && s.carries(at, w, scope, true); w = s.writes[w].next {
			for _, to := range s.writes[w].readers {
				read := s.events[to.invocation][to.clock]
				if first {
					at.link = Link{e.at, read.at}
				}
				if s.scopeOf(read) >= scope {
					s.handOver(at, to, scope)
				}
			}
		}
	}
}

// acquire looks for one from the atomic read or the barrier at which a release has come to an invocation.
func (s *search) acquire(at lead) {
	events, first := s.events[at.invocation], at.clock
	for ; int(at.clock) < len(events); at.clock++ {
		e := events[at.clock]
		serves := e.kind != atomicRead || at.clock == first
		if serves && s.acquires(e) >= at.owes || s.dropped&ofAcquire != 0 {
			s.enter(at, e)
			return
		}
		m := s.markAt(at.place)
		if m.owing&at.bit(at.owes) != 0 {
			return
		}
		m.owing |= at.bit(at.owes)
	}
}

// enter goes on from an acquire. A fence or a barrier may release again what it has acquired.
func (s *search) enter(at lead, e event) {
	at.owes = alone
	if e.kind == atomicRead || e.kind == wait {
		s.makeVisible(&at, e)
		at.clock++
	}
	s.queue = append(s.queue, at)
}

// ordered returns the states in which the search has come to an access.
func (s *search) ordered(b Point) (states []progress) {
	marks, back := s.marks[b.Invocation], max(0, s.lengths[b.Invocation]-b.Clock)
	if int(back) >= len(marks) {
		return nil
	}
	for set := marks[back].ordered; set != 0; set &= set - 1 {
		state := level(bits.TrailingZeros64(set)) / levels
		states = append(states, progress{state / levels, state % levels})
	}
	return states
}

// reaches reports whether an access is ordered after the first, and has nothing more to ask of it.
func (s *search) reaches(b Point) bool {
	for _, p := range s.ordered(b) {
		available := p.available >= s.between(b.Invocation, s.invocation)
		if !s.write || available && (b.Write || s.sees(p, b.Invocation, levelOf(b.Scope))) {
			return true
		}
	}
	return false
}
