package validate_test

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/shapes"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

const (
	shaderHeader = `OpCapability Shader
		OpCapability GroupNonUniform
		OpCapability VariablePointers
		OpCapability SplitBarrierINTEL
		OpExtension "SPV_INTEL_split_barrier"
		OpMemoryModel Logical GLSL450
		OpEntryPoint GLCompute %main "main" %lane %group
		OpExecutionMode %main LocalSize 64 1 1
		OpDecorate %lane BuiltIn LocalInvocationIndex
		OpDecorate %group BuiltIn NumSubgroups
	`
	kernelHeader = `OpCapability Kernel
		OpCapability Addresses
		OpCapability Groups
		OpCapability Linkage
		OpMemoryModel Physical32 OpenCL
		OpEntryPoint Kernel %main "main" %lane %group
		OpDecorate %lane BuiltIn LocalInvocationIndex
		OpDecorate %group BuiltIn WorkDim
	`
	declarations = `
		%void = OpTypeVoid
		%bool = OpTypeBool
		%uint = OpTypeInt 32 0
		%uint2 = OpTypeVector %uint 2
		%bool2 = OpTypeVector %bool 2
		%input = OpTypePointer Input %uint
		%local = OpTypePointer Function %uint
		%local2 = OpTypePointer Function %uint2
		%flag = OpTypePointer Function %bool
		%workgroup = OpTypePointer Workgroup %uint
		%procedure = OpTypeFunction %void
		%ofValue = OpTypeFunction %void %uint
		%ofPointers = OpTypeFunction %uint %local %local %uint
		%true = OpConstantTrue %bool
		%false = OpConstantFalse %bool
		%c0 = OpConstant %uint 0
		%c1 = OpConstant %uint 1
		%c2 = OpConstant %uint 2
		%c3 = OpConstant %uint 3
		%c264 = OpConstant %uint 264
		%ones = OpConstantComposite %uint2 %c264 %c264
		%zeros = OpConstantNull %uint2
		%lane = OpVariable %input Input
		%group = OpVariable %input Input
		%shared = OpVariable %workgroup Workgroup
	`
)

// expand writes out the shorthand of the assembly twins. MAIN opens the entry
// point with %U uniform and %V varying, and GUARD puts a barrier under %x.
func expand(text string) string {
	text = strings.NewReplacer("MAIN", `%main = OpFunction %void None %procedure
		%entry = OpLabel
		%a = OpVariable %local Function %c0
		%b = OpVariable %local Function %c0
		%unset = OpVariable %local Function
		%bound = OpVariable %local2 Function %ones
		%U = OpLoad %uint %group
		%V = OpLoad %uint %lane`,
		"GUARD", `%guard = OpULessThan %bool %x %c3
		OpSelectionMerge %past None
		OpBranchConditional %guard %guarded %past
		%guarded = OpLabel
		BARRIER
		OpBranch %past
		%past = OpLabel`).Replace(text)
	return strings.NewReplacer("BARRIER", "OpControlBarrier %c2 %c2 %c264", "END", "OpReturn\nOpFunctionEnd").Replace(text)
}

var assemblyTwins = []twin{
	{"aliased arguments", `
		%f = OpFunction %uint None %ofPointers
		%p = OpFunctionParameter %local
		%q = OpFunctionParameter %local
		%value = OpFunctionParameter %uint
		%body = OpLabel
		OpStore %p %value
		%read = OpLoad %uint %q
		OpReturnValue %read
		OpFunctionEnd
		MAIN
		%x = OpFunctionCall %uint %f %a $ %V
		GUARD END`, "%b", "%a", ruleDivergent},
	{"part of a pointer argument", `
		%ofPair = OpTypeFunction %void %local2
		%f = OpFunction %void None %ofPair
		%pair = OpFunctionParameter %local2
		%body = OpLabel
		%first = OpAccessChain %local %pair %c0
		OpStore %first %c1
		END MAIN
		%low = OpULessThan %bool %V %c3
		OpSelectionMerge %next None
		OpBranchConditional %low %set %next
		%set = OpLabel
		%call = OpFunctionCall %void %f %bound
		OpBranch %next
		%next = OpLabel
		%part = OpAccessChain %local %bound $
		%x = OpLoad %uint %part
		GUARD END`, "%c1", "%c0", ruleDivergent},
	{"selected pointer", `MAIN
		%which = OpULessThan %bool $ %c3
		%p = OpSelect %local %which %a %b
		OpStore %p %c264
		%x = OpLoad %uint %a
		GUARD END`, "%U", "%V", ruleDivergent},
	{"copied memory", `MAIN
		OpCopyMemory %a $
		%x = OpLoad %uint %a
		GUARD END`, "%group", "%lane", ruleDivergent},
	{"unset variable", "MAIN %x = OpLoad %uint $ GUARD END", "%a", "%unset", ruleUnproven},
	{"workgroupUniformLoad of an atomic", `MAIN
		%old = OpAtomicIAdd %uint %shared %c2 %c0 %V
		BARRIER
		%x = OpAtomicLoad %uint %shared %c2 %c0
		$
		OpAtomicStore %shared %c2 %c0 %V
		GUARD END`, "BARRIER", "", ruleDivergent},
	{"Tint's wrapper and return flag", `
		%inner = OpFunction %void None %ofValue
		%id = OpFunctionParameter %uint
		%body = OpLabel
		%running = OpVariable %flag Function %true
		%early = OpULessThan %bool %id %c3
		OpSelectionMerge %next None
		OpBranchConditional %early %leave %next
		%leave = OpLabel
		OpStore %running %false
		OpBranch %next
		%next = OpLabel
		%still = OpLoad %bool %running
		OpSelectionMerge %done None
		OpBranchConditional %still %rest %done
		%rest = OpLabel
		BARRIER
		%own = OpLoad %uint %lane
		%late = OpULessThan %bool %own %c3
		OpStore %running %late
		OpBranch %done
		%done = OpLabel
		END MAIN
		%call = OpFunctionCall %void %inner $
		END`, "%U", "%V", ruleDivergent},
	{"Tint's and naga's loop bound", `MAIN
		%high = OpAccessChain %local %bound %c0
		OpStore %high %c0
		OpBranch %loop
		%loop = OpLabel
		OpLoopMerge %done %step None
		OpBranch %test
		%test = OpLabel
		%left = OpLoad %uint2 %bound
		%halves = OpIEqual %bool2 %left %zeros
		%spent = OpAll %bool %halves
		OpBranchConditional %spent %done %body
		%body = OpLabel
		BARRIER
		OpBranch %step
		%step = OpLabel
		%low = OpAccessChain %local %bound %c1
		%was = OpLoad %uint %low
		%less = OpISub %uint %was $
		OpStore %low %less
		OpBranch %loop
		%done = OpLabel
		END`, "%c1", "%V", ruleDivergent},
	{"zeroing loop", `MAIN
		OpBranch %loop
		%loop = OpLabel
		%i = OpPhi %uint %V %entry %next %step
		%more = OpULessThan %bool %i %c264
		OpLoopMerge %done %step None
		OpBranchConditional %more %step %done
		%step = OpLabel
		$
		%next = OpIAdd %uint %i %c3
		OpBranch %loop
		%done = OpLabel
		BARRIER END`, "OpStore %shared %c0", "BARRIER", ruleDivergent},
	{"unreachable is no exit", `MAIN
		%low = OpULessThan %bool %V %c3
		OpSelectionMerge %next None
		OpBranchConditional %low %leave %next
		%leave = OpLabel
		$
		%next = OpLabel
		BARRIER END`, "OpUnreachable", "OpReturn", ruleDivergent},
	{"split barrier", `MAIN
		OpControlBarrierArriveINTEL %c2 %c2 %c0
		%low = OpULessThan %bool $ %c3
		OpSelectionMerge %next None
		OpBranchConditional %low %wait %next
		%wait = OpLabel
		OpControlBarrierWaitINTEL %c2 %c2 %c0
		OpBranch %next
		%next = OpLabel
		END`, "%U", "%V", ruleDivergent},
}

var kernelTwins = []twin{
	{"unstructured", `MAIN
		%low = OpULessThan %bool %U %c3
		$
		OpBranchConditional %low %wait %next
		%wait = OpLabel
		BARRIER
		OpBranch %next
		%next = OpLabel
		END`, "OpSelectionMerge %next None", "", ruleNotAnalyzed},
	{"workgroup sum", "MAIN %x = OpGroupIAdd %uint %c2 $ %V GUARD END", "Reduce", "InclusiveScan", ruleDivergent},
	{"imported function", `
		%get = OpTypeFunction %uint
		%f = OpFunction %uint None %get
		OpFunctionEnd
		MAIN
		%theirs = OpFunctionCall %uint %f
		%x = OpCopyObject %uint $
		GUARD END`, "%U", "%theirs", ruleNotAnalyzed},
}

func assembleTwin(t *testing.T, header, text string) []byte {
	t.Helper()
	if strings.Contains(text, "%theirs") {
		header += `OpDecorate %f LinkageAttributes "f" Import`
	}
	return judge.Assemble(t, header+declarations+expand(text), "spv1.3")
}

func TestUniformityOfAssembly(t *testing.T) {
	for header, twins := range map[string][]twin{shaderHeader: assemblyTwins, kernelHeader: kernelTwins} {
		for _, tw := range twins {
			t.Run(tw.name, func(t *testing.T) {
				good, bad := assembleTwin(t, header, tw.fill(tw.good)), assembleTwin(t, header, tw.fill(tw.bad))
				wantUniformity(t, "good", good)
				wantUniformity(t, "bad", bad, tw.want)
			})
		}
	}
}

// GLSL forbids a barrier under any branch in this stage, so a marker stands in for it.
func TestUniformityOfTessellationControl(t *testing.T) {
	const text = `#version 450
		layout(vertices = 3) out;
		layout(location = 0) in float weight[];
		layout(location = 0) patch out float level;
		void main() {
			if (gl_InvocationID == 0) level = weight[0];
			barrier();
			if ($ > 1) memoryBarrier();
		}`
	for _, tw := range []twin{
		{"ids", text, "gl_PrimitiveID + gl_PatchVerticesIn + level", "gl_InvocationID", ruleDivergent},
		{"vertices", text, "weight[1] + gl_in[0].gl_Position.x", "weight[gl_InvocationID]", ruleDivergent},
	} {
		t.Run(tw.name, func(t *testing.T) {
			t.Parallel()
			checkTwin(t, tw, func(text string) []byte {
				assembly := judge.Disassemble(t, judge.Compile(t, "tesc", text))
				return judge.Assemble(t, strings.Replace(assembly, "OpMemoryBarrier", "OpControlBarrier %uint_2", 1), "vulkan1.2")
			})
		})
	}
}

// patched returns a copy of a module in which edit has seen each instruction's words.
func patched(data []byte, edit func(op grammar.Op, words []uint32)) []byte {
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	for rest := words[5:]; len(rest) > 0; rest = rest[rest[0]>>16:] {
		edit(grammar.Op(rest[0]&0xffff), rest[:rest[0]>>16])
	}
	var out []byte
	for _, word := range words {
		out = binary.LittleEndian.AppendUint32(out, word)
	}
	return out
}

const futureOpcode = 0xfff0

func TestUnknownTerminatorIsNotAnalyzed(t *testing.T) {
	data := patched(assembleTwin(t, shaderHeader, "MAIN %x = OpCopyObject %uint %V GUARD END"), func(op grammar.Op, words []uint32) {
		if op == grammar.OpBranchConditional || op == grammar.OpSelectionMerge {
			words[0] = words[0]&^0xffff | futureOpcode
		}
	})
	wantUniformity(t, "hidden branch", data, ruleNotAnalyzed)
}

// Unknown opcodes make the structural rules lenient, so the analysis meets ids
// that nothing defines. Whatever it makes of them, each verdict needs a trail.
func TestUniformityOfDamagedModules(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, tw := range slices.Concat(assemblyTwins, kernelTwins) {
		header := shaderHeader
		if slices.Contains(kernelTwins, tw) {
			header = kernelHeader
		}
		data := assembleTwin(t, header, tw.fill(tw.bad))
		for range 1500 {
			m, err := spirv.Decode(patched(data, func(_ grammar.Op, words []uint32) {
				switch r.IntN(70) {
				case 0:
					words[0] = words[0]&^0xffff | futureOpcode
				case 1:
					if len(words) > 1 {
						words[1+r.IntN(len(words)-1)] = r.Uint32N(binary.LittleEndian.Uint32(data[12:]))
					}
				}
			}))
			if err != nil {
				continue
			}
			for _, f := range validate.Check(barrier.Analyze(m, spirv.Env{}), native) {
				if (f.Rule == ruleDivergent || f.Rule == ruleUnproven) && len(f.Notes) == 0 {
					t.Fatalf("%s: no trail for %+v", tw.name, f)
				}
			}
		}
	}
}

// The budget has to cover the large shapes when they do diverge, too.
func TestShapesThatDivergeAreReported(t *testing.T) {
	for _, name := range []string{"nest", "loops", "locals", "switch"} {
		var lane, push, chain uint32
		data := patched(shapes.OfSize(name, 1<<20), func(op grammar.Op, words []uint32) {
			switch {
			case op == grammar.OpVariable && grammar.StorageClass(words[3]) == grammar.StorageClassInput:
				lane = words[2]
			case op == grammar.OpVariable && grammar.StorageClass(words[3]) == grammar.StorageClassPushConstant:
				push = words[2]
			case op == grammar.OpExecutionMode: // Among few invocations, no id is large enough to matter.
				words[3] = 1 << 20
			case op == grammar.OpAccessChain && words[3] == push:
				chain = words[2]
			case op == grammar.OpLoad && words[3] == chain:
				words[3] = lane
			}
		})
		wantUniformity(t, name, data, ruleDivergent)
	}
}
