package symbolic

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// laneSymbol is what a symbol is in one lane.
type laneSymbol struct {
	*Symbol
	lane int
}

// maxLaneDepth is how far [Algebra.InLane] looks into a value.
const maxLaneDepth = 160

// InLane returns what one lane has of an integer, as a uniform value. It looks
// into sums, tallies and choices that the lane is known to make. Any other
// symbol becomes a leaf, the same for all lanes in which that symbol is.
func (a *Algebra) InLane(v Value, lane int) Value { return a.sumInLane(v, lane, maxLaneDepth) }

func (a *Algebra) sumInLane(v Value, lane, depth int) Value {
	sum := Constant(v.Lane(lane), v.Width)
	for _, term := range v.Terms() {
		part := a.Of(term.Symbol)
		switch {
		case term.Spread == 0:
		case term.Width == v.Width:
			part = a.symbolInLane(term.Symbol, lane, depth)
		default: // Its parts could wrap at its own width.
			part = a.Fresh(term.Width, term.Range, 0, Source{})
		}
		sum = a.Add(sum, a.Scale(a.Truncate(part, v.Width), term.Factor))
	}
	return sum
}

func (a *Algebra) symbolInLane(s *Symbol, lane, depth int) Value {
	if s.Spread == InWorkgroup {
		lane -= lane % a.Subgroup
	}
	a.Work += lookupWork
	key := laneSymbol{s, lane}
	if v, known := a.inLanes[key]; known {
		return v
	}
	var v Value
	operand := func(i int) Value { return a.sumInLane(s.Args[i], lane, depth-1) }
	switch {
	case depth > 0 && s.Op == Core(grammar.OpSelect) && s.Args[0].Known():
		v = operand(2 - int(s.Args[0].Lane(lane)))
	case depth > 0 && s.Op == Core(grammar.OpIAdd):
		v = a.Add(operand(0), operand(1))
	case depth > 0 && s.Op == opBitCount:
		v = a.BitCount([4]Value{operand(0), operand(1), operand(2), operand(3)})
	default:
		v = a.Fresh(s.Width, s.Range, 0, Source{})
	}
	a.inLanes[key] = v
	return v
}

var opBitCount = Op{grammar.OpGroupNonUniformBallotBitCount, approximately}

// BitCount returns how many lanes of a subgroup a ballot has.
func (a *Algebra) BitCount(ballot [4]Value) Value {
	return a.symbol(opBitCount, 32, Interval{High: int64(a.Subgroup)}, ballot[:]...)
}

// CountsVotes reports whether there is a symbol, and [Algebra.BitCount] made it of a subgroup's ballot and not of data.
func (s *Symbol) CountsVotes() bool {
	isData := func(term Term) bool { return term.Args != nil || term.Source.Kind != Opaque }
	holdsData := func(word Value) bool { return slices.ContainsFunc(word.Terms(), isData) }
	return s != nil && s.Op == opBitCount && s.Spread&^InWorkgroup == 0 && !slices.ContainsFunc(s.Args, holdsData)
}

// Excess returns a range for x - y modulo their width. Unlike that of a
// difference, it is not blunted by sums that were too long to keep apart.
func (a *Algebra) Excess(x, y Value) Interval {
	known := a.Sub(x.KnownPart(), y.KnownPart()).sum()
	factors := map[*Symbol]int64{}
	var open []Term
	add := func(v Value, times int64) {
		for _, term := range v.Terms() {
			open = append(open, Term{term.Factor * times, term.Symbol})
		}
	}
	add(x, 1)
	add(y, -1)
	for left := maxExcessTerms; len(open) > 0; left-- {
		term := open[len(open)-1]
		open = open[:len(open)-1]
		a.Work += 4
		if left > 0 && term.Op == Core(grammar.OpIAdd) && term.Width == x.Width {
			add(term.Args[0], term.Factor)
			add(term.Args[1], term.Factor)
		} else {
			factors[term.Symbol] += term.Factor
		}
	}
	for s, factor := range factors {
		known = known.Plus(s.Range.Times(Point(factor)))
	}
	return known
}

const maxExcessTerms = 1024

// Choice returns the operands of a symbol that picks one of two values. The second is undefined if [Algebra.OnlyIf] made it.
func (s *Symbol) Choice() (condition, x, y Value, ok bool) {
	switch s.Op {
	case Core(grammar.OpSelect):
		return s.Args[0], s.Args[1], s.Args[2], true
	case Core(opOnlyIf):
		return s.Args[0], s.Args[1], y, true
	}
	return condition, x, y, false
}

// Resolved returns a sum in which each choice is made whose condition is sure to hold, or to fail.
func (a *Algebra) Resolved(v Value, holds func(condition Value) bool) Value {
	const most = 8
	for range most {
		term, chosen := a.decidedChoice(v, holds)
		if !chosen.Defined() {
			break
		}
		v = a.Add(v, a.Scale(a.Sub(chosen, a.Of(term.Symbol)), term.Factor))
	}
	return v
}

func (a *Algebra) decidedChoice(v Value, holds func(Value) bool) (term Term, chosen Value) {
	for _, term := range v.Terms() {
		switch condition, x, y, ok := term.Choice(); {
		case !ok || term.Width != v.Width:
		case holds(condition):
			return term, x
		case y.Defined() && holds(a.Not(condition)):
			return term, y
		}
	}
	return term, chosen
}
