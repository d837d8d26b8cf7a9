package interp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/driver"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
)

const subgroupExtensions = `#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_quad_control : require
`

// eachInvocation returns a dispatch in which every invocation writes each of some expressions.
func eachInvocation(t *testing.T, size [3]int, preamble string, expressions []string) driver.Dispatch {
	t.Helper()
	n := size[0] * size[1] * size[2]
	var source strings.Builder
	fmt.Fprintf(&source, `#version 460
		%s
		layout(local_size_x = %d, local_size_y = %d, local_size_z = %d) in;
		layout(binding = 1) buffer Results { uint results[]; };
		layout(push_constant) uniform Push { uint three; };
		void main() {
		uint id = gl_LocalInvocationIndex;`, subgroupExtensions+preamble, size[0], size[1], size[2])
	for i, expression := range expressions {
		fmt.Fprintf(&source, "results[%d + id] = uint(%s);\n", i*n, expression)
	}
	return driver.Dispatch{
		Module:  judge.Compile(t, "comp", source.String()+"}"),
		Buffers: [][]uint32{1: make([]uint32, n*len(expressions)), 4: nil},
		Push:    []uint32{3},
	}
}

func TestRotationsAndQuadVotesEqualTheDrivers(t *testing.T) {
	judge.NeedPinned(t)
	size := [3]int{2 * driver.Pinned.SubgroupSize(t), 2, 1}
	compareWithDriver(t, driver.Pinned, "rotations", eachInvocation(t, size, "", []string{
		"subgroupRotate(id, 0u)", "subgroupRotate(id, 1u)", "subgroupRotate(id, three)", "subgroupRotate(id, -three)",
		"subgroupRotate(id, gl_SubgroupSize + 2u)", "subgroupRotate(id, gl_SubgroupID)",
		"subgroupRotate(vec3(1, 2, id), 2u).z", "subgroupRotate(id % 3u == 0u, 1u)",
		"subgroupRotate(uint64_t(id) << 32, 1u) >> 32",
		"subgroupClusteredRotate(id, three, 1u)", "subgroupClusteredRotate(id, three, 2u)",
		"subgroupClusteredRotate(id, 1u, 4u)", "subgroupClusteredRotate(id, 2u * three, 4u)",
		"id % 2u == 0u ? subgroupRotate(id, 2u) : 0u",
		"subgroupQuadAll(id % 7u != 0u)", "subgroupQuadAny(id % 7u == 0u)",
	}))
}

func TestSubgroupsAndQuadsAreLaidOutAsTheDrivers(t *testing.T) {
	judge.NeedPinned(t)
	const derivatives = "#extension GL_KHR_compute_shader_derivatives : require\n"
	preambles := map[string]string{
		"linear":  derivatives + "layout(derivative_group_linearKHR) in;",
		"squares": derivatives + "layout(derivative_group_quadsKHR) in;",
	}
	expressions := []string{
		"gl_SubgroupInvocationID", "gl_SubgroupID", "gl_NumSubgroups", "subgroupBroadcastFirst(id)",
		"subgroupBallot(true).x", "gl_LocalInvocationID.x", "gl_LocalInvocationID.y", "gl_GlobalInvocationID.z",
		"subgroupQuadSwapHorizontal(id)", "subgroupQuadSwapVertical(id)", "subgroupQuadSwapDiagonal(uvec2(1, id)).y",
		"subgroupQuadBroadcast(id, 0u)", "subgroupQuadBroadcast(id, 2u)", "subgroupQuadBroadcast(id, three)",
	}
	for _, c := range []struct {
		lavapipe *driver.Driver
		groups   string
		size     [3]int
	}{
		// Mesa 22.3 starts a subgroup with each row, so it agrees only if rows are whole subgroups.
		{driver.System, "none", [3]int{16, 2, 2}},
		{driver.Pinned, "none", [3]int{20, 1, 1}},
		{driver.Pinned, "none", [3]int{6, 3, 2}},
		{driver.Pinned, "linear", [3]int{6, 6, 1}},
		{driver.Pinned, "squares", [3]int{16, 2, 2}},
		{driver.Pinned, "squares", [3]int{6, 6, 1}},
		{driver.Pinned, "squares", [3]int{2, 2, 3}},
	} {
		t.Run(fmt.Sprint(c.lavapipe.Name, " ", c.groups, " ", c.size), func(t *testing.T) {
			t.Parallel()
			compareWithDriver(t, c.lavapipe, "layout", eachInvocation(t, c.size, preambles[c.groups], expressions))
		})
	}
}

func TestUndefinedMovesAreUnknown(t *testing.T) {
	judge.NeedPinned(t)
	const unknown = -1
	cases := []struct {
		expression string
		want       int64 // in invocation 2 of 12, with subgroups of 8
	}{
		{"subgroupRotate(id, 7u)", 1}, {"subgroupRotate(id, id)", unknown},
		{"id < 4u ? subgroupRotate(id, 1u) : 0u", 3}, {"id < 4u ? subgroupRotate(id, 2u) : 0u", unknown},
		{"subgroupClusteredRotate(id, 3u, 8u)", 5}, {"subgroupClusteredRotate(id, 3u, 16u)", unknown},
		{"subgroupBroadcast(id, id / 8u + 1u)", 1}, {"subgroupBroadcast(id, id / 4u + 1u)", unknown},
		{"subgroupQuadBroadcast(id, id / 4u + 1u)", 1}, {"subgroupQuadBroadcast(id, id / 2u)", unknown},
		{"subgroupQuadBroadcast(id, three)", 3}, {"subgroupQuadBroadcast(id, three + 1u)", unknown},
		{"id != 3u ? subgroupQuadSwapHorizontal(id) : 0u", unknown},
		{"id != 3u ? subgroupQuadAll(id < 3u) : false", 1},
	}
	var expressions []string
	for _, c := range cases {
		expressions = append(expressions, c.expression)
	}
	d := eachInvocation(t, [3]int{12, 1, 1}, "", expressions)
	r := run(t, d.Module, nil, interp.Config{SubgroupSize: 8, Uniforms: 3})
	for i, c := range cases {
		if got, known := r.Word(1, 12*i+2); known != (c.want != unknown) || known && int64(got) != c.want {
			t.Errorf("%s: got %d (known: %t), want %d", c.expression, got, known, c.want)
		}
	}
}
