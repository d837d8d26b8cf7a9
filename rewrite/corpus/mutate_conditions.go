package corpus

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// condition computes, ahead of the barrier, a condition of the sort that the
// edit names, and spells it. It returns 0 if the barrier's stages offer none.
func (m *mutation) condition() (spirv.ID, string) {
	boolean := m.editor.Type(grammar.OpTypeBool)
	reached := len(m.old.Stages) > 0
	compute := reached && m.onlyInComputeOr()
	switch {
	case m.Edit == TrueCondition && compute && m.oneIn(2): // One that a compiler is less likely to fold.
		return m.compareWithZero(boolean, grammar.OpINotEqual, grammar.BuiltInNumWorkgroups), "NumWorkgroups.x != 0"
	case m.Edit == TrueCondition:
		return m.editor.Declare(grammar.OpConstantTrue, boolean), "true"
	case m.Edit == UniformCondition && compute:
		return m.compareWithZero(boolean, grammar.OpIEqual, grammar.BuiltInWorkgroupId), "WorkgroupId.x == 0"
	case m.Edit == UniformCondition:
		return m.editor.Declare(grammar.OpSpecConstantFalse, boolean), "a specialization constant"
	case compute:
		return m.compareWithZero(boolean, grammar.OpIEqual, grammar.BuiltInLocalInvocationIndex),
			"LocalInvocationIndex == 0"
	case reached && m.onlyIn(grammar.ExecutionModelTessellationControl):
		return m.compareWithZero(boolean, grammar.OpIEqual, grammar.BuiltInInvocationId), "InvocationId == 0"
	case reached && m.onlyIn(grammar.ExecutionModelVertex) && m.env.Vulkan():
		return m.compareWithZero(boolean, grammar.OpIEqual, grammar.BuiltInVertexIndex), "VertexIndex == 0"
	case reached && m.onlyIn(grammar.ExecutionModelFragment):
		return m.loadBuiltIn(grammar.BuiltInFrontFacing, boolean), "FrontFacing"
	}
	return 0, ""
}

// compareWithZero tests an integer built-in, or its x. It returns 0 if it cannot.
func (m *mutation) compareWithZero(boolean spirv.ID, op grammar.Op, builtIn grammar.BuiltIn) spirv.ID {
	e := m.editor
	typ := m.at.Def(0).Type().Result() // A barrier's operands are 32-bit integers.
	isVector := builtIn == grammar.BuiltInWorkgroupId || builtIn == grammar.BuiltInNumWorkgroups
	if isVector {
		typ = e.Type(grammar.OpTypeVector, uint32(typ), 3)
	}
	x := m.loadBuiltIn(builtIn, typ)
	if x == 0 {
		return 0
	}
	ahead := e.Inst(m.at).Before()
	if isVector {
		vector := e.Def(e.Def(x).Type()) // The module's own variable may differ in signedness.
		component := vector.ID(1)
		x = ahead.Define(grammar.OpCompositeExtract, component, uint32(x), 0)
	}
	return ahead.Define(op, boolean, uint32(x), uint32(e.Constant(0)))
}

// loadBuiltIn reads an input, which it declares with a type if the module lacks
// it. It returns 0 if the module has it other than as one plain variable.
func (m *mutation) loadBuiltIn(builtIn grammar.BuiltIn, typ spirv.ID) spirv.ID {
	e := m.editor
	decoration := []uint32{uint32(grammar.DecorationBuiltIn), uint32(builtIn)}
	var variable spirv.ID
	for in := range m.module.All() {
		decorates := in.Op() == grammar.OpDecorate || in.Op() == grammar.OpMemberDecorate
		if args := in.Args(); !decorates || !slices.Equal(args[len(args)-2:], decoration) {
			continue
		}
		target := in.Def(0)
		class, pointee := grammar.StorageClass(target.Arg(2)), target.Type().ID(2)
		if variable != 0 || target.Op() != grammar.OpVariable || class != grammar.StorageClassInput {
			return 0
		}
		variable, typ = target.Result(), pointee
	}
	if variable == 0 {
		variable = e.AddGlobal(grammar.StorageClassInput, typ)
		e.Add(grammar.OpDecorate, append([]uint32{uint32(variable)}, decoration...)...)
	}
	for in := range e.Globals() {
		if in.Is(grammar.OpEntryPoint) && slices.Contains(m.old.Stages, grammar.ExecutionModel(in.Arg(0))) {
			e.UseGlobal(in, variable)
		}
	}
	return e.Inst(m.at).Before().Define(grammar.OpLoad, typ, uint32(variable))
}
