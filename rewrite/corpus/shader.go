package corpus

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// pushWords is the size of the push-constant block.
const pushWords = 16

// generator makes one module. This file has its setting: the stage, the
// memory model and the resources.
type generator struct {
	builder
	*random
	label Label
	fault *fault // nil once it has been placed, or if there is none

	stage       grammar.ExecutionModel
	vulkanModel bool
	// device is the widest memory scope that the module can have.
	device spirv.Scope
	// portable keeps the faultless barriers to the three forms.
	portable bool
	// makeOnAccess puts availability and visibility on the accesses, as glslang
	// does, and not on the barriers, as Tint does.
	makeOnAccess bool

	lane, group, push, total id
	bufferClass              grammar.StorageClass
	memories                 []memory // the buffer is first
	nextField                uint32
	walk
}

// memory is an array that has an element for each invocation.
type memory struct {
	class    spirv.Semantics
	variable id
}

func newGenerator(r *random, seed uint64, kind Kind) *generator {
	g := &generator{random: r, label: Label{Seed: seed, Kind: kind, Valid: kind != Invalid}, stage: grammar.ExecutionModelGLCompute}
	g.version = pick(r, grammar.V1_0, grammar.V1_1, grammar.V1_2, grammar.V1_3, grammar.V1_3, grammar.V1_4, grammar.V1_5, grammar.V1_5, grammar.V1_6, grammar.V1_6)
	g.vulkanModel, g.device = r.oneIn(3), pick(r, spirv.Device, spirv.QueueFamily)
	g.makeOnAccess, g.portable = r.oneIn(2), kind == Invalid || r.oneIn(3)
	g.label.Invocations = 8 << r.below(4)
	if kind == OtherStage {
		g.stage = pick(r, grammar.ExecutionModelVertex, grammar.ExecutionModelFragment,
			grammar.ExecutionModelTessellationControl, grammar.ExecutionModelTaskEXT, grammar.ExecutionModelMeshEXT)
		g.portable = false
	}
	if g.fault = drawFault(r, kind); g.fault != nil {
		g.label.Fault = g.fault.name
		if g.fault.setting != nil {
			g.fault.setting(g)
		}
	}
	if g.vulkanModel {
		g.version = max(g.version, grammar.V1_3)
	} else {
		g.device = spirv.Device
	}
	if g.stage == grammar.ExecutionModelTaskEXT || g.stage == grammar.ExecutionModelMeshEXT {
		g.version = max(g.version, grammar.V1_4)
	}
	g.start()
	g.declareResources()
	return g
}

// hasWorkgroup reports whether the stage has workgroups with shared memory.
func (g *generator) hasWorkgroup() bool {
	return g.stage == grammar.ExecutionModelGLCompute || g.stage == grammar.ExecutionModelTaskEXT || g.stage == grammar.ExecutionModelMeshEXT
}

func (g *generator) hasSubgroups() bool { return g.version >= grammar.V1_3 }

func (g *generator) declareResources() {
	block := func(decoration grammar.Decoration, members ...id) id {
		t := g.typ(grammar.OpTypeStruct, members...)
		g.decorate(t, decoration)
		for i := range uint32(len(members)) {
			g.editor.Add(grammar.OpMemberDecorate, t, i, uint32(grammar.DecorationOffset), 4*i)
		}
		return t
	}
	g.push = g.variable("push", grammar.StorageClassPushConstant, block(grammar.DecorationBlock, slices.Repeat([]id{g.word}, pushWords)...))

	words := g.typ(grammar.OpTypeRuntimeArray, g.word)
	g.decorate(words, grammar.DecorationArrayStride, 4)
	decoration := grammar.DecorationBlock
	if g.bufferClass = grammar.StorageClassStorageBuffer; g.version < grammar.V1_3 {
		g.bufferClass, decoration = grammar.StorageClassUniform, grammar.DecorationBufferBlock
	}
	bufferType := block(decoration, words)
	buffer := func(name string, binding uint32) id {
		v := g.variable(name, g.bufferClass, bufferType)
		g.decorate(v, grammar.DecorationDescriptorSet, 0)
		g.decorate(v, grammar.DecorationBinding, binding)
		return v
	}
	data := buffer("data", 0)
	g.total = buffer("total", 1)
	if !g.hasWorkgroup() {
		g.label.Invocations = 0
		return
	}
	if !g.vulkanModel {
		g.decorate(data, grammar.DecorationCoherent)
	}
	array := g.typ(grammar.OpTypeArray, g.word, g.constant(uint32(g.label.Invocations)))
	g.memories = []memory{
		{spirv.UniformMemory, data},
		{spirv.WorkgroupMemory, g.variable("left", grammar.StorageClassWorkgroup, array)},
		{spirv.WorkgroupMemory, g.variable("right", grammar.StorageClassWorkgroup, array)},
	}
	g.lane = g.variable("lane", grammar.StorageClassInput, g.word)
	g.group = g.variable("group", grammar.StorageClassInput, g.typ(grammar.OpTypeVector, g.word, 3))
	g.decorate(g.lane, grammar.DecorationBuiltIn, uint32(grammar.BuiltInLocalInvocationIndex))
	g.decorate(g.group, grammar.DecorationBuiltIn, uint32(grammar.BuiltInWorkgroupId))
}

// declareEntry writes all that comes ahead of the names.
func (g *generator) declareEntry(main id) {
	g.require(grammar.CapabilityShader, "")
	model := grammar.MemoryModelGLSL450
	if g.vulkanModel {
		extension := "SPV_KHR_vulkan_memory_model"
		if g.version >= grammar.V1_5 {
			extension = ""
		}
		model = grammar.MemoryModelVulkan
		g.require(grammar.CapabilityVulkanMemoryModel, extension)
		if g.device == spirv.Device {
			g.require(grammar.CapabilityVulkanMemoryModelDeviceScope, "")
		}
	}
	if g.hasSubgroups() {
		g.require(grammar.CapabilityGroupNonUniform, "")
	}
	g.editor.Add(grammar.OpMemoryModel, uint32(grammar.AddressingModelLogical), uint32(model))
	entry := g.editor.Add(grammar.OpEntryPoint, append([]uint32{uint32(g.stage), main}, text("main")...)...)
	for _, variable := range g.variables {
		g.editor.UseGlobal(entry, variable)
	}
	mode := func(m grammar.ExecutionMode, args ...uint32) {
		g.editor.Add(grammar.OpExecutionMode, append([]uint32{main, uint32(m)}, args...)...)
	}
	if g.hasWorkgroup() {
		mode(grammar.ExecutionModeLocalSize, uint32(g.label.Invocations), 1, 1)
	}
	switch g.stage {
	case grammar.ExecutionModelFragment:
		mode(grammar.ExecutionModeOriginUpperLeft)
	case grammar.ExecutionModelTessellationControl:
		g.require(grammar.CapabilityTessellation, "")
		mode(grammar.ExecutionModeOutputVertices, 3)
	case grammar.ExecutionModelMeshEXT:
		mode(grammar.ExecutionModeOutputPoints)
		mode(grammar.ExecutionModeOutputVertices, 1)
		mode(grammar.ExecutionModeOutputPrimitivesEXT, 1)
		fallthrough
	case grammar.ExecutionModelTaskEXT:
		g.require(grammar.CapabilityMeshShadingEXT, "SPV_EXT_mesh_shader")
	}
	g.label.Stage, g.label.Version, g.label.MemoryModel = g.stage.String(), g.version.String(), model.String()
}

// drawEnv returns a version of Vulkan that takes the module, mostly the lowest.
func (g *generator) drawEnv() string {
	envs := []string{"vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4"}
	envs = envs[[...]int{0, 1, 1, 1, 2, 2, 3}[(g.version-grammar.V1_0)>>8]:]
	return envs[g.below(1+g.below(len(envs)))]
}

// finishLabel adds the rules of the portable profile to those of the fault.
func (g *generator) finishLabel() Label {
	l := g.label
	l.TargetEnv = cmp.Or(l.TargetEnv, g.drawEnv())
	for _, f := range g.functions {
		l.Barriers = append(l.Barriers, f.barriers...)
	}
	l.Rules = slices.Clone(l.NativeRules)
	if g.stage != grammar.ExecutionModelGLCompute && len(l.Barriers) > 0 {
		l.Rules = append(l.Rules, "barrier-stage")
	}
	if g.outsideForms {
		l.Rules = append(l.Rules, "barrier-form")
	}
	for _, list := range []*[]string{&l.Rules, &l.NativeRules, &l.Places} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return l
}
