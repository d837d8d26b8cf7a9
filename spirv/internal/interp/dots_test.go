package interp_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/driver"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

func TestIntegerDotsEqualTheDrivers(t *testing.T) {
	judge.NeedPinned(t)
	const invocations = 64
	// The accumulators s and u are near a limit, so that many of the sums saturate.
	expressions := []string{
		"dotPacked4x8AccSatEXT(int(x), int(y), s)", "dotPacked4x8AccSatEXT(x, y, u)",
		"dotPacked4x8AccSatEXT(int(x), y, s)",
		"dotAccSatEXT(unpack8(int(x)), unpack8(int(y)), s)", "dotAccSatEXT(unpack8(x), unpack8(y), u)",
		"dotAccSatEXT(ivec3(unpack8(int(x))), uvec3(unpack8(y)), s)",
		"dotEXT(unpack16(int(x)), unpack16(int(y)))", "dotEXT(uvec2(x, y), uvec2(y, u))", "dotPacked4x8EXT(int(x), y)",
	}
	var source strings.Builder
	fmt.Fprintf(&source, `#version 460
		#extension GL_EXT_shader_explicit_arithmetic_types : require
		#extension GL_EXT_integer_dot_product : require
		layout(local_size_x = %d) in;
		layout(binding = 0) readonly buffer Inputs { uvec2 inputs[]; };
		layout(binding = 1) buffer Results { uint results[]; };
		void main() {
		uint id = gl_LocalInvocationIndex, x = inputs[id].x, y = inputs[id].y, u = ~(id * 2000u);
		int s = int(0x80000000u + (id - 32u) * 300u);`, invocations)
	for i, expression := range expressions {
		fmt.Fprintf(&source, "results[%d + id] = uint(%s);\n", i*invocations, expression)
	}
	r, inputs := rand.New(rand.NewPCG(1, 0)), make([]uint32, 2*invocations)
	for i := range inputs {
		inputs[i] = r.Uint32()
	}
	compareWithDriver(t, driver.Pinned, "dots", driver.Dispatch{
		Module:  judge.Compile(t, "comp", source.String()+"}", "--target-env", "vulkan1.3"),
		Buffers: [][]uint32{inputs, make([]uint32, len(expressions)*invocations), 4: nil},
	})
}
