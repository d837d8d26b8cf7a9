package lanes

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// board is a shared variable whose writes are followed. Subgroups post their counts on one.
//
// A read gives what a store put there if no write has been walked since, and
// the store's lanes are all sure to have made it before a barrier that the
// reader has passed. Any other write that could come between would be a race.
type board struct {
	variable spirv.ID
	stamp    stamp
	// hasCounter is set if atomics change it too. Only its stamp is then of use.
	hasCounter bool
	// slot holds, for each lane, the stamp of the last store that it has made, or that negated once all have met.
	slot int32
	// posters holds the lanes of the write with the stamp, and cells what it left at each offset, if that is known.
	posters symbolic.Mask
	cells   map[int64]symbolic.Value
}

// stamp numbers the plain writes to boards, in the order of the walk.
type stamp int32

func (n stamp) value() symbolic.Value { return symbolic.Constant(uint64(n), 32) }

// MaxPosters is the most subgroups whose counts are followed.
const MaxPosters = 64

func (w *walker) setBoards(s *state) {
	if w.Counting == nil {
		return
	}
	for i, variable := range slices.Concat(w.Counting.Counters, w.Counting.Boards) {
		b := &board{variable: variable.Result(), hasCounter: i < len(w.Counting.Counters)}
		b.slot = w.span(variable, &types.Shape{Kind: types.Integer, Slots: 1}).first
		s.slots.set(b.slot, stamp(0).value())
		w.boards = append(w.boards, b)
	}
}

// board returns that of a variable, or nil.
func (w *walker) board(variable spirv.ID) *board {
	if i := slices.IndexFunc(w.boards, func(b *board) bool { return b.variable == variable }); i >= 0 {
		return w.boards[i]
	}
	return nil
}

// wipe forgets what is on a board, if there is one.
func (w *walker) wipe(b *board) {
	if b != nil {
		w.stamps++
		b.stamp, b.cells = w.stamps, nil
	}
}

// post notes what a store that has just been walked puts on a board.
func (w *walker) post(s *state, p *Pointer, values []symbolic.Value) {
	if values == nil || p.Lost || !p.Variable.Exists() || w.lumped(p.Shape) {
		return
	}
	b := w.board(p.Variable.Result())
	if b == nil || b.hasCounter || s.mask.Count() > MaxPosters {
		return
	}
	offset := Offset(w.Algebra, p.Steps)
	if !offset.Known() {
		return
	}
	b.posters, b.cells = s.mask, map[int64]symbolic.Value{}
	for leaf := range w.leaves(p.Shape) {
		v := values[leaf.Slot]
		if leaf.Kind != types.Integer || !v.Defined() || v.Spread()&^symbolic.InWorkgroup != 0 {
			continue
		}
		for lane := range s.mask.All() {
			w.Work += instructionWork
			b.cells[offset.Offset(lane)+leaf.Offset] = w.InLane(v, lane)
		}
	}
	s.slots.set(b.slot, b.stamp.value())
}

// publish notes which boards are complete for those who have met at a barrier.
func (w *walker) publish(s *state) {
	for _, b := range w.boards {
		made := s.slots.get(b.slot)
		complete := len(b.cells) > 0 && b.posters.Without(s.mask).Empty()
		for lane := range b.posters.All() {
			complete = complete && w.InLane(made, lane) == b.stamp.value()
		}
		if complete {
			s.slots.set(b.slot, (-b.stamp).value())
		}
	}
}

// posted returns what is on a board at one place, or nil if that is not known.
func (w *walker) posted(s *state, p *Pointer) []symbolic.Value {
	if !p.Variable.Exists() {
		return nil
	}
	b := w.board(p.Variable.Result())
	if b == nil || len(b.cells) == 0 || s.slots.get(b.slot) != (-b.stamp).value() {
		return nil
	}
	offset, fixed := Offset(w.Algebra, p.Steps).Constant()
	values := make([]symbolic.Value, p.Shape.Slots)
	for leaf := range w.leaves(p.Shape) {
		values[leaf.Slot] = b.cells[int64(offset)+leaf.Offset]
		if !fixed || values[leaf.Slot].Width != width(leaf.Shape) {
			return nil
		}
	}
	return values
}

// anotherTrip forgets what any trips of a loop may have changed.
func (inv *invariant) anotherTrip() {
	inv.w.era++
	for _, b := range inv.rewritten {
		inv.w.wipe(b)
	}
	inv.stamps = inv.w.stamps
}

// rewritesMore reports whether the last trip wrote to a board that the loop was not known to, and notes that.
func (inv *invariant) rewritesMore() (more bool) {
	for _, b := range inv.w.boards {
		if b.stamp > inv.stamps && !slices.Contains(inv.rewritten, b) {
			inv.rewritten, more = append(inv.rewritten, b), true
		}
	}
	return more
}
