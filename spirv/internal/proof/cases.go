package proof

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// maxCases returns how many values of symbols one pair is compared under.
// A shared array's length bounds them, and a buffer's does not.
func (p *Prover) maxCases() int64 {
	if p.classes&memory.DeviceMemory != 0 {
		return 16
	}
	return 1100
}

// byCases goes through the values of a uniform symbol that has few, since
// shared arrays are small. met is the pair to return if there is no such symbol.
func (w *watcher) byCases(x, y *side, ordered *symbolic.Mask, cases int64, met [2]int) ([2]int, bool) {
	symbol, values := w.fewest(x, y, cases)
	if symbol == nil {
		return met, true
	}
	// Even one value uses some up, since a symbol that only an address is made of
	// comes back when that is worked out again.
	left := min(cases/max(values.High-values.Low+1, 1), cases*7/8)
	for n := values.Low; n <= values.High; n++ {
		substitution := w.Substitute(symbol, symbolic.Constant(uint64(n), symbol.Width))
		first := w.under(x, substitution)
		second := first
		if y != x {
			second = w.under(y, substitution)
		}
		if met, may := w.mayMeetBy(first, second, ordered, left); may || w.Work > w.budget {
			return met, true
		}
	}
	return met, false
}

// fewest returns the uniform symbol with the fewest values, up to some number,
// among those on which it depends whether two accesses meet.
func (w *watcher) fewest(x, y *side, most int64) (best *symbolic.Symbol, values symbolic.Interval) {
	if most < 2 {
		return nil, values
	}
	seen := map[*symbolic.Symbol]bool{}
	visit := func(s *symbolic.Symbol) {
		seen[s] = true
		r := w.valuesOf(s, x, y)
		if s.Spread != 0 || !r.Finite() || r.High-r.Low >= most {
			return
		}
		// Operands come first, and to settle one settles what is built on it.
		builtOnBest := best != nil && slices.ContainsFunc(s.Args, func(arg symbolic.Value) bool { return arg.FactorOf(best) != 0 })
		if best == nil || r.High-r.Low < values.High-values.Low && !builtOnBest {
			best, values = s, r
		}
	}
	// What a load gives does not follow from its address.
	done := func(s *symbolic.Symbol) bool {
		return seen[s] || len(seen) > maxCandidates || !s.Computed() && s.Spread != 0
	}
	for term := range w.differences(x, y) {
		w.Visit(w.Of(term), done, visit)
	}
	return best, values
}

const maxCandidates = 64

// differences iterates over the symbols that keep the addresses of two accesses from being compared.
func (w *watcher) differences(x, y *side) func(yield func(*symbolic.Symbol) bool) {
	return func(yield func(*symbolic.Symbol) bool) {
		pairs := [][2]symbolic.Value{{x.offset, y.offset}}
		for i := range min(len(x.levels), len(y.levels)) {
			if x.levels[i].into == nil && y.levels[i].into == nil {
				pairs = append(pairs, [2]symbolic.Value{x.levels[i].index, y.levels[i].index})
			}
		}
		for _, pair := range pairs {
			for term := range remainder(pair[0], pair[1]) {
				if !yield(term.Symbol) {
					return
				}
			}
		}
	}
}

// valuesOf returns those that a symbol may have if both accesses are made and are in bounds.
func (w *watcher) valuesOf(s *symbolic.Symbol, sides ...*side) symbolic.Interval {
	values := s.Range
	narrow := func(v symbolic.Value, mask symbolic.Mask, within symbolic.Interval) {
		factor := v.FactorOf(s)
		if factor == 0 {
			return
		}
		others := gapOf(w.Sub(v, w.Scale(w.Truncate(w.Of(s), 64), factor)), symbolic.Constant(0, 64), 1, 1)
		product := within.Plus(w.span(&others, mask, mask).Times(symbolic.Point(-1)))
		if factor < 0 {
			factor, product = -factor, product.Times(symbolic.Point(-1))
		}
		allowed := symbolic.Limits(64, true)
		if product.Low > -symbolic.Infinity {
			allowed.Low = -symbolic.FloorDiv(-product.Low, factor)
		}
		if product.High < symbolic.Infinity {
			allowed.High = symbolic.FloorDiv(product.High, factor)
		}
		if mayHaveWrapped := reach(s) != s.Range && allowed.Low < 0; !mayHaveWrapped {
			values = values.Meet(allowed)
		}
	}
	for _, side := range sides {
		for _, l := range side.levels {
			if l.into != nil && l.into.Length != 0 && s.Spread == 0 && !values.Within(symbolic.Interval{High: 8}) {
				narrow(l.index, side.mask, symbolic.Interval{High: l.into.Length - 1})
			}
		}
	}
	return values
}
