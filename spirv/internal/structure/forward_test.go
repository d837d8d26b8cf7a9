package structure_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/structure"
)

// parts are what a case puts in place of a template's comments, with "; " between instructions.
type parts map[string]string

func (p parts) assemble(t *testing.T, into string) []byte {
	t.Helper()
	for place, text := range p {
		into = strings.Replace(into, ";"+place, strings.ReplaceAll(text, "; ", "\n"), 1)
	}
	return judge.Assemble(t, into, "spv1.6")
}

// laterFunction is a template whose first function can name a later one.
const laterFunction = `OpCapability Linkage
OpCapability Addresses
OpCapability Int8
OpCapability Int64
;capabilities
;model
;annotations
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%u0 = OpConstant %uint 0
%u2 = OpConstant %uint 2
%u3 = OpConstant %uint 3
%u16 = OpConstant %uint 16
;globals
%first = OpFunction %void None %fn
%entry = OpLabel
;body
OpReturn
OpFunctionEnd
;later
OpUnreachable
OpFunctionEnd
`

func TestForwardReferencesInShaders(t *testing.T) {
	judge.NeedPinned(t)
	const (
		pointers    = "OpCapability PhysicalStorageBufferAddresses"
		ahead       = "OpTypeForwardPointer %p PhysicalStorageBuffer; "
		pointer     = "; %p = OpTypePointer PhysicalStorageBuffer %pair"
		variants    = `OpExtension "SPV_INTEL_function_variants"`
		conditional = "OpCapability SpecConditionalINTEL; "
		flag        = "%flag = OpSpecConstantTrue %bool"
		heap        = `OpCapability DescriptorHeapEXT; OpExtension "SPV_EXT_descriptor_heap"`
		relaxed     = `OpExtension "SPV_KHR_relaxed_extended_instruction"; `
	)
	for name, p := range map[string]parts{
		"entry point, mode and calls": {},
		"mode with ids":               {"annotations": "OpExecutionModeId %main LocalSizeId %u2 %u2 %u2"},
		"names":                       {"annotations": `OpName %called "c"; OpMemberName %pair 0 "m"`},
		"decorations": {
			"annotations": "OpDecorate %called RelaxedPrecision; OpMemberDecorate %pair 0 RelaxedPrecision",
		},
		"strings": {
			"annotations": `OpDecorateString %shared UserSemantic "s"; OpMemberDecorateString %pair 0 UserSemantic "m"`,
		},
		"decoration with an id": {"annotations": "OpDecorateId %called UniformId %u2"},
		"member decoration with an id": {
			"capabilities": heap,
			"annotations":  "OpMemberDecorateIdEXT %s 0 OffsetIdEXT %u0",
			"globals":      "%sampler = OpTypeSampler; %s = OpTypeStruct %sampler",
		},
		"groups": {
			"annotations": "OpDecorate %g RelaxedPrecision; %g = OpDecorationGroup; OpGroupDecorate %g %called; " +
				"OpGroupMemberDecorate %g %pair 0",
		},
		"selection": {"body": branch},
		"switch": {
			"body": "OpSelectionMerge %end None; OpSwitch %u0 %end 1 %one; " +
				"%one = OpLabel; OpBranch %end; %end = OpLabel",
		},
		"loop and phi": {
			"body": "OpBranch %head; %head = OpLabel; %i = OpPhi %uint %u0 %entry %next %back; " +
				"%same = OpPhi %uint %u0 %entry %same %back; OpLoopMerge %end %back None; " +
				"OpBranchConditional %true %back %end; %back = OpLabel; %next = OpIAdd %uint %i %u2; OpBranch %head; " +
				"%end = OpLabel",
		},
		"struct":         {"capabilities": pointers, "globals": ahead + "%t = OpTypeStruct %p" + pointer},
		"array":          {"capabilities": pointers, "globals": ahead + "%t = OpTypeArray %p %u2" + pointer},
		"runtime array":  {"capabilities": pointers, "globals": ahead + "%t = OpTypeRuntimeArray %p" + pointer},
		"double pointer": {"capabilities": pointers, "globals": ahead + "%t = OpTypePointer Private %p" + pointer},
		"function of a pointer": {
			"capabilities": pointers,
			"globals":      ahead + "%t = OpTypeFunction %p %p" + pointer,
		},
		"payload array": {
			"capabilities": pointers + `; OpCapability ShaderEnqueueAMDX; OpExtension "SPV_AMDX_shader_enqueue"`,
			"globals":      ahead + "%t = OpTypeNodePayloadArrayAMDX %p" + pointer,
		},
		"conditional capability": {
			"capabilities": conditional + "OpConditionalCapabilityINTEL %flag Int64; " + variants,
			"globals":      flag,
		},
		"conditional extension": {
			"capabilities": conditional + variants + `; OpConditionalExtensionINTEL %flag "SPV_KHR_ray_query"`,
			"globals":      flag,
		},
		"conditional entry point": {
			"capabilities": conditional + variants,
			"interface":    `; OpConditionalEntryPointINTEL %flag GLCompute %other "other"`,
			"annotations":  "OpExecutionMode %other LocalSize 1 1 1",
			"globals":      flag + "; %other = OpFunction %void None %fn; %l = OpLabel; OpReturn; OpFunctionEnd",
		},
		"non-semantic instruction": {
			"capabilities": relaxed + `%set = OpExtInstImport "NonSemantic.Any"`,
			"globals":      "%a = OpExtInstWithForwardRefsKHR %void %set 1 %b %called; %b = OpExtInst %void %set 1",
		},
		"shader debug information": {
			"capabilities": relaxed + `%set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"`,
			"globals": "%a = OpExtInstWithForwardRefsKHR %void %set DebugTypeFunction %u0 %b; " +
				"%b = OpExtInst %void %set DebugInfoNone",
		},
		"OpenCL debug information": {
			"capabilities": `%set = OpExtInstImport "OpenCL.DebugInfo.100"`,
			"annotations":  `%name = OpString "n"`,
			"globals": "%source = OpExtInst %void %set DebugSource %name; " +
				"%unit = OpExtInst %void %set DebugCompilationUnit 1 4 %source HLSL; " +
				"%t = OpExtInst %void %set DebugTypeComposite %name Class %source 1 1 %unit %name %u2 " +
				"FlagIsPublic %f; " +
				"%ft = OpExtInst %void %set DebugTypeFunction FlagIsPublic %void; " +
				"%f = OpExtInst %void %set DebugFunction %name %ft %source 1 1 %t %name FlagIsPublic 1 %main",
		},
		"first debug information": {
			"capabilities": `%set = OpExtInstImport "DebugInfo"`,
			"annotations":  `%name = OpString "n"`,
			"globals": "%unit = OpExtInst %void %set DebugCompilationUnit %name 1 4; " +
				"%t = OpExtInst %void %set DebugTypeComposite %name Class %name 1 1 %unit %u2 FlagIsPublic %f; " +
				"%ft = OpExtInst %void %set DebugTypeFunction %void; " +
				"%f = OpExtInst %void %set DebugFunction %name %ft %name 1 1 %t %name FlagIsPublic 1 %main",
		},
	} {
		t.Run(name, func(t *testing.T) { wantClean(t, p.assemble(t, template), "spv1.6") })
	}
}

func TestForwardReferencesInKernels(t *testing.T) {
	judge.NeedPinned(t)
	const invoke = " %later %block %u16 %u16"
	for name, p := range map[string]parts{
		"enqueue": {
			"body": "%x = OpEnqueueKernel %uint %queue %u0 %range %u0 %events %events" + invoke,
		},
		"subgroup count":  {"body": "%x = OpGetKernelNDrangeSubGroupCount %uint %range" + invoke},
		"subgroup size":   {"body": "%x = OpGetKernelNDrangeMaxSubGroupSize %uint %range" + invoke},
		"workgroup size":  {"body": "%x = OpGetKernelWorkGroupSize %uint" + invoke},
		"size's multiple": {"body": "%x = OpGetKernelPreferredWorkGroupSizeMultiple %uint" + invoke},
		"function pointer": {
			"globals": "%pCode = OpTypePointer CodeSectionINTEL %takesBlock; " +
				"%x = OpConstantFunctionPointerINTEL %pCode %later",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p["capabilities"] = "OpCapability Kernel; OpCapability DeviceEnqueue; OpCapability GenericPointer; " +
				`OpCapability FunctionPointersINTEL; OpExtension "SPV_INTEL_function_pointers"`
			p["model"] = "OpMemoryModel Physical32 OpenCL"
			p["globals"] = "%byte = OpTypeInt 8 0; %pByte = OpTypePointer Generic %byte; %block = OpUndef %pByte; " +
				"%tQueue = OpTypeQueue; %queue = OpUndef %tQueue; %event = OpTypeDeviceEvent; " +
				"%pEvent = OpTypePointer Generic %event; %events = OpUndef %pEvent; %sizes = OpTypeArray %uint %u3; " +
				"%tRange = OpTypeStruct %uint %sizes %sizes %sizes; %range = OpUndef %tRange; " +
				"%takesBlock = OpTypeFunction %void %pByte; " + p["globals"]
			p["later"] = "%later = OpFunction %void None %takesBlock; %a = OpFunctionParameter %pByte; %l = OpLabel"
			wantClean(t, p.assemble(t, laterFunction), "spv1.6")
		})
	}
}

// withMatrices returns a module in which body may name a later function of floats with the given parameters.
func withMatrices(t *testing.T, body string, parameters ...string) []byte {
	t.Helper()
	later := "%later = OpFunction %float None %callback; "
	for i, typ := range parameters {
		later += fmt.Sprintf("%%a%d = OpFunctionParameter %s; ", i, typ)
	}
	return parts{
		"capabilities": "OpCapability Shader; OpCapability VulkanMemoryModel; OpCapability CooperativeMatrixKHR; " +
			"OpCapability CooperativeMatrixReductionsNV; OpCapability CooperativeMatrixPerElementOperationsNV; " +
			"OpCapability CooperativeMatrixTensorAddressingNV; OpCapability CooperativeMatrixBlockLoadsNV; " +
			"OpCapability TensorAddressingNV; OpCapability PhysicalStorageBufferAddresses; " +
			`OpExtension "SPV_KHR_cooperative_matrix"; OpExtension "SPV_NV_cooperative_matrix2"; ` +
			`OpExtension "SPV_NV_tensor_addressing"`,
		"model": "OpMemoryModel PhysicalStorageBuffer64 Vulkan",
		"globals": "%matrix = OpTypeCooperativeMatrixKHR %float %u3 %u16 %u16 %u2; %m = OpUndef %matrix; " +
			"%pFloat = OpTypePointer PhysicalStorageBuffer %float; %data = OpUndef %pFloat; " +
			"%tLayout = OpTypeTensorLayoutNV %u2 %u0; %layout = OpUndef %tLayout; %place = OpTypeArray %uint %u2; " +
			"%bool = OpTypeBool; %no = OpConstantFalse %bool; %u1 = OpConstant %uint 1; " +
			"%tView = OpTypeTensorViewNV %u2 %no %u0 %u1; " +
			"%callback = OpTypeFunction %float " + strings.Join(parameters, " "),
		"body":  body,
		"later": later + "%l = OpLabel",
	}.assemble(t, laterFunction)
}

const loadTensor = "%x = OpCooperativeMatrixLoadTensorNV %matrix %data %m %layout Aligned 4 "

func TestForwardReferencesToCallbacks(t *testing.T) {
	judge.NeedPinned(t)
	for body, parameters := range map[string][]string{
		"%x = OpCooperativeMatrixPerElementOpNV %matrix %m %later": {"%uint", "%uint", "%float"},
		"%x = OpCooperativeMatrixReduceNV %matrix %m Row %later":   {"%float", "%float"},
		loadTensor + "DecodeFunc %later":                           {"%pFloat", "%place", "%place"},
	} {
		t.Run(body, func(t *testing.T) { wantClean(t, withMatrices(t, body, parameters...), "spv1.6") })
	}
}

func TestALaterTensorViewOnlyWarns(t *testing.T) {
	judge.NeedPinned(t)
	data := withMatrices(t, loadTensor+"TensorView %view; %view = OpCreateTensorViewNV %tView")
	got := prepare(t, data, "spv1.6")()
	err := judge.Validate(t, data, "spv1.6")
	if err != nil || len(got) != 1 || got[0].Kind != structure.IDs || !got[0].Warning || !got[0].Breaks() {
		t.Errorf("got %+v and from spirv-val %v, want one warning that breaks", got, err)
	}
}

const graph = `OpCapability Shader
OpCapability GraphARM
OpCapability TensorsARM
OpCapability VulkanMemoryModel
OpExtension "SPV_ARM_graph"
OpExtension "SPV_ARM_tensors"
OpMemoryModel Logical Vulkan
OpDecorate %src DescriptorSet 0
OpDecorate %src Binding 0
OpDecorate %dst DescriptorSet 0
OpDecorate %dst Binding 1
%u = OpTypeInt 32 0
%zero = OpConstant %u 0
%one = OpConstant %u 1
%four = OpConstant %u 4
%dims = OpTypeArray %u %one
%shape = OpConstantComposite %dims %four
%ten = OpTypeTensorARM %u %one %shape
%ptr = OpTypePointer UniformConstant %ten
%src = OpVariable %ptr UniformConstant
%dst = OpVariable %ptr UniformConstant
%sig = OpTypeGraphARM 1 %ten %ten
OpGraphEntryPointARM %copy "copy" %src %dst
%copy = OpGraphARM %sig
%x = OpGraphInputARM %ten %zero
OpGraphSetOutputARM %x %zero
OpGraphEndARM
`

func TestAGraphEntryPointNamesALaterGraph(t *testing.T) {
	judge.NeedPinned(t)
	data := judge.Assemble(t, graph, "spv1.6")
	wantClean(t, data, "vulkan1.3")
	wantClean(t, judge.Optimize(t, data), "vulkan1.3")

	const function = "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n" +
		"%f = OpFunction %void None %fn\n%l = OpLabel\nOpReturn\nOpFunctionEnd\nOpGraphEntryPointARM"
	afterFunction := strings.Replace(graph, "OpGraphEntryPointARM", function, 1)
	wantClean(t, judge.Assemble(t, afterFunction, "spv1.6"), "vulkan1.3")
}

func TestOtherForwardReferencesAreErrors(t *testing.T) {
	judge.NeedPinned(t)
	laterInterface := strings.Replace(graph, `"copy" %src`, `"copy" %x`, 1)
	for name, data := range map[string][]byte{
		"graph's interface": judge.Assemble(t, laterInterface, "spv1.6"),
		"pointer that is not declared ahead": parts{
			"globals": "%t = OpTypeStruct %p; %p = OpTypePointer Private %uint",
		}.assemble(t, template),
		"array's length": parts{"globals": "%t = OpTypeArray %uint %n; %n = OpConstant %uint 3"}.assemble(t, template),
		"plain non-semantic instruction": parts{
			"capabilities": `%set = OpExtInstImport "NonSemantic.Any"`,
			"globals":      "%a = OpExtInst %void %set 1 %b; %b = OpExtInst %void %set 1",
		}.assemble(t, template),
		"tensor's layout": withMatrices(t,
			strings.Replace(loadTensor, "%layout", "%late", 1)+"None; %late = OpCreateTensorLayoutNV %tLayout"),
	} {
		got := prepare(t, data, "spv1.6")()
		if len(got) != 1 || got[0].Kind != structure.IDs || got[0].Warning || judge.Validate(t, data, "spv1.6") == nil {
			t.Errorf("%s: got %+v, want one error about ids, and spirv-val to agree", name, got)
		}
	}
}
