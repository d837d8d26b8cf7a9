package order_test

import (
	"slices"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// holds gives the scopes that lie within each, as Vulkan's chapter on scopes nests them.
var holds = map[spirv.Scope][]spirv.Scope{
	spirv.Invocation:  {spirv.Invocation},
	spirv.Subgroup:    {spirv.Invocation, spirv.Subgroup},
	spirv.Workgroup:   {spirv.Invocation, spirv.Subgroup, spirv.Workgroup},
	spirv.ShaderCall:  {spirv.Invocation, spirv.ShaderCall},
	spirv.QueueFamily: {spirv.Invocation, spirv.Subgroup, spirv.Workgroup, spirv.ShaderCall, spirv.QueueFamily},
	spirv.Device: {
		spirv.Invocation, spirv.Subgroup, spirv.Workgroup, spirv.ShaderCall, spirv.QueueFamily, spirv.Device,
	},
}

func TestScopesNest(t *testing.T) {
	for outer, within := range holds {
		for inner := range holds {
			if got, want := order.Includes(outer, inner), slices.Contains(within, inner); got != want {
				t.Errorf("%v includes %v: got %t", outer, inner, got)
			}
		}
		if !order.Includes(spirv.CrossDevice, outer) || order.Includes(outer, spirv.CrossDevice) {
			t.Errorf("CrossDevice is not wider than %v", outer)
		}
		if order.Includes(outer, 7) || order.Includes(7, outer) {
			t.Errorf("%v compares with a scope that does not exist", outer)
		}
	}
}

// computeBarriers returns all of a compute shader's, over two storage classes and one that Vulkan ignores.
func computeBarriers() (all []order.Sync) {
	orders := []spirv.Semantics{0, spirv.Acquire, spirv.Release, spirv.AcquireRelease, spirv.SequentiallyConsistent}
	classes := []spirv.Semantics{
		0, spirv.UniformMemory, spirv.WorkgroupMemory, spirv.UniformMemory | spirv.WorkgroupMemory,
		spirv.AtomicCounterMemory,
	}
	for _, s := range []order.Sync{{Fence: true}, {Execution: spirv.Subgroup}, {Execution: spirv.Workgroup}} {
		for _, s.Memory = range []spirv.Scope{spirv.Subgroup, spirv.Workgroup, spirv.QueueFamily, spirv.Device} {
			for _, ordering := range orders {
				for _, class := range classes {
					s.Semantics = ordering | class
					all = append(all, s)
				}
			}
		}
	}
	return all
}

// promises is a barrier as the set of things that a shader can rely on, with a bit for each.
type promises uint64

const (
	waits = iota
	releasesBuffers
	acquiresBuffers
	releasesShared
	acquiresShared
)

func promise(what int, among spirv.Scope) promises { return 1 << (8*what + int(among)) }

func promisesOf(s order.Sync) (all promises) {
	if !s.Fence {
		for _, among := range holds[s.Execution] {
			all |= promise(waits, among)
		}
	}
	const both = spirv.AcquireRelease | spirv.SequentiallyConsistent
	for _, among := range holds[s.Memory] {
		add := func(what int, ordering, class spirv.Semantics) {
			if s.Semantics&(ordering|both) != 0 && s.Semantics&class != 0 {
				all |= promise(what, among)
			}
		}
		add(releasesBuffers, spirv.Release, spirv.UniformMemory)
		add(acquiresBuffers, spirv.Acquire, spirv.UniformMemory)
		if slices.Contains(holds[spirv.Workgroup], among) { // Nobody else sees that memory.
			add(releasesShared, spirv.Release, spirv.WorkgroupMemory)
			add(acquiresShared, spirv.Acquire, spirv.WorkgroupMemory)
		}
	}
	return all
}

func TestABarrierCoversThoseWhosePromisesItKeeps(t *testing.T) {
	all := computeBarriers()
	for _, a := range all {
		for _, b := range all {
			if want := promisesOf(b)&^promisesOf(a) == 0; a.Covers(b) != want {
				t.Fatalf("%v covers %v: got %t", a, b, !want)
			}
		}
	}
}

func TestOrderingTakesWaitingReleasingAndAcquiring(t *testing.T) {
	for _, s := range computeBarriers() {
		for _, among := range []spirv.Scope{spirv.Subgroup, spirv.Workgroup} {
			classes := func(buffers, shared int) (set spirv.Semantics) {
				if promisesOf(s)&promise(buffers, among) != 0 {
					set |= spirv.UniformMemory
				}
				if promisesOf(s)&promise(shared, among) != 0 {
					set |= spirv.WorkgroupMemory
				}
				return set
			}
			released, acquired := classes(releasesBuffers, releasesShared), classes(acquiresBuffers, acquiresShared)
			want := [3]spirv.Semantics{released, acquired, released & acquired & classes(waits, waits)}
			if got := [3]spirv.Semantics{s.Releases(among), s.Acquires(among), s.Orders(among)}; got != want {
				t.Errorf("%v within %v: releases, acquires and orders %v, want %v", s, among, got, want)
			}
		}
	}
}

func TestJoinIsTheWeakestThatCoversBoth(t *testing.T) {
	fences := slices.DeleteFunc(computeBarriers(), func(s order.Sync) bool { return !s.Fence })
	for _, a := range fences {
		for _, b := range fences {
			joined := a.Join(b)
			if !joined.Covers(a) || !joined.Covers(b) {
				t.Fatalf("%v with %v is %v, which loses something", a, b, joined)
			}
			if bits := joined.Semantics.Order(); bits&(bits-1) != 0 {
				t.Fatalf("%v with %v is %v, which has two orders", a, b, joined)
			}
			for _, other := range fences {
				if other.Covers(a) && other.Covers(b) && !other.Covers(joined) {
					t.Fatalf("%v with %v is %v, but %v would do", a, b, joined, other)
				}
			}
		}
	}
}

func TestAnUnknownOperandPromisesNothing(t *testing.T) {
	known := order.Sync{Execution: spirv.Workgroup, Memory: spirv.Device, Semantics: 328}
	for _, s := range []order.Sync{
		// A scope of 0 would otherwise be CrossDevice, the widest.
		{Unknown: order.ExecutionOperand, Memory: spirv.Device, Semantics: 328},
		{Unknown: order.MemoryOperand, Execution: spirv.Workgroup, Semantics: 328},
		{Unknown: order.SemanticsOperand, Execution: spirv.Workgroup, Memory: spirv.Device},
	} {
		if s.Orders(spirv.Workgroup) != 0 || s.Covers(known) || known.Covers(s) || s.Covers(s) {
			t.Errorf("something is known of %v", s)
		}
	}
}

func TestWhatGlslangsBarriersOrder(t *testing.T) {
	judge.NeedPinned(t)
	const (
		patch       = "layout(vertices = 3) out;\n"
		scopes      = "#extension GL_KHR_memory_scope_semantics : require\n"
		vulkanModel = scopes + "#pragma use_vulkan_memory_model\n"
		explicit    = "controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0);"
	)
	for _, c := range []struct {
		stage, head, call string
		operands          string
		orders            spirv.Semantics
	}{
		{"comp", "", "barrier();", "2/2/264", spirv.WorkgroupMemory},
		{"comp", "", "memoryBarrierShared();", "1/264", 0},
		{"comp", scopes, explicit, "2/2/0", 0},
		{"tesc", patch, "barrier();", "2/4/0", spirv.OutputMemory},
		{"tesc", vulkanModel + patch, explicit, "2/2/0", 0},
	} {
		m, err := spirv.Decode(judge.Compile(t, c.stage, "#version 450\n"+c.head+"void main() {"+c.call+"}"))
		if err != nil {
			t.Fatal(err)
		}
		p := program.New(m)
		site := p.Barriers[0]
		s := order.Read(p.Inst(site.At))
		if got := order.InWorkgroup(p, site.Func, s); s.String() != c.operands || got != c.orders {
			t.Errorf("%s in %s: %v orders %v, want %s and %v", c.call, c.stage, s, got, c.operands, c.orders)
		}
	}
}
