package validate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

const (
	ruleDivergent   validate.RuleID = "barrier-divergent"
	ruleUnproven    validate.RuleID = "barrier-unproven"
	ruleNotAnalyzed validate.RuleID = "not-analyzed"
)

// uniformityRules returns which of the three verdicts a module gets, each once.
func uniformityRules(t *testing.T, data []byte) (found []validate.RuleID) {
	t.Helper()
	for _, f := range findings(t, data, "", native) {
		if (f.Rule == ruleDivergent || f.Rule == ruleUnproven || f.Rule == ruleNotAnalyzed) && !slices.Contains(found, f.Rule) {
			found = append(found, f.Rule)
		}
	}
	return found
}

func wantUniformity(t *testing.T, what string, data []byte, want ...validate.RuleID) {
	t.Helper()
	if got := uniformityRules(t, data); !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// A twin is a shader with a hole, written $. With good in the hole it gets no
// verdict, and with bad it gets want.
type twin struct {
	name, text, good, bad string
	want                  validate.RuleID
}

func (tw twin) fill(with string) string { return strings.ReplaceAll(tw.text, "$", with) }

// computePrelude calls a uniform value U and a varying one V. A shader's own
// declarations end at "@", where main starts.
const computePrelude = `#version 460
#extension GL_KHR_shader_subgroup_vote : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_memory_scope_semantics : enable
#extension GL_ARB_shader_clock : enable
#extension GL_ARB_gpu_shader_int64 : enable
#extension GL_AMD_shader_ballot : enable
layout(local_size_x = 64, local_size_z_id = 1) in;
layout(constant_id = 0) const uint K = 4;
layout(push_constant) uniform Push { uint n; uvec2 pair; } pc;
layout(binding = 0) buffer Data { uint count; readonly uint limit; uint items[]; } data;
layout(binding = 1) readonly buffer Table { uint items[]; } table;
layout(binding = 2) uniform Params { uint n; } params;
layout(binding = 3, r32ui) uniform uimage2D image;
layout(binding = 4, r32ui) readonly uniform uimage2D fixedImage;
layout(binding = 5) uniform usampler2D sampled;
shared uint s, tile[64];
#define U pc.n
#define V gl_LocalInvocationID.x
#define WORK data.items[V]++
`

func computeSource(text string) string {
	if !strings.Contains(text, "@") {
		text = "@" + text
	}
	return computePrelude + strings.Replace(text, "@", "void main() {", 1) + "}"
}

const guarded = "if ($ > 3) barrier();"

var computeTwins = []twin{
	// Control flow.
	{"both arms", "if ($ > 3) { WORK; barrier(); } else { barrier(); data.count = 1; }", "U", "V", ruleDivergent},
	{"switch", "switch ($) { case 0: WORK; case 1: barrier(); break; default: WORK; }", "U", "V", ruleDivergent},
	{"switch break", "switch (U) { case 0: if ($ > 3) break; barrier(); } barrier();", "U", "V", ruleDivergent},
	{"loop bound", "for (uint i = 0; i < $; i++) barrier();", "U", "V", ruleDivergent},
	{"later break", "for (uint i = 0; i < U; i++) { barrier(); if (i == $) break; WORK; }", "K", "V", ruleDivergent},
	{"continue", "for (uint i = 0; i < U; i++) { barrier(); if (i == V) continue; $; }", "WORK", "barrier()", ruleDivergent},
	{"test at the bottom", "uint i = 0; do barrier(); while (++i < $);", "U", "V", ruleDivergent},
	{"value out of a loop", "uint i = 0, k = U; while (i < V) { i++; WORK; }" + guarded, "k", "i", ruleDivergent},
	{"leaving a loop", "for (uint i = 0; i < U; i++) { if (i == V) $; WORK; } barrier();", "break", "return", ruleDivergent},
	{"one return flag", "if ($ > 3) return; barrier(); if (V > 9) return; WORK;", "U", "V", ruleDivergent},

	// Variables.
	{"reused variable", "uint x = V; data.items[x] = 1; $; if (x > 3) barrier();", "x = U", "x += U", ruleDivergent},
	{"store under a branch", "uint x = 0; if ($ > 3) { x = 5; WORK; } if (x > 3) barrier();", "U", "V", ruleDivergent},
	{"fields", "struct S { uint a, b; }; S v = S(U, U); if (V > 3) v.a = 1; S w = v;" + guarded, "w.b", "w.a", ruleDivergent},
	{"components", "uvec2 v = pc.pair; if (V > 3) v.x = 1; data.count = v.x;" + guarded, "v.y", "v.x", ruleDivergent},
	{"components in a loop", "uvec2 v = pc.pair; for (uint i = 0; i < V; i++) if (i > U) { v.x++; WORK; } data.count = v.x;" + guarded,
		"v.y", "v.x", ruleDivergent},
	{"swizzle", "uvec3 v = (uvec3(V, pc.pair) + 1).zxy;" + guarded, "v.x", "v.y", ruleDivergent},
	{"array index", "uint a[4] = uint[](0, 0, 0, 0); a[$ & 3] = 5; if (a[1] > 3) barrier();", "U", "V", ruleDivergent},
	{"second result", "float whole = V; data.count = uint(modf($ * 0.3, whole) * 9); if (whole > 3) barrier();", "U", "V", ruleDivergent},
	{"private", "uint g; void set(uint x) { g = x; } void wait() { if (g > 3) barrier(); } @ set(V); data.count = g; set($); wait();",
		"U", "V", ruleDivergent},

	// Calls.
	{"call under a branch", "void f() { barrier(); } void g() { f(); } @ f(); if ($ > 3) g();", "U", "V", ruleDivergent},
	{"both kinds of argument", "uint f(uint x) { return x * 2; } @ uint a = f(U), b = f(V); data.count = a + b;" + guarded, "a", "b", ruleDivergent},
	{"out parameters", "void f(out uint a, inout uint b) { a = U; b += V; } @ uint a = V, b = U; f(a, b);" + guarded, "a", "b", ruleDivergent},
	{"result by early return", "uint f(uint x) { if (x > 3) return 9; WORK; return 1; } @ f(V); barrier(); if (f($) > 3) barrier();",
		"U", "V", ruleDivergent},

	// Sources.
	{"built-ins", guarded, "gl_WorkGroupID.x + gl_NumWorkGroups.y + gl_NumSubgroups + gl_SubgroupSize + K + params.n", "gl_SubgroupID", ruleDivergent},
	{"extent of one", guarded, "gl_GlobalInvocationID.y", "gl_GlobalInvocationID.z", ruleDivergent},
	{"read-only buffer", guarded, "table.items[U] + data.items.length()", "table.items[gl_LocalInvocationIndex]", ruleDivergent},
	{"writable buffer", guarded, "data.limit", "data.count", ruleUnproven},
	{"images", guarded, "imageLoad(fixedImage, ivec2(U)).x + texelFetch(sampled, ivec2(U), 0).x", "imageLoad(image, ivec2(U)).x", ruleUnproven},
	{"atomic", "uint t = atomicAdd(data.count, 1); if (V == 0) s = t; barrier();" + guarded, "s", "t", ruleDivergent},
	{"subgroup vote", "if (subgroupAny(V == U)) $;", "{ subgroupBarrier(); memoryBarrier(); }", "barrier()", ruleDivergent},
	{"clock", guarded, "U", "clock2x32ARB().x", ruleDivergent},
	{"lane count", guarded, "U", "mbcntAMD(uint64_t(U))", ruleDivergent},

	// Broadcasts.
	{"barrier before the load", "if (V == 0) s = data.count; $; if (s > 3) barrier();", "barrier()", "memoryBarrierShared()", ruleUnproven},
	{"barrier after the load", "for (;;) { if (V == 0) s = atomicAdd(data.count, 1); barrier(); if (s > U) break; tile[V] = 1; $; }",
		"barrier()", "WORK", ruleUnproven},
	{"broadcast address", "tile[V] = V; barrier(); if (tile[$] > 3) barrier();", "U", "V", ruleDivergent},
}

func checkTwin(t *testing.T, tw twin, compile func(string) []byte) {
	t.Helper()
	good, bad := compile(tw.fill(tw.good)), compile(tw.fill(tw.bad))
	wantUniformity(t, "good", good)
	wantUniformity(t, "bad", bad, tw.want)
	wantUniformity(t, "good, optimised", judge.Optimize(t, good))
	wantUniformity(t, "bad, optimised", judge.Optimize(t, bad), tw.want)
}

func TestUniformityOfComputeShaders(t *testing.T) {
	for _, tw := range computeTwins {
		t.Run(tw.name, func(t *testing.T) {
			t.Parallel()
			checkTwin(t, tw, func(text string) []byte { return judge.Compile(t, "comp", computeSource(text)) })
		})
	}
}

func TestUniformityOfBufferBlocks(t *testing.T) {
	tw := twin{good: "params.n + data.limit", bad: "data.count", want: ruleUnproven, text: `#version 450
		layout(local_size_x = 64) in;
		layout(binding = 0) buffer Data { uint count; readonly uint limit; } data;
		layout(binding = 1) uniform Params { uint n; } params;
		void main() { if ($ > 3) barrier(); }`}
	checkTwin(t, tw, func(text string) []byte { return judge.Compile(t, "comp", text, "--target-env", "vulkan1.0") })
}

func TestUniformityOfTaskAndMeshShaders(t *testing.T) {
	const prelude = `#version 460
		#extension GL_EXT_mesh_shader : require
		layout(local_size_x = 32) in;
		taskPayloadSharedEXT uint payload;
	`
	for _, tw := range []twin{
		{"task", "void main() { if ($ > 3) EmitMeshTasksEXT(1, 1, 1); EmitMeshTasksEXT(2, 1, 1); }", "gl_DrawID", "gl_LocalInvocationIndex", ruleDivergent},
		{"mesh", "layout(points, max_vertices = 1, max_primitives = 1) out; void main() {" + guarded + "}", "payload", "gl_LocalInvocationIndex", ruleDivergent},
	} {
		t.Run(tw.name, func(t *testing.T) {
			t.Parallel()
			checkTwin(t, tw, func(text string) []byte { return judge.Compile(t, tw.name, prelude+text) })
		})
	}
}

func TestUniformityOfCases(t *testing.T) {
	for _, c := range judge.Cases(t) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			good := judge.Fixture(t, c.Good)
			wantUniformity(t, "good", good)
			wantUniformity(t, "good, optimised", judge.Optimize(t, good))
			if c.Kind != "divergent" {
				return
			}
			bad := judge.Fixture(t, c.Bad)
			wantUniformity(t, "bad", bad, ruleDivergent)
			wantUniformity(t, "bad, optimised", judge.Optimize(t, bad), ruleDivergent)
		})
	}
}

// Tint has checked the uniformity of its own output.
func TestUniformityOfTintOutput(t *testing.T) {
	checked := 0
	for _, file := range judge.OutsideCorpus(t) {
		if strings.HasPrefix(file.Name, "dawn/") {
			wantUniformity(t, file.Name, file.Binary)
			checked++
		}
	}
	if checked == 0 {
		t.Skip("the corpus has nothing under dawn/")
	}
	t.Logf("%d modules", checked)
}

func TestUnpromisedReconvergenceIsANote(t *testing.T) {
	judge.NeedPinned(t)
	for _, text := range []string{
		"@ for (uint i = 0; i < U; i++) { barrier(); if (i == V) continue; WORK; }",
		"void f() { barrier(); if (V > 3) return; WORK; } @ f(); barrier();",
	} {
		source := computeSource(text)
		wantRules(t, findings(t, judge.Compile(t, "comp", source), "", native), "barrier-reconvergence")
		source = strings.Replace(source, "void main()", "\n#extension GL_EXT_maximal_reconvergence : require\nvoid main() [[maximally_reconverges]]", 1)
		wantRules(t, findings(t, judge.Compile(t, "comp", source), "", native))
	}
}

func TestUniformityTrails(t *testing.T) {
	for _, c := range []struct {
		name, text string
		optimise   bool
		want       []string // each note with its line of text, then the cure
	}{
		{"return", "void wait() { barrier(); }\n@ if (V > 3)\nreturn;\nwait();", false, []string{
			"4: wait is called here", "3: some invocations return here", "2: this branch can split",
			"2: the condition depends on gl_LocalInvocationID.x", "1: confirmed by a run", "do not return ahead"}},
		{"merged return", "if (V > 3)\nreturn;\nbarrier();", true, []string{
			"2: some invocations return here", "1: this branch can split", "1: the condition depends on gl_LocalInvocationID.x", "3: confirmed by a run", "do not return ahead"}},
		{"loop", "uint n = data.count;\nfor (uint i = 0; i < n; i++)\nbarrier();", false, []string{
			"2: this loop's test can split", "1: the condition depends on data.count", "declare it read-only"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			data := judge.Compile(t, "comp", computeSource(c.text), "-g")
			if c.optimise {
				data = judge.Optimize(t, data)
			}
			var got []string
			for _, f := range findings(t, data, "", native) {
				for _, note := range f.Notes {
					got = append(got, fmt.Sprintf("%d: %s", note.Source.Line-strings.Count(computePrelude, "\n"), note.Message))
				}
				got = append(got, f.Help)
			}
			if !slices.EqualFunc(got, c.want, strings.HasPrefix) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
