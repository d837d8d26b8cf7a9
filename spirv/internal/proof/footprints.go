package proof

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// stretch is some bytes in a row that a lane touches, or that any of its scope may.
type stretch struct {
	start, size int64
	lane        int
}

// footprintsMeet is scalarsMeet for two accesses of which one or both are of a cooperative matrix.
func (w *watcher) footprintsMeet(x, y *side, ordered *symbolic.Mask) (met [2]int, may bool) {
	met = [2]int{x.mask.First(), y.mask.First()}
	itself := x.Access == y.Access
	if itself && len(w.leaders(x)) == 1 {
		return met, false
	}
	xs, xKnown := w.stretches(x)
	ys, yKnown := w.stretches(y)
	if !sameOrigin(x, y) || !xKnown || !yKnown {
		return met, true
	}
	g := gapOf(x.offset, y.offset, 0, 0)
	// A matrix has its elements in the same invocations each time that one instruction stores it.
	inPlace := itself || x.At == y.At && x.offset == y.offset && x.MatrixStride == y.MatrixStride
	races := func(a, b stretch) bool {
		w.Work++
		g.xSize, g.ySize = a.size, b.size
		switch together := a.lane/w.Subgroup == b.lane/w.Subgroup; {
		case !g.allows(a.start - b.start), inPlace && a.lane == b.lane:
			return false
		case isWide(x) || isWide(y):
			return true
		default:
			return !together || ordered == nil || !ordered.Has(b.lane)
		}
	}
	slices.SortFunc(ys, func(a, b stretch) int { return cmp.Compare(a.start, b.start) })
	w.Work += 8 * int64(len(xs)+len(ys))
	for _, a := range xs {
		// Only those that start within this reach can overlap it.
		near := symbolic.Interval{Low: a.start - ys[0].size + 1, High: a.start + a.size - 1}.Plus(g.rest)
		i, _ := slices.BinarySearchFunc(ys, near.Low, func(b stretch, start int64) int { return cmp.Compare(b.start, start) })
		for ; i < len(ys) && ys[i].start <= near.High; i++ {
			if races(a, ys[i]) || w.Work > w.budget {
				return [2]int{a.lane, ys[i].lane}, true
			}
		}
	}
	return met, false
}

func isWide(s *side) bool { return s.Matrix != nil && s.Matrix.Scope == spirv.Workgroup }

// leaders returns a lane of each scope that makes the access of a matrix.
func (w *watcher) leaders(s *side) (lanes []int) {
	for lane := range s.mask.All() {
		if lanes == nil || !isWide(s) && lane/w.Subgroup != lanes[len(lanes)-1]/w.Subgroup {
			lanes = append(lanes, lane)
		}
	}
	return lanes
}

// stretches lists those of an access, less the unknown part of its offset, if their shape is known.
func (w *watcher) stretches(s *side) (all []stretch, known bool) {
	if !s.offset.Defined() {
		return nil, false
	}
	if s.Matrix == nil {
		for lane := range s.mask.All() {
			all = append(all, stretch{s.offset.Offset(lane), s.size, lane})
		}
		return all, true
	}
	if !s.MatrixStride.Known() || !w.sameInScope(s) {
		return nil, false
	}
	for _, lane := range w.leaders(s) {
		all = append(all, lines(s.Matrix, s.offset.Offset(lane), s.size*s.MatrixStride.Offset(lane), lane)...)
	}
	return all, true
}

// sameInScope reports whether the known part of a matrix's address is the same for all who access it together.
func (w *watcher) sameInScope(s *side) bool {
	spread := s.offset.KnownPart().Spread() | s.MatrixStride.Spread()
	if spread == 0 || !isWide(s) && spread&symbolic.InSubgroup == 0 {
		return true
	}
	leader := s.mask.First()
	for lane := range s.mask.All() {
		if !isWide(s) && lane/w.Subgroup != leader/w.Subgroup {
			leader = lane
		}
		if s.offset.Lane(lane) != s.offset.Lane(leader) || s.MatrixStride.Lane(lane) != s.MatrixStride.Lane(leader) {
			return false
		}
	}
	return true
}

func lines(m *memory.Matrix, start, stride int64, lane int) (all []stretch) {
	if stride == m.LineBytes {
		return []stretch{{start, m.Lines * m.LineBytes, lane}}
	}
	for line := range m.Lines {
		all = append(all, stretch{start + line*stride, m.LineBytes, lane})
	}
	return all
}
