package validate_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/asm"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// syncModule draws a module that is valid but for one synchronising instruction.
type syncModule struct {
	*rand.Rand
	env       spirv.Env
	version   grammar.Version
	header    []string // capabilities and extensions
	constants []string
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func (m *syncModule) need(capability, extension string) {
	m.header = append(m.header, "OpCapability "+capability)
	if extension != "" {
		m.header = append(m.header, fmt.Sprintf("OpExtension %q", extension))
	}
}

// operand declares a value, now and then in a way that is not a plain constant.
func (m *syncModule) operand(value uint32) string {
	id := fmt.Sprintf("%%c%d", len(m.constants))
	declaration := fmt.Sprintf("OpConstant %%uint %d", value)
	switch m.IntN(70) {
	case 0:
		declaration = "OpConstantNull %uint"
	case 1, 2:
		declaration = fmt.Sprintf("OpSpecConstant %%uint %d", value)
	case 3:
		declaration = "OpUndef %uint"
	case 4:
		declaration = "OpConstant %float 2"
	case 5:
		m.need("Int64", "")
		declaration = fmt.Sprintf("OpConstant %%long %d", value)
	}
	m.constants = append(m.constants, id+" = "+declaration)
	return id
}

func (m *syncModule) scope() string {
	return m.operand(pick[uint32](m.Rand, 0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 7))
}

func (m *syncModule) semantics() string {
	bits := pick[uint32](m.Rand, 0, 2, 2, 4, 4, 8, 8, 8, 16) | pick[uint32](m.Rand, 0, 64, 64, 256, 256, 320, 2048, 512)
	if m.IntN(4) == 0 {
		bits = 0
	}
	for m.IntN(3) == 0 {
		bits ^= 1 << pick(m.Rand, m.IntN(17), 13, 14)
	}
	return m.operand(bits)
}

// stage returns an execution model and its modes, and declares what they need.
func (m *syncModule) stage() (model string, modes []string) {
	stages := []string{"GLCompute", "GLCompute", "GLCompute", "Vertex", "Fragment", "Geometry", "TessellationControl", "TessellationEvaluation"}
	if m.version >= grammar.V1_4 {
		stages = append(stages, "TaskEXT", "MeshEXT", "TaskNV", "RayGenerationKHR", "MissKHR", "CallableKHR")
	}
	switch model = pick(m.Rand, stages...); model {
	case "GLCompute":
		modes = []string{"LocalSize 1 1 1"}
	case "Fragment":
		modes = []string{"OriginUpperLeft"}
	case "Geometry":
		m.need("Geometry", "")
		modes = []string{"InputPoints", "OutputPoints", "OutputVertices 1"}
	case "TessellationControl", "TessellationEvaluation":
		m.need("Tessellation", "")
	case "TaskNV":
		m.need("MeshShadingNV", "SPV_NV_mesh_shader")
		modes = []string{"LocalSize 1 1 1"}
	case "TaskEXT", "MeshEXT":
		m.need("MeshShadingEXT", "SPV_EXT_mesh_shader")
		if modes = []string{"LocalSize 1 1 1"}; model == "MeshEXT" {
			modes = append(modes, "OutputPoints", "OutputVertices 1", "OutputPrimitivesEXT 1")
		}
	case "RayGenerationKHR", "MissKHR", "CallableKHR":
		m.need("RayTracingKHR", "SPV_KHR_ray_tracing")
	}
	return model, modes
}

func (m *syncModule) instruction(kernel, vulkanModel bool) string {
	switch kind := m.IntN(16); {
	case kind < 2:
		return "OpMemoryBarrier " + m.scope() + " " + m.semantics()
	case kind < 4 && !m.env.OpenCL():
		m.need("SplitBarrierINTEL", "SPV_INTEL_split_barrier")
		return pick(m.Rand, "OpControlBarrierArriveINTEL ", "OpControlBarrierWaitINTEL ") + m.scope() + " " + m.scope() + " " + m.semantics()
	case kind == 4:
		return "%r = OpAtomicLoad %uint %p " + m.scope() + " " + m.semantics()
	case kind == 5:
		return "OpAtomicStore %p " + m.scope() + " " + m.semantics() + " %zero"
	case kind == 6:
		return "%r = OpAtomicIAdd %uint %p " + m.scope() + " " + m.semantics() + " %zero"
	case kind < 10:
		equal := m.semantics()
		return "%r = OpAtomicCompareExchange %uint %p " + m.scope() + " " + equal + " " + pick(m.Rand, equal, m.semantics(), m.semantics()) + " %zero %zero"
	case kind == 10 && vulkanModel:
		return pick(m.Rand, "%r = OpLoad %uint %p MakePointerVisible", "OpStore %p %zero MakePointerAvailable") + "|NonPrivatePointer " + m.scope()
	case kind == 10 && kernel:
		return "OpAtomicFlagClear %p " + m.scope() + " " + m.semantics()
	case kind == 11 && kernel && m.version >= grammar.V1_1 && !m.env.OpenCL():
		m.need("NamedBarrier", "")
		m.constants = append(m.constants, "%named = OpTypeNamedBarrier")
		return "%r = OpNamedBarrierInitialize %named " + m.operand(2) + "\nOpMemoryNamedBarrier " + pick(m.Rand, "%r ", "%r ", "%zero ") + m.scope() + " " + m.semantics()
	}
	return "OpControlBarrier " + m.scope() + " " + m.scope() + " " + m.semantics()
}

func (m *syncModule) text() string {
	m.version = max(grammar.V1_0, m.env.Version()-pick[grammar.Version](m.Rand, 0, 0, 0x100, 0x200))
	kernel := m.env.OpenCL() || !m.env.Vulkan() && !m.env.OpenGL() && m.IntN(3) == 0
	memoryModel, model, modes := "Physical32 OpenCL", "Kernel", []string(nil)
	memory, pointer := "%ptr = OpTypePointer CrossWorkgroup %uint\n%var = OpVariable %ptr CrossWorkgroup", "%p = OpCopyObject %ptr %var"
	decorations := ""
	if kernel {
		m.need("Kernel", "")
		m.need("Addresses", "")
	} else {
		m.need("Shader", "SPV_KHR_storage_buffer_storage_class")
		memoryModel = "Logical GLSL450"
		model, modes = m.stage()
		decorations = "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\nOpDecorate %var Binding 0\nOpDecorate %var DescriptorSet 0"
		memory = "%block = OpTypeStruct %uint\n%blockPtr = OpTypePointer StorageBuffer %block\n" +
			"%var = OpVariable %blockPtr StorageBuffer\n%ptr = OpTypePointer StorageBuffer %uint"
		pointer = "%p = OpAccessChain %ptr %var %zero"
		if m.version >= grammar.V1_3 && m.IntN(2) == 0 {
			memoryModel = "Logical Vulkan"
			m.need("VulkanMemoryModel", "SPV_KHR_vulkan_memory_model")
			if m.IntN(2) == 0 {
				m.need("VulkanMemoryModelDeviceScope", "")
			}
		}
		switch m.IntN(12) {
		case 0:
			m.need("SubgroupBallotKHR", "SPV_KHR_shader_ballot")
		case 1:
			m.need("SubgroupVoteKHR", "SPV_KHR_subgroup_vote")
		case 2, 3:
			m.need("CooperativeMatrixNV", "SPV_NV_cooperative_matrix")
		}
	}
	instruction := m.instruction(kernel, memoryModel == "Logical Vulkan")

	slices.Sort(m.header) // capabilities before extensions
	lines := append(slices.Compact(m.header), "OpMemoryModel "+memoryModel, "OpEntryPoint "+model+` %main "main"`)
	if m.version >= grammar.V1_4 {
		lines[len(lines)-1] += " %var"
	}
	for _, mode := range modes {
		lines = append(lines, "OpExecutionMode %main "+mode)
	}
	lines = append(lines, decorations, "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n%float = OpTypeFloat 32")
	if slices.Contains(lines, "OpCapability Int64") {
		lines = append(lines, "%long = OpTypeInt 64 0")
	}
	lines = append(append(lines, "%zero = OpConstant %uint 0", memory), m.constants...)
	return strings.Join(append(lines,
		"%helper = OpFunction %void None %fn\n%body = OpLabel", pointer, instruction, "OpReturn\nOpFunctionEnd",
		"%main = OpFunction %void None %fn\n%entry = OpLabel\n%call = OpFunctionCall %void %helper\nOpReturn\nOpFunctionEnd"), "\n")
}

func TestSynchronisationRulesAgreeWithSpirvVal(t *testing.T) {
	judge.NeedPinned(t)
	vuid := regexp.MustCompile(`VUID-StandaloneSpirv-[\w-]+`)
	seen := map[string]bool{}
	total, valid := 0, 0
	for seed, name := range []string{
		"vulkan1.0", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3", "vulkan1.4",
		"spv1.0", "spv1.3", "spv1.6", "opencl1.2", "opencl2.2", "opengl4.5",
	} {
		env, err := spirv.ParseEnv(name)
		if err != nil {
			t.Fatal(err)
		}
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		texts, modules := make([]string, 1500), make([][]byte, 1500)
		for i := range modules {
			m := &syncModule{Rand: r, env: env}
			texts[i] = m.text()
			if modules[i], err = asm.Assemble([]byte(texts[i]), asm.Options{Version: m.version}); err != nil {
				t.Fatalf("%v in\n%s", err, texts[i])
			}
		}
		disagreements := 0
		for i, verdict := range judge.ValidateAll(t, modules, name) {
			ours := slices.DeleteFunc(findings(t, modules[i], name, native), func(f validate.Finding) bool { return f.Severity != validate.SeverityError })
			agree := (verdict == nil) == (len(ours) == 0)
			if total++; verdict == nil {
				valid++
			} else if want := vuid.FindString(verdict.Error()); want != "" {
				seen[want] = true
				agree = slices.ContainsFunc(ours, func(f validate.Finding) bool { return f.VUID == want })
			}
			if !agree {
				if disagreements++; disagreements <= 2 {
					t.Errorf("%s: spirv-val says %v\nwe say %+v\n%s", name, verdict, ours, texts[i])
				}
			}
		}
	}
	t.Logf("%d modules, %d valid, %d different VUIDs", total, valid, len(seen))
	if valid < total/8 || len(seen) < 26 {
		t.Errorf("the sample is too narrow: %d of %d valid, VUIDs %v", valid, total, seen)
	}
}

func TestEveryFaultIsReportedNotJustTheFirst(t *testing.T) {
	judge.NeedPinned(t)
	data := judge.Compile(t, "frag", `#version 450
		#extension GL_KHR_memory_scope_semantics : require
		void main() {
			controlBarrier(gl_ScopeDevice, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
			memoryBarrier(gl_ScopeInvocation, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
		}`)
	var got []string
	for _, f := range findings(t, data, "", native) {
		got = append(got, string(f.Rule)+" "+strings.TrimPrefix(f.VUID, "VUID-StandaloneSpirv-"))
	}
	want := []string{"barrier-operands None-04636", "barrier-stage OpControlBarrier-04682", "barrier-operands None-04641"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
