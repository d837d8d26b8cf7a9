package interp_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/driver"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
)

// footprints is an observer that collects the words that matrices are loaded from and stored to.
type footprints struct {
	interp.Unobserved
	shader         *interp.Shader
	loaded, stored map[int]bool
}

func (f *footprints) Access(a *interp.Access) {
	switch op, word := f.shader.Describe(a); op {
	case grammar.OpCooperativeMatrixLoadKHR:
		f.loaded[word] = true
	case grammar.OpCooperativeMatrixStoreKHR:
		f.stored[word] = true
	}
}

func footprintsOf(t *testing.T, module []byte, subgroupSize int) *footprints {
	t.Helper()
	shader, err := compile(t, module, nil)
	if err != nil {
		t.Fatal(err)
	}
	f := &footprints{shader: shader, loaded: map[int]bool{}, stored: map[int]bool{}}
	r := shader.Start(interp.Config{SubgroupSize: uint32(subgroupSize), Steps: 50_000_000})
	r.Go(f)
	if !r.Finished || len(r.Obstacles) > 0 {
		t.Fatalf("the run did not finish: %+v", r.Obstacles)
	}
	return f
}

func wantWords(t *testing.T, what string, got, want map[int]bool) {
	t.Helper()
	if len(want) == 0 || !maps.Equal(got, want) {
		t.Errorf("%s words %v, want %v", what, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}

// A matrixCopy copies matrices of 8 by 8 from one array to another. Each has a
// region of both to itself, with its own layout, stride and offset.
type matrixCopy struct {
	component, use string
	componentBytes int
	// The arrays are of element, in shared memory or else in buffers.
	element      string
	elementBytes int
	shared       bool
}

const (
	regionWords = 256 // so that a byte can say which word of its region it is in
	regions     = 6
)

func (c matrixCopy) shader(subgroupSize int) string {
	var text strings.Builder
	length := 4 * regions * regionWords / c.elementBytes
	fmt.Fprintf(&text, `#version 460
		#pragma use_vulkan_memory_model
		#extension GL_EXT_shader_explicit_arithmetic_types : require
		#extension GL_KHR_cooperative_matrix : require
		#extension GL_KHR_memory_scope_semantics : require
		#define ALL for (uint i = gl_LocalInvocationIndex; i < %[1]d; i += gl_WorkGroupSize.x)
		layout(local_size_x = %[2]d) in;
		layout(binding = 0) buffer Source { %[3]s source[]; };
		layout(binding = 1) buffer Target { %[3]s target[]; };
		shared %[3]s sharedSource[%[1]d], sharedTarget[%[1]d];
		void main() {
		coopmat<%[4]s, gl_ScopeSubgroup, 8, 8, gl_MatrixUse%[5]s> m;
		`, length, subgroupSize, c.element, c.component, c.use)
	from, to := "source", "target"
	if c.shared {
		from, to = "sharedSource", "sharedTarget"
		text.WriteString("ALL { sharedSource[i] = source[i]; sharedTarget[i] = target[i]; } barrier();\n")
	} else { // Reads of what nothing writes are not observed.
		fmt.Fprintf(&text, "if (gl_LocalInvocationIndex == 0u) source[%d] = source[0];\n", length-1)
	}
	// Vulkan has offsets and strides aligned to 16 bytes, or to a line if that is shorter.
	line := 8 * c.componentBytes
	unit := max(min(line, 16), c.elementBytes)
	for region := range regions {
		layout := [...]string{"Row", "Column"}[region%2]
		stride := max(line, unit) + [...]int{0, 1, 4}[region/2]*unit
		offset := 4*region*regionWords + region*unit
		place := fmt.Sprintf("%d, %d, gl_CooperativeMatrixLayout%sMajor",
			offset/c.elementBytes, stride/c.elementBytes, layout)
		fmt.Fprintf(&text, "coopMatLoad(m, %s, %s); coopMatStore(m, %s, %[2]s);\n", from, place, to)
	}
	if c.shared {
		text.WriteString("barrier(); ALL target[i] = sharedTarget[i];\n")
	}
	return text.String() + "}\n"
}

func TestMatrixFootprintsEqualTheDrivers(t *testing.T) {
	judge.NeedPinned(t)
	for _, c := range []matrixCopy{
		{"float16_t", "A", 2, "float16_t", 2, true},
		{"float16_t", "B", 2, "f16vec2", 4, true},
		{"float16_t", "A", 2, "uvec4", 16, true},
		{"float16_t", "Accumulator", 2, "f16vec4", 8, false},
		{"float", "Accumulator", 4, "float", 4, false},
		{"float", "Accumulator", 4, "vec4", 16, true},
		{"uint", "Accumulator", 4, "uint16_t", 2, false},
		{"uint8_t", "A", 1, "uint8_t", 1, false},
		{"int8_t", "B", 1, "uint", 4, true},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel()
			const untouched = 0xffffffff
			source, size := make([]uint32, regions*regionWords), driver.Pinned.SubgroupSize(t)
			for i := range source {
				source[i] = uint32(i%regionWords) * 0x01010101
			}
			module := judge.Compile(t, "comp", c.shader(size), "--target-env", "vulkan1.3")
			buffers := [][]uint32{source, slices.Repeat([]uint32{untouched}, len(source))}
			loaded, stored := map[int]bool{}, map[int]bool{}
			for i, word := range driver.Pinned.Run(t, driver.Dispatch{Module: module, Buffers: buffers})[1] {
				if word == untouched {
					continue
				}
				stored[i] = true
				for shift := 0; shift < 32; shift += 8 {
					loaded[i-i%regionWords+int(word>>shift&0xff)] = true
				}
			}
			got := footprintsOf(t, module, size)
			wantWords(t, "loaded", got.loaded, loaded)
			wantWords(t, "stored", got.stored, stored)
		})
	}
}

// The driver has only square matrices, for which both layouts cover the same words.
func TestOblongMatrixFootprints(t *testing.T) {
	judge.NeedPinned(t)
	got := footprintsOf(t, glsl(t, "shared uint tile[64];", `
		coopmat<uint, gl_ScopeSubgroup, 2, 4, gl_MatrixUseAccumulator> m;
		coopMatLoad(m, tile, 4, 8, gl_CooperativeMatrixLayoutRowMajor);
		coopMatStore(m, tile, 4, 8, gl_CooperativeMatrixLayoutColumnMajor);`), 32)
	set := func(words ...int) map[int]bool {
		all := map[int]bool{}
		for _, word := range words {
			all[word] = true
		}
		return all
	}
	wantWords(t, "loaded", got.loaded, set(4, 5, 6, 7, 12, 13, 14, 15))
	wantWords(t, "stored", got.stored, set(4, 5, 12, 13, 20, 21, 28, 29))
}
