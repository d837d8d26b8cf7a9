package rewrite_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/driver"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// onDriver runs two workgroups of a shader from compile, with n = 3, and
// returns its buffers and its image.
func onDriver(t *testing.T, module []byte) [][]uint32 {
	t.Helper()
	buffers := make([][]uint32, 5)
	for binding := range buffers {
		for i := range uint32(256) {
			buffers[binding] = append(buffers[binding], (i+1)*2654435761+uint32(binding))
		}
	}
	return driver.Run(t, driver.Dispatch{
		Module: module, Buffers: buffers, ImageWidths: map[int]int{3: 64}, Push: []uint32{3}, Groups: [3]uint32{2},
	})
}

// withoutEachBarrier returns a copy of a module for each of its barriers, with that one deleted.
func withoutEachBarrier(t *testing.T, module []byte) (mutants [][]byte) {
	t.Helper()
	a := analyze(t, module)
	for b := range a.Barriers() {
		e := a.Module().Edit()
		e.Delete(a.Module().At(b.Offset))
		m, err := e.Module()
		if err != nil {
			t.Fatal(err)
		}
		mutants = append(mutants, m.Encode())
	}
	return mutants
}

// mustRewrite returns a module's rewrite, in which a pass must have had a hand.
// It is a fixed point, nothing is refused, and spirv-val accepts it.
func mustRewrite(t *testing.T, module []byte, opts rewrite.Options, pass string) []byte {
	t.Helper()
	result := apply(t, module, opts)
	if len(result.Refusals) > 0 {
		t.Fatalf("refused: %s", result.Refusals[0].Reason)
	}
	if !slices.ContainsFunc(changesOf(result), func(c rewrite.Change) bool { return strings.Contains(c.Pass, pass) }) {
		t.Fatalf("%s changed nothing: %+v", pass, changesOf(result))
	}
	after := result.Module.Encode()
	if err := judge.Validate(t, after, "vulkan1.2"); err != nil {
		t.Fatal(err)
	}
	return after
}

// sameOnDriver compares what two modules compute. To show that it can fail, it
// then deletes each barrier of the second in turn: just the needed ones must be missed.
func sameOnDriver(t *testing.T, before, after []byte, needed int) {
	t.Helper()
	want := onDriver(t, before)
	for binding, got := range onDriver(t, after) {
		for i, word := range got {
			if word != want[binding][i] {
				t.Fatalf("binding %d, word %d: got %#x, want %#x", binding, i, word, want[binding][i])
			}
		}
	}
	if missed := missedBarriers(t, after, want); missed != needed {
		t.Errorf("deleting a barrier changes the buffers in %d places, want %d", missed, needed)
	}
}

// missedBarriers counts the barriers without which a module no longer computes want.
func missedBarriers(t *testing.T, module []byte, want [][]uint32) (missed int) {
	t.Helper()
	for _, mutant := range withoutEachBarrier(t, module) {
		if !reflect.DeepEqual(onDriver(t, mutant), want) {
			missed++
		}
	}
	return missed
}

// Each exchange hands values to the opposite invocation, which is in another
// subgroup, with the barrier that is put in place of "SYNC".
const (
	ownAndOpposite = "uint own = gl_GlobalInvocationID.x, opposite = own ^ 63u;"
	sharedExchange = "a[t] = source[own]; SYNC data[own] = a[63u - t];"
	bufferExchange = "data[own] = source[own]; SYNC data[128u + own] = data[opposite];"
	bothExchange   = "a[t] = own; data[own] = source[own]; SYNC data[128u + own] = data[opposite] + a[63u - t];"
	imageExchange  = `imageStore(image, ivec2(t, own / 64u), uvec4(source[own])); SYNC
		data[own] = imageLoad(image, ivec2(63u - t, own / 64u)).x;`
	// Under the Vulkan memory model, barriers order only coherent buffers.
	mailExchange = "mail[own] = source[own]; SYNC data[own] = mail[opposite];"
	reduction    = `a[t] = source[own]; SYNC
		for (uint s = 32u; s > 0u; s /= 2u) { if (t < s) a[t] += a[t + s]; SYNC }
		data[own] = a[0];`
)

func exchange(t *testing.T, model, body, sync string) []byte {
	t.Helper()
	return compile(t, model, ownAndOpposite+strings.ReplaceAll(body, "SYNC", sync))
}

func TestDriverAgreesAfterEachRewrite(t *testing.T) {
	judge.NeedPinned(t)
	var (
		portable = rewrite.Options{}
		wgsl     = rewrite.Options{Profile: barrier.WGSL}
		weaken   = rewrite.Options{Profile: barrier.WGSL, AllowWeaken: true}
		promote  = rewrite.Options{Promote: true}
		prune    = rewrite.Options{Prune: true}
	)
	const (
		counted    = bufferExchange + "atomicAdd(flag, data[opposite]);"
		inSubgroup = "a[t] = source[own]; SYNC b[t] = a[t ^ 1u]; barrier(); data[own] = b[63u - t];"
		fenced     = "data[own] = t; SYNC data[own] += 1u;" + sharedExchange
		padded     = "SYNC a[t] = source[own]; SYNC b[t] = own; SYNC uint x = a[63u - t]; SYNC x += b[63u - t]; SYNC data[own] = x; SYNC"
		rotation   = `uint x = source[own];
			for (uint i = 0u; i < n; i++) { a[t] = x; SYNC SYNC x += a[(t + 9u) % 64u] * 3u; SYNC }
			data[own] = x; SYNC`
	)
	for _, c := range []struct {
		pass, name        string
		opts              rewrite.Options
		model, body, sync string
		needed            int
	}{
		{"conform", "buffer", portable, legacy, bufferExchange, "controlBarrier(2, 2, 64, 8);", 1},
		{"conform", "both", portable, legacy, bothExchange, "controlBarrier(2, 2, 64 | 256, 8);", 1},
		{"conform", "unused images", portable, legacy, reduction, "controlBarrier(2, 1, 256 | 2048, 8);", 2},
		{"conform", "vulkan model", portable, deviceScope, mailExchange, "controlBarrier(2, 2, 64, 8 | 24576);", 1},
		{"conform", "wgsl narrows", wgsl, legacy, bothExchange, full, 1},
		{"conform", "wgsl narrows images", wgsl, legacy, imageExchange, "controlBarrier(2, 1, 2048, 8);", 1},
		{"conform", "wgsl weakens", weaken, legacy, counted, storage, 1},
		{"fuse", "shared", portable, legacy, reduction, "memoryBarrierShared(); barrier();", 2},
		{"fuse", "buffer", portable, legacy, bothExchange, bufferFence + "barrier();", 1},
		{"fuse", "round a bare wait", portable, legacy, bufferExchange, bufferFence + "controlBarrier(2, 2, 0, 0);" + bufferFence, 1},
		{"fuse", "wgsl images", wgsl, legacy, imageExchange, "memoryBarrierImage(); barrier();", 1},
		{"fuse", "vulkan model", portable, deviceScope, mailExchange, bufferFence + "barrier();", 1},
		{"promote", "subgroup barrier", promote, legacy, inSubgroup, "if (n > 0u) subgroupBarrier();", 1},
		{"promote", "fence", promote, legacy, strings.Replace(fenced, "SYNC", bufferFence, 1), "barrier();", 1},
		{"prune", "straight", prune, legacy, padded, full, 1},
		{"prune", "back edge", prune, legacy, rotation, full, 2},
		{"prune", "class", prune, legacy, reduction, full, 2},
		{"prune", "vulkan model", prune, deviceScope, mailExchange, full + full, 1},
	} {
		t.Run(c.pass+"/"+c.name, func(t *testing.T) {
			t.Parallel()
			before := exchange(t, c.model, c.body, c.sync)
			if err := judge.Validate(t, before, "vulkan1.2"); err != nil {
				t.Fatal(err)
			}
			sameOnDriver(t, before, mustRewrite(t, before, c.opts, c.pass), c.needed)
		})
	}
}

// A driver owes nothing to an illegal module, so each repair is compared with
// the legal shader that its author meant.
func TestDriverAgreesAfterRepair(t *testing.T) {
	judge.NeedPinned(t)
	// For the repairs that give a barrier which lavapipe may ignore.
	idleFirst := "SYNC " + strings.Replace(mailExchange, "SYNC", "controlBarrier(2, 2, 64, 8);", 1)
	for _, c := range []struct {
		illegal            barrier.Sync
		model, body, legal string
	}{
		{control(2, 1, 336), legacy, bothExchange, full},
		{control(2, 2, 256), legacy, sharedExchange, "barrier();"},
		{control(2, 2, 262), legacy, sharedExchange, "barrier();"},
		{control(1, 1, 72), legacy, bufferExchange, storage},
		{control(2, 2, 80), vulkanModel, mailExchange, "controlBarrier(2, 2, 64, 8);"},
		{control(2, 2, 8), legacy, idleFirst, "controlBarrier(2, 2, 0, 0);"},
		{control(2, 1, 72), vulkanModel, idleFirst, "controlBarrier(2, 5, 64, 8);"},
	} {
		t.Run(c.illegal.String(), func(t *testing.T) {
			t.Parallel()
			twin := exchange(t, c.model, c.body, c.legal)
			broken := withOperands(t, exchange(t, c.model, c.body, "barrier();"), c.illegal)
			if judge.Validate(t, broken, "vulkan1.2") == nil {
				t.Fatal("spirv-val finds nothing to repair")
			}
			sameOnDriver(t, twin, mustRewrite(t, broken, rewrite.Options{Profile: barrier.Native}, "repair"), 1)
		})
	}
}
