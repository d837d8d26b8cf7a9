package lanes

import (
	"maps"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// mirror is the guess that a slot and another keep their sum, as the indexes
// of two buffers do that swap roles on each trip. Ranges alone would let them be equal.
type mirror struct {
	of  int32
	sum symbolic.Value
	// leading is what the other was at the start of the last trip.
	leading symbolic.Value
}

// findMirrors replaces the guess of each slot that has just turned out not to
// count, if it has swapped constants with an earlier one that does not either.
func (inv *invariant) findMirrors(failed map[int32]bool) {
	if len(failed) == 0 {
		return
	}
	type change struct{ from, to symbolic.Value }
	leaders := map[change]int32{}
	for _, slot := range slices.Sorted(maps.Keys(inv.guesses)) {
		from, to := inv.first.get(slot), inv.second.get(slot)
		if inv.guesses[slot].step.Defined() || from == to || !isConstant(from) || !isConstant(to) {
			continue
		}
		leader, swapped := leaders[change{to, from}]
		_, led := leaders[change{from, to}]
		switch {
		case swapped && failed[slot]:
			inv.mirrors[slot] = &mirror{of: leader, sum: inv.w.Add(from, to)}
			inv.guesses[leader] = inv.around(symbolic.Constant(0, from.Width), []symbolic.Value{from, to})
			delete(inv.guesses, slot)
		case !led:
			leaders[change{from, to}] = slot
		}
	}
}

func isConstant(v symbolic.Value) bool {
	_, constant := v.Constant()
	return constant
}

// stillMirrors reports whether a slot is guessed to mirror another, and does so after a trip.
func (inv *invariant) stillMirrors(slot int32, again *state) bool {
	w, m := inv.w, inv.mirrors[slot]
	if m == nil || !again.slots.get(m.of).Defined() {
		return false
	}
	sum, terms := w.Add(again.slots.get(slot), again.slots.get(m.of)), m.leading.Terms()
	if sum == m.sum || len(terms) != 1 || terms[0].Spread != 0 || terms[0].Range != (symbolic.Interval{High: 1}) {
		return sum == m.sum
	}
	// Flips such as i^1 and (i+1)%2 cancel only once i is known.
	keptAt := func(n uint64) bool {
		return w.Substitute(terms[0].Symbol, symbolic.Constant(n, terms[0].Width)).In(sum) == m.sum
	}
	return keptAt(0) && keptAt(1)
}
