package fold

import "github.com/spirv-barrier/spirv-barrier/grammar"

// Combiner returns how an atomic or a subgroup operation joins two values.
func Combiner(op grammar.Op) Func {
	switch op {
	case grammar.OpAtomicIAdd, grammar.OpGroupNonUniformIAdd:
		return integerFunc(grammar.OpIAdd)
	case grammar.OpAtomicISub:
		return integerFunc(grammar.OpISub)
	case grammar.OpAtomicIIncrement:
		return func(o *Operands) uint64 { return o.X + 1 }
	case grammar.OpAtomicIDecrement:
		return func(o *Operands) uint64 { return o.X - 1 }
	case grammar.OpAtomicExchange, grammar.OpAtomicStore, grammar.OpAtomicCompareExchange, grammar.OpAtomicCompareExchangeWeak:
		return func(o *Operands) uint64 { return o.Y }
	case grammar.OpGroupNonUniformIMul:
		return integerFunc(grammar.OpIMul)
	case grammar.OpAtomicAnd, grammar.OpGroupNonUniformBitwiseAnd, grammar.OpGroupNonUniformLogicalAnd, grammar.OpGroupNonUniformAll:
		return integerFunc(grammar.OpBitwiseAnd)
	case grammar.OpAtomicOr, grammar.OpGroupNonUniformBitwiseOr, grammar.OpGroupNonUniformLogicalOr, grammar.OpGroupNonUniformAny:
		return integerFunc(grammar.OpBitwiseOr)
	case grammar.OpAtomicXor, grammar.OpGroupNonUniformBitwiseXor, grammar.OpGroupNonUniformLogicalXor:
		return integerFunc(grammar.OpBitwiseXor)
	case grammar.OpAtomicUMin, grammar.OpGroupNonUniformUMin:
		return GLSL("UMin")
	case grammar.OpAtomicUMax, grammar.OpGroupNonUniformUMax:
		return GLSL("UMax")
	case grammar.OpAtomicSMin, grammar.OpGroupNonUniformSMin:
		return GLSL("SMin")
	case grammar.OpAtomicSMax, grammar.OpGroupNonUniformSMax:
		return GLSL("SMax")
	case grammar.OpAtomicFAddEXT, grammar.OpGroupNonUniformFAdd:
		return floatFunc(grammar.OpFAdd)
	case grammar.OpGroupNonUniformFMul:
		return floatFunc(grammar.OpFMul)
	case grammar.OpAtomicFMinEXT, grammar.OpGroupNonUniformFMin:
		return GLSL("FMin")
	case grammar.OpAtomicFMaxEXT, grammar.OpGroupNonUniformFMax:
		return GLSL("FMax")
	}
	return nil
}
