package rewrite_test

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/rewrite"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

var attending = rewrite.Options{FixDivergence: true}

// tracing records each invocation's own steps. A shader that does nothing else
// must give, once repaired, what it gives with no barriers at all.
// With n = 3, LEAVE leaves 3 invocations of the first workgroup, and none of the second.
const tracing = `
	#define id gl_GlobalInvocationID.x
	#define STEP(x) data[id] = data[id] * 33u + uint(x)
	#define LEAVE if (id >= n) return;
	`

// voteBarriers is how many a loop's votes take, whether it has one or one on each trip.
const voteBarriers = 3

func traced(t testing.TB, body string, flags ...string) []byte {
	t.Helper()
	if !strings.Contains(body, "---") {
		body = "---" + body
	}
	return compile(t, legacy, tracing+body, flags...)
}

func repair(t *testing.T, module []byte, opts rewrite.Options) rewrite.Result {
	t.Helper()
	result := apply(t, module, opts)
	if len(result.Refusals) > 0 || result.Changed == 0 {
		t.Fatalf("%d changes, and the refusals %+v", result.Changed, result.Refusals)
	}
	if err := judge.Validate(t, result.Module.Encode(), "vulkan1.3"); err != nil {
		t.Fatal(err)
	}
	for _, f := range validate.Check(analyze(t, result.Module.Encode()), validate.Options{Profile: opts.Profile}) {
		t.Errorf("%s: %s", f.Rule, f.Message)
	}
	return result
}

func wantSameSteps(t *testing.T, module []byte, votes int) {
	t.Helper()
	after := repair(t, module, attending).Module.Encode()
	if added := waits(t, after) - waits(t, module); added != votes*voteBarriers {
		t.Errorf("%d barriers more; want those of %d votes", added, votes)
	}
	if !reflect.DeepEqual(onDriver(t, after), onDriver(t, withoutWaits(t, module))) {
		t.Error("some invocation does not take the steps that it took")
	}
}

func TestInvocationsTakeTheirOwnSteps(t *testing.T) {
	for name, c := range map[string]struct {
		body  string
		votes int
	}{
		"a value from before the break": {body: `uint last = 0u, i;
			for (i = 0u; i < 6u; i++) { last = i * 7u; if (i == t % 8u) break; barrier(); STEP(i); }
			STEP(last); STEP(i);`},
		"a later bound from before the break": {votes: 1, body: `uint i;
			for (i = 0u; i < 6u; i++) { if (i == t % 8u) break; barrier(); }
			for (uint j = 0u; j < i; j++) { barrier(); STEP(j); }`},
		"a uniform break behind a continue": {body: `
			for (uint i = 0u; i < 6u; i++) { if (t % 3u == i % 3u) continue; if (i >= n) break; barrier(); STEP(i); }
			STEP(9);`},
		"a return from inner constructs": {body: `
			for (uint i = 0u; i < 4u; i++) { switch (t + i) { case 5u: return; case 7u: STEP(1); default: STEP(2); } }
			barrier(); STEP(3);`},
		"a case that falls through": {body: `
			switch (t % 4u) { case 0u: STEP(1); case 1u: barrier(); STEP(2); break; case 2u: return; default: STEP(3); }
			STEP(4);`},
		"a result from an earlier trip": {body: `
			uint twice(uint x) { if (x == 9u) return 1u; barrier(); return 2u * x; }
			--- uint r = 0u;
			for (uint i = 0u; i < 4u; i++) { r = twice(i + t); if (i == t % 5u) break; }
			STEP(r);`},
		"a callee's bound from each caller": {body: `
			void walk(uint trips, inout uint x) { for (uint i = 0u; i < trips; i++) { barrier(); x = x * 3u + i; } }
			--- uint x = t; walk(2u, x); if (t % 2u == 0u) { walk(n, x); } STEP(x);`},
		"a bound that varies": {votes: 1, body: `for (uint i = t; i < 100u; i += 64u) { barrier(); STEP(i); } STEP(1);`},
		"a limit that an input gives": {votes: 1, body: `
			for (uint i = 0u; i < n * 0x55555555u; i++) { if (i == t % 8u) break; barrier(); STEP(i); }`},
		"a step that callers do not agree on": {votes: 1, body: `
			void walk(int step) { for (int i = 8; i > 0; i -= step) { barrier(); STEP(i); } }
			--- LEAVE walk(1); walk(int(n) * (1 - int(gl_WorkGroupID.x)));`},
		"a break from a case ahead of others": {body: `
			switch (n) { case 3u: if (n > 1u) { if (t >= n) break; barrier(); } STEP(1); break; case 1u: STEP(2); }`},
		"a limit that is not meant to be reached": {votes: 1, body: `
			for (uint i = 0u; i < 0x7fffffffu; i++) { if (i == t % 8u) break; barrier(); STEP(i); }`},
		"a struct with a buffer's layout": {body: `
			struct Pair { uint x[2]; uint y; }; layout(binding = 2) readonly buffer Pairs { Pair pairs[]; };
			--- LEAVE Pair p = pairs[id]; barrier(); STEP(p.x[1] + p.y);`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			module := traced(t, c.body, "-g")
			wantSameSteps(t, module, c.votes)
			wantSameSteps(t, judge.Optimize(t, module), c.votes)
		})
	}
}

// Each pair differs in whether the loop is sure to end soon when every invocation has returned.
func TestOnlyALoopThatCountsGoesWithoutAVote(t *testing.T) {
	const prelude = `layout(binding = 5) readonly buffer Limits { uint limits[4]; };
		uint plusOne(uint x) { return x + 1u; }
		uint lessOne(uint x) { return x - 1u; }
		--- uint ahead = plusOne(n), behind = lessOne(n), set = 0u, maybe;
		if (n > 1u) { set = n; maybe = n; }
		`
	for _, pair := range [][2]string{
		{"uint i = 0u; i < n; i += 2u", "uint i = 0u; i < 8u; i += n"},
		{"uint i = 0u; i != 8u; i++", "uint i = 0u; i != n; i++"},
		{"uint i = 0u; i < 1000u; i++", "uint i = 0u; i < 100000u; i++"},
		{"uint i = 0u; i < (ahead + 3u) / 4u; i++", "uint i = 0u; i < behind / 4u + 1u; i++"},
		{"uint i = 0u; i < (n & ~3u); i++", "uint i = 0u; i < ((n - 1u) & ~3u); i++"},
		{"int i = 0; i < int(n) - 1; i++", "uint i = 0u; i < n - 1u; i++"},
		{"uint i = 0u; i < (n + 64u - 1u) / 64u; i++", "uint i = 0u; i < 64u / n; i++"},
		{"uint i = n; i > 0u; i--", "uint i = n + 1u; i > 0u; i -= 2u"},
		{"uint i = 32u; i >= 1u; i >>= 1", "uint i = 32u; i >= n; i >>= 1"},
		{"uint i = 1u; i < 32u; i *= 2u", "uint i = n; i < 32u; i *= 2u"},
		{"uint i = 0u; i < limits[2]; i++", "uint i = 0u; i < limits[gl_WorkGroupID.x]; i++"},
		{"uint i = 0u; i < limits[1]; i++", "uint i = 0u; i < source[1]; i++"},
		{"uint i = 0u; i < limits[0]; i++", "uint i = 0u; i < flag; i++"},
		{"uint i = 0u; i < set; i++", "uint i = 0u; i < maybe; i++"},
	} {
		for votes, header := range pair {
			t.Run(header, func(t *testing.T) {
				t.Parallel()
				module := traced(t, prelude+"LEAVE for ("+header+") { barrier(); STEP(i); }")
				if added := waits(t, repair(t, module, attending).Module.Encode()) - 1; added != votes*voteBarriers {
					t.Errorf("%d barriers more; want those of %d votes", added, votes)
				}
			})
		}
	}
}

func TestRefusedRepairs(t *testing.T) {
	wgsl := rewrite.Options{FixDivergence: true, Profile: barrier.WGSL}
	for _, c := range []struct {
		bad, good, reason string
		opts              rewrite.Options
	}{
		{
			bad:    "if (t < 8u) { STEP(1); barrier(); } else { barrier(); STEP(2); }",
			good:   "LEAVE if (n < 8u) { STEP(1); barrier(); } else { barrier(); STEP(2); }",
			reason: "more than one side of the branch", opts: attending,
		}, {
			bad:    "if (t < 8u) { barrier(); return; } barrier();",
			good:   "if (t < 8u) { barrier(); } barrier();",
			reason: "more than one side of the branch", opts: attending,
		}, {
			bad:    "if (t < 32u) { barrier(); data[id] = a[t + 32u]; } if (t >= 32u) { a[t] = t; barrier(); }",
			good:   "if (t >= 32u) { a[t] = t; barrier(); } if (t < 32u) { barrier(); data[id] = a[t + 32u]; }",
			reason: "would race with", opts: attending,
		}, {
			bad:    "for (uint i = t; i < 100u; i += 64u) { barrier(); }",
			good:   "for (uint i = 0u; i < 100u; i += 64u) { if (i + t >= 100u) break; barrier(); }",
			reason: "workgroupUniformLoad", opts: wgsl,
		},
	} {
		t.Run(c.bad, func(t *testing.T) {
			t.Parallel()
			bad, good := traced(t, c.bad), traced(t, c.good)
			result := apply(t, bad, c.opts)
			if len(result.Refusals) != 1 || !strings.Contains(result.Refusals[0].Reason, c.reason) || result.Changed != 0 {
				t.Errorf("%d changes and %+v; want none, because %s", result.Changed, result.Refusals, c.reason)
			}
			repair(t, good, c.opts)
			if isAdvised(t, bad, c.opts.Profile) || !isAdvised(t, good, c.opts.Profile) {
				t.Error("check must name the flag for the good shader alone")
			}
		})
	}
}

func isAdvised(t *testing.T, module []byte, profile barrier.Profile) bool {
	a := analyze(t, module)
	findings := validate.Check(a, validate.Options{Profile: profile})
	rewrite.Advise(a, profile, findings)
	return slices.ContainsFunc(findings, func(f validate.Finding) bool { return strings.Contains(f.Help, "--fix-divergence") })
}

func TestUniformBarriersAreRepairedOnlyForWGSL(t *testing.T) {
	for _, condition := range []string{"count > 0u", "gl_WorkGroupID.x == 0u"} {
		module := traced(t, "if (t == 0u) count = n; barrier(); if ("+condition+") { STEP(1); barrier(); STEP(2); }")
		if result := apply(t, module, attending); result.Changed != 0 {
			t.Errorf("%s: %d changes under the portable profile", condition, result.Changed)
		}
		after := repair(t, module, rewrite.Options{FixDivergence: true, Profile: barrier.WGSL}).Module.Encode()
		if !reflect.DeepEqual(onDriver(t, after), onDriver(t, module)) {
			t.Errorf("%s: the buffers differ", condition)
		}
	}
}

func TestOtherPassesKeepAVote(t *testing.T) {
	module := traced(t, "for (uint i = t; i < 100u; i += 64u) { a[t] = i; barrier(); STEP(a[t ^ 1u]); barrier(); }")
	all := rewrite.Options{FixDivergence: true, Prune: true, Promote: true, FixRaces: true, InsertBarriers: true}
	want := onDriver(t, repair(t, module, attending).Module.Encode())
	if !reflect.DeepEqual(onDriver(t, repair(t, module, all).Module.Encode()), want) {
		t.Error("the buffers differ")
	}
}

func TestUnwrittenSlotsAreWarnedOf(t *testing.T) {
	for body, warned := range map[string]bool{
		"LEAVE a[t] = t; barrier(); STEP(a[63u - t]);":                                              true,
		"void put() { a[t] = t; } --- LEAVE put(); barrier(); STEP(a[63u - t]);":                    true,
		"if (t == 0u) a[n] = 0u; LEAVE a[t] = t; barrier(); STEP(a[63u - t]);":                      true,
		"void put() { a[t] = 0u; } --- put(); LEAVE a[t] = t; barrier(); STEP(a[63u - t]);":         false,
		"a[t] = 0u; LEAVE a[t] = t; barrier(); STEP(a[63u - t]);":                                   false,
		"LEAVE if (t == 0u) { count = n; } barrier(); STEP(count);":                                 false,
		"if (t < 8u) { STEP(1); barrier(); } a[t] = t; barrier(); STEP(a[63u - t]);":                false,
		"for (uint i = 0u; i < 4u; i++) { a[t] = i; barrier(); STEP(a[t ^ 1u]); barrier(); LEAVE }": true,
	} {
		warnings := changesOf(repair(t, traced(t, body), attending))[0].Account.Warnings
		if got := len(warnings) == 1 && strings.Contains(warnings[0].Message, "slots of a "); got != warned {
			t.Errorf("%s: got %+v", body, warnings)
		}
	}
}

// The shapes are those of other compilers, which glslang and spirv-opt never emit.
func TestShapesOfOtherCompilers(t *testing.T) {
	for name, votes := range map[string]int{"one_trip_loop": 0, "loop_with_else_break": 0, "single_block_loops": 1} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantSameSteps(t, judge.Fixture(t, "repairs/"+name+".spvasm"), votes)
		})
	}
}

// The driver takes only the repaired module.
func TestArmsThatJoinAheadOfTheirMerge(t *testing.T) {
	after := repair(t, judge.Fixture(t, "repairs/dead_join.spvasm"), attending).Module.Encode()
	if got := onDriver(t, after)[0]; got[5] != 5 || got[6] == 5 {
		t.Errorf("got %v; want 5 from the first six invocations alone", got[:8])
	}
}

func TestValuesThatNoVariableHolds(t *testing.T) {
	const header = `#version 450
		#extension GL_EXT_nonuniform_qualifier : require
		#extension GL_EXT_buffer_reference : require
		layout(local_size_x = 64) in;
		layout(buffer_reference) buffer Words { uint words[]; };
		layout(binding = 0) uniform texture2D textures[];
		layout(binding = 1) uniform sampler nearest;
		layout(push_constant) uniform Push { Words to; uint n; };
		#define t gl_LocalInvocationIndex
		float wait() { barrier(); return 0.5; }
		void main() {
			if (t >= n) return;
			to.words[t] += uint(textureLod(nonuniformEXT(sampler2D(textures[t], nearest)), vec2(wait()), 0.0).x);
		}`
	module := judge.Compile(t, "comp", header, "-gVS")
	for _, module := range [][]byte{module, judge.Optimize(t, module)} {
		text := judge.Disassemble(t, repair(t, module, attending).Module.Encode())
		before := judge.Disassemble(t, module)
		if strings.Count(text, " NonUniform\n") <= strings.Count(before, " NonUniform\n") {
			t.Error("what is computed again has lost NonUniform")
		}
	}
}

func TestUnprovenBarriersAreLeftAsTheyAre(t *testing.T) {
	const unproven = "if (flag == 1u) { barrier(); STEP(1); } else { barrier(); STEP(2); } "
	result := apply(t, traced(t, unproven+"LEAVE barrier();"), attending)
	var rules []validate.RuleID
	for _, f := range result.Check() {
		rules = append(rules, f.Rule)
	}
	if result.Changed != 1 || !slices.Equal(rules, []validate.RuleID{"barrier-unproven", "barrier-unproven"}) {
		t.Errorf("%d changes leave %v", result.Changed, rules)
	}
}

func TestAModuleWithNoDivergenceStaysAsItIs(t *testing.T) {
	module := traced(t, "if (n == 0u) return; barrier(); if (t < 8u) return; STEP(1);")
	if result := apply(t, module, attending); !bytes.Equal(result.Module.Encode(), module) {
		t.Errorf("got %+v", changesOf(result))
	}
}

func BenchmarkFixDivergence(b *testing.B) {
	for name, statement := range map[string]string{
		"regions": "if (t < n + %du) { STEP(1); barrier(); }",
		"returns": "if (t == n + %du) return; STEP(1); barrier();",
		"loops":   "LEAVE for (uint i = 0u; i < n + %du; i++) { STEP(i); barrier(); }",
		"votes":   "for (uint i = t; i < n + %du; i += 64u) { STEP(i); barrier(); }",
		"calls":   "LEAVE walk(n + %du);",
	} {
		for _, count := range []int{200, 2000} {
			body := "void walk(uint trips) { for (uint i = 0u; i < trips; i++) { STEP(i); barrier(); } } ---"
			for i := range count {
				body += fmt.Sprintf(statement, i)
			}
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				module := traced(b, body)
				for b.Loop() {
					if result, err := rewrite.Apply(analyze(b, module), attending); err != nil || result.Refusals != nil {
						b.Fatal(err, result.Refusals)
					}
				}
			})
		}
	}
}
