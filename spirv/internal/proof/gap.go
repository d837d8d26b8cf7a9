package proof

import (
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// gap is the difference between what one lane has of a 64-bit value and what
// another lane has of another: their known parts, and a multiple of unit
// within a range for all the rest. Two lanes meet if the whole difference is
// more than -xSize and less than ySize.
type gap struct {
	x, y         symbolic.Value
	unit         int64 // 0 if there is no rest
	rest         symbolic.Interval
	xSize, ySize int64
}

// gapOf cancels what is uniform. A symbol that varies may be anything in each lane.
func gapOf(x, y symbolic.Value, xSize, ySize int64) gap {
	g := gap{x: x.KnownPart(), y: y.KnownPart(), xSize: xSize, ySize: ySize}
	for term := range remainder(x, y) {
		g.unit = symbolic.GCD(g.unit, term.Factor)
		if !symbolic.Point(term.Factor).Finite() {
			g.unit = 1
		}
		g.rest = g.rest.Plus(reach(term.Symbol).Times(symbolic.Point(term.Factor)))
	}
	return g
}

// remainder iterates over the terms of x - y that do not cancel between two lanes.
func remainder(x, y symbolic.Value) func(yield func(symbolic.Term) bool) {
	return func(yield func(symbolic.Term) bool) {
		for _, term := range x.Terms() {
			if term.Spread == 0 {
				term.Factor -= y.FactorOf(term.Symbol)
			}
			if term.Factor != 0 && !yield(term) {
				return
			}
		}
		for _, term := range y.Terms() {
			term.Factor = -term.Factor
			if (term.Spread != 0 || x.FactorOf(term.Symbol) == 0) && !yield(term) {
				return
			}
		}
	}
}

// reach returns what a symbol may add to an index. One that the shader has
// computed, and that fills its type, may be a negative number that has wrapped.
// So may a signed one, if some factor can make it fill the type.
func reach(s *symbolic.Symbol) symbolic.Interval {
	r, limits := s.Range, symbolic.Limits(s.Width, true)
	fills := s.Source.Kind == symbolic.Opaque && r.High > limits.High
	if s.Width > 1 && (fills || s.Signed && r.High > 1<<15) {
		r.Low = limits.Low
	}
	return r
}

// allows reports whether known parts that differ by some amount may meet.
func (g *gap) allows(difference int64) bool {
	needed := symbolic.Interval{Low: -g.xSize - difference + 1, High: g.ySize - difference - 1}.Meet(g.rest)
	if needed.Low > needed.High {
		return false
	}
	return g.unit == 0 || symbolic.FloorDiv(needed.High, g.unit)*g.unit >= needed.Low
}

// selective reports whether it is worth sorting the lanes by.
func (g *gap) selective() bool {
	_, constant := g.y.Constant()
	_, alsoConstant := g.x.Constant()
	return (!constant || !alsoConstant) && (g.unit == 0 || g.unit >= g.xSize+g.ySize)
}

// extent returns the least and the most that some lanes have of a known value.
func (w *watcher) extent(v symbolic.Value, mask symbolic.Mask) symbolic.Interval {
	if _, constant := v.Constant(); constant {
		return symbolic.Point(v.Offset(0))
	}
	items, base := w.sortedBy(v, mask, 0)
	return symbolic.Interval{Low: items[0].key, High: items[len(items)-1].key}.Plus(symbolic.Point(base))
}

// span returns all that a gap may be, between two sets of lanes.
func (w *watcher) span(g *gap, xs, ys symbolic.Mask) symbolic.Interval {
	return w.extent(g.x, xs).Plus(w.extent(g.y, ys).Times(symbolic.Point(-1))).Plus(g.rest)
}
