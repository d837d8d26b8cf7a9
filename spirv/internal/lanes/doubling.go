package lanes

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"

// A loop that doubles a constant is unrolled even if its end is not known. Accesses at such a stride
// are apart only because it is a power of two, which no guess says, and it soon outgrows any shared array.

// hasDoubled reports whether a trip has done that, in a walk for which it is worth unrolling.
func (w *walker) hasDoubled(before, after *state) bool {
	if w.Watcher == nil || w.MaxTrips < maxUncertainTrips {
		return false
	}
	for slot := range after.slots.differences(before.slots) {
		w.Work++
		from, to := before.slots.get(slot), after.slots.get(slot)
		if isConstant(from) && isConstant(to) && from.Width > 1 && to == w.Scale(from, 2) {
			return true
		}
	}
	return false
}

// doublesAgain takes a look at the next trip, since a counter goes from 1 to 2 as well.
func (w *walker) doublesAgain(header cfg.BlockID, s *state) bool {
	exits := w.markExits(header)
	w.muted++
	next := w.trip(header, s.fork(0))
	w.muted--
	exits.undo()
	if next == nil {
		return false
	}
	next.drop()
	return w.hasDoubled(s, next)
}
