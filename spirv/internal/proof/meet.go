package proof

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// mayMeet returns two lanes in which two accesses may touch the same byte. It
// tries the cheap ways to tell them apart first.
func (w *watcher) mayMeet(x, y *side, ordered *symbolic.Mask) (met [2]int, may bool) {
	return w.mayMeetBy(x, y, ordered, w.maxCases())
}

// mayMeetVia also goes by the ways between the two. After a join, what a
// variable holds depends on the way, as does whether the earlier one is pending.
func (w *watcher) mayMeetVia(x, y *side, pair lanes.Pair) (met [2]int, may bool) {
	for via := pair.Via; via != nil && !y.mask.Empty(); via = via.Earlier {
		symbol, negated := via.Taken.Literal()
		substitution := w.Substitute(symbol, symbolic.Constant(fold.Truth(!negated), 1))
		x, y = w.under(x, substitution), w.under(y, substitution)
	}
	return w.mayMeet(x, y, pair.Ordered)
}

// mayMeetBy may go through so many values of symbols, one by one.
func (w *watcher) mayMeetBy(x, y *side, ordered *symbolic.Mask, cases int64) (met [2]int, may bool) {
	if x.mask.Empty() || y.mask.Empty() {
		return met, false
	}
	w.Work += 32
	if x.Matrix != nil || y.Matrix != nil {
		met, may = w.footprintsMeet(x, y, ordered)
	} else {
		met, may = w.scalarsMeet(x, y, ordered)
	}
	switch {
	case !may || w.excludeEachOther(x, y):
		return met, false
	case !sameOrigin(x, y):
		return met, true
	case w.ownSlots(x, y):
		return met, false
	}
	return w.byCases(x, y, ordered, cases, met)
}

// sameOrigin reports whether two accesses are measured from the same place.
func sameOrigin(x, y *side) bool {
	if x.levels == nil || y.levels == nil || x.object != y.object || x.object.any() {
		return false
	}
	// Two elements of an aliased array of bindings may overlap in any way.
	descriptor := x.levels[0].index
	oneBinding := !x.object.aliased || descriptor == y.levels[0].index && descriptor.Spread() == 0
	return oneBinding && x.offset.Defined() == y.offset.Defined()
}

func (w *watcher) scalarsMeet(x, y *side, ordered *symbolic.Mask) (met [2]int, may bool) {
	hasBytes := sameOrigin(x, y) && x.offset.Defined()
	var gaps []gap
	if hasBytes {
		gaps = append(gaps, gapOf(x.offset, y.offset, x.size, y.size))
		met, may = w.findLanes(gaps, x.mask, y.mask, ordered)
		if !may {
			return met, false
		}
	}
	gaps = append(gaps, w.equations(x, y)...)
	if sameOrigin(x, y) {
		gaps = append(gaps, w.levelGaps(x, y)...)
	}
	if hasBytes && gaps[0].unit != 0 {
		if w.clears(x, y, x.offset, y.offset, y.size) || w.clears(y, x, y.offset, x.offset, x.size) {
			return met, false
		}
		gaps = append(gaps, w.rowGaps(x, y, x.offset, y.offset, x.size, y.size)...)
	}
	return w.findLanes(gaps, x.mask, y.mask, ordered)
}

// levelGaps compares the indexes for as long as they are into the same thing.
func (w *watcher) levelGaps(x, y *side) (gaps []gap) {
	for i := range min(len(x.levels), len(y.levels)) {
		if x.levels[i].into != y.levels[i].into {
			break
		}
		gaps = append(gaps, gapOf(x.levels[i].index, y.levels[i].index, 1, 1))
	}
	return gaps
}

// equations compares the guards that say of both lanes that something of their
// own equals one uniform value, as in "if (id == chosen)".
func (w *watcher) equations(x, y *side) (gaps []gap) {
	for _, own := range x.guards {
		a, negated, ok := own.Equation()
		if !ok || negated || a.UnknownPart().Spread() != 0 {
			continue
		}
		for _, its := range y.guards {
			if b, negated, ok := its.Equation(); ok && !negated && a.UnknownPart() == b.UnknownPart() {
				gaps = append(gaps, gap{x: a.KnownPart(), y: b.KnownPart(), xSize: 1, ySize: 1})
			}
		}
	}
	return gaps
}

// excludeEachOther reports whether two uniform conditions on the way to them cannot both hold.
func (w *watcher) excludeEachOther(x, y *side) bool {
	guards := slices.DeleteFunc(slices.Concat(x.guards, y.guards), func(guard symbolic.Value) bool { return guard.Spread() != 0 })
	w.Work += int64(len(guards) * len(guards))
	if slices.ContainsFunc(guards, func(guard symbolic.Value) bool { return slices.Contains(guards, w.Not(guard)) }) {
		return true
	}
	bounds := w.notNegative(guards, w.Facts)
	for i, first := range bounds {
		for _, second := range bounds[:i] {
			if cancels(second, first, symbolic.Constant(0, 64)) == -1 && w.Add(first, second).Range(true).High < 0 {
				return true
			}
		}
	}
	return false
}

// rowGaps compares two addresses as rows and columns, if an unknown stride is
// shown to be more than their columns can differ by.
func (w *watcher) rowGaps(x, y *side, xAt, yAt symbolic.Value, xSize, ySize int64) []gap {
	r, ok := w.rowsOf(xAt, yAt)
	if !ok || !w.clears(x, y, w.Add(r.columns[0], r.width), r.columns[1], ySize) ||
		!w.clears(y, x, w.Add(r.columns[1], r.width), r.columns[0], xSize) {
		return nil
	}
	gaps := []gap{gapOf(r.rows[0], r.rows[1], 1, 1), gapOf(r.columns[0], r.columns[1], xSize, ySize)}
	return append(gaps, w.rowGaps(x, y, r.rows[0], r.rows[1], 1, 1)...)
}

// grid is two addresses, each as a row times a width plus a column.
type grid struct {
	rows, columns [2]symbolic.Value
	width         symbolic.Value
}

// rowsOf finds the uniform symbol that is multiplied by what differs between two lanes.
func (w *watcher) rowsOf(x, y symbolic.Value) (g grid, ok bool) {
	var stride *symbolic.Symbol
	for term := range remainder(x, y) {
		if factors, isProduct := term.Factors(); isProduct && term.Spread != 0 && stride == nil {
			if i := slices.IndexFunc(factors[:], isUniformSymbol); i >= 0 {
				stride = factors[i].Symbol()
			}
		}
	}
	if stride == nil {
		return g, false
	}
	unit := int64(0)
	for _, term := range slices.Concat(x.Terms(), y.Terms()) {
		if _, has := w.quotient(term.Symbol, stride); has {
			unit = symbolic.GCD(unit, term.Factor)
		}
	}
	if !symbolic.Point(unit).Finite() {
		return g, false
	}
	g.width = w.Scale(w.Truncate(w.Of(stride), 64), unit)
	for i, at := range [...]symbolic.Value{x, y} {
		g.rows[i], g.columns[i] = symbolic.Constant(0, 64), at
		for _, term := range at.Terms() {
			if row, has := w.quotient(term.Symbol, stride); has {
				g.rows[i] = w.Add(g.rows[i], w.Scale(row, term.Factor/unit))
				g.columns[i] = w.Sub(g.columns[i], w.Scale(w.Truncate(w.Of(term.Symbol), 64), term.Factor))
			}
		}
	}
	return g, true
}

func isUniformSymbol(v symbolic.Value) bool { return v.Symbol() != nil && v.Spread() == 0 }

// quotient returns what a symbol is another times, if it is that.
func (w *watcher) quotient(of, by *symbolic.Symbol) (symbolic.Value, bool) {
	if of == by {
		return symbolic.Constant(1, 64), true
	}
	factors, isProduct := of.Factors()
	for i, factor := range factors {
		if isProduct && factor.Symbol() == by {
			return w.Index(factors[1-i]), true
		}
	}
	return symbolic.Value{}, false
}
