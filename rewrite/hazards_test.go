package rewrite_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

var nativePrune = rewrite.Options{Profile: barrier.Native, Prune: true}

func TestReadOnlyAddressMayAlias(t *testing.T) {
	shader := func(body string) []byte {
		return judge.Compile(t, "comp", `#version 450
			#extension GL_EXT_buffer_reference : require
			layout(buffer_reference) readonly buffer In { uint v; };
			layout(buffer_reference) buffer Out { uint v; };
			layout(push_constant) uniform Views { In from; Out to; };
			void main() {`+body+"}")
	}
	expect(t, shader(bufferFence+"uint x = from.v; barrier();"), rewrite.Options{}, "1/72 2/2/264", "an access")
	expect(t, shader("to.v = 1u; barrier(); uint x = from.v;"), nativePrune, "2/2/264", "")
	expect(t, shader("uint x = to.v; barrier(); x = from.v;"), nativePrune, "", "")
}

func TestAliasedUniformBlockIsNotConstant(t *testing.T) {
	data := compile(t, legacy, "layout(binding = 5) uniform U { uint u; } view; --- data[t] = t;"+storage+"a[t] = view.u;")
	expect(t, data, nativePrune, "", "")
	aliased := strings.Replace(judge.Disassemble(t, data), "OpDecorate %view", "OpDecorate %view Aliased\nOpDecorate %view", 1)
	expect(t, judge.Assemble(t, aliased, "spv1.5"), nativePrune, "2/1/72", "")
}

func TestCoherentFlagBlocksFusion(t *testing.T) {
	const publish = "imageStore(image, ivec2(t), uvec4(1)); memoryBarrierImage();"
	expectAll(t, rewrite.Options{Profile: barrier.WGSL}, []example{
		{"flag", legacy, publish + "mail[0] = 1u; barrier();", "1/2056 2/2/264", "Coherent"},
		{"plain", legacy, publish + "data[0] = 1u; barrier();", "2/2/2312", ""},
	})
}

// Where a class without an order is legal, no repair runs. It must not be lost.
func TestClassWithoutOrderIsKept(t *testing.T) {
	universal, err := spirv.ParseEnv("spv1.5")
	if err != nil {
		t.Fatal(err)
	}
	for body, c := range map[string]struct {
		first barrier.Sync
		want  string
	}{"barrier();": {control(2, 1, 64), "2/1/72"}, "barrier(); barrier();": {fence(1, 64), "2/1/328"}} {
		m := analyze(t, withOperands(t, compile(t, legacy, body), c.first)).Module()
		result, err := rewrite.Apply(barrier.Analyze(m, universal), rewrite.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for b := range barrier.Analyze(result.Module, universal).Barriers() {
			if b.String() != c.want {
				t.Errorf("%v became %v, want %s", c.first, b.Sync, c.want)
			}
		}
	}
}

func TestPruneKeepsDivergentBarriers(t *testing.T) {
	const arms = "if (%s == 0u) { a[0] = 1u; barrier(); } else { barrier(); uint x = a[0]; }"
	expectAll(t, rewrite.Options{Prune: true}, []example{
		{"one in each arm", legacy, fmt.Sprintf(arms, "t"), "2/2/264 2/2/264", ""},
		{"uniform arms", legacy, fmt.Sprintf(arms, "n"), "", ""},
		{"writer returns", legacy, "if (t == 0u) { a[0] = 1u; return; } barrier(); uint x = a[0];", "2/2/264", ""},
	})
}

func TestOneAddressMayGiveManyValues(t *testing.T) {
	// Not compile's shader: an address may alias its Coherent buffer, and then no read is proved uniform.
	shader := func(body, cell string) []byte {
		return judge.Compile(t, "comp", `#version 450
			#extension GL_EXT_buffer_reference : require
			layout(local_size_x = 64) in;
			layout(buffer_reference) readonly buffer Row { uint cells[]; };
			layout(push_constant) uniform Push { Row row; };
			shared uint a[64], b[64];
			#define t gl_LocalInvocationIndex
			void main() { if (row.cells[`+cell+"] > 0u)"+body+"}")
	}
	const arms = "{ a[t] = 1u; barrier(); } else { barrier(); b[t] = a[t ^ 1u]; }"
	expect(t, shader(arms, "t"), rewrite.Options{Prune: true}, "2/2/264 2/2/264", "")
	expect(t, shader(arms, "t / 64u"), rewrite.Options{Prune: true}, "", "")

	const fenced = "{ a[t] = 1u; memoryBarrierShared(); }"
	expect(t, shader(fenced, "t"), rewrite.Options{Promote: true}, "1/264", "only some")
	expect(t, shader(fenced, "t / 64u"), rewrite.Options{Promote: true}, "2/2/264", "")
}

func TestUnsetBoundBlocksPromotion(t *testing.T) {
	const loop = "uint trips; if (t < %s) trips = n;" +
		"for (uint i = 0u; i < trips; i++) { a[t] = 1u; memoryBarrierShared(); }"
	expectAll(t, rewrite.Options{Promote: true}, []example{
		{"one sets it", legacy, fmt.Sprintf(loop, "1u"), "1/264", "only some"},
		{"all set it", legacy, fmt.Sprintf(loop, "64u"), "2/2/264", ""},
	})
}

func TestPruneKeepsHandOffsBetweenStages(t *testing.T) {
	const buffer = "layout(binding = 0) coherent buffer Data { uint data; };"
	for _, c := range []struct{ stage, source, want string }{
		{"comp", buffer + "void main() { data = 1u; memoryBarrierBuffer(); }", ""},
		{"vert", buffer + "void main() { data = 1u; memoryBarrierBuffer(); }", "1/72"},
		{"rcall", "#extension GL_EXT_ray_tracing : require\n" + buffer + "void main() { data = 1u; memoryBarrier(6, 64, 4); }", "6/68"},
		{"task", "#extension GL_EXT_mesh_shader : require\n" + buffer + "void main() { data = 1u;" + storage + "EmitMeshTasksEXT(1, 1, 1); }", "2/1/72"},
	} {
		t.Run(c.stage, func(t *testing.T) {
			data := judge.Compile(t, c.stage, "#version 460\n#extension GL_KHR_memory_scope_semantics : require\n"+c.source)
			expect(t, data, nativePrune, c.want, "")
		})
	}
}

func TestLinkedCodeMayTouchAnything(t *testing.T) {
	library := func(model, body string) []byte {
		text := judge.Disassemble(t, compile(t, model, "void f() {"+body+"} --- f();"))
		return judge.Assemble(t, "OpCapability Linkage\n"+text, "spv1.5")
	}
	const wait = "controlBarrier(2, 2, 0, 0);"
	for c := range apply(t, library(legacy, wait+full+wait), nativePrune).Changes() {
		if c.Before.Semantics != 0 {
			t.Errorf("%v: %s", c.Before, c.Reason)
		}
	}
	result := apply(t, withOperands(t, library(vulkanModel, wait), control(2, 2, 4104)), rewrite.Options{})
	if result.Changed != 0 || len(result.Refusals) != 1 || !strings.Contains(result.Refusals[0].Reason, "outputs") {
		t.Errorf("a tessellation shader may call it, but got %+v and %+v", changesOf(result), result.Refusals)
	}
}

func TestLongRunsSettle(t *testing.T) {
	shuffles := strings.Repeat("x += uint(subgroupElect()); subgroupBarrier();", 100)
	expect(t, compile(t, legacy, "uint x = t;"+shuffles+"data[t] = x;"), nativePrune, "", "")
}

func TestVolatileSpinBlocksPromotion(t *testing.T) {
	const spin = "layout(binding = 5) volatile buffer Ready { uint ready[]; }; --- while (ready[t] == 0u) {}" + bufferFence + "ready[t + 1u] = 1u;"
	expectAll(t, rewrite.Options{Promote: true}, []example{
		{"legacy", legacy, spin, "1/72", "waiting"},
		{"vulkan model", vulkanModel, spin, "5/72", "waiting"},
		{"searching is not spinning", legacy, "uint i = t; while (source[i] == 0u) i++;" + bufferFence, "2/1/72", ""},
		{"nor is summing", legacy, "uint x = 0u; for (uint i = t; i < 64u; i++) x += a[i];" + bufferFence, "2/1/72", ""},
	})
}

func TestConstantsThatArithmeticSharesKeepTheirValues(t *testing.T) {
	data := compile(t, legacy, "atomicAdd(count, 2u); data[t] = 72u; controlBarrier(2, 2, 64, 8);")
	result := expect(t, data, rewrite.Options{}, "2/1/72", "")
	onlyBarriersDiffer(t, "shared constants", analyze(t, data).Module(), result.Module)
}

func TestEveryEntryPointHasASay(t *testing.T) {
	const module = `OpCapability Shader
		OpMemoryModel Logical GLSL450
		OpEntryPoint GLCompute %quiet "quiet"
		OpEntryPoint GLCompute %loud "loud"
		OpExecutionMode %quiet LocalSize 2 1 1
		OpExecutionMode %loud LocalSize 2 1 1
		OpDecorate %Block BufferBlock
		OpMemberDecorate %Block 0 Offset 0
		OpDecorate %block DescriptorSet 0
		OpDecorate %block Binding 0
		%void = OpTypeVoid
		%fn = OpTypeFunction %void
		%uint = OpTypeInt 32 0
		%c0 = OpConstant %uint 0
		%c1 = OpConstant %uint 1
		%c2 = OpConstant %uint 2
		%c72 = OpConstant %uint 72
		%Block = OpTypeStruct %uint
		%toBlock = OpTypePointer Uniform %Block
		%toUint = OpTypePointer Uniform %uint
		%block = OpVariable %toBlock Uniform
		%sync = OpFunction %void None %fn
		%1 = OpLabel
		OpControlBarrier %c2 %c1 %c72
		OpReturn
		OpFunctionEnd
		%quiet = OpFunction %void None %fn
		%2 = OpLabel
		%3 = OpFunctionCall %void %sync
		OpReturn
		OpFunctionEnd
		%loud = OpFunction %void None %fn
		%4 = OpLabel
		%flag = OpAccessChain %toUint %block %c0
		%5 = OpAtomicIAdd %uint %flag %c1 %c0 %c1
		CALL
		OpReturn
		OpFunctionEnd`
	wgsl := rewrite.Options{Profile: barrier.WGSL}
	expect(t, judge.Assemble(t, strings.Replace(module, "CALL", "", 1), "spv1.0"), wgsl, "2/2/72", "")
	expect(t, judge.Assemble(t, strings.Replace(module, "CALL", "%6 = OpFunctionCall %void %sync", 1), "spv1.0"), wgsl, "2/1/72", "atomic")
}

func TestOutputMemoryStaysWhereThereAreOutputs(t *testing.T) {
	patch := judge.Compile(t, "tesc", "#version 450\n"+vulkanModel+"#extension GL_KHR_memory_scope_semantics : require\nlayout(vertices = 3) out;\nvoid main() { barrier(); }")
	expect(t, patch, rewrite.Options{}, "2/2/4104", "TessellationControl")
	expect(t, patch, nativePrune, "2/2/4104", "")
}

func TestPruneKeepsWhatRegroupsOrTimes(t *testing.T) {
	const (
		clock = "#extension GL_ARB_shader_clock : require\n"
		parts = "uint x = t; if (t < n) x = x * x + 1u;"
		elect = "data[t] = subgroupElect() ? x : 0u;"
	)
	expectAll(t, nativePrune, []example{
		{"subgroup barrier", legacy, parts + "subgroupBarrier();" + elect, "3/3/3400", ""},
		{"workgroup barrier", legacy, parts + "barrier();" + elect, "2/2/264", ""},
		{"one is enough", legacy, parts + "barrier(); barrier();" + elect, "2/2/264", ""},
		{"a fence regroups nobody", legacy, parts + "memoryBarrierShared();" + elect, "", ""},
		{"nobody has parted", legacy, "uint x = t; barrier();" + elect, "", ""},
		{"no subgroup operation", legacy, parts + "barrier(); data[t] = x;", "", ""},
		{"before a clock", clock, "barrier(); data[t] = clock2x32ARB().x;", "2/2/264", ""},
		{"after a clock", clock, "uint start = clock2x32ARB().x; barrier(); data[t] = start;", "2/2/264", ""},
	})
}

func TestPruneKeepsWhatAnOldBarrierMeant(t *testing.T) {
	const body = "a[t] = t; data[t] = t; controlBarrier(2, 1, 0, 0);" + storage + "data[64 + t] = a[63 - t] + data[63 - t];"
	expect(t, compile(t, legacy, body), rewrite.Options{Prune: true}, "2/2/264 2/1/72", "")
}

func TestSampledAliasIsARead(t *testing.T) {
	shader := func(decoration string) []byte {
		return judge.Compile(t, "comp", `#version 450
			#extension GL_EXT_spirv_intrinsics : require
			layout(local_size_x = 64) in;
			layout(binding = 0) `+decoration+` buffer Words { uint words[]; };
			layout(binding = 1) `+decoration+` uniform usamplerBuffer view;
			void main() {
				uint t = gl_LocalInvocationIndex, x = texelFetch(view, int(63 - t)).x;
				barrier();
				words[t] = x;
			}`)
	}
	expect(t, shader("spirv_decorate(20)"), nativePrune, "2/2/264", "")
	expect(t, shader(""), nativePrune, "", "")
}

func TestFixRacesMendsThousandsOfBarriers(t *testing.T) {
	const count = 3000
	for _, weak := range []string{"controlBarrier(2, 2, 64, 8);", "controlBarrier(3, 3, 256, 8);"} {
		module := compile(t, legacy, "uint x = t;"+strings.Repeat("a[t] = x;"+weak+"x += a[63 - t];"+weak, count/2)+"data[t] = x;")
		result, err := rewrite.Apply(analyze(t, module), rewrite.Options{Profile: barrier.Native, FixRaces: true})
		if err != nil || result.Changed != count-1 { // The last separates nothing.
			t.Errorf("%s: changed %d of %d, %v", weak, result.Changed, count, err)
		}
	}
}

// BenchmarkFixRaces shows how the cost grows with the number of weak barriers.
func BenchmarkFixRaces(b *testing.B) {
	for kind, weak := range map[string]string{"class": "controlBarrier(2, 2, 64, 8);", "subgroup": "controlBarrier(3, 3, 256, 8);"} {
		for _, count := range []int{600, 6000} {
			module := compile(b, legacy, "uint x = t;"+strings.Repeat("a[t] = x;"+weak+"x += a[63 - t];"+weak, count/2)+"data[t] = x;")
			b.Run(fmt.Sprint(kind, count), func(b *testing.B) {
				for b.Loop() {
					if _, err := rewrite.Apply(analyze(b, module), rewrite.Options{Profile: barrier.Native, FixRaces: true}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestPlanNeedsNoRecorder(t *testing.T) {
	plan := analyze(t, compile(t, legacy, "controlBarrier(2, 2, 64, 8);")).Plan(barrier.Portable, nil)
	plan.Conform(false)
	if got := slices.Collect(plan.Outcomes()); len(got) != 1 || got[0].After != control(2, 1, 72) {
		t.Errorf("got %+v", got)
	}
}
