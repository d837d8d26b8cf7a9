package rewrite_test

import (
	"slices"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

func TestWeakestForm(t *testing.T) {
	judge.NeedPinned(t)
	for _, c := range []struct {
		model         string
		before        barrier.Sync
		want, refusal string
	}{
		{legacy, control(2, 2, 72), "2/1/72", ""},
		{legacy, control(2, 2, 328), "2/1/328", ""},
		{legacy, control(2, 2, 0), "2/2/264", ""},
		{legacy, control(2, 4, 0), "2/2/264", ""},
		{legacy, control(2, 2, 260), "2/2/264", ""},
		{legacy, control(2, 1, 264), "2/2/264", ""},
		{legacy, control(2, 2, 1288), "2/2/264", ""},
		{legacy, control(2, 3, 66), "2/1/72", ""},
		{legacy, control(2, 1, 3400), "2/1/328", ""},
		{legacy, control(2, 2, 264|1<<16), "2/2/65800", "no meaning"},
		{legacy, control(3, 3, 264), "3/3/264", "subgroup"},
		{legacy, fence(1, 72), "1/72", "no fences"},
		{vulkanModel, control(2, 2, 24840), "2/2/24840", ""},
		{vulkanModel, control(2, 2, 24648), "2/2/24648", ""},
		{vulkanModel, control(2, 5, 24648), "2/5/24648", ""},
		{vulkanModel, control(2, 2, 68), "2/2/72", ""},
		{vulkanModel, control(2, 2, 8452), "2/2/8456", ""},
		{vulkanModel, control(2, 2, 4360), "2/2/264", ""},
		{deviceScope, control(2, 2, 24648), "2/1/24648", ""},
		{deviceScope, control(2, 5, 328), "2/1/328", ""},
	} {
		t.Run(c.before.String(), func(t *testing.T) {
			expect(t, withOperands(t, compile(t, c.model, "barrier();"), c.before), rewrite.Options{}, c.want, c.refusal)
		})
	}
}

func TestImageMemoryGoesOnlyWhereItOrdersNothing(t *testing.T) {
	const sync = "controlBarrier(2, 1, 64 | 2048, 8);"
	for name, c := range map[string]struct{ body, want, refusal string }{
		"no image":           {"data[t] = 1u;" + sync, "2/1/72", ""},
		"only read":          {sync + "data[t] = imageLoad(image, ivec2(t)).x;", "2/1/72", ""},
		"shared atomic":      {"atomicAdd(count, 1u);" + sync, "2/1/72", ""},
		"texel written":      {"imageStore(image, ivec2(t), uvec4(1));" + sync, "2/1/2120", "writes one"},
		"texel atomic":       {"imageAtomicAdd(image, ivec2(t), 1u);" + sync, "2/1/2120", "writes one"},
		"written by sibling": {"void f() {" + sync + "} void g() { imageStore(image, ivec2(t), uvec4(1)); } --- g(); f();", "2/1/2120", "writes one"},
		"buffer atomic":      {sync + "atomicAdd(flag, 1u);", "2/1/2120", "atomic"},
		"coherent flag":      {sync + "mail[0] = 1u;", "2/1/2120", "Coherent"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, compile(t, legacy, c.body), rewrite.Options{}, c.want, c.refusal)
			expect(t, compile(t, legacy, c.body, "--target-env", "vulkan1.0"), rewrite.Options{}, c.want, c.refusal)
		})
	}
}

func TestTessellationControlBarrierIsLeftAlone(t *testing.T) {
	data := judge.Compile(t, "tesc", "#version 450\nlayout(vertices = 3) out;\nvoid main() { barrier(); }")
	expect(t, data, rewrite.Options{}, "2/4/0", "TessellationControl")
	expect(t, data, rewrite.Options{Profile: barrier.Native}, "2/4/0", "")
}

// onlyBarriersDiffer checks that all else survives word for word, shared
// constants, capabilities and debug information included.
func onlyBarriersDiffer(t *testing.T, name string, before, after *spirv.Module) {
	t.Helper()
	rest := func(m *spirv.Module) (words []uint32) {
		for in := range m.All() {
			added := in.Op() == grammar.OpConstant && in.Result() >= before.Bound()
			if !added && in.Op() != grammar.OpControlBarrier && in.Op() != grammar.OpMemoryBarrier {
				words = append(append(words, uint32(in.Op())), in.Args()...)
			}
		}
		return words
	}
	if !slices.Equal(rest(before), rest(after)) {
		t.Errorf("%s: something other than a barrier changed", name)
	}
}

// stayValid rewrites each module that spirv-val accepts, and has it judge the results.
func stayValid(t *testing.T, names []string, modules [][]byte, env string, opts rewrite.Options) {
	t.Helper()
	var changed []string
	var results [][]byte
	for i, err := range judge.ValidateAll(t, modules, env) {
		if err != nil {
			continue
		}
		if result := apply(t, modules[i], opts); result.Changed > 0 {
			onlyBarriersDiffer(t, names[i], analyze(t, modules[i]).Module(), result.Module)
			changed, results = append(changed, names[i]), append(results, result.Module.Encode())
		}
	}
	for i, err := range judge.ValidateAll(t, results, env) {
		if err != nil {
			t.Errorf("%s: %v", changed[i], err)
		}
	}
	t.Logf("%+v, environment %q: %d of %d modules changed", opts, env, len(results), len(modules))
}

var everyKind = []rewrite.Options{
	{},
	{Profile: barrier.Native},
	{Profile: barrier.WGSL, AllowWeaken: true},
	{Prune: true, Promote: true},
	{Profile: barrier.Native, Prune: true, Promote: true},
}

func TestCorpusStaysValid(t *testing.T) {
	var names []string
	var modules [][]byte
	for _, file := range judge.Corpus(t) {
		names, modules = append(names, file.Name), append(modules, file.Binary)
	}
	for _, env := range []string{"", "vulkan1.3"} {
		for _, opts := range everyKind {
			stayValid(t, names, modules, env, opts)
		}
	}
}

// matrix returns barriers across the scopes and semantics, legal or not.
func matrix() (all []barrier.Sync) {
	for memory := range spirv.Scope(7) {
		for _, order := range []spirv.Semantics{0, 2, 4, 8, 16, 8 | 8192, 8 | 24576} {
			for _, classes := range []spirv.Semantics{0, 64, 256, 320, 512, 1280, 2048, 3392, 4096} {
				s := order | classes
				all = append(all, control(2, memory, s), control(3, memory, s), control(1, memory, s), fence(memory, s))
			}
		}
	}
	return all
}

func TestMatrixStaysValidAndLosesNoOrdering(t *testing.T) {
	judge.NeedPinned(t)
	for _, model := range []string{legacy, vulkanModel, deviceScope} {
		shader := compile(t, model, "data[t] = 264u; imageStore(image, ivec2(t), uvec4(72)); barrier(); atomicAdd(flag, 2u);")
		var names []string
		var modules [][]byte
		for _, s := range matrix() {
			data := withOperands(t, shader, s)
			names, modules = append(names, s.String()), append(modules, data)
			s.Semantics &^= spirv.OutputMemory // a compute shader has none
			for c := range apply(t, data, rewrite.Options{}).Changes() {
				if !c.Removed && (!c.After.Covers(s) || c.After.Execution != s.Execution) {
					t.Errorf("%v became %v", c.Before, c.After)
				}
			}
		}
		for _, opts := range everyKind {
			// Whatever its input was, a rewrite that refuses nothing leaves a valid module.
			var done []string
			var results [][]byte
			for i, data := range modules {
				if result := apply(t, data, opts); result.Changed > 0 && len(result.Refusals) == 0 {
					done, results = append(done, names[i]), append(results, result.Module.Encode())
					onlyBarriersDiffer(t, names[i], analyze(t, data).Module(), result.Module)
				}
			}
			for i, err := range judge.ValidateAll(t, results, "vulkan1.2") {
				if err != nil {
					t.Errorf("%s with %+v: %v", done[i], opts, err)
				}
			}
			if len(results) < 100 {
				t.Errorf("%+v rewrote only %d modules", opts, len(results))
			}
		}
	}
}
