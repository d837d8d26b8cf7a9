package lanes

import (
	"cmp"
	"iter"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// state is some invocations at one point of the walk.
type state struct {
	mask symbolic.Mask // those who may be here
	// blurred is set if some of those may be here while others are not, although no split that is still open says so.
	blurred  bool
	guards   *Guard
	episodes [levels]*episode
	slots    slots
	pending  pending
}

// An episode starts when invocations part, and ends when they have all come
// together again. Each kind of split has its own.
type episode struct {
	states int      // that belong to it
	joined *episode // the one that it has become part of
}

// The kinds of split are the bits of a Spread, and one more.
const (
	// inexact is a split within a subgroup that the masks do not show.
	inexact symbolic.Spread = symbolic.Unsteady << 1
	levels                  = 4
)

func (e *episode) current() *episode {
	for e != nil && e.joined != nil {
		e = e.joined
	}
	if e != nil && e.states <= 1 {
		return nil
	}
	return e
}

// apart returns the kinds of split that keep other invocations from being here too.
func (s *state) apart() (kinds symbolic.Spread) {
	for level, e := range s.episodes {
		if e.current() != nil {
			kinds |= 1 << level
		}
	}
	return kinds
}

// snapshot returns a copy that stands for nobody.
func (s *state) snapshot() *state {
	copied := *s
	copied.slots = s.slots.share()
	copied.pending = s.pending
	return &copied
}

// fork returns a copy that goes another way, by a split of some kinds.
func (s *state) fork(kinds symbolic.Spread) *state {
	for level := range s.episodes {
		e := s.episodes[level].current()
		if e == nil && kinds>>level&1 != 0 {
			e = &episode{states: 1}
		}
		if e != nil {
			e.states++
		}
		s.episodes[level] = e
	}
	return s.snapshot()
}

// drop ends a state that nobody is really in, or that others stand for.
func (s *state) drop() {
	for _, e := range s.episodes {
		if e = e.current(); e != nil {
			e.states--
		}
	}
}

// joinEpisodes makes s stand for another state too. It returns the kinds of
// split across which the two may be at the same time.
func (s *state) joinEpisodes(other *state) (concurrent symbolic.Spread) {
	for level := range s.episodes {
		own, its := s.episodes[level].current(), other.episodes[level].current()
		switch {
		case own == nil:
			own = its
		case its == own:
			own.states--
			concurrent |= 1 << level
		case its != nil:
			own.states += its.states - 1
			its.joined = own
		}
		s.episodes[level] = own
	}
	return concurrent
}

// merge returns the one state that stands for several, or nil for none.
func (w *walker) merge(states []*state) *state {
	if len(states) == 0 {
		return nil
	}
	merged := states[len(states)-1]
	for _, other := range slices.Backward(states[:len(states)-1]) {
		w.join(merged, other)
	}
	return merged
}

func (w *walker) join(s, other *state) {
	concurrent := s.joinEpisodes(other) &^ inexact
	common, own, its := w.commonGuard(s.guards, other.guards)
	var inFirst symbolic.Value // whether an invocation is in s rather than other
	opposed := own != nil && its != nil && own.Condition == w.Not(its.Condition)
	if opposed {
		inFirst = own.Condition
		concurrent &= inFirst.Spread()
	}
	if s.mask.And(other.mask).Empty() {
		inFirst = w.FromMask(s.mask)
	}
	if w.Watcher != nil && !inFirst.Defined() {
		inFirst = w.Any(1, concurrent)
	}
	s.pending = w.joinPending(s, other, concurrent, inFirst)
	w.Work += int64(stateWork + s.slots.join(other.slots, func(x, y symbolic.Value) symbolic.Value {
		if concurrent == 0 && (!x.Defined() || !y.Defined()) {
			return cmp.Or(x, y)
		}
		if !inFirst.Defined() {
			inFirst = w.Any(1, concurrent)
		}
		return w.choose(inFirst, x, y)
	}))
	dropsUnknown := max(s.guards.countUnknown(), other.guards.countUnknown()) > common.countUnknown()
	complete := opposed && s.guards == own && other.guards == its && s.mask == other.mask
	s.blurred = (s.blurred || other.blurred || dropsUnknown && !complete) && s.apart() != 0
	s.mask, s.guards = s.mask.Or(other.mask), common
}

// choose is [symbolic.Algebra.Select] for values that may be undefined.
// Compilers leave one so on a path that never uses it. Where all invocations take
// one path that is trusted; where they part, each use has to show it.
func (w *walker) choose(condition, x, y symbolic.Value) symbolic.Value {
	switch {
	case x.Defined() && y.Defined():
		return w.Select(condition, x, y)
	case condition == symbolic.True:
		return x
	case condition == symbolic.False, x == y:
		return y
	case condition.Spread() == 0:
		return cmp.Or(x, y)
	case x.Defined():
		return w.OnlyIf(condition, x)
	}
	return w.OnlyIf(w.Not(condition), y)
}

// stateWork is what it costs to copy or merge a state, besides its slots.
const stateWork = 128

// slots holds a state's variables. Copies share chunks until they write to them.
type slots struct {
	chunks []*chunk
	owner  *byte // Only this copy has the chunks that are marked with it.
}

const chunkSize = 16

type chunk struct {
	values [chunkSize]symbolic.Value
	owner  *byte
}

// span is the slots of one variable or value.
type span struct{ first, count int32 }

func (s *slots) share() slots {
	s.owner = nil
	return slots{chunks: slices.Clone(s.chunks)}
}

func (s *slots) get(slot int32) symbolic.Value {
	if i := int(slot / chunkSize); i < len(s.chunks) && s.chunks[i] != nil {
		return s.chunks[i].values[slot%chunkSize]
	}
	return symbolic.Value{}
}

func (s *slots) set(slot int32, v symbolic.Value) {
	if s.get(slot) == v {
		return
	}
	i := int(slot / chunkSize)
	for len(s.chunks) <= i {
		s.chunks = append(s.chunks, nil)
	}
	if s.owner == nil {
		s.owner = new(byte)
	}
	if old := s.chunks[i]; old == nil || old.owner != s.owner {
		s.chunks[i] = &chunk{owner: s.owner}
		if old != nil {
			s.chunks[i].values = old.values
		}
	}
	s.chunks[i].values[slot%chunkSize] = v
}

// differences iterates over the slots in which two differ.
func (s *slots) differences(other slots) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := range max(len(s.chunks), len(other.chunks)) {
			if i < len(s.chunks) && i < len(other.chunks) && s.chunks[i] == other.chunks[i] {
				continue
			}
			for slot := int32(i * chunkSize); slot < int32((i+1)*chunkSize); slot++ {
				if s.get(slot) != other.get(slot) && !yield(slot) {
					return
				}
			}
		}
	}
}

// join sets each slot in which two differ, and returns the work that it took.
func (s *slots) join(other slots, choose func(own, its symbolic.Value) symbolic.Value) (work int) {
	for slot := range s.differences(other) {
		s.set(slot, choose(s.get(slot), other.get(slot)))
		work += 4 * chunkSize
	}
	return work + len(s.chunks)
}
