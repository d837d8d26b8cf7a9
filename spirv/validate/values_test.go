package validate_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

const ruleSingle validate.RuleID = "single-invocation"

// valuesSource is computeSource with a workgroup of exactly 64, since values
// tell invocations apart only if no specialization can change their number.
func valuesSource(text string) string {
	const more = `#define G gl_GlobalInvocationID.x
		uint same(uint x) { uint copy = x; return copy; }
		void keep(out uint to, uint from) { to = from; }
	`
	if !strings.Contains(text, "@") {
		text = "@" + text
	}
	return strings.Replace(computeSource(more+text), ", local_size_z_id = 1", "", 1)
}

// under returns the options for flags such as "--input=n=3".
func under(t *testing.T, flags ...string) validate.Options {
	t.Helper()
	var run barrier.RunOptions
	for _, flag := range flags {
		name, value, _ := strings.Cut(strings.TrimPrefix(flag, "--"), "=")
		if err := run.Set(name, value); err != nil {
			t.Fatalf("%s: %v", flag, err)
		}
	}
	return validate.Options{Profile: barrier.Native, Run: run}
}

// wantSplit requires one finding with a witness, whose flags bring back the same two invocations.
func wantSplit(t *testing.T, data []byte, flags ...string) validate.Finding {
	t.Helper()
	got := findings(t, data, "", under(t, flags...))
	wantRules(t, got, ruleDivergent)
	witness := got[0].Witness
	if witness == nil {
		t.Fatalf("no witness: %+v", got[0])
	}
	replay := under(t, witness.Flags...)
	replay.Races = true
	same := func(f validate.Finding) bool {
		return f.Rule == ruleDivergent && f.Offset == got[0].Offset && f.Witness != nil &&
			f.Witness.Invocations == witness.Invocations && slices.Equal(f.Witness.Flags, witness.Flags)
	}
	if again := findings(t, data, "", replay); !slices.ContainsFunc(again, same) {
		t.Errorf("%+v does not replay: got %+v", witness, again)
	}
	return got[0]
}

// bothForms runs a test on a module as it is, and optimised.
func bothForms(t *testing.T, name string, data []byte, test func(*testing.T, []byte)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { test(t, data) })
	t.Run(name+" optimised", func(t *testing.T) { test(t, judge.Optimize(t, data)) })
}

// valueTwins holds shaders that the dependency graph accuses with either filling.
var valueTwins = []twin{
	{name: "divided id", text: "uint row; keep(row, same(G) / $); if (row >= U) return; barrier();", good: "64", bad: "32"},
	{name: "a field of an id", text: "if (bitfieldExtract(G, $, 10) >= U) return; barrier();", good: "6", bad: "5"},
	{name: "shifted id", text: "int row = int(same(G)) >> $; if (row >= int(U)) return; barrier();", good: "6", bad: "5"},
	{name: "masked id", text: "uvec2 at = uvec2(V, same(G) & ~$); if (at.y >= U) return; barrier();", good: "63u", bad: "31u"},
	{name: "multiple of the size", text: "uint end; keep(end, $ * U); if (same(G) < end) barrier();", good: "128", bad: "96"},
	{name: "constant out of reach", text: "bool inside(uint i) { return i < $; } @ if (inside(gl_LocalInvocationIndex)) barrier();",
		good: "64", bad: "63"},
	{name: "shared offset", text: "void sweep(uint from, uint to) { for (uint i = from; i < to; i++) barrier(); } @ sweep(K + V, U + $);",
		good: "V", bad: "2 * V"},
	{name: "stride and bound", text: "for (uint i = same(V); i < $; i += 64) barrier();", good: "256", bad: "255"},
	{name: "stride and open bound", text: "uint end = $ * U; for (uint i = same(V); i < end; i += 64) barrier();", good: "64", bad: "32"},
	{name: "constant argument", text: "void f(bool whole) { if (!whole && V > 3) return; WORK; barrier(); } @ f($);",
		good: "true", bad: "false"},
	{name: "broadcast", text: "if (subgroupBroadcastFirst(same($)) > 3) barrier();", good: "U", bad: "V"},
	{name: "vote", text: "uint x; keep(x, $); if (subgroupAll(x > 3)) barrier();", good: "U", bad: "V"},
	{name: "counted ballot", text: "uvec4 bits = uvec4(same($), 0, 0, 0); if (subgroupBallotBitCount(bits) > 1) barrier();",
		good: "U", bad: "V"},
}

func TestValuesProveUniformity(t *testing.T) {
	for _, tw := range valueTwins {
		t.Run(tw.name, func(t *testing.T) {
			t.Parallel()
			good, bad := valuesSource(tw.fill(tw.good)), valuesSource(tw.fill(tw.bad))
			bothForms(t, "good", judge.Compile(t, "comp", good), func(t *testing.T, data []byte) { wantUniformity(t, "good", data) })
			bothForms(t, "bad", judge.Compile(t, "comp", bad), func(t *testing.T, data []byte) { wantSplit(t, data) })
		})
	}
}

func TestSettingsProveUniformity(t *testing.T) {
	for _, c := range []struct{ name, text, good, bad string }{
		{"specialization", "if (same(K) != 4 && V > 3) return; barrier();", "--spec=K=4", "--spec=K=5"},
		{"vote of one subgroup", "if (subgroupAny(same(V) == U)) barrier();", "--subgroup-size=64", "--subgroup-size=32"},
		{"broadcast in one subgroup", "if (subgroupBroadcastFirst(same(V)) == U) barrier();",
			"--assume=subgroup_size>=64", "--assume=subgroup_size>=32"},
		{"input", "if (same(G) >= U) return; barrier();", "--input=pc.n=128", "--input=pc.n=127"},
		{"fact", "for (uint i = same(V); i < U; i += 64) barrier();", "--assume=pc.n%64==0", "--assume=pc.n%32==0"},
		{"local size", "if (same(G) / 32 >= U) return; barrier();", "--local-size=32", "--local-size=33"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			bothForms(t, "shader", judge.Compile(t, "comp", valuesSource(c.text)), func(t *testing.T, data []byte) {
				wantRules(t, findings(t, data, "", under(t, c.good)))
				wantSplit(t, data, c.bad)
				wantSplit(t, data)
			})
		})
	}
}

func TestSuggestedFactsClearTheirFindings(t *testing.T) {
	suggestion := regexp.MustCompile(`--assume '([^']*)'`)
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{"ragged edge", "if (G >= U) return; barrier();", []string{"--assume=pc.n%64==0"}},
		{"short row", "if (V >= U) return; barrier();", []string{"--assume=pc.n>=64"}},
		{"two guards", "if (4 * G >= U) return; if (V >= params.n) return; barrier();",
			[]string{"--assume=pc.n%256==0", "--assume=params.n>=64"}},
		{"a guard that no fact settles", "if (G >= U) return; if (table.items[V] == 0) return; barrier();", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			bothForms(t, "shader", judge.Compile(t, "comp", valuesSource(c.text)), func(t *testing.T, data []byte) {
				var facts []string
				for _, match := range suggestion.FindAllStringSubmatch(wantSplit(t, data).Help, -1) {
					facts = append(facts, "--assume="+match[1])
				}
				if !slices.Equal(facts, c.want) {
					t.Fatalf("suggested %q, want %q", facts, c.want)
				}
				if facts != nil {
					wantRules(t, findings(t, data, "", under(t, facts...)))
				}
			})
		})
	}
}

// Floats are not computed, so only runs can speak for this branch.
func TestRunsThatNeverSplitGiveAWarning(t *testing.T) {
	tw := twin{text: "if (uint(float(G) / $) >= U) return; barrier();", good: "64.0", bad: "32.0"}
	got := findings(t, judge.Compile(t, "comp", valuesSource(tw.fill(tw.good))), "", native)
	wantRules(t, got, ruleUnproven)
	if last := got[0].Notes[len(got[0].Notes)-1].Message; !strings.Contains(last, "runs (inputs from") {
		t.Errorf("the last note is %q, want what was tried", last)
	}
	wantSplit(t, judge.Compile(t, "comp", valuesSource(tw.fill(tw.bad))))
}

// A branch that goes both ways for another reason says nothing of its varying half.
func TestUntriedHalfOfAConditionStaysAnError(t *testing.T) {
	const floats = "layout(binding = 7) readonly buffer F { float f[]; }; @"
	for _, varying := range []string{"isnan(f[G])", "isinf(f[G])", "f[G] != f[G]"} {
		text := floats + "if (gl_WorkGroupID.x >= U || " + varying + ") return; barrier();"
		bothForms(t, varying, judge.Compile(t, "comp", valuesSource(text)), func(t *testing.T, data []byte) { wantSplit(t, data) })
	}
	for name, text := range map[string]string{
		"short circuit": "if (gl_WorkGroupID.x >= U || unpackHalf2x16(floatBitsToUint(f[G])).x == 3) return; barrier();",
		"both computed": "bool rare = unpackHalf2x16(floatBitsToUint(f[G])).x == 3, past = gl_WorkGroupID.x >= U; if (past || rare) return; barrier();",
	} {
		bothForms(t, name, judge.Compile(t, "comp", valuesSource(floats+text)), func(t *testing.T, data []byte) {
			wantRules(t, findings(t, data, "", native), ruleDivergent)
		})
	}
}

func TestInfinityIsTriedWhereTheShaderAsksForIt(t *testing.T) {
	const text = `layout(binding = 7) readonly buffer F { float f[]; }; @ if (isinf(f[uint(float(G) / $)])) return; barrier();`
	tw := twin{text: text, good: "64.0", bad: "32.0"}
	wantRules(t, findings(t, judge.Compile(t, "comp", valuesSource(tw.fill(tw.good))), "", native), ruleUnproven)
	wantSplit(t, judge.Compile(t, "comp", valuesSource(tw.fill(tw.bad))))
}

func TestRaggedEdgeAlongOneAxisIsFound(t *testing.T) {
	const text = `#version 450
		layout(local_size_x = 16, local_size_y = 16) in;
		layout(push_constant) uniform Size { uint w, h; };
		void main() { if (gl_GlobalInvocationID.x >= w || gl_GlobalInvocationID.y >= h) return; barrier(); }`
	bothForms(t, "an image", judge.Compile(t, "comp", text), func(t *testing.T, data []byte) {
		wantSplit(t, data, "--input=w=1920", "--input=h=1080")
		wantSplit(t, data, "--input=w=1080", "--input=h=1920")
		wantRules(t, findings(t, data, "", under(t, "--input=w=1920", "--input=h=1088")))
	})
}

func TestRunThatIsCutOffClearsNothing(t *testing.T) {
	const text = "for (uint b = 0; b < 64000033; b += 64) { if (G / 64 >= U || b + G % 64 >= 64000033) break; barrier(); }"
	bothForms(t, "a long row", judge.Compile(t, "comp", valuesSource(text)), func(t *testing.T, data []byte) {
		got := findings(t, data, "", native)
		wantRules(t, got, ruleDivergent)
		if !strings.Contains(summary(got), "cut off) settled nothing; --steps") {
			t.Errorf("got %s", summary(got))
		}
	})
	const behind = "if (uint(float(G) / 64.0) >= U) return; for (uint b = 0; b < 64000033; b++) barrier();"
	wantRules(t, findings(t, judge.Compile(t, "comp", valuesSource(behind)), "", native), ruleUnproven)
}

func TestNegativeFloatsAreTried(t *testing.T) {
	const text = `layout(binding = 7) readonly buffer F { float f[]; };
		@ if (gl_WorkGroupID.x >= U || f[uint(float(G) / $)] < 0) return; barrier();`
	tw := twin{text: text, good: "64.0", bad: "32.0"}
	wantRules(t, findings(t, judge.Compile(t, "comp", valuesSource(tw.fill(tw.good))), "", native), ruleUnproven)
	wantSplit(t, judge.Compile(t, "comp", valuesSource(tw.fill(tw.bad))))
}

func TestMeshOutputsNeedTheWholeWorkgroup(t *testing.T) {
	tw := twin{good: "payload.counts[gl_LocalInvocationIndex / 32]", bad: "payload.counts[gl_LocalInvocationIndex / 16]", text: `#version 460
		#extension GL_EXT_mesh_shader : require
		layout(local_size_x = 32) in;
		layout(points, max_vertices = 1, max_primitives = 1) out;
		struct Payload { uint counts[2]; };
		taskPayloadSharedEXT Payload payload;
		void main() { if ($ > 0) SetMeshOutputsEXT(1, 1); }`}
	tw.want = ruleDivergent
	checkTwin(t, tw, func(text string) []byte {
		data := judge.Compile(t, "mesh", text)
		for _, f := range findings(t, data, "", native) {
			if !strings.Contains(f.Message, "this OpSetMeshOutputsEXT") {
				t.Errorf("%q does not name the instruction", f.Message)
			}
		}
		return data
	})
}

func TestSingleInvocation(t *testing.T) {
	compile := func(condition string) []byte {
		text := valuesSource("if (" + condition + ") return; barrier();")
		return judge.Compile(t, "comp", strings.Replace(text, "local_size_x = 64", "local_size_x = 1", 1))
	}
	wantRules(t, findings(t, compile("gl_WorkGroupID.x >= U"), "", native))
	for condition, size := range map[string]string{"G >= U": "64 by 1 by 1", "gl_GlobalInvocationID.z >= U": "16 by 4 by 2"} {
		data := compile(condition)
		got := findings(t, data, "", native)
		wantRules(t, got, ruleSingle)
		if f := got[0]; !strings.Contains(f.Message, size) || !strings.Contains(f.Help, "--local-size") || f.Witness == nil {
			t.Fatalf("%s: got %+v, want a witness in a workgroup of %s", condition, f, size)
		}
		wantSplit(t, data, got[0].Witness.Flags...)
		wantRules(t, findings(t, data, "", under(t, "--local-size=1")))
	}
}
