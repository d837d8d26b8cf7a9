package attend

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// harmless reports whether an instruction has no effect, and a defined result
// whatever its operands are. An early return may be all that kept it from bad ones.
func (p *planner) harmless(in spirv.Inst) bool {
	switch op := in.Op(); op {
	case grammar.OpIAdd, grammar.OpISub, grammar.OpIMul, grammar.OpSNegate,
		grammar.OpNot, grammar.OpBitwiseAnd, grammar.OpBitwiseOr, grammar.OpBitwiseXor, grammar.OpBitCount,
		grammar.OpUConvert, grammar.OpSConvert, grammar.OpConvertUToF, grammar.OpConvertSToF, grammar.OpBitcast,
		grammar.OpCompositeExtract, grammar.OpCompositeConstruct, grammar.OpCompositeInsert, grammar.OpVectorShuffle,
		grammar.OpImage, grammar.OpImageQuerySize:
		return true
	case grammar.OpUDiv, grammar.OpUMod, grammar.OpSDiv, grammar.OpSMod, grammar.OpSRem:
		return p.least(in.Def(3)) > 0
	case grammar.OpShiftLeftLogical, grammar.OpShiftRightLogical, grammar.OpShiftRightArithmetic:
		bits, known := p.constant(in.Def(3))
		return known && in.Type().Op() == grammar.OpTypeInt && bits < int64(in.Type().Arg(1)) && bits >= 0
	case grammar.OpCopyObject, grammar.OpAccessChain, grammar.OpInBoundsAccessChain:
		_, isPointer := program.ClassOf(in)
		return !isPointer || fixed(p.facts.Memory().Pointer(in))
	case grammar.OpLoad:
		return p.unchanging(in)
	case grammar.OpArrayLength:
		return p.fixedGlobal(in.Def(2))
	case grammar.OpExtInst:
		switch view.GLSL(in) {
		case "UMin", "UMax", "SMin", "SMax", "SAbs":
			return true
		}
		return false
	default:
		return op.Class() == grammar.ClassRelationalAndLogical
	}
}

// unchanging reports whether a load is from a fixed place that the shader does not write.
func (p *planner) unchanging(load spirv.Inst) bool {
	for _, a := range p.facts.Memory().Append(nil, load) {
		if !a.Constant() {
			return false
		}
	}
	pointer := view.Load(load).Pointer()
	return p.fixedGlobal(pointer) && !p.inRuntimeArray(pointer)
}

// inRuntimeArray reports whether a fixed place may lie beyond what the host has bound.
func (p *planner) inRuntimeArray(pointer spirv.Inst) bool {
	at := p.facts.Memory().Pointer(pointer)
	_, typ, _ := program.Pointee(p.p.Inst(at.Root))
	for path := at.Path; path != memory.Whole; path = path.Rest() {
		switch typ.Op() {
		case grammar.OpTypeRuntimeArray:
			return true
		case grammar.OpTypeStruct:
			typ = typ.Def(1 + path.First().Number())
		default:
			typ = typ.Def(1)
		}
	}
	return false
}

func (p *planner) fixedGlobal(pointer spirv.Inst) bool {
	at := p.facts.Memory().Pointer(pointer)
	return fixed(at) && at.Root < p.p.Globals
}
