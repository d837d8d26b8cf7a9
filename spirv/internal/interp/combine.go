package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
)

// apply runs a function on two scalars of one width. o is scratch space.
func apply(f fold.Func, o *fold.Operands, x, y slot, width uint8, missing slot) slot {
	*o = fold.Operands{X: x.bits, Y: y.bits, Width: width, Out: width}
	return evaluate(f, o, missing).with(x).with(y)
}

// evaluate returns a function's result, which comes from missing if it is undefined.
func evaluate(f fold.Func, o *fold.Operands, missing slot) slot {
	result := slot{bits: f(o) & fold.Mask(o.Out)}
	if o.Undefined {
		return result.with(missing)
	}
	return result
}

// absorber is a value of one operand that makes the other one irrelevant.
type absorber uint8

const (
	absorbsNothing absorber = iota
	absorbsZero
	absorbsTrue
)

func absorberOf(op grammar.Op) absorber {
	switch op {
	case grammar.OpLogicalAnd, grammar.OpBitwiseAnd, grammar.OpAll:
		return absorbsZero
	case grammar.OpLogicalOr, grammar.OpAny:
		return absorbsTrue
	}
	return absorbsNothing
}

// deciding returns the taints of the known operands, less those of one that the other makes irrelevant.
func (a absorber) deciding(x, y slot) Taint {
	switch value := fold.Truth(a == absorbsTrue); {
	case x.bits == value && y.bits != value:
		return x.taint
	case y.bits == value && x.bits != value:
		return y.taint
	}
	return x.taint | y.taint
}

// settle returns the operand that decides an otherwise unknown result, or else that result.
func (a absorber) settle(x, y, result slot) slot {
	for _, operand := range [...]slot{x, y} {
		if a != absorbsNothing && operand.taint&Unknown == 0 && operand.bits == fold.Truth(a == absorbsTrue) {
			return operand
		}
	}
	return result
}
