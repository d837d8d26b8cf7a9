package proof

import (
	"iter"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// maxBounds is how many inequalities are added up to tell two addresses apart.
const maxBounds = 3

// clears reports whether what any lane of one access has of high is at least
// some distance above what any lane of another has of low. That settles
// "if (t < s) a[t] += a[t + s]" for every s.
func (w *watcher) clears(above, below *side, high, low symbolic.Value, distance int64) bool {
	for high, low := range w.weakenings(above, below, high, low) {
		g := gapOf(high, low, 1, 1)
		if w.span(&g, above.mask, below.mask).Low >= distance {
			return true
		}
	}
	return false
}

// weakenings iterates over the two values as they are, and then with the first
// made no larger and the second no smaller by guards and facts that cancel a symbol.
func (w *watcher) weakenings(above, below *side, high, low symbolic.Value) iter.Seq2[symbolic.Value, symbolic.Value] {
	const most = 48
	return func(yield func(high, low symbolic.Value) bool) {
		type weakening struct {
			high, low symbolic.Value
			bounds    int
		}
		queue := []weakening{{high, low, 0}}
		ofAbove, ofBelow := w.notNegative(above.guards, w.Facts), w.notNegative(below.guards, nil)
		for i := 0; i < len(queue) && i < most && yield(queue[i].high, queue[i].low); i++ {
			now := queue[i]
			if now.bounds == maxBounds {
				continue
			}
			for _, bound := range ofAbove {
				if times := cancels(bound, now.high, now.low); times > 0 {
					queue = append(queue, weakening{w.Sub(now.high, w.Scale(bound, times)), now.low, now.bounds + 1})
				}
			}
			for _, bound := range ofBelow {
				if times := -cancels(bound, now.low, now.high); times > 0 {
					queue = append(queue, weakening{now.high, w.Add(now.low, w.Scale(bound, times)), now.bounds + 1})
				}
			}
		}
	}
}

// notNegative returns the values that some conditions say are at least 0.
func (w *watcher) notNegative(guards, facts []symbolic.Value) (all []symbolic.Value) {
	for _, list := range [...][]symbolic.Value{facts, guards} {
		for _, condition := range list {
			w.Work += 4
			difference, negated, ok := condition.Inequality()
			if ok && negated {
				difference = w.Sub(symbolic.Constant(^uint64(0), 64), difference)
			}
			if ok {
				all = append(all, difference)
			}
		}
	}
	return all
}

// cancels returns how many times a bound has to be taken from own so that a
// symbol drops out of its difference from another lane's value, or 0. It
// prefers the symbol that keeps that difference from having a lower bound.
func cancels(bound, own, other symbolic.Value) (times int64) {
	for _, term := range bound.Terms() {
		factor := own.FactorOf(term.Symbol)
		if term.Spread == 0 {
			factor -= other.FactorOf(term.Symbol)
		}
		if factor != 0 && factor%term.Factor == 0 && (times == 0 || term.Factor < 0) {
			times = factor / term.Factor
		}
	}
	return times
}
