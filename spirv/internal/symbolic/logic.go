package symbolic

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
)

// A boolean is known in every lane, or else is a symbol or a symbol plus one.

// Not returns the opposite of a boolean.
func (a *Algebra) Not(x Value) Value {
	x.base ^= 1
	if x.lanes != nil { // Its offsets have to stay as PerLane makes them.
		return a.PerLane(1, x.Lane)
	}
	return x
}

// Literal returns the symbol of a boolean that is not known, and whether the boolean is its opposite.
func (v Value) Literal() (s *Symbol, negated bool) { return v.form.Terms[0].Symbol, v.base == 1 }

// FromMask returns the boolean that is true in some lanes.
func (a *Algebra) FromMask(m Mask) Value {
	return a.PerLane(1, func(lane int) uint64 { return fold.Truth(m.Has(lane)) })
}

// Decided returns the lanes in which a boolean is sure to be true, and sure to be false.
func (a *Algebra) Decided(v Value) (yes, no Mask) {
	switch {
	case v == True:
		return a.Everyone, no
	case v == False:
		return yes, a.Everyone
	case v.Known():
		a.Work += int64(a.Lanes)
		for lane := range a.Lanes {
			if v.Lane(lane) != 0 {
				yes.Add(lane)
			}
		}
		return yes, a.Everyone.Without(yes)
	}
	s, negated := v.Literal()
	switch {
	case s.yes == nil:
		return yes, no
	case negated:
		return *s.no, *s.yes
	}
	return *s.yes, *s.no
}

// boolean returns the symbol for an expression, or its value if every lane is decided.
func (a *Algebra) boolean(op Op, yes, no Mask, args ...Value) Value {
	if yes.Or(no) == a.Everyone {
		return a.FromMask(yes)
	}
	v := a.symbol(op, 1, Interval{0, 1}, args...)
	if s := v.Symbol(); s.yes == nil && !yes.Or(no).Empty() {
		s.yes, s.no = new(yes), new(no)
	}
	return v
}

// And returns a conjunction.
func (a *Algebra) And(x, y Value) Value {
	switch {
	case x == True || y == False || x == y:
		return y
	case y == True || x == False:
		return x
	case x.form != nil && x.form == y.form:
		return False
	}
	xYes, xNo := a.Decided(x)
	yYes, yNo := a.Decided(y)
	return a.boolean(Core(grammar.OpLogicalAnd), xYes.And(yYes), xNo.Or(yNo), x, y)
}

// Or returns a disjunction.
func (a *Algebra) Or(x, y Value) Value { return a.Not(a.And(a.Not(x), a.Not(y))) }

// Conjuncts returns the two halves of a boolean that is true only if both are.
func (v Value) Conjuncts() (x, y Value, ok bool) {
	if s := v.Symbol(); s != nil && s.Op == Core(grammar.OpLogicalAnd) {
		return s.Args[0], s.Args[1], true
	}
	return x, y, false
}

// Select returns x where a condition holds and y elsewhere. What the two have in common stays linear.
func (a *Algebra) Select(condition, x, y Value) Value {
	switch {
	case x == y || condition == True:
		return x
	case condition == False:
		return y
	case x.Width == 1:
		return a.selectBoolean(condition, x, y)
	case condition.Known() && x.form == y.form:
		known := a.PerLane(x.Width, func(lane int) uint64 {
			return y.Lane(lane) + condition.Lane(lane)*(x.Lane(lane)-y.Lane(lane))
		})
		return a.Add(known, x.UnknownPart())
	}
	common := Value{form: a.commonTerms(x.form, y.form, x.Width), Width: x.Width}
	if x.lanes == y.lanes {
		common.lanes = x.lanes
	}
	x, y = a.Sub(x, common), a.Sub(y, common)
	if x.Known() && y.Known() && x.lanes == nil && y.lanes == nil {
		if x.Offset(0) < y.Offset(0) {
			condition, x, y = a.Not(condition), y, x
		}
		bit := a.symbol(Core(grammar.OpSelect), x.Width, Interval{0, 1}, condition, Constant(1, x.Width), Constant(0, x.Width))
		return a.Add(a.Add(common, y), a.Scale(bit, x.Offset(0)-y.Offset(0)))
	}
	unit := min(x.Alignment(), y.Alignment(), 1<<(x.Width-2))
	x, _ = a.shrink(x, unit)
	y, _ = a.shrink(y, unit)
	choice := a.symbol(Core(grammar.OpSelect), x.Width, Hull(x, y), condition, x, y)
	return a.Add(common, a.Scale(choice, unit))
}

// Hull returns a range for a symbol that may have either of two values.
func Hull(x, y Value) Interval {
	both := x.sum().Hull(y.sum())
	if limits := Limits(x.Width, both.Low < 0); !both.Within(limits) {
		return limits
	}
	return both
}

func (a *Algebra) selectBoolean(condition, x, y Value) Value {
	switch opposite := a.Not(condition); {
	case y == False || y == condition:
		return a.And(condition, x)
	case x == False || x == opposite:
		return a.And(opposite, y)
	case x == True || x == condition:
		return a.Or(condition, y)
	case y == True || y == opposite:
		return a.Or(opposite, x)
	default:
		return a.Or(a.And(condition, x), a.And(opposite, y))
	}
}

func (a *Algebra) commonTerms(x, y *Form, width uint8) *Form {
	if x == nil || y == nil {
		return nil
	}
	var common []Term
	for _, term := range x.Terms {
		if slices.Contains(y.Terms, term) {
			common = append(common, term)
		}
	}
	return a.formOf(common, width)
}

// OnlyIf returns a value that is x where a condition holds, and undefined elsewhere.
func (a *Algebra) OnlyIf(condition, x Value) Value {
	v := a.symbol(Core(opOnlyIf), x.Width, Limits(x.Width, false), condition, x)
	v.form.Spread |= Unsteady
	v.Symbol().Spread |= Unsteady
	return v
}

// Partial returns the operands of a value that [Algebra.OnlyIf] made.
func (v Value) Partial() (condition, x Value, ok bool) {
	if s := v.Symbol(); s != nil && s.Op.Code == opOnlyIf {
		return s.Args[0], s.Args[1], true
	}
	return condition, x, false
}
