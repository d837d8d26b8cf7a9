package rewrite_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/shapes"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// example is a shader, the barriers that a rewrite leaves in it, and a part of its refusal.
type example struct{ name, model, body, want, refusal string }

func expectAll(t *testing.T, opts rewrite.Options, examples []example) {
	judge.NeedPinned(t)
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			expect(t, compile(t, e.model, e.body), opts, e.want, e.refusal)
		})
	}
}

const (
	bufferFence = "memoryBarrierBuffer();"
	storage     = "controlBarrier(2, 1, 64, 8);"
	full        = "controlBarrier(2, 1, 64 | 256, 8);"
	readFlag    = "uint f = atomicLoad(flag, 1, 0, 0);"
	setFlag     = "atomicStore(flag, 1u, 1, 0, 0);"
)

func TestFuse(t *testing.T) {
	expectAll(t, rewrite.Options{}, []example{
		{"shared", legacy, "memoryBarrierShared(); barrier();", "2/2/264", ""},
		{"buffer", legacy, bufferFence + "barrier();", "2/1/328", ""},
		{"after", legacy, "barrier();" + bufferFence, "2/1/328", ""},
		{"several", legacy, bufferFence + "memoryBarrierShared(); barrier(); memoryBarrierShared();", "2/1/328", ""},
		{"everything", legacy, "memoryBarrier(); barrier();", "2/1/328", ""},
		{"fences round a bare wait", legacy, bufferFence + "controlBarrier(2, 2, 0, 0);" + bufferFence, "2/1/328", ""},
		{"old glslang's barrier", legacy, bufferFence + "controlBarrier(2, 1, 0, 0);", "2/1/328", ""},
		{"a barrier that has only images to lose", legacy, bufferFence + "controlBarrier(2, 1, 2048, 8);", "2/1/328", ""},
		{"fences round a storage barrier", legacy, bufferFence + storage + bufferFence, "2/1/72", ""},
		{"each pair stays", legacy, bufferFence + "barrier();" + bufferFence + "barrier();", "2/1/328 2/1/328", ""},
		{"past what it does not order", legacy, bufferFence + "uint x = source[t] + n; a[t] = x; barrier();", "2/1/328", ""},
		{"not past the load that it acquires for", legacy, readFlag + bufferFence + "uint x = data[t]; barrier();", "1/72 2/2/264", "an access"},
		{"not past the store that it releases", legacy, "barrier(); data[t] = 1u;" + bufferFence + setFlag, "2/2/264 1/72", "an access"},
		{"not past an atomic", legacy, bufferFence + "atomicAdd(count, 1u); barrier();", "1/72 2/2/264", "OpAtomicIAdd"},
		{"not past a call", legacy, "void f() {} ---" + bufferFence + "f(); barrier();", "1/72 2/2/264", "OpFunctionCall"},
		{"not past another barrier", legacy, bufferFence + "subgroupBarrier(); barrier();", "1/72 3/3/3400 2/2/264", "no workgroup barrier"},
		{"not out of its block", legacy, "if (n > 0u) " + bufferFence + "barrier();", "1/72 2/2/264", "no workgroup barrier"},
		{"vulkan model", vulkanModel, bufferFence + "barrier();", "2/2/328", ""},
		{"never to QueueFamily", vulkanModel, bufferFence + "barrier(); atomicAdd(flag, 1u);", "5/72 2/2/264", "QueueFamily"},
		{"to Device where there is one", deviceScope, bufferFence + "barrier(); atomicAdd(flag, 1u);", "2/1/328", ""},
		{"QueueFamily that was there", vulkanModel, "memoryBarrierShared(); controlBarrier(2, 5, 64, 8); atomicAdd(flag, 1u);", "2/5/328", ""},
		{"visibility in the workgroup", vulkanModel, "memoryBarrier(2, 256, 8 | 8192); controlBarrier(2, 2, 256, 8 | 16384);", "2/2/24840", ""},
		{"a bare wait has no reach", deviceScope, "memoryBarrier(2, 256, 4 | 8192); controlBarrier(2, 1, 0, 0); memoryBarrier(2, 256, 2 | 16384);", "2/2/24840", ""},
		{"not visibility beyond it", deviceScope, "controlBarrier(2, 2, 256, 8 | 24576); memoryBarrier(1, 64, 8 | 8192);", "2/2/24840 1/8264", "MakeAvailable"},
	})
	expectAll(t, rewrite.Options{Profile: barrier.Native}, []example{
		{"native has fences", legacy, bufferFence + "barrier();", "1/72 2/2/264", ""},
	})
	expectAll(t, rewrite.Options{Profile: barrier.Native, Promote: true}, []example{
		{"native keeps what drivers read into 2/1/0", legacy, bufferFence + "controlBarrier(2, 1, 0, 0);", "2/1/328", ""},
		{"promoted in a closed shader", vulkanModel, bufferFence, "2/2/72", ""},
		{"never promoted to QueueFamily", vulkanModel, bufferFence + "atomicAdd(flag, 1u);", "5/72", ""},
	})
	expectAll(t, rewrite.Options{Profile: barrier.WGSL, AllowWeaken: true}, []example{
		{"QueueFamily on the way to Workgroup", vulkanModel, bufferFence + "barrier(); atomicAdd(flag, 1u);", "2/2/328", ""},
	})
}

func TestWGSL(t *testing.T) {
	const lastGroup = "data[t] = 1u;" + storage + "if (t == 0u) atomicAdd(flag, 1u);"
	expectAll(t, rewrite.Options{Profile: barrier.WGSL}, []example{
		{"closed", legacy, "data[t] = 1u;" + full + "atomicAdd(count, data[0]);", "2/2/328", ""},
		{"fused, not split", legacy, "imageStore(image, ivec2(t), uvec4(1)); memoryBarrier(); barrier();", "2/2/2376", ""},
		{"bare wait", legacy, "controlBarrier(2, 4, 0, 0);", "2/2/264", ""},
		{"workgroup memory needs no more", legacy, "controlBarrier(2, 1, 256, 4); atomicAdd(flag, 1u);", "2/2/264", ""},
		{"counter", legacy, lastGroup, "2/1/72", "--allow-weaken"},
		{"coherent flag", legacy, storage + "mail[0] = 1u;", "2/1/72", "Coherent"},
		{"image published by a buffer flag", legacy, "imageStore(image, ivec2(t), uvec4(1)); controlBarrier(2, 1, 2112, 8);" + setFlag, "2/1/2120", "atomic"},
		{"visibility bits stay", vulkanModel, "controlBarrier(2, 2, 256, 8 | 24576);", "2/2/24840", "MakeAvailable"},
	})
	result := expect(t, compile(t, legacy, lastGroup+storage), rewrite.Options{Profile: barrier.WGSL, AllowWeaken: true}, "2/2/72 2/2/72", "")
	for c := range result.Changes() {
		if !strings.Contains(c.GivenUp, "UniformMemory between workgroups") {
			t.Errorf("gave up %q", c.GivenUp)
		}
	}
}

func TestRepair(t *testing.T) {
	judge.NeedPinned(t)
	native := rewrite.Options{Profile: barrier.Native}
	plain, model := compile(t, legacy, "barrier();"), compile(t, vulkanModel, "barrier();")
	open := compile(t, vulkanModel, "barrier(); atomicAdd(flag, 1u);")
	for _, c := range []struct {
		shader        []byte
		before        barrier.Sync
		want, refusal string
	}{
		{plain, control(2, 1, 336), "2/1/328", ""},
		{plain, control(2, 2, 262), "2/2/264", ""},
		{plain, control(2, 2, 256), "2/2/264", ""},
		{plain, control(2, 2, 8), "2/2/0", ""},
		{plain, control(3, 3, 136), "3/3/0", ""},
		{plain, control(1, 1, 0), "2/1/0", ""},
		{plain, control(1, 1, 4048), "2/1/4040", ""},
		{plain, control(2, 4, 264), "2/2/264", ""},
		{plain, control(2, 5, 72), "2/1/72", ""},
		{plain, control(2, 2, 1288), "2/2/1288", ""},
		{plain, control(2, 2, 24840), "2/2/24840", "VulkanMemoryModel"},
		{plain, fence(1, 64), "1/72", ""},
		{plain, fence(1, 1032), "", ""},
		{plain, fence(1, 512), "1/512", "old glslang"},
		{model, control(2, 1, 72), "2/2/72", ""},
		{open, control(2, 1, 72), "2/1/72", "VulkanMemoryModelDeviceScope"},
	} {
		t.Run(c.before.String(), func(t *testing.T) { expect(t, withOperands(t, c.shader, c.before), native, c.want, c.refusal) })
	}
	expect(t, withOperands(t, plain, control(2, 1, 80)), rewrite.Options{}, "2/1/72", "")
	expect(t, withOperands(t, plain, control(1, 2, 264)), rewrite.Options{}, "1/2/264", "--profile native")

	// An operand that is not known is never taken for its default.
	spec := strings.Replace(judge.Disassemble(t, compile(t, legacy, "controlBarrier(2, 2, 64, 8);")), "OpConstant %uint 72", "OpSpecConstant %uint 72", 1)
	expect(t, judge.Assemble(t, spec, "spv1.5"), rewrite.Options{Prune: true}, "2/2/?", "not a plain constant")
}

func TestOtherEnvironmentsKeepTheirMeanings(t *testing.T) {
	kernel := judge.Assemble(t, `
		OpCapability Kernel
		OpCapability Addresses
		OpMemoryModel Physical32 OpenCL
		OpEntryPoint Kernel %main "main"
		%void = OpTypeVoid
		%fn = OpTypeFunction %void
		%uint = OpTypeInt 32 0
		%two = OpConstant %uint 2
		%global = OpConstant %uint 528
		%main = OpFunction %void None %fn
		%1 = OpLabel
		OpMemoryBarrier %two %global
		OpControlBarrier %two %two %global
		OpReturn
		OpFunctionEnd`, "spv1.0")
	expect(t, kernel, rewrite.Options{Profile: barrier.Native, Prune: true, Promote: true}, "2/528 2/2/528", "")
	expect(t, kernel, rewrite.Options{}, "2/528 2/2/528", "Kernel")

	opengl, err := spirv.ParseEnv("opengl4.5")
	if err != nil {
		t.Fatal(err)
	}
	counters := withOperands(t, compile(t, legacy, "barrier();", "--target-env", "vulkan1.0"), control(2, 2, 1288))
	result, err := rewrite.Apply(barrier.Analyze(analyze(t, counters).Module(), opengl), rewrite.Options{})
	if err != nil || result.Changed != 0 || len(result.Refusals) != 1 {
		t.Errorf("atomic counters are real in OpenGL, but got %+v, %v", result, err)
	}
}

func TestPromote(t *testing.T) {
	const (
		split = "#extension GL_EXT_split_barrier : require\n"
		spin  = "if (t != 0u) while (%s == 0u) {}"
	)
	expectAll(t, rewrite.Options{Promote: true}, []example{
		{"fence", legacy, "data[t] = 1u;" + bufferFence + "data[t] += 1u;", "2/1/72", ""},
		{"subgroup barrier", legacy, "if (n > 0u) subgroupBarrier();", "2/1/328", ""},
		{"counting is not spinning", legacy, "for (uint i = t; i < n; i += 64u) atomicAdd(count, a[i]);" + bufferFence, "2/1/72", ""},
		{"spin before a barrier", legacy, fmt.Sprintf(spin, "atomicOr(flag, 0u)") + "barrier(); data[t] = 1u;" + bufferFence, "2/2/264 2/1/72", ""},
		{"one invocation", legacy, "if (t == 0u) { data[0] = 1u;" + bufferFence + setFlag + "}", "1/72", "only some"},
		{"one subgroup", legacy, "if (gl_SubgroupID == 0u) subgroupBarrier();", "3/3/3400", "only some"},
		{"one of two calls", legacy, "void f() {" + bufferFence + "} --- f(); if (t == 0u) f();", "1/72", "only some"},
		{"after a continue", legacy, "for (uint i = 0u; i < n; i++) {" + bufferFence + "if (t == i) continue; a[t] = i; }", "1/72", "only some"},
		{"writable condition", legacy, "if (flag != 0u) " + bufferFence, "1/72", "proved"},
		{"spin on an atomic", legacy, fmt.Sprintf(spin, "atomicOr(flag, 0u)") + bufferFence + setFlag, "1/72", "waiting"},
		{"spin on shared memory", legacy, fmt.Sprintf(spin, "count") + "memoryBarrierShared(); count = 1u;", "1/264", "waiting"},
		{"spin on a plain slot", legacy, fmt.Sprintf(spin, "a[t]") + bufferFence + "a[t + 1u] = 1u;", "1/72", "waiting"},
		{"summing", legacy, "for (uint i = t; i < n; i += 64u) a[t] += atomicOr(flag, 0u);" + bufferFence, "2/1/72", ""},
		{"written image", legacy, "imageStore(image, ivec2(t), uvec4(1)); memoryBarrierImage();", "1/2056", "images"},
		{"inside a split barrier", split, "controlBarrierArrive();" + bufferFence + "controlBarrierWait();", "1/72", "split"},
		{"after a split barrier", split, "controlBarrierArrive(); controlBarrierWait();" + bufferFence, "2/1/72", ""},
	})
	expectAll(t, rewrite.Options{}, []example{
		{"the flag is named", legacy, bufferFence, "1/72", "--promote"},
		{"but not in vain", legacy, "if (t == 0u) " + bufferFence, "1/72", "it cannot become"},
	})
	fragment := judge.Compile(t, "frag", "#version 450\n#extension GL_KHR_shader_subgroup_basic : require\nvoid main() { subgroupBarrier(); }")
	expect(t, fragment, rewrite.Options{Profile: barrier.Native, Promote: true}, "3/3/3400", "")
}

func TestPrune(t *testing.T) {
	const (
		wait  = "barrier();"
		write = "a[t] = t;"
		read  = "x += a[63u - t];"
		x     = "uint x = 0u;"
	)
	expectAll(t, rewrite.Options{Prune: true}, []example{
		{"needed", legacy, x + write + wait + read, "2/2/264", ""},
		{"write after read", legacy, x + read + wait + write, "2/2/264", ""},
		{"reads only", legacy, x + read + wait + read, "", ""},
		{"first, last and doubled", legacy, x + wait + write + wait + wait + wait + read + wait, "2/2/264", ""},
		{"distinct variables", legacy, write + wait + "b[t] = t;", "", ""},
		{"back edge", legacy, x + "for (uint i = 0u; i < n; i++) {" + write + wait + read + wait + "}", "2/2/264 2/2/264", ""},
		{"loop that may not run", legacy, x + write + "for (uint i = 0u; i < n; i++) " + wait + wait + read, "2/2/264", ""},
		{"one arm only", legacy, x + write + "if (n > 0u) { b[t] = 1u; } else {" + wait + "}" + wait + read, "2/2/264", ""},
		{"through calls", legacy, "void w() {" + write + "} void s() {" + wait + "} uint r() { return a[0]; } --- w(); s(); s(); r();", "2/2/264", ""},
		{"callee's barrier serves", legacy, "void s() {" + wait + "} ---" + x + write + wait + "s();" + read + "s();" + write, "2/2/264", ""},
		{"buffer class goes", legacy, x + write + full + read + "data[t] = x;", "2/2/264", ""},
		{"shared class goes", legacy, "data[t] = t;" + full + "a[t] = data[0];", "2/1/72", ""},
		{"buffers may alias", legacy, x + "data[t] = t;" + storage + "x = source[0];", "2/1/72", ""},
		{"wrong class is not no use", legacy, x + "data[t] = t;" + wait + "x = data[0];", "2/2/264", ""},
		{"counter", legacy, "data[t] = t;" + storage + "if (t == 0u) atomicAdd(flag, 1u);", "2/1/72", ""},
		{"acquire", legacy, x + readFlag + storage + "x = data[t];", "2/1/72", ""},
		{"uniform load", legacy, "if (t == 0u) count = n;" + wait + "uint c = count;" + wait + "if (c > 0u) b[t] = 1u;", "2/2/264 2/2/264", ""},
		{"visibility", vulkanModel, x + write + "controlBarrier(2, 2, 256, 8 | 24576);" + wait + read, "2/2/24840", ""},
	})
	expectAll(t, rewrite.Options{Prune: true, Profile: barrier.Native}, []example{
		{"the wait between two fences", legacy, x + "data[t] = t;" + bufferFence + wait + bufferFence + wait + "x = data[0];", "1/72 2/2/264 1/72 2/2/264", ""},
		{"narrower does not serve a hand-off", legacy, "data[t] = t; controlBarrier(2, 2, 64, 8);" + storage + setFlag, "2/1/72", ""},
		{"fence with nothing before", legacy, bufferFence + "data[t] = t;", "", ""},
		{"fence before a flag", legacy, write + "memoryBarrierShared(); atomicAdd(count, 1u);", "1/264", ""},
	})
	aliased := judge.Compile(t, "comp", `#version 450
		#extension GL_EXT_shared_memory_block : require
		layout(local_size_x = 64) in;
		shared P { uint p[64]; };
		shared Q { uint q[64]; };
		void main() { p[gl_LocalInvocationIndex] = 1u; barrier(); q[63u - gl_LocalInvocationIndex] = 2u; }`)
	expect(t, aliased, rewrite.Options{Prune: true}, "2/2/264", "")
	task := judge.Compile(t, "task", `#version 460
		#extension GL_EXT_mesh_shader : require
		layout(local_size_x = 32) in;
		taskPayloadSharedEXT uint payload[32];
		void main() { barrier(); payload[gl_LocalInvocationIndex] = 1u; barrier(); EmitMeshTasksEXT(1, 1, 1); }`)
	expect(t, task, rewrite.Options{Prune: true, Profile: barrier.Native}, "2/2/264", "")
	patch := judge.Compile(t, "tesc", "#version 450\nlayout(vertices = 3) out;\nvoid main() { barrier(); }")
	expect(t, patch, rewrite.Options{Prune: true, Profile: barrier.Native}, "2/4/0", "")
}

func TestDebugInformationSurvives(t *testing.T) {
	judge.NeedPinned(t)
	for _, flag := range []string{"-g", "-gVS"} {
		data := compile(t, legacy, "data[t] = t;\n"+bufferFence+"\nbarrier();\na[t] = data[0];", flag)
		result := expect(t, data, rewrite.Options{}, "2/1/328", "")
		onlyBarriersDiffer(t, flag, analyze(t, data).Module(), result.Module)
		after := barrier.Analyze(result.Module, spirv.Env{})
		for b := range after.Barriers() {
			if got, want := after.Locate(b.Offset).Source, changesOf(result)[1].Source; got != want || got.Text != "barrier();" {
				t.Errorf("%s: the barrier moved from %+v to %+v", flag, want, got)
			}
		}
	}
}

func BenchmarkRewrite(b *testing.B) {
	for _, shape := range shapes.All {
		for _, size := range []int{100_000, 1_000_000} {
			data := shapes.OfSize(shape.Name, size)
			for _, opts := range []rewrite.Options{{}, {Prune: true, Promote: true}} {
				b.Run(fmt.Sprintf("%s/prune=%t/%dkB", shape.Name, opts.Prune, size/1000), func(b *testing.B) {
					b.SetBytes(int64(len(data)))
					for b.Loop() {
						if _, err := rewrite.Apply(analyze(b, data), opts); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}
