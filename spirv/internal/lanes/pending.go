package lanes

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// Watcher is told which accesses to common memory may happen with no barrier between them.
type Watcher interface {
	// Start comes before the walk.
	Start(*Result)
	// Needs returns the semantics that a barrier must have to settle an access, or 0 if it is of no interest.
	Needs(in spirv.Inst, a memory.Access) spirv.Semantics
	// AllNeeds returns all that Needs ever does.
	AllNeeds() spirv.Semantics
	// Orders returns those that a barrier or a fence has.
	Orders(in spirv.Inst) order.Sync
	// Made is told of each access that Needs anything.
	Made(*Access)
	// Meet is told of two accesses of which one writes. They may be the same.
	Meet(Pair)
}

// Access is one instruction's, at one point of the walk.
type Access struct {
	memory.Access
	At      spirv.Index
	Pointer *Pointer
	// Texel holds the coordinates of one, and Matrix describes the access of a cooperative matrix.
	Texel        []symbolic.Value
	Matrix       *memory.Matrix
	MatrixStride symbolic.Value
	// Mask holds the lanes that may make it, and Guards the conditions on the way to it.
	Mask   symbolic.Mask
	Guards *Guard

	needs  spirv.Semantics
	number int32 // 0 for the probe
}

// Pair is two accesses that no workgroup barrier separates.
type Pair struct {
	Earlier, Later *Access
	// Ordered holds the lanes that make the later one after all of their own subgroup have made the earlier.
	Ordered *symbolic.Mask
	// Barrier, if not 0, does separate them, but no other does. It may stand for one on each path: see [Result.Barriers].
	Barrier spirv.Index
	// Via holds the ways by which the workgroup must have come from the one to the other, the latest first.
	Via *Detour
}

// Detour is one of several ways to a join, all invocations having taken the
// same. An access has come along it unsettled, and along no other.
type Detour struct {
	Guards *Guard
	// Taken is a uniform boolean that is true on this way, and false on the other.
	Taken   symbolic.Value
	Earlier *Detour
	length  int
}

// maxDetours is how many an access keeps.
const maxDetours = 8

// commonDetours returns those that two lists share.
func commonDetours(a, b *Detour) *Detour {
	for a != b && a != nil && b != nil {
		if a.length < b.length {
			a, b = b, a
		}
		a = a.Earlier
	}
	if a != b {
		return nil
	}
	return a
}

// pending is the accesses that no barrier has settled, oldest first.
// States share its lists, which only grow: the room behind one goes to the first that asks.
type pending struct{ reads, writes []unsettled }

type unsettled struct {
	*Access
	ordered *symbolic.Mask
	stage   stage
	// barrier is the only one that has settled it so far, if that is kept track of.
	barrier spirv.Index
	// waiter is the one at which it was met. Fences around that may do the rest.
	waiter spirv.Index
	via    *Detour
}

// stage is how far fences and barriers have come towards settling an access.
type stage uint8

const (
	made stage = iota
	released
	met
)

// probe returns an access that only a barrier which settles all others does, to see whether a trip has one.
func (w *walker) probe() pending {
	if w.Watcher == nil {
		return pending{}
	}
	return pending{reads: []unsettled{{Access: &Access{needs: w.Watcher.AllNeeds()}}}}
}

func (p pending) hasProbe() bool { return len(p.reads) > 0 && p.reads[0].number == 0 }

func (s *state) withoutProbe() *state {
	if s.pending.hasProbe() {
		s.pending.reads = s.pending.reads[1:]
	}
	return s
}

// access walks one.
func (w *walker) access(s *state, in spirv.Inst, a *Access) {
	if a.needs = w.Watcher.Needs(in, a.Access); a.needs == 0 {
		return
	}
	w.accesses++
	w.Work += stateWork
	a.At, a.Mask, a.Guards, a.number = in.Index(), s.mask, s.guards, w.accesses
	if w.muted == 0 {
		w.Watcher.Made(a)
	}
	w.meetAll(s.pending.writes, a)
	list := &s.pending.reads
	if a.Mode.Is(memory.Write) {
		w.meetAll(s.pending.reads, a)
		w.meetAll([]unsettled{{Access: a}}, a)
		list = &s.pending.writes
	}
	if n := len(*list); n == cap(*list) || (*list)[:n+1][n].Access != nil { // Another state has gone on from here.
		w.Work += int64(n)
		*list = slices.Clip(*list)
	}
	*list = append(*list, unsettled{Access: a})
}

func (w *walker) meetAll(earlier []unsettled, later *Access) {
	if w.muted > 0 {
		return
	}
	for _, u := range earlier {
		if u.number != 0 && w.spend(later.At, 4) {
			w.Watcher.Meet(Pair{u.Access, later, u.ordered, u.barrier, u.via})
		}
	}
}

// barrier walks a barrier or a fence.
func (w *walker) barrier(s *state, in spirv.Inst) {
	w.version++
	if w.Watcher == nil || in.Op() != grammar.OpControlBarrier && in.Op() != grammar.OpMemoryBarrier {
		return
	}
	sync := w.Watcher.Orders(in)
	if sync.Gathers(spirv.Workgroup) && s.mask == w.Everyone {
		// Either nobody comes here, or nobody went another way.
		s.drop()
		s.episodes = [levels]*episode{}
	}
	apart := s.apart()
	if apart == 0 && sync.Gathers(spirv.Workgroup) {
		w.publish(s)
	}
	makes := sync.Semantics & order.MakeBits
	inSubgroups := sync.Orders(spirv.Subgroup) | makes
	// pass returns what becomes of an access, and whether anything is left of it.
	pass := func(u unsettled) (unsettled, bool) {
		has := func(semantics spirv.Semantics) bool { return u.needs&^semantics == 0 }
		if apart == 0 {
			if u.stage == made && has(sync.Releases(spirv.Workgroup)|makes) {
				u.stage = released
			}
			if u.stage == released && sync.Gathers(spirv.Workgroup) {
				u.stage, u.waiter = met, in.Index()
			}
			if u.stage == met && has(sync.Acquires(spirv.Workgroup)|makes) {
				alone := w.Separating && (u.barrier == 0 || slices.Contains(w.Barriers(u.barrier), u.waiter))
				return unsettled{Access: u.Access, ordered: u.ordered, barrier: u.waiter}, alone
			}
		}
		if apart&(symbolic.InSubgroup|symbolic.Unsteady) == 0 && w.SubgroupSize != 0 && has(inSubgroups) {
			u.ordered = union(u.ordered, s.mask)
			w.UsesSubgroups = true
		}
		return u, true
	}
	for _, list := range [...]*[]unsettled{&s.pending.reads, &s.pending.writes} {
		var left []unsettled
		w.Work += 8 * int64(len(*list))
		for _, u := range *list {
			if next, stays := pass(u); stays {
				left = append(left, next)
			}
		}
		*list = left
	}
}

func union(known *symbolic.Mask, more symbolic.Mask) *symbolic.Mask {
	if known == nil {
		return &more
	}
	if both := known.Or(more); both != *known {
		return &both
	}
	return known
}

// joinPending returns what is pending in either of two states. If they are
// concurrent, what only one has done meets what only the other has.
// inA says whether an invocation is in the first; it need not be defined.
func (w *walker) joinPending(a, b *state, concurrent symbolic.Spread, inA symbolic.Value) pending {
	ways := [2]way{{mask: &a.mask}, {mask: &b.mask}}
	if concurrent == 0 && inA.Defined() && !inA.Known() && inA.Spread() == 0 {
		ways[0].Detour, ways[1].Detour = Detour{Guards: a.guards, Taken: inA}, Detour{Guards: b.guards, Taken: w.Not(inA)}
	}
	reads, readsOfA, readsOfB := w.joinLists(a.pending.reads, b.pending.reads, ways)
	writes, writesOfA, writesOfB := w.joinLists(a.pending.writes, b.pending.writes, ways)
	if concurrent != 0 {
		if concurrent == symbolic.InWorkgroup && w.SubgroupSize != 0 { // Each subgroup has gone one way as a whole.
			for _, list := range [...][]unsettled{readsOfA, writesOfA} {
				for i := range list {
					list[i].ordered = &w.Everyone
				}
			}
		}
		for _, u := range writesOfB {
			w.meetAll(writesOfA, u.Access)
			w.meetAll(readsOfA, u.Access)
		}
		for _, u := range readsOfB {
			if u.number != 0 {
				w.meetAll(writesOfA, u.Access)
			}
		}
	}
	return pending{reads, writes}
}

// way is one into a join.
type way struct {
	mask *symbolic.Mask
	Detour
}

func (w *walker) joinLists(a, b []unsettled, ways [2]way) (both, onlyA, onlyB []unsettled) {
	if len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) && *ways[0].mask == *ways[1].mask {
		return a, nil, nil
	}
	w.Work += 2 * int64(len(a)+len(b))
	both = make([]unsettled, 0, max(len(a), len(b)))
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].number < b[0].number:
			both, onlyA, a = append(both, a[0].survived(ways[0].Detour)), append(onlyA, unsettled{Access: a[0].Access}), a[1:]
		case len(a) == 0 || b[0].number < a[0].number:
			both, onlyB, b = append(both, b[0].survived(ways[1].Detour)), append(onlyB, unsettled{Access: b[0].Access}), b[1:]
		default:
			both, a, b = append(both, w.weaker(a[0], b[0], ways[0].mask, ways[1].mask)), a[1:], b[1:]
		}
	}
	return both, onlyA, onlyB
}

// survived notes the way by which an access has come to a join, if that is known.
func (u unsettled) survived(by Detour) unsettled {
	if u.via != nil {
		by.Earlier, by.length = u.via, u.via.length+1
	}
	if by.Taken.Defined() && by.length < maxDetours {
		u.via = &by
	}
	return u
}

// weaker returns how far an access is settled for those who come by either of two ways.
func (w *walker) weaker(a, b unsettled, inA, inB *symbolic.Mask) unsettled {
	u := unsettled{Access: a.Access, ordered: a.ordered, stage: min(a.stage, b.stage), via: commonDetours(a.via, b.via)}
	if u.stage == met && w.Separating {
		u.waiter = w.either(a.waiter, b.waiter)
	}
	if a.barrier != 0 && b.barrier != 0 {
		u.barrier = w.either(a.barrier, b.barrier)
	}
	if a.ordered != b.ordered {
		var none symbolic.Mask
		notOrdered := inA.Without(*cmp.Or(a.ordered, &none)).Or(inB.Without(*cmp.Or(b.ordered, &none)))
		u.ordered = new(inA.Or(*inB).Without(notOrdered))
	}
	return u
}
