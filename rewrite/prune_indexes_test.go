package rewrite_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
)

func TestPruneTellsIndexesApart(t *testing.T) {
	const (
		kept = "2/2/264"
		own  = "a[t] = t; barrier(); data[t] = a[t];"
	)
	expectAll(t, nativePrune, []example{
		{"own element", legacy, own, "", ""},
		{"own element, vulkan model", vulkanModel, own, "", ""},
		{"a neighbour's", legacy, "a[t] = t; barrier(); data[t] = a[t ^ 1u];", kept, ""},
		{"two halves", legacy, "if (t < 32u) a[t] = t; barrier(); data[t] = a[32u + t / 2u];", "", ""},
		{"halves that touch", legacy, "if (t <= 32u) a[t] = t; barrier(); data[t] = a[32u + t / 2u];", kept, ""},
		{"an input's distance", legacy, "a[t] = t; barrier(); data[t] = a[(t + n) % 64u];", kept, ""},
		{"one of two must stay", legacy, "a[t] = t; barrier(); data[t] = a[t]; barrier(); b[t] = a[t ^ 1u] + b[t];", kept, ""},
		{"the next trip", legacy, "for (uint i = 0u; i < n; i++) { a[t] = i; barrier(); data[t] = a[t ^ 1u]; barrier(); }", kept + " " + kept, ""},
		{"a race elsewhere", legacy, own + "b[0] = t;", kept, ""},
		{"it also waits for a buffer", legacy, "data[t] = t; a[t] = t; barrier(); b[t] = a[t] + data[0];", kept, ""},
		{"between atomics", legacy, "atomicAdd(count, 1u); barrier(); data[t] = atomicOr(count, 0u);", kept, ""},
		{"by subgroups", legacy, "uint i = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID; a[i] = t; barrier(); data[t] = a[i];", kept, ""},
		{"open distance", legacy, "layout(constant_id = 0) const uint D = 0u; --- a[t] = t; barrier(); data[t] = a[t ^ D];", kept, ""},
		{"open length", legacy, "layout(constant_id = 0) const uint N = 64u; shared uint c[N]; --- c[t] = t; barrier(); data[t] = c[t];", kept, ""},
		{"a test for carry", legacy, "a[t] = t; barrier(); data[t] = a[n + t < n ? 0u : t];", kept, ""},
		{"a test for no carry", legacy, "a[t] = t; barrier(); data[t] = a[n < n + t + 1u ? t : 0u];", kept, ""},
		{"open but beside the point", legacy, "layout(constant_id = 0) const uint D = 0u; --- a[t] = D; barrier(); data[t] = a[t];", "", ""},
	})
}

func TestPruneByIndexesNeedsTheRealSize(t *testing.T) {
	for _, size := range []string{"local_size_x = 1", "local_size_x = 2, local_size_x_id = 0"} {
		module := judge.Compile(t, "comp", "#version 450\nlayout("+size+`) in;
			shared uint a[64], b[64];
			void main() { uint t = gl_LocalInvocationIndex; a[t] = t; barrier(); b[t] = a[t % 2u]; }`)
		expect(t, module, nativePrune, "2/2/264", "")
	}
}

func TestPruneByIndexesSaysWhatItReliedOn(t *testing.T) {
	module := compile(t, legacy, "layout(constant_id = 0) const uint D = 1u; --- a[t] = t; barrier(); data[t] = a[t ^ D];")
	options := nativePrune
	options.Run.Spec = map[string]int64{"0": 0}
	result, err := rewrite.Apply(analyze(t, module), options)
	if err != nil {
		t.Fatal(err)
	}
	if result.Changed != 1 || !slices.Equal(result.ReliedOn.Flags(), []string{"--spec=0=0"}) {
		t.Errorf("changed %d, relying on %v", result.Changed, result.ReliedOn.Flags())
	}
}

func TestPruneByIndexesTakesNoDefaultFromAFact(t *testing.T) {
	module := compile(t, legacy, "layout(constant_id = 0) const uint D = 0u; --- a[t] = D; barrier(); data[t] = a[(t + n) % 64u];")
	for fact, want := range map[string]int{"n==D": 0, "n==0": 1} {
		options := nativePrune
		options.Run.Assume = []string{fact}
		if result, err := rewrite.Apply(analyze(t, module), options); err != nil || result.Changed != want {
			t.Errorf("%s: changed %d, %v", fact, result.Changed, err)
		}
	}
}

func TestPruneByIndexesSettles(t *testing.T) {
	for count, want := range map[int]int{60: 60, 3000: 0} {
		module := compile(t, legacy, "a[t] = t;"+strings.Repeat("barrier(); a[t] += t;", count))
		if result := apply(t, module, nativePrune); result.Changed != want {
			t.Errorf("removed %d of %d, want %d", result.Changed, count, want)
		}
	}
}
