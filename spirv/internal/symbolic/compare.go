package symbolic

import "github.com/spirv-barrier/spirv-barrier/grammar"

// compare returns the result of an opcode that compares two integers, if it is one.
func (a *Algebra) compare(code grammar.Op, x, y Value) (Value, bool) {
	switch code {
	case grammar.OpIEqual:
		return a.Equal(x, y), true
	case grammar.OpINotEqual:
		return a.Not(a.Equal(x, y)), true
	case grammar.OpULessThan, grammar.OpSLessThan:
		return a.less(x, y, code == grammar.OpSLessThan), true
	case grammar.OpUGreaterThan, grammar.OpSGreaterThan:
		return a.less(y, x, code == grammar.OpSGreaterThan), true
	case grammar.OpULessThanEqual, grammar.OpSLessThanEqual:
		return a.Not(a.less(y, x, code == grammar.OpSLessThanEqual)), true
	case grammar.OpUGreaterThanEqual, grammar.OpSGreaterThanEqual:
		return a.Not(a.less(x, y, code == grammar.OpSGreaterThanEqual)), true
	}
	return Value{}, false
}

func (a *Algebra) less(x, y Value, signed bool) Value {
	switch xs, ys := x.Range(signed), y.Range(signed); {
	case xs.High < ys.Low:
		return True
	case xs.Low >= ys.High && ys.High < Infinity && xs.Low > -Infinity:
		return False
	case x.Width == 64 && (!xs.Finite() || !ys.Finite()):
		return a.opaqueLess(x, y, signed) // The difference would not fit.
	}
	difference := a.Sub(a.exact(x, signed), a.exact(y, signed))
	// That a sum does not wrap may cancel an offset, but a range is then never the reason why a branch is dead.
	proved := func(v Value) bool { return v.Known() || v.Symbol() != nil || v.sum().Within(Limits(v.Width, signed)) }
	sure := proved(x) && proved(y)
	if !sure && difference.Known() {
		if y == y.UnknownPart() { // In n + d < n, the shader itself asks whether the sum has wrapped.
			return a.opaqueLess(x, y, signed)
		}
		a.Cancelled = true
	}
	return a.Not(a.notNegativeBy(difference, sure))
}

func (a *Algebra) opaqueLess(x, y Value, signed bool) Value {
	code := grammar.OpULessThan
	if signed {
		code = grammar.OpSLessThan
	}
	return a.boolean(Core(code), Mask{}, Mask{}, x, y)
}

// NotNegative returns whether an exact value is at least 0.
func (a *Algebra) NotNegative(difference Value) Value { return a.notNegativeBy(difference, true) }

// notNegativeBy brings a test into one form, with the factors divided down and
// the first of them positive. Dividing is what makes 64*n + lane >= 64*m uniform.
func (a *Algebra) notNegativeBy(difference Value, useRanges bool) Value {
	if difference.Known() {
		return a.Apply(Op{Code: opNotNegative}, 1, difference)
	}
	if difference.form.Terms[0].Factor < 0 {
		return a.Not(a.notNegativeBy(a.Sub(Constant(^uint64(0), 64), difference), useRanges))
	}
	difference, _ = a.shrink(difference, difference.form.Divisor)
	if !useRanges {
		return a.boolean(Op{Code: opNotNegative, Name: assumed}, Mask{}, Mask{}, difference)
	}
	yes, no := a.DecideWithin(difference, difference.form.Range)
	return a.boolean(Op{Code: opNotNegative}, yes, no, difference)
}

// assumed names the tests that rest on sums not wrapping.
const assumed = "assumed"

// DecideWithin returns the lanes in which an exact value is sure to be at
// least 0, and sure not to be, if its form lies in a range.
func (a *Algebra) DecideWithin(difference Value, form Interval) (yes, no Mask) {
	switch whole := difference.KnownPart().sum().Plus(form); {
	case whole.Low >= 0:
		return a.Everyone, no
	case whole.High < 0:
		return yes, a.Everyone
	case difference.lanes == nil:
		return yes, no
	}
	a.Work += 2 * int64(a.Lanes)
	for lane := range a.Lanes {
		if r := form.Plus(Point(difference.Offset(lane))); r.Low >= 0 {
			yes.Add(lane)
		} else if r.High < 0 {
			no.Add(lane)
		}
	}
	return yes, no
}

// Inequality returns the exact value of which a boolean says that it is at least 0, or, if negated, that it is not.
func (v Value) Inequality() (difference Value, negated, ok bool) { return v.test(opNotNegative) }

// Equation returns the value of which a boolean says that it is 0, or, if negated, that it is not.
func (v Value) Equation() (difference Value, negated, ok bool) { return v.test(opZero) }

func (v Value) test(code grammar.Op) (difference Value, negated, ok bool) {
	if v.Known() {
		return difference, false, false
	}
	s, negated := v.Literal()
	if s.Op.Code != code {
		return difference, false, false
	}
	return s.Args[0], negated, true
}

// Equal returns whether two integers are.
func (a *Algebra) Equal(x, y Value) Value {
	difference := a.Sub(x, y)
	if difference.Known() {
		return a.Apply(Op{Code: opZero}, 1, difference)
	}
	if difference.form.Terms[0].Factor < 0 {
		difference = a.Scale(difference, -1)
	}
	unit, form := difference.form.Divisor&-difference.form.Divisor, difference.form.Range
	turn := Limits(x.Width, false).High // A difference this far from 0 may be 0 again.
	var no Mask
	a.Work += 2 * int64(a.Lanes)
	for lane := range a.Lanes {
		r := form.Plus(Point(difference.Offset(lane)))
		if difference.Offset(lane)%unit != 0 || r.Within(Interval{1, turn}) || r.Within(Interval{-turn, -1}) {
			no.Add(lane)
		}
	}
	return a.boolean(Op{Code: opZero}, Mask{}, no, difference)
}
