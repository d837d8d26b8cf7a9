package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// combiner returns how an atomic or a subgroup operation joins two values.
func combiner(op grammar.Op) scalarFunc {
	switch op {
	case grammar.OpAtomicIAdd, grammar.OpGroupNonUniformIAdd:
		return integerFunc(grammar.OpIAdd)
	case grammar.OpAtomicISub:
		return integerFunc(grammar.OpISub)
	case grammar.OpAtomicIIncrement:
		return func(o *operands) uint64 { return o.x + 1 }
	case grammar.OpAtomicIDecrement:
		return func(o *operands) uint64 { return o.x - 1 }
	case grammar.OpAtomicExchange, grammar.OpAtomicStore, grammar.OpAtomicCompareExchange, grammar.OpAtomicCompareExchangeWeak:
		return func(o *operands) uint64 { return o.y }
	case grammar.OpGroupNonUniformIMul:
		return integerFunc(grammar.OpIMul)
	case grammar.OpAtomicAnd, grammar.OpGroupNonUniformBitwiseAnd, grammar.OpGroupNonUniformLogicalAnd, grammar.OpGroupNonUniformAll:
		return integerFunc(grammar.OpBitwiseAnd)
	case grammar.OpAtomicOr, grammar.OpGroupNonUniformBitwiseOr, grammar.OpGroupNonUniformLogicalOr, grammar.OpGroupNonUniformAny:
		return integerFunc(grammar.OpBitwiseOr)
	case grammar.OpAtomicXor, grammar.OpGroupNonUniformBitwiseXor, grammar.OpGroupNonUniformLogicalXor:
		return integerFunc(grammar.OpBitwiseXor)
	case grammar.OpAtomicUMin, grammar.OpGroupNonUniformUMin:
		return glslFunc("UMin")
	case grammar.OpAtomicUMax, grammar.OpGroupNonUniformUMax:
		return glslFunc("UMax")
	case grammar.OpAtomicSMin, grammar.OpGroupNonUniformSMin:
		return glslFunc("SMin")
	case grammar.OpAtomicSMax, grammar.OpGroupNonUniformSMax:
		return glslFunc("SMax")
	case grammar.OpAtomicFAddEXT, grammar.OpGroupNonUniformFAdd:
		return floatFunc(grammar.OpFAdd)
	case grammar.OpGroupNonUniformFMul:
		return floatFunc(grammar.OpFMul)
	case grammar.OpAtomicFMinEXT, grammar.OpGroupNonUniformFMin:
		return glslFunc("FMin")
	case grammar.OpAtomicFMaxEXT, grammar.OpGroupNonUniformFMax:
		return glslFunc("FMax")
	}
	return nil
}

// apply runs a function on two scalars of one width. o is scratch space.
func (f scalarFunc) apply(o *operands, x, y slot, width uint8, missing slot) slot {
	*o = operands{x: x.bits, y: y.bits, width: width, out: width}
	result := slot{bits: f(o) & mask(width)}.with(x).with(y)
	if o.undefined {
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

// settle returns the operand that decides an otherwise unknown result, or else that result.
func (a absorber) settle(x, y, result slot) slot {
	for _, operand := range [...]slot{x, y} {
		if a != absorbsNothing && operand.taint&Unknown == 0 && operand.bits == truth(a == absorbsTrue) {
			return operand
		}
	}
	return result
}
