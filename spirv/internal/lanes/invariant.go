package lanes

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// invariant is a guess at what a loop's variables are at the start of any trip.
type invariant struct {
	w      *walker
	header cfg.BlockID
	// first and second are the slots at the start of the last trip that was unrolled, and after it.
	first, second slots
	guesses       map[int32]*guess
	// mirrors holds the slots that have no guess of their own, for as long as they mirror another.
	mirrors map[int32]*mirror
	// next is what the guesses that count must come to after the trip that was last started.
	next slots
	// rewritten lists the boards that a trip may write, and stamps is the latest when the last was started.
	rewritten []*board
	stamps    stamp
}

// guess is what one slot is: base plus step for each trip, or if step is not
// defined, base plus a multiple of unit that lies within a range.
type guess struct {
	base, step symbolic.Value
	unit       int64
	within     symbolic.Interval
	spread     symbolic.Spread
}

func (w *walker) newInvariant(header cfg.BlockID, before, after *state) *invariant {
	inv := &invariant{
		w: w, header: header, first: before.slots, second: after.slots.share(),
		guesses: map[int32]*guess{}, mirrors: map[int32]*mirror{},
	}
	for slot := range inv.second.differences(inv.first) {
		first, second := inv.first.get(slot), inv.second.get(slot)
		switch {
		case !first.Defined() || inv.madeInEachTrip(slot):
		case first.Width > 1 && second.Defined():
			inv.guesses[slot] = &guess{base: first, step: w.Sub(second, first)}
		default:
			inv.guesses[slot] = inv.loosest(slot, first)
		}
	}
	inv.resume(w.settled[loopVisit{header, w.frame.path}])
	return inv
}

// loopVisit is a loop, with the calls that lead to it.
type loopVisit struct {
	header cfg.BlockID
	path   uint64
}

// resume weakens the guesses to those that the loop settled on while an outer
// loop had a stronger guess, which spares finding them again.
func (inv *invariant) resume(settled map[int32]*guess) {
	for _, slot := range slices.Sorted(maps.Keys(settled)) {
		old, now := settled[slot], cmp.Or(inv.second.get(slot), inv.first.get(slot))
		if old.step.Defined() || !now.Defined() {
			continue
		}
		g := inv.loosest(slot, now)
		if zero := symbolic.Constant(0, now.Width); old.base == zero && g.base != zero {
			g = inv.around(zero, inv.seen(slot, now))
		}
		g.unit, g.spread = min(g.unit, old.unit), g.spread|old.spread
		g.within = fitted(g.within.Hull(old.within), now.Width)
		inv.guesses[slot] = g
	}
}

// madeInEachTrip reports whether a slot holds a value that no trip takes from the one before.
func (inv *invariant) madeInEachTrip(slot int32) bool {
	w := inv.w
	owner := w.Program.Inst(w.slotOwners[slot])
	if w.board(owner.Result()) != nil { // If the loop writes it, its stamp is out of date.
		return true
	}
	block := w.Graph.BlockOf(owner)
	position, inFunction := w.frame.position[block]
	inLoop := inFunction && w.frame.position[inv.header] <= position && position < w.frame.position[w.Graph.Blocks[inv.header].Merge]
	return inLoop && (block != inv.header || owner.Op() != grammar.OpPhi)
}

// start returns a state at the start of any trip, with new symbols.
func (inv *invariant) start(after *state, guards *Guard) *state {
	w := inv.w
	s := after.fork(0)
	s.guards = guards
	w.version++ // Any earlier trip may have written memory, even if none that was walked has.
	inv.anotherTrip()
	inv.next = s.slots.share()
	trips := w.Fresh(32, symbolic.Interval{High: math.MaxInt32}, 0, symbolic.Source{Kind: symbolic.Trips})
	for _, slot := range slices.Sorted(maps.Keys(inv.guesses)) {
		g := inv.guesses[slot]
		if g.step.Defined() {
			now := w.Add(g.base, w.Mul(g.step, w.Truncate(trips, g.base.Width)))
			s.slots.set(slot, now)
			inv.next.set(slot, w.Add(now, g.step))
			continue
		}
		counts := symbolic.Interval{Low: symbolic.FloorDiv(g.within.Low, g.unit), High: symbolic.FloorDiv(g.within.High, g.unit)}
		if !g.within.Finite() {
			counts = g.within
		}
		count := w.Fresh(g.base.Width, counts, g.spread, symbolic.Source{})
		s.slots.set(slot, w.Add(g.base, w.Scale(count, g.unit)))
		inv.next.set(slot, symbolic.Value{})
	}
	for _, slot := range slices.Sorted(maps.Keys(inv.mirrors)) {
		m := inv.mirrors[slot]
		m.leading = s.slots.get(m.of)
		s.slots.set(slot, w.Sub(m.sum, m.leading))
		inv.next.set(slot, symbolic.Value{})
	}
	return s
}

// covers reports whether the state after a trip is as guessed. If not, it weakens the guess.
func (inv *invariant) covers(again *state) bool {
	covered, failedToCount := true, map[int32]bool{}
	for slot := range again.slots.differences(inv.next) {
		value, g := again.slots.get(slot), inv.guesses[slot]
		inv.w.Work += instructionWork
		switch {
		case !value.Defined() || inv.madeInEachTrip(slot):
		case inv.stillMirrors(slot, again):
		case g == nil:
			delete(inv.mirrors, slot)
			inv.guesses[slot], covered = inv.loosest(slot, value), false
		case g.step.Defined():
			// The value comes of a wrong guess, so it is no guide to the range of a flag.
			looser := inv.loosest(slot, value)
			if seen := symbolic.Hull(inv.first.get(slot), inv.second.get(slot)); seen == (symbolic.Interval{High: 1}) {
				looser = inv.around(symbolic.Constant(0, value.Width), inv.seen(slot, symbolic.Value{}))
			}
			inv.guesses[slot], covered, failedToCount[slot] = looser, false, true
		case !inv.holds(g, value):
			inv.widen(slot, g, value)
			covered = false
		}
	}
	inv.findMirrors(failedToCount)
	return covered
}

// seen returns the values that a slot has had, and another.
func (inv *invariant) seen(slot int32, other symbolic.Value) []symbolic.Value {
	values := []symbolic.Value{inv.first.get(slot), inv.second.get(slot), other}
	return slices.DeleteFunc(values, func(v symbolic.Value) bool { return !v.Defined() })
}

// loosest returns a guess without a step, for the values that a slot has had and another.
// An offset by which invocations differ is kept for as long as the rest is uniform.
func (inv *invariant) loosest(slot int32, other symbolic.Value) *guess {
	values := inv.seen(slot, other)
	otherOffset := func(v symbolic.Value) bool { return inv.w.Sub(v, values[0]).Spread()&symbolic.Varying != 0 }
	if other.Width > 1 && values[0].Spread()&symbolic.Varying != 0 && !slices.ContainsFunc(values, otherOffset) {
		return inv.around(values[0], values)
	}
	return inv.around(symbolic.Constant(0, other.Width), values)
}

// around returns the guess with a base that holds of some values.
func (inv *invariant) around(base symbolic.Value, values []symbolic.Value) *guess {
	g := &guess{base: base, unit: 1 << min(16, base.Width/2)}
	for i, v := range values {
		rest := inv.w.Sub(v, base)
		g.unit, g.spread = min(g.unit, rest.Alignment()), g.spread|rest.Spread()
		if i == 0 {
			g.within = symbolic.Hull(rest, rest)
		}
		g.within = g.within.Hull(symbolic.Hull(rest, rest))
	}
	g.within = fitted(g.within, base.Width)
	return g
}

// fitted returns all of a type if a range is more than that, read either way.
func fitted(r symbolic.Interval, width uint8) symbolic.Interval {
	if limits := symbolic.Limits(width, r.Low < 0); !r.Within(limits) {
		return limits
	}
	return r
}

func (inv *invariant) holds(g *guess, value symbolic.Value) bool {
	rest := inv.w.Sub(value, g.base)
	signed := g.within.Low < 0
	inRange := g.within == symbolic.Limits(value.Width, signed) || rest.Range(signed).Within(g.within)
	return inRange && rest.Alignment() >= g.unit && rest.Spread()&^g.spread == 0
}

// widen makes a guess hold for a value, in steps so large that there are few of them.
func (inv *invariant) widen(slot int32, g *guess, value symbolic.Value) {
	rest := inv.w.Sub(value, g.base)
	if rest.Spread()&^g.spread&symbolic.Varying != 0 && g.base != symbolic.Constant(0, value.Width) {
		*g = *inv.loosest(slot, value)
		return
	}
	g.unit, g.spread = min(g.unit, rest.Alignment()), g.spread|rest.Spread()
	seen := symbolic.Hull(rest, rest)
	signed := seen.Low < 0 || g.within.Low < 0
	limits := symbolic.Limits(value.Width, signed)
	if seen.Low < g.within.Low {
		g.within.Low = limits.Low
	}
	if seen.High > g.within.High || !seen.Finite() {
		g.within.High = limits.High
		if seen.Finite() && seen.High <= 1 && g.within.Low >= 0 { // a flag that flips
			g.within.High = 1
		}
	}
	g.within = fitted(g.within, value.Width)
}
