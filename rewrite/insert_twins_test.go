package rewrite_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// Each race that is left, with its reason, stands beside the nearest that is cured.
func TestLeftRacesAndTheirCuredTwins(t *testing.T) {
	const (
		start    = "if (t == 0) count = 0; a[t] = 0; barrier(); uint x = 0;"
		exchange = "b[t] = x + t; mail[t] = b[63 - t];"
		raise    = "if (t == 63) count = 1;"
	)
	opts := inserting
	opts.Profile = barrier.Native
	for _, c := range []struct{ name, globals, body, reason string }{
		{"plain spin", "", "if (t == 0) while (count == 0) {}" + raise, "deadlock"},
		{"spin by a callee", "bool up() { return count != 0; }", "while (t == 0) if (up()) break;" + raise, "deadlock"},
		{"spin by way of memory", "", "if (t == 0) while (a[0] == 0) a[0] = count;" + raise, "deadlock"},
		{"spin behind the write", "", raise + "if (t == 0) while (count == 0) {}", ""},
		{"counted plain reads", "", "for (uint i = t; i < 99; i += 64) if (data[i] > 0) x++;" + exchange, ""},
		{"counted coherent reads", "", "for (uint i = t; i < 256; i += 64) x += mail[i];" + exchange, ""},
		{"counted atomics", "", "for (uint i = t; i < 99; i += 64) x += atomicAdd(count, 1);" + exchange, ""},
		{"a sum that guards a loop", "", `
			for (uint i = t; i < 99; i += 64) x += data[i];
			if (x > 0) for (uint k = t; k < 99; k += 64) x++;` + exchange, ""},
		{"a shared bound for all", "", "for (uint i = 0; i < count; i++) x += i;" + exchange, ""},
		{"a barrier in every trip", "", `
			while (x < 99) {
				if (gl_SubgroupInvocationID == 0) b[gl_SubgroupID] = x + 40;
				barrier();
				for (uint k = 0; k < gl_NumSubgroups; k++) x += b[k];
			}
			data[t] = x;`, ""},

		{"update by way of memory", "", "b[t] = count; count = b[t] + 1;", "takes an atomic"},
		{"update by a branch", "", "if (count == 0) count = t + 1;", "takes an atomic"},
		{"update by one", "", "b[t] = count; if (t == 9) count = b[t] + 1;", ""},

		{"an arm that returns", "", "if (t < 32) { a[t] = t; return; } data[t] = a[63 - t];", "two arms"},
		{"a reading arm that returns", "", "if (t >= 32) { data[t] = a[63 - t]; return; } a[t] = t;", "two arms"},
		{"an arm that goes on", "", "if (t < 32) a[t] = t; data[t] = a[63 - t];", ""},
		{"two cases", "", "switch (t / 32) { case 0: a[t] = t; break; case 1: data[t] = a[63 - t]; }", "two arms"},
		{"fall-through", "", "switch (n & 1) { case 0: a[t] = t; case 1: data[t] = a[63 - t]; }", ""},

		{"tiles behind a return", "", `
			if (gl_GlobalInvocationID.x >= n) return;
			for (uint k = 0; k < n; k += 64) {
				a[t] = source[k + t];
				for (uint j = 0; j < 64; j++) x += a[j];
			}
			data[t] = x;`, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			result := apply(t, compile(t, legacy, c.globals+"---"+start+c.body), opts)
			left, added := racesIn(result), insertionsOf(result)
			says := func(f validate.Finding) bool { return strings.Contains(whyLeft(f), c.reason) }
			if c.reason == "" && (len(left) > 0 || len(added) == 0) {
				t.Errorf("not cured: got %+v and %+v", added, left)
			}
			if c.reason != "" && (len(added) > 0 || !slices.ContainsFunc(left, says)) {
				t.Errorf("not left: got %+v and %+v", added, left)
			}
		})
	}
}

// All invocations take the branch, but WGSL does not compute that.
func TestInsertedBarriersAreUniformToWGSL(t *testing.T) {
	t.Parallel()
	module := compile(t, legacy, "if (t < 64) { a[t] = t; data[t] = a[63 - t]; }")
	rejects := func(f validate.Finding) bool { return f.Rule == "wgsl-uniformity" }
	for profile, wantRejected := range map[barrier.Profile]bool{barrier.WGSL: false, barrier.Portable: true} {
		result := apply(t, module, rewrite.Options{FixRaces: true, InsertBarriers: true, Profile: profile})
		findings := validate.Check(barrier.Analyze(result.Module, spirv.Env{}), validate.Options{Profile: barrier.WGSL})
		if slices.ContainsFunc(findings, rejects) != wantRejected || len(racesIn(result)) > 0 {
			t.Errorf("%v: got %+v", profile, findings)
		}
	}
}
