package symbolic

import (
	"math/bits"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
)

// arithmetic simplifies a division, a shift or a bitwise operation, where it can.
func (a *Algebra) arithmetic(code grammar.Op, x, y Value) (Value, bool) {
	switch code {
	case grammar.OpBitwiseAnd, grammar.OpBitwiseOr, grammar.OpBitwiseXor:
		return a.bitwise(code, x, y)
	}
	n, constant := y.Constant()
	if !constant || x.Known() {
		return Value{}, false
	}
	width := uint64(x.Width)
	switch code {
	case grammar.OpShiftLeftLogical:
		return a.Scale(x, 1<<n), n < width
	case grammar.OpShiftRightLogical, grammar.OpShiftRightArithmetic:
		if n >= min(width, 61) || code == grammar.OpShiftRightArithmetic && !a.notNegative(x) {
			return Value{}, false
		}
		return a.divide(x, 1<<n), true
	}
	signed := code == grammar.OpSDiv || code == grammar.OpSMod || code == grammar.OpSRem
	if n == 0 || n >= Infinity || signed && (y.Offset(0) < 0 || !a.notNegative(x)) {
		return Value{}, false
	}
	switch code {
	case grammar.OpUDiv, grammar.OpSDiv:
		return a.divide(x, int64(n)), true
	case grammar.OpUMod, grammar.OpSMod, grammar.OpSRem:
		return a.modulo(x, int64(n)), true
	}
	return Value{}, false
}

// notNegative reports whether a signed operation on x is the unsigned one.
func (a *Algebra) notNegative(x Value) bool { return a.exact(x, true).sum().Low >= 0 }

// isItsSum reports whether an unsigned value is what its parts add up to, each read as it stands.
func (a *Algebra) isItsSum(x Value) bool {
	return a.exact(x, false).form == x.form && x.KnownPart().sum().Within(Limits(x.Width, true))
}

func isPowerOfTwo(n int64) bool { return n&(n-1) == 0 }

// commonUnit returns the largest divisor of n by which x can be split into a
// multiple and a known remainder. A power of two always works; any other
// number needs x not to wrap.
func (a *Algebra) commonUnit(x Value, n int64) int64 {
	unit := GCD(x.form.Divisor, n)
	if !isPowerOfTwo(unit) && !a.isItsSum(x) {
		unit &= -unit
	}
	return unit
}

// divide divides an unsigned value by a positive constant. Once the known part
// has been divided away, as in (64*group + lane) / 64, the result is uniform.
func (a *Algebra) divide(x Value, by int64) Value {
	if by == 1 {
		return x
	}
	divisor := Constant(uint64(by), x.Width)
	unit := a.commonUnit(x, by)
	if unit == 1 {
		op, args := Core(grammar.OpUDiv), []Value{x, divisor}
		return a.symbol(op, x.Width, rangeOf(op, x.Width, args), args...)
	}
	quotient, _ := a.shrink(x, unit)
	if isPowerOfTwo(unit) { // The bits that x lost by wrapping stay lost.
		lost := bits.TrailingZeros64(uint64(unit))
		quotient = a.Apply(Core(grammar.OpBitwiseAnd), x.Width, quotient, Constant(fold.Mask(x.Width)>>lost, x.Width))
	}
	return a.Apply(Core(grammar.OpUDiv), x.Width, quotient, Constant(uint64(by/unit), x.Width))
}

// modulo returns the remainder of an unsigned value by a positive constant.
func (a *Algebra) modulo(x Value, by int64) Value {
	if x.Range(false).Within(Interval{0, by - 1}) {
		return x
	}
	divisor := Constant(uint64(by), x.Width)
	if isPowerOfTwo(by) || a.isItsSum(x) {
		// Whole multiples of the divisor make no difference.
		reduced := x
		reduced.form = a.mapFactors(x.form, x.Width, func(n int64) int64 { return n * int64(fold.Truth(n%by != 0)) })
		if reduced != x && (isPowerOfTwo(by) || reduced.sum().Low >= 0 && reduced.sum().High <= x.sum().High) {
			return a.Apply(Core(grammar.OpUMod), x.Width, reduced, divisor)
		}
	}
	if unit := a.commonUnit(x, by); unit > 1 && (isPowerOfTwo(by) || a.isItsSum(x)) {
		quotient, remainder := a.shrink(x, unit)
		high := a.Apply(Core(grammar.OpUMod), x.Width, quotient, Constant(uint64(by/unit), x.Width))
		return a.Add(a.Scale(high, unit), remainder)
	}
	// With the same inner symbol, k%2 and (k+1)%2 can be seen to differ.
	if inner := x.UnknownPart(); inner != x && splitsModulo(x, by) {
		x = a.Add(a.modulo(inner, by), a.Apply(Core(grammar.OpUMod), x.Width, x.KnownPart(), divisor))
		if x.Range(false).Within(Interval{0, by - 1}) {
			return x
		}
	}
	return a.symbol(Core(grammar.OpUMod), x.Width, Interval{0, by - 1}, x, divisor)
}

// splitsModulo reports whether the remainder of x is that of the sum of its two parts' remainders, and has few values.
func splitsModulo(x Value, by int64) bool {
	if isPowerOfTwo(by) {
		return by <= maxPeriod
	}
	fits := func(part Value) bool { return part.sum().Within(Limits(x.Width, false)) }
	return by <= maxStages && fits(x) && fits(x.KnownPart()) && fits(x.UnknownPart())
}

const (
	// maxPeriod is the most values that are worth trying one by one.
	maxPeriod = 1024
	// maxStages is that for a ring of buffers, whose length need not be a power of two.
	maxStages = 8
)

// field returns some bits of a value, if it is known which.
func (a *Algebra) field(x, offset, count Value) (Value, bool) {
	first, knownOffset := offset.Constant()
	length, knownCount := count.Constant()
	if width := uint64(x.Width); !knownOffset || !knownCount || first >= width || length > width-first {
		return Value{}, false
	}
	shifted := a.Apply(Core(grammar.OpShiftRightLogical), x.Width, x, offset)
	return a.Apply(Core(grammar.OpBitwiseAnd), x.Width, shifted, Constant(fold.Mask(uint8(length)), x.Width)), true
}

func (a *Algebra) bitwise(code grammar.Op, x, y Value) (Value, bool) {
	if _, constant := x.Constant(); constant || x.Known() && !y.Known() {
		x, y = y, x
	}
	and := code == grammar.OpBitwiseAnd
	if n, constant := y.Constant(); constant {
		low := n & -n
		switch field := n/max(low, 1) + 1; {
		case n == 0 && and:
			return y, true
		case n == 0, and && n == fold.Mask(x.Width):
			return x, true
		case and && isPowerOfTwo(int64(field)) && n < Infinity:
			shifted := a.divide(x, int64(low))
			return a.Scale(a.Apply(Core(grammar.OpUMod), x.Width, shifted, Constant(field, x.Width)), int64(low)), true
		}
	}
	// Fields that share no bit are added.
	if uint64(x.Range(false).High) < min(y.alignment(), Infinity) || uint64(y.Range(false).High) < min(x.alignment(), Infinity) {
		if and {
			return Constant(0, x.Width), true
		}
		return a.Add(x, y), true
	}
	// The bits below every factor are known.
	unit := x.form.Divisor
	if y.form != nil {
		unit = GCD(unit, y.form.Divisor)
	}
	unit &= -unit
	if unit == 1 {
		return Value{}, false
	}
	xHigh, xLow := a.shrink(x, unit)
	yHigh, yLow := a.shrink(y, unit)
	high := a.Apply(Core(code), x.Width, xHigh, yHigh)
	return a.Add(a.Scale(high, unit), a.Apply(Core(code), x.Width, xLow, yLow)), true
}

// alignment returns the largest power of two that is sure to divide v, or for 0 one that is very large.
func (v Value) alignment() uint64 {
	all := v.base | Infinity
	if v.lanes != nil {
		all |= v.lanes.alignment
	}
	if v.form != nil {
		all |= uint64(v.form.Divisor)
	}
	return all & -all
}

// Alignment returns the largest power of two, up to 2^16, that is sure to divide v.
func (v Value) Alignment() int64 { return int64(min(v.alignment(), 1<<16)) }
