package lanes

import (
	"iter"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// Guard is a condition that held on the way to some point, after those of Outer.
type Guard struct {
	Outer     *Guard
	Condition symbolic.Value
	At        spirv.Index // the branch

	depth    int32
	unknowns int32 // how many of the conditions so far no mask stands for
}

func (g *Guard) then(condition symbolic.Value, at spirv.Index, unknown bool) *Guard {
	next := &Guard{Outer: g, Condition: condition, At: at, depth: g.length() + 1, unknowns: g.countUnknown()}
	if unknown {
		next.unknowns++
	}
	return next
}

func (g *Guard) length() int32 {
	if g == nil {
		return 0
	}
	return g.depth
}

func (g *Guard) countUnknown() int32 {
	if g == nil {
		return 0
	}
	return g.unknowns
}

// maxGuards is how many of the innermost guards are looked at.
const maxGuards = 32

// Literals iterates over the innermost conditions that are not known, with conjunctions taken apart.
func (g *Guard) Literals() iter.Seq[symbolic.Value] {
	return func(yield func(symbolic.Value) bool) {
		for left := maxGuards; g != nil && left > 0; g, left = g.Outer, left-1 {
			if !conjuncts(g.Condition, maxNesting, yield) {
				return
			}
		}
	}
}

// maxNesting is how deep a conjunction is taken apart.
const maxNesting = 4

func conjuncts(condition symbolic.Value, depth int, yield func(symbolic.Value) bool) bool {
	if x, y, ok := condition.Conjuncts(); ok && depth > 0 {
		return conjuncts(x, depth-1, yield) && conjuncts(y, depth-1, yield)
	}
	return condition.Known() || yield(condition)
}

// commonGuard returns what two lists share, and the guard of each that follows it.
func (w *walker) commonGuard(a, b *Guard) (common, nextOfA, nextOfB *Guard) {
	for a != b {
		w.Work++
		if a.length() >= b.length() {
			nextOfA, a = a, a.Outer
		} else {
			nextOfB, b = b, b.Outer
		}
	}
	return a, nextOfA, nextOfB
}

// reduce returns a condition as it is for those who are in a state, and the lanes in which it is decided.
func (w *walker) reduce(s *state, condition symbolic.Value, depth int) (reduced symbolic.Value, yes, no symbolic.Mask) {
	yes, no = w.Decided(condition)
	if condition.Known() {
		return condition, yes, no
	}
	symbol, negated := condition.Literal()
	if negated {
		reduced, no, yes = w.reduce(s, w.Not(condition), depth)
		return w.Not(reduced), yes, no
	}
	if x, y, ok := condition.Conjuncts(); ok && depth > 0 {
		x, xYes, xNo := w.reduce(s, x, depth-1)
		y, yYes, yNo := w.reduce(s, y, depth-1)
		condition, yes, no = w.And(x, y), yes.Or(xYes.And(yYes)), no.Or(xNo).Or(yNo)
	}
	impliedYes, impliedNo := w.implied(s, symbol)
	yes, no = yes.Or(impliedYes.Without(no)), no.Or(impliedNo.Without(yes))
	switch {
	case s.mask.Without(yes).Empty():
		condition = symbolic.True
	case s.mask.Without(no).Empty():
		condition = symbolic.False
	}
	return condition, yes, no
}

// implied returns the lanes in which the facts and the guards decide a boolean symbol.
func (w *walker) implied(s *state, symbol *symbolic.Symbol) (yes, no symbolic.Mask) {
	difference, _, isInequality := w.Of(symbol).Inequality()
	bounds := symbolic.Limits(64, true)
	learn := func(known symbolic.Value) bool {
		w.Work += 4
		other, negated := known.Literal()
		if other == symbol {
			yes, no = w.Everyone, symbolic.Mask{}
			if negated {
				yes, no = no, yes
			}
			return false
		}
		if isInequality {
			bounds = bounds.Meet(Bounds(known, difference.Form()))
		}
		return true
	}
	for known := range s.guards.Literals() {
		if !learn(known) {
			return yes, no
		}
	}
	for _, fact := range w.Facts {
		if !learn(fact) {
			return yes, no
		}
	}
	if isInequality && bounds != symbolic.Limits(64, true) && bounds.Low <= bounds.High {
		return w.DecideWithin(difference, bounds)
	}
	return yes, no
}

// Bounds returns what a condition that holds says of a form.
func Bounds(condition symbolic.Value, form *symbolic.Form) symbolic.Interval {
	bounds := symbolic.Limits(64, true)
	difference, negated, ok := condition.Inequality()
	if !ok || difference.Form() != form {
		return bounds
	}
	// Whichever lane it is, the form plus its known part is at least 0.
	known := difference.KnownPart().Range(true)
	switch {
	case !known.Finite():
	case negated:
		bounds.High = -known.Low - 1
	default:
		bounds.Low = -known.High
	}
	return bounds
}

// split returns those of a state for whom a condition holds, and the others. Either may be nil.
func (w *walker) split(s *state, condition symbolic.Value, at spirv.Index) (taken, other *state, known bool) {
	w.Apart[at] |= s.apart() &^ inexact
	condition, yes, no := w.reduce(s, condition, maxNesting)
	mayHold, mayFail := s.mask.Without(no), s.mask.Without(yes)
	switch {
	case mayFail.Empty():
		return s, nil, true
	case mayHold.Empty():
		return nil, s, true
	}
	known = mayHold.And(mayFail).Empty()
	kinds := condition.Spread()
	w.conditions = append(w.conditions, condition)
	switch {
	case known:
		condition, kinds = w.FromMask(mayHold), w.spreadOfMasks(mayHold, mayFail)
	case w.sized && s.mask.Count() == 1:
		kinds = 0
	case kinds&(symbolic.InSubgroup|symbolic.Unsteady) != 0:
		kinds |= inexact
	}
	w.Apart[at] |= kinds &^ inexact
	if kinds&symbolic.Varying != 0 && len(w.Forks[at]) < maxForks {
		w.Forks[at] = append(w.Forks[at], Fork{condition, s.guards, mayHold, mayFail})
	}
	w.Work += int64(stateWork + len(s.slots.chunks))
	other = s.fork(kinds)
	s.mask, s.guards = mayHold, s.guards.then(condition, at, !known)
	other.mask, other.guards = mayFail, other.guards.then(w.Not(condition), at, !known)
	return s, other, known
}

const maxForks = 3

// spreadOfMasks returns the kinds of a split into two sets of lanes.
func (w *walker) spreadOfMasks(a, b symbolic.Mask) symbolic.Spread {
	w.Work += int64(w.Lanes)
	var subgroups symbolic.Mask
	for lane := range a.All() {
		subgroups.Add(lane / w.Subgroup)
	}
	for lane := range b.All() {
		if subgroups.Has(lane / w.Subgroup) {
			return symbolic.Varying
		}
	}
	return symbolic.InWorkgroup
}
