package structure_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/shapes"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/structure"
)

func prepare(t testing.TB, data []byte, envName string) func() []structure.Problem {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	env, err := spirv.ParseEnv(envName)
	if err != nil {
		t.Fatal(err)
	}
	p := program.New(m)
	graph := cfg.Build(p)
	return func() []structure.Problem { return structure.Check(p, env, graph) }
}

func wantClean(t *testing.T, data []byte, env string) {
	t.Helper()
	if err := judge.Validate(t, data, env); err != nil {
		t.Fatalf("spirv-val rejects the good module: %v", err)
	}
	if got := prepare(t, data, env)(); len(got) > 0 {
		t.Errorf("the good module has problems: %+v", got)
	}
}

// template is a valid module. A case puts its text in place of one comment.
const template = `OpCapability Shader
;capabilities
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %shared ;interface
OpExecutionMode %main LocalSize 1 1 1
;annotations
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%uvec2 = OpTypeVector %uint 2
%pair = OpTypeStruct %uint %float
%pPair = OpTypePointer Workgroup %pair
%pUint = OpTypePointer Workgroup %uint
%pLocal = OpTypePointer Function %uint
%takesUint = OpTypeFunction %uint %uint
%true = OpConstantTrue %bool
%u0 = OpConstant %uint 0
%u2 = OpConstant %uint 2
%f1 = OpConstant %float 1
%v = OpConstantComposite %uvec2 %u0 %u2
%shared = OpVariable %pPair Workgroup
;globals
%main = OpFunction %void None %fn
%entry = OpLabel
%first = OpAccessChain %pUint %shared %u0
%called = OpFunctionCall %uint %helper %u0
;body
OpReturn
OpFunctionEnd
%helper = OpFunction %uint None %takesUint
%parameter = OpFunctionParameter %uint
%start = OpLabel
;helper
OpReturnValue %parameter
OpFunctionEnd
`

func build(t *testing.T, place, text string) []byte {
	t.Helper()
	return judge.Assemble(t, strings.Replace(template, ";"+place, strings.ReplaceAll(text, "; ", "\n"), 1), "spv1.5")
}

func nestedStructs(depth int) string {
	text := "%s1 = OpTypeStruct %uint"
	for i := 2; i <= depth; i++ {
		text += fmt.Sprintf("; %%s%d = OpTypeStruct %%s%d", i, i-1)
	}
	return text
}

const branch = "OpSelectionMerge %end None; OpBranchConditional %true %then %end; %then = OpLabel; %x = OpIAdd %uint %u0 %u2; OpBranch %end; %end = OpLabel; "

var choices = regexp.MustCompile(`\{([^|]*)\|([^}]*)\}`)

func TestOneFaultGivesOneProblem(t *testing.T) {
	for _, c := range []struct {
		name, place, text string // with {good|bad}
		kind              structure.Kind
		breaks            bool
	}{
		{"type's capability", "globals", "%t = OpTypeInt {32 1|64 0}", structure.Capability, false},
		{"opcode's capability", "body", "%x = {OpFNegate|OpDPdxFine} %float %f1", structure.Capability, false},
		{"extension", "capabilities", `OpCapability RayQueryKHR; {OpExtension "SPV_KHR_ray_query"|}`, structure.Capability, false},
		{"capability outside Vulkan", "capabilities", "OpCapability {Int64|Addresses}", structure.Capability, false},
		{"unknown enumerant", "capabilities", "OpCapability {Int64|!9999}", structure.Unknown, false},
		{"section order", "globals", `{|OpName %main "main"}`, structure.Layout, true},
		{"type in a function", "body", "{|%t = OpTypeInt 32 1}", structure.Layout, true},
		{"code outside a function", "globals", "%x = {OpSpecConstantOp %uint IAdd|OpIAdd %uint} %u0 %u0", structure.Layout, true},
		{"late variable", "body", "%x = {OpUndef %uint|OpVariable %pLocal Function}", structure.Layout, true},
		{"undefined", "body", "%x = OpIAdd %uint {%u0 %u0|%no %no}; %y = OpIAdd %uint %x {%x|%no}", structure.IDs, true},
		{"used early", "body", "%x = OpIAdd %uint %u0 {%u0|%y}; %y = OpIAdd %uint %u0 %u0", structure.IDs, true},
		{"type as value", "body", "%x = OpIAdd %uint %u0 {%u0|%uint}", structure.IDs, true},
		{"value as type", "body", "%x = OpIAdd {%uint|%u0} %u0 %u0; %y = OpIAdd %uint %x %x", structure.IDs, true},
		{"another function's value", "helper", "%x = OpIAdd %uint %u0 {%parameter|%called}", structure.IDs, true},
		{"dominance", "body", branch + "%y = OpIAdd %uint %u0 {%called|%x}", structure.IDs, true},
		{"phi's dominance", "body", branch + "%y = OpPhi %uint %x %then {%u0|%x} %entry", structure.IDs, true},
		{"phi's type", "body", branch + "%y = OpPhi %uint %x %then {%u0|%f1} %entry", structure.Types, true},
		{"phi's parents", "body", branch + "%y = OpPhi %uint %x %then {%u0 %entry|}", structure.ControlFlow, true},
		{"condition", "body", strings.Replace(branch, "%true", "{%true|%u0}", 1), structure.Types, true},
		{"duplicate type", "globals", "%t = OpTypeVector %uint {3|2}", structure.Types, true},
		{"empty array", "globals", "%t = OpTypeArray %uint {%u2|%u0}; %p = OpTypePointer Private %t", structure.Types, true},
		{"constituent", "globals", "%c = OpConstantComposite %pair %u0 {%f1|%u0}", structure.Types, true},
		{"arithmetic", "body", "%x = OpIAdd %uint %u0 {%u0|%f1}", structure.Types, true},
		{"comparison", "body", "%x = OpULessThan %bool %u0 {%u0|%v}", structure.Types, true},
		{"load", "body", "%x = OpLoad {%uint|%float} %first; %y = OpIAdd %uint %x %x", structure.Types, true},
		{"store", "body", "OpStore %first {%u0|%f1}", structure.Types, true},
		{"member index", "body", "%x = OpAccessChain %pUint %shared {%u0|%u2}", structure.Types, true},
		{"extract", "body", "%x = OpCompositeExtract %uint %v {1|2}", structure.Types, true},
		{"shuffle", "body", "%x = OpVectorShuffle %uvec2 %v %v 0 {3|4}", structure.Types, true},
		{"atomic", "body", "%x = OpAtomicIAdd %uint %first %u2 %u0 {%u2|%f1}", structure.Types, true},
		{"argument", "body", "%x = OpFunctionCall %uint %helper {%u0|%f1}", structure.Types, true},
		{"return", "helper", "{OpReturnValue %u0|OpReturn}; %dead = OpLabel", structure.Types, true},
		{"interface", "interface", "{|%u0}", structure.EntryPoint, false},
		{"mode", "annotations", "{|OpExecutionMode %main DepthReplacing}", structure.EntryPoint, false},
		{"stage", "helper", "{OpUnreachable|OpKill}; %dead = OpLabel", structure.EntryPoint, false},
		{"recursion", "helper", "{|%x = OpFunctionCall %uint %helper %u0}", structure.Recursion, true},
		{"member", "annotations", `OpMemberName %pair {1|2} "m"`, structure.Annotation, false},
		{"members", "globals", "%t = OpTypeStruct {|%uint}" + strings.Repeat(" %uint", 16383), structure.Limit, false},
		{"parameters", "globals", "%t = OpTypeFunction %void {|%uint}" + strings.Repeat(" %uint", 255), structure.Limit, false},
		{"struct depth", "globals", nestedStructs(255) + "; {|%t = OpTypeStruct %s255}", structure.Limit, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			wantClean(t, build(t, c.place, choices.ReplaceAllString(c.text, "$1")), "vulkan1.2")
			bad := build(t, c.place, choices.ReplaceAllString(c.text, "$2"))
			if judge.Validate(t, bad, "vulkan1.2") == nil {
				t.Error("spirv-val accepts the bad module")
			}
			got := prepare(t, bad, "vulkan1.2")()
			if len(got) != 1 || got[0].Kind != c.kind || got[0].Warning || got[0].Breaks() != c.breaks {
				t.Errorf("got %+v, want one error of kind %d with Breaks() = %t", got, c.kind, c.breaks)
			}
		})
	}
}

func TestVersionAgainstEnvironment(t *testing.T) {
	data := build(t, "body", "")
	got := prepare(t, data, "vulkan1.1")()
	if len(got) != 1 || got[0].Kind != structure.Header || got[0].Offset != 4 || got[0].Breaks() || judge.Validate(t, data, "vulkan1.1") == nil {
		t.Errorf("got %+v, want one problem at the version word, and spirv-val to agree", got)
	}
}

func TestRecursionOutsideVulkanOnlyWarns(t *testing.T) {
	data := build(t, "helper", "%x = OpFunctionCall %uint %helper %u0")
	got := prepare(t, data, "spv1.6")()
	if len(got) != 1 || !got[0].Warning || !got[0].Breaks() || judge.Validate(t, data, "spv1.6") != nil {
		t.Errorf("got %+v, want one warning that breaks, and spirv-val to accept", got)
	}
}

func TestWhatSpirvValLetsPassOnlyWarns(t *testing.T) {
	for _, text := range []string{
		"%t = OpTypeInt 8 2",
		"%x = OpInBoundsPtrAccessChain %pUint %first %f1",
	} {
		place := "body"
		if strings.Contains(text, "OpType") {
			place = "globals"
		}
		text = strings.NewReplacer(";capabilities", "OpCapability Int8\nOpCapability Addresses", "Logical", "Physical64", ";"+place, text).Replace(template)
		data := judge.Assemble(t, text, "spv1.5")
		got := prepare(t, data, "spv1.6")()
		if err := judge.Validate(t, data, "spv1.6"); err != nil || len(got) != 1 || !got[0].Warning || !got[0].Breaks() {
			t.Errorf("got %+v and from spirv-val %v, want one warning that breaks", got, err)
		}
	}
}

func TestAnUnknownTypeDoesNotCascade(t *testing.T) {
	for extension, warning := range map[string]bool{"SPV_KHR_ray_query": false, "SPV_EXT_of_the_future": true} {
		text := strings.NewReplacer(
			";capabilities", fmt.Sprintf("OpExtension %q", extension),
			";globals", "!0x0002f000 !900\n%p = OpTypePointer Private %900\n%c = OpConstantNull %900",
			";body", "%x = OpIAdd %900 %c %c\n%y = OpBitcast %uint %x",
		).Replace(strings.Replace(template, ";globals", "OpNoLine\n;globals", 1))
		got := prepare(t, judge.Assemble(t, text, "spv1.5"), "vulkan1.2")()
		if len(got) != 1 || got[0].Kind != structure.Unknown || got[0].Warning != warning || got[0].Breaks() {
			t.Errorf("with %s got %+v, want one Unknown with Warning = %t", extension, got, warning)
		}
	}
}

func TestEachOfManyEntryPointsMustListWhatItUses(t *testing.T) {
	var entries strings.Builder
	for i := range 200 {
		fmt.Fprintf(&entries, "\nOpEntryPoint GLCompute %%main \"e%d\"", i)
		if i != 150 {
			entries.WriteString(" %shared")
		}
	}
	data := build(t, "interface", entries.String())
	got := prepare(t, data, "vulkan1.2")()
	m, _ := spirv.Decode(data)
	if len(got) != 1 || m.At(got[0].Offset).Text(2) != "e150" || judge.Validate(t, data, "vulkan1.2") == nil {
		t.Errorf("got %+v, want one problem at e150, and spirv-val to agree", got)
	}
}

func TestTheCapDoesNotHideABrokenModule(t *testing.T) {
	data := build(t, "body", strings.Repeat("OpStore %first %u0 Aligned 3; ", 1500)+"OpStore %first %f1")
	got := prepare(t, data, "vulkan1.2")()
	if len(got) != 1001 || got[0].Breaks() || !got[1000].Breaks() {
		t.Errorf("got %d problems, want 1001 of which the last breaks", len(got))
	}
}

func TestShapesAreClean(t *testing.T) {
	for _, shape := range shapes.All {
		if got := prepare(t, shape.Build(300), "vulkan1.3")(); len(got) > 0 {
			t.Errorf("%s: %+v", shape.Name, got[0])
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	run := func(name string, data []byte) {
		b.Run(name, func(b *testing.B) {
			check := prepare(b, data, "vulkan1.3")
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				check()
			}
		})
	}
	run("straight-3KB", shapes.OfSize("straight", 3<<10))
	for _, shape := range shapes.All {
		run(shape.Name+"-2MB", shapes.OfSize(shape.Name, 2<<20))
	}
}

func TestAnUnknownInstructionSetOnlyWarns(t *testing.T) {
	judge.NeedPinned(t)
	text := strings.NewReplacer(
		"OpMemoryModel", "%set = OpExtInstImport \"Arm.ExperimentalMLOperations.1\"\nOpMemoryModel",
		"OpGraphSetOutputARM %x", "%y = OpExtInst %ten %set CALL 4242 %x\nOpGraphSetOutputARM %y", // 4242 is no id
	).Replace(graph)
	data := judge.Assemble(t, text, "spv1.6")
	got := prepare(t, data, "vulkan1.3")()
	err := judge.Validate(t, data, "vulkan1.3")
	if err != nil || len(got) != 1 || got[0].Kind != structure.Unknown || !got[0].Warning || got[0].Breaks() {
		t.Errorf("got %+v and from spirv-val %v, want one warning that does not break", got, err)
	}
}
