package barrier_test

import (
	"fmt"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

const everyVerdict = `#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer State { uint done; };
layout(push_constant) uniform Params { uint n; };
void wait() { barrier(); }
void main() {
	if (n > 0u) barrier();
	if (done != 0u) barrier();
	if (gl_LocalInvocationID.x < 8u) {
		memoryBarrierShared();
		subgroupBarrier();
		wait();
	}
	done = 1u;
}`

func TestUniformity(t *testing.T) {
	inStage := func(stage, body string) []byte {
		return judge.Assemble(t, `OpCapability Shader
			OpMemoryModel Logical GLSL450
			OpEntryPoint `+stage+` %main "main"
			%void = OpTypeVoid
			%fn = OpTypeFunction %void
			%uint = OpTypeInt 32 0
			%two = OpConstant %uint 2
			%none = OpConstant %uint 0
			%main = OpFunction %void None %fn
			%entry = OpLabel
			OpControlBarrier %two %two %none
			`+body+`
			OpFunctionEnd`, "spv1.3")
	}
	for name, c := range map[string]struct {
		module []byte
		want   string
	}{
		"compute":   {judge.Compile(t, "comp", everyVerdict, "--target-env", "vulkan1.1"), "[uniform unproven exempt exempt divergent]"},
		"vertex":    {inStage("Vertex", "OpReturn"), "[exempt]"},
		"broken":    {inStage("GLCompute", "OpBranch %uint"), "[not-analyzed]"},
		"recursive": {inStage("GLCompute", "%call = OpFunctionCall %void %main\nOpReturn"), "[not-analyzed]"},
	} {
		a := analyze(t, c.module)
		var got []fmt.Stringer
		for b := range a.Barriers() {
			got = append(got, a.Uniformity(b))
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}
