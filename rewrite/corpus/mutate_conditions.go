package corpus

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// condition computes, ahead of the barrier, a condition of the sort that the
// edit names, and spells it. It returns 0 if the barrier's stages offer none.
func (m *mutation) condition() (id, string) {
	boolean := m.findOrDeclare(grammar.OpTypeBool)
	reached := len(m.old.Stages) > 0
	compute := reached && m.onlyInComputeOr()
	switch {
	case m.Edit == TrueCondition && compute && m.oneIn(2): // One that a compiler is less likely to fold.
		return m.compareWithZero(boolean, grammar.OpINotEqual, grammar.BuiltInNumWorkgroups), "NumWorkgroups.x != 0"
	case m.Edit == TrueCondition:
		return m.declareValue(grammar.OpConstantTrue, boolean), "true"
	case m.Edit == UniformCondition && compute:
		return m.compareWithZero(boolean, grammar.OpIEqual, grammar.BuiltInWorkgroupId), "WorkgroupId.x == 0"
	case m.Edit == UniformCondition:
		return m.declareValue(grammar.OpSpecConstantFalse, boolean), "a specialization constant"
	case compute:
		return m.compareWithZero(boolean, grammar.OpIEqual, grammar.BuiltInLocalInvocationIndex), "LocalInvocationIndex == 0"
	case reached && m.onlyIn(grammar.ExecutionModelTessellationControl):
		return m.compareWithZero(boolean, grammar.OpIEqual, grammar.BuiltInInvocationId), "InvocationId == 0"
	case reached && m.onlyIn(grammar.ExecutionModelVertex) && m.env.Vulkan():
		return m.compareWithZero(boolean, grammar.OpIEqual, grammar.BuiltInVertexIndex), "VertexIndex == 0"
	case reached && m.onlyIn(grammar.ExecutionModelFragment):
		return m.loadBuiltIn(grammar.BuiltInFrontFacing, boolean).value, "FrontFacing"
	}
	return 0, ""
}

// compareWithZero tests an integer built-in, or its x. It returns 0 if it cannot.
func (m *mutation) compareWithZero(boolean id, op grammar.Op, builtIn grammar.BuiltIn) id {
	word := uint32(m.at.Def(0).Type().Result()) // A barrier's operands are 32-bit integers.
	typ, vector := word, builtIn == grammar.BuiltInWorkgroupId || builtIn == grammar.BuiltInNumWorkgroups
	if vector {
		typ = m.findOrDeclare(grammar.OpTypeVector, word, 3)
	}
	loaded := m.loadBuiltIn(builtIn, typ)
	if loaded.value == 0 {
		return 0
	}
	x := loaded.value
	if vector {
		if loaded.typ != typ { // The module's own variable may differ in signedness.
			word = m.module.Def(spirv.ID(loaded.typ)).Arg(1)
		}
		x = m.computeValue(grammar.OpCompositeExtract, word, x, 0)
	}
	return m.computeValue(op, boolean, x, uint32(m.editor.Constant(0)))
}

type typedValue struct{ value, typ id }

// loadBuiltIn reads an input, which it declares with a type if the module lacks
// it. It returns zeros if the module has it other than as one plain variable.
func (m *mutation) loadBuiltIn(builtIn grammar.BuiltIn, typ id) typedValue {
	var variable id
	for in := range m.module.All() {
		switch args := in.Args(); {
		case in.Op() != grammar.OpDecorate && in.Op() != grammar.OpMemberDecorate,
			!slices.Equal(args[len(args)-2:], []uint32{uint32(grammar.DecorationBuiltIn), uint32(builtIn)}):
		case variable != 0 || in.Def(0).Op() != grammar.OpVariable || grammar.StorageClass(in.Def(0).Arg(2)) != grammar.StorageClassInput:
			return typedValue{}
		default:
			variable, typ = in.Arg(0), in.Def(0).Type().Arg(2)
		}
	}
	if variable == 0 {
		input := uint32(grammar.StorageClassInput)
		variable = m.declareValue(grammar.OpVariable, m.findOrDeclare(grammar.OpTypePointer, input, typ), input)
		m.editor.InsertBefore(m.firstWhere(followsAnnotations), grammar.OpDecorate, variable, uint32(grammar.DecorationBuiltIn), uint32(builtIn))
	}
	for in := range m.module.All() {
		if in.Op() != grammar.OpEntryPoint || !slices.Contains(m.old.Stages, grammar.ExecutionModel(in.Arg(0))) {
			continue
		}
		if listed := in.Args()[2+len(in.Text(2))/4+1:]; !slices.Contains(listed, variable) {
			m.editor.Replace(in, grammar.OpEntryPoint, append(slices.Clone(in.Args()), variable)...)
		}
	}
	return typedValue{m.computeValue(grammar.OpLoad, typ, variable), typ}
}

func followsAnnotations(in spirv.Inst) bool {
	switch in.Op() {
	case grammar.OpExtInstImport, grammar.OpString, grammar.OpDecorationGroup:
		return false
	case grammar.OpLine, grammar.OpNoLine, grammar.OpTypeForwardPointer:
		return true
	}
	return in.Result() != 0
}

func (m *mutation) firstWhere(wanted func(spirv.Inst) bool) spirv.Inst {
	for in := range m.module.All() {
		if wanted(in) {
			return in
		}
	}
	return spirv.Inst{}
}

func (m *mutation) declare(op grammar.Op, args ...uint32) {
	m.editor.InsertBefore(m.firstWhere(func(in spirv.Inst) bool { return in.Op() == grammar.OpFunction }), op, args...)
}

// findOrDeclare returns a type. Most may not be declared twice.
func (m *mutation) findOrDeclare(op grammar.Op, args ...uint32) id {
	if in := m.firstWhere(func(in spirv.Inst) bool { return in.Op() == op && slices.Equal(in.Args()[1:], args) }); in.Exists() {
		return uint32(in.Result())
	}
	result := uint32(m.editor.NewID())
	m.declare(op, append([]uint32{result}, args...)...)
	return result
}

func (m *mutation) declareValue(op grammar.Op, typ id, args ...uint32) id {
	result := uint32(m.editor.NewID())
	m.declare(op, append([]uint32{typ, result}, args...)...)
	return result
}

func (m *mutation) computeValue(op grammar.Op, typ id, args ...uint32) id {
	result := uint32(m.editor.NewID())
	m.editor.InsertBefore(m.at, op, append([]uint32{typ, result}, args...)...)
	return result
}
