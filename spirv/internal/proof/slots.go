package proof

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// slot is an index as a multiple of a ticket plus a rank, and a rest. It has at least one of the two.
type slot struct {
	ticket *lanes.Ticket
	// tally is that of the rank. The lane was counted in it.
	tally  *lanes.Tally
	stride int64
	// base is the index less the rank, and rest that less the ticket.
	base, rest symbolic.Value
}

// maxStride keeps a workgroup's slots far from wrapping round.
const maxStride = 1 << 12

// ownSlots reports whether two accesses have an index that counting makes different in any two lanes.
func (w *watcher) ownSlots(x, y *side) bool {
	if len(w.Ranks)+len(w.Tickets) == 0 {
		return false
	}
	for i := range min(len(x.levels), len(y.levels)) {
		if x.levels[i].into != y.levels[i].into {
			break
		}
		a, b := w.slotOf(x, x.levels[i].index), w.slotOf(y, y.levels[i].index)
		if a.stride == 0 || a.stride != b.stride {
			continue
		}
		if w.ranksDiffer(a, b, x.mask.Or(y.mask)) {
			return true
		}
		if w.ticketsDiffer(a, b) {
			w.trusted[a.ticket] = true
			return true
		}
	}
	return false
}

// slotOf takes an index apart, modulo 2³². The stride is 0 if it is no slot.
func (w *watcher) slotOf(s *side, index symbolic.Value) (found slot) {
	if index.Known() {
		return found
	}
	holds := func(condition symbolic.Value) bool { return w.holds(s, condition, maxConjunction) }
	index = w.Resolved(w.Truncate(index, 32), holds)
	found.base, found.rest = index, index
	for _, term := range index.Terms() {
		if term.Factor <= 0 || term.Factor > maxStride || found.stride != 0 && found.stride != term.Factor {
			continue
		}
		part := w.Scale(w.Of(term.Symbol), term.Factor)
		switch tally, ticket := w.Ranks[term.Symbol], w.Tickets[term.Symbol]; {
		case tally != nil && found.tally == nil && s.mask.Without(tally.Mask).Empty() && holds(tally.Vote):
			found.tally, found.stride = tally, term.Factor
			found.base, found.rest = w.Sub(found.base, part), w.Sub(found.rest, part)
		case ticket != nil && found.ticket == nil:
			found.ticket, found.stride = ticket, term.Factor
			found.rest = w.Sub(found.rest, part)
		}
	}
	return found
}

const maxConjunction = 4

// holds reports whether a condition does in all lanes that make an access.
func (w *watcher) holds(s *side, condition symbolic.Value, depth int) bool {
	w.Work += int64(8 + len(s.guards))
	if yes, _ := w.Decided(condition); s.mask.Without(yes).Empty() || slices.Contains(s.guards, condition) {
		return true
	}
	first, second, ok := condition.Conjuncts()
	return ok && depth > 0 && w.holds(s, first, depth-1) && w.holds(s, second, depth-1)
}

// within reports whether two values that are the same in all lanes but for a
// constant are so close that the first is less than above higher, and less than below lower.
func (w *watcher) within(x, y symbolic.Value, above, below int64) bool {
	difference := w.Sub(x, y)
	_, constant := difference.Constant()
	return constant && -below < difference.Offset(0) && difference.Offset(0) < above
}

// ticketsDiffer reports whether two slots lie in the ranges that their lanes took from one counter.
// Two atomics take ranges that are apart, and those who share a range have different ranks in it.
func (w *watcher) ticketsDiffer(a, b slot) bool {
	if a.ticket == nil || b.ticket == nil || a.ticket.Counter != b.ticket.Counter || w.Void(a.ticket) || a.rest.Spread() != 0 {
		return false
	}
	return a.room() > 0 && b.room() > 0 && w.within(a.rest, b.rest, a.room(), b.room())
}

// room returns how many elements from a slot on are its lane's own, by its ticket.
func (s slot) room() int64 {
	size, constant := s.ticket.Size.Constant()
	switch {
	case s.ticket.SharedBy != s.tally:
		return 0
	case s.tally != nil:
		return s.stride
	case constant:
		return s.stride * int64(size)
	}
	return 0
}

// ranksDiffer reports whether two slots are ranks in one tally, above bases
// that leave each subgroup room for all whom it has counted.
func (w *watcher) ranksDiffer(a, b slot, mask symbolic.Mask) bool {
	if a.tally == nil || a.tally != b.tally || !a.tally.Whole || a.base.Spread()&^symbolic.InWorkgroup != 0 {
		return false
	}
	if !w.within(a.base, b.base, a.stride, a.stride) || mask.Last()/w.Subgroup >= lanes.MaxPosters {
		return false
	}
	end := w.Add(a.base, w.Scale(a.tally.Total, a.stride))
	previous := mask.First()
	for lane := range mask.All() {
		if lane/w.Subgroup == previous/w.Subgroup {
			continue
		}
		if gap := w.Excess(w.InLane(a.base, lane), w.InLane(end, previous)); !gap.Within(symbolic.Interval{High: maxMargin}) {
			return false
		}
		previous = lane
	}
	return true
}

// differByCounts reports whether two addresses would be known if the ranks, the ballots and one counter's tickets were.
func (w *watcher) differByCounts(x, y *side) bool {
	if len(w.Ranks)+len(w.Tickets) == 0 || x.Matrix != nil || y.Matrix != nil {
		return false
	}
	counters := map[lanes.Counter]bool{}
	isCount := func(s *symbolic.Symbol) bool {
		if t := w.Tickets[s]; t != nil {
			counters[t.Counter] = true
			return t.Size.Known() || t.Size.Symbol().CountsVotes()
		}
		return w.Ranks[s] != nil || s.CountsVotes()
	}
	seen, counted := map[*symbolic.Symbol]bool{}, true
	done := func(s *symbolic.Symbol) bool { return !counted || seen[s] || isCount(s) }
	for symbol := range w.differences(x, y) {
		w.Visit(w.Of(symbol), done, func(s *symbolic.Symbol) { seen[s], counted = true, s.Computed() })
	}
	return counted && len(counters) <= 1
}
