package interp_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/driver"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
)

// TestBuffersEqualTheDrivers runs generated programs. SPIRV_DRIVER_PROGRAMS says how many.
func TestBuffersEqualTheDrivers(t *testing.T) {
	count := 6
	if n, err := strconv.Atoi(os.Getenv("SPIRV_DRIVER_PROGRAMS")); err == nil {
		count = n
	}
	driver.Each(t, func(t *testing.T, lavapipe *driver.Driver) {
		t.Parallel()
		for seed := range count {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
				source, d := g.dispatch(t, sizing(seed%3), lavapipe.SubgroupSize(t))
				compareWithDriver(t, lavapipe, "plain", d)
				d.Module = judge.Optimize(t, d.Module)
				compareWithDriver(t, lavapipe, "optimized", d)
				if t.Failed() {
					t.Log(source)
				}
			})
		}
	})
}

// sizing is a way to give the workgroup's size.
type sizing int

const (
	byLocalSize sizing = iota
	byBuiltIn
	byLocalSizeID
)

func (g *generator) dispatch(t *testing.T, way sizing, subgroupSize int) (source string, d driver.Dispatch) {
	// Whole subgroups in each row, as it is up to a driver how to cut up others.
	x, y, z := subgroupSize*(1+g.IntN(2)), 1+g.IntN(2), 1+g.IntN(2)
	g.invocations = x * y * z
	d.Spec = map[uint32]uint32{0: uint32(x), 3: g.Uint32(), 5: g.Uint32N(2)}
	size, env := "local_size_x_id = 0", "vulkan1.2"
	switch way {
	case byLocalSize:
		size = fmt.Sprint("local_size_x = ", x)
	case byLocalSizeID:
		env = "vulkan1.3"
	}
	source = g.shader(fmt.Sprintf("%s, local_size_y = %d, local_size_z = %d", size, y, z))
	d.Module = judge.Compile(t, "comp", source, "--target-env", env)
	if way == byLocalSize { // glslang adds the built-in, which would override it
		var text strings.Builder
		for line := range strings.Lines(judge.Disassemble(t, d.Module, "--raw-id")) {
			if !strings.Contains(line, "BuiltIn WorkgroupSize") {
				text.WriteString(line)
			}
		}
		d.Module = judge.Assemble(t, text.String(), env)
	}
	random := func(n int) []uint32 {
		words := make([]uint32, n)
		for i := range words {
			words[i] = g.Uint32()&^(1<<23) | 1<<24 // as a float, neither a NaN nor a denormal
		}
		return words
	}
	d.Push = random(4)
	d.Buffers = [][]uint32{random(inputWords), random(resultsEach * g.invocations), random(totalWords), random(layoutWords), random(g.invocations / 2)}
	return source, d
}

// interpret runs a dispatch to its end, with the driver's subgroup size.
func interpret(t *testing.T, lavapipe *driver.Driver, d driver.Dispatch) *interp.Run {
	t.Helper()
	config := interp.Config{SubgroupSize: uint32(lavapipe.SubgroupSize(t)), Contents: map[int][]uint32{-1: d.Push}}
	for binding, words := range d.Buffers {
		config.Contents[binding] = words
	}
	spec := fold.Specialization{}
	for id, value := range d.Spec {
		spec[id] = fold.Number{Int: uint64(value)}
	}
	r := run(t, d.Module, spec, config)
	if !r.Finished || len(r.Obstacles) > 0 {
		t.Fatalf("the run did not finish: %+v", r.Obstacles)
	}
	return r
}

func compareWithDriver(t *testing.T, lavapipe *driver.Driver, form string, d driver.Dispatch) {
	t.Helper()
	r, buffers := interpret(t, lavapipe, d), lavapipe.Run(t, d)
	for _, binding := range []uint32{1, 2, 4} {
		for i, want := range buffers[binding] {
			// The optimiser drops a buffer that nothing uses.
			if got, known := r.Word(binding, i); known && got != want || !known && (binding == 1 || want != d.Buffers[binding][i]) {
				t.Errorf("%s: word %d of binding %d (statement %d) is %#x (known: %t), but the driver has %#x", form, i, binding, i/r.Invocations(), got, known, want)
				break
			}
		}
	}
}
