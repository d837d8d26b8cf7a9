package validate_test

import (
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

// gapSource is a shader with a workgroup of 64. Its own declarations end at "@", where main starts.
func gapSource(text string) string {
	const prelude = `#version 460
		#extension GL_EXT_buffer_reference : require
		#extension GL_EXT_nonuniform_qualifier : require
		#extension GL_KHR_shader_subgroup_arithmetic : require
		#extension GL_KHR_shader_subgroup_vote : require
		layout(local_size_x = 64) in;
		layout(buffer_reference) readonly buffer Row { uint cells[]; };
		layout(push_constant) uniform Push { uint n; int s; Row row; };
		#define G gl_GlobalInvocationID.x
		#define V gl_LocalInvocationID.x
	`
	if !strings.Contains(text, "@") {
		text = "@" + text
	}
	return prelude + strings.Replace(text, "@", "void main() {", 1) + "}"
}

// gapTwins holds shaders whose bad filling is easily taken for uniform.
var gapTwins = []struct {
	twin
	flags []string
	// unseen is set where no run shows the split, and the error must stand without a witness.
	unseen bool
}{
	{twin: twin{name: "load through an address", text: "if (row.cells[$] > 0) barrier();", good: "V / 64", bad: "V"}},
	{twin: twin{name: "variable that one invocation sets", good: "64", bad: "1",
		text: "uint count; @ if (V < $) count = n; barrier(); for (uint i = 0; i < count; i++) barrier();"},
		unseen: true},
	{twin: twin{name: "element that some invocations set", good: "V / 64", bad: "V & 3",
		text: "uint a[4]; a[$] = 5; if (a[0] == 5) barrier();"},
		unseen: true},
	{twin: twin{name: "case that falls through", good: "V / 64", bad: "V & 1",
		text: "shared uint a[64]; @ switch ($) { case 0: a[V]++; case 1: barrier(); }"},
		unseen: true},
	{twin: twin{name: "reduction after some have returned", good: "64", bad: "16",
		text: "uint f() { if (n > 0) { if (V < $) return 64; } return subgroupAdd(1u); } @ if (f() == 64) barrier();"},
		flags: []string{"--subgroup-size=64"}},
	{twin: twin{name: "choice of sampler", good: "V / 64", bad: "V & 1", text: `
		layout(binding = 0) uniform texture2D picture;
		layout(binding = 1) uniform sampler samplers[2];
		@ if (textureLod(nonuniformEXT(sampler2D(picture, samplers[$])), vec2(0.3), 0).x > 0.5) barrier();`},
		unseen: true},
	// With rows of one element, the two indexes would add up to 63 for everybody.
	{twin: twin{name: "stride that a specialization sets", good: "V / 64][V / 64", bad: "V][63 - V", text: `
		layout(constant_id = 0) const uint M = 1;
		shared uint a[64][M];
		@ for (uint j = 0; j < M; j++) a[V][j] = V;
		barrier();
		if (a[$] > 3) barrier();`},
		unseen: true},
	// A signed division rounds towards zero: at s = -1, only the first invocation gets -1.
	{twin: twin{name: "negative dividend", text: "if (($) / 64 == 0) barrier();",
		good: "n * 64 + V", bad: "s * 64 + int(V)"}},
	{twin: twin{name: "guard on a negative input", good: "V < 64", bad: "V == 0",
		text: "if (G / 64 > n || (s < 0 && $)) return; barrier();"}},
}

func TestValuesProveNothingFalse(t *testing.T) {
	for _, c := range gapTwins {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			good := judge.Compile(t, "comp", gapSource(c.fill(c.good)))
			wantRules(t, findings(t, good, "", under(t, c.flags...)))

			bad := judge.Compile(t, "comp", gapSource(c.fill(c.bad)))
			if c.unseen {
				wantRules(t, findings(t, bad, "", under(t, c.flags...)), ruleDivergent)
			} else {
				wantSplit(t, bad, c.flags...)
			}
		})
	}
}

func TestArrayLengthIsAnInput(t *testing.T) {
	for name, members := range map[string]string{"only member": "uint items[];", "last member": "uint k, items[];"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			data := judge.Compile(t, "comp", gapSource("layout(binding = 0) readonly buffer Table {"+members+"} table;"+
				"@ if (G >= table.items.length()) return; barrier();"))
			wantSuggestion(t, data, "table.length%64==0")
			wantSplit(t, data, "--assume=table.length%32==0")
			wantRules(t, findings(t, data, "", under(t, "--input=table.length=64")))
			wantSplit(t, data, "--input=table.length=63")
		})
	}
}

// A lower bound on n is the first guess, and does not help here.
func TestStridedLoopIsOfferedARemainder(t *testing.T) {
	data := judge.Compile(t, "comp", gapSource("for (uint i = V; i < n; i += 64) barrier();"))
	wantSuggestion(t, data, "n%64==0")
}

// wantSuggestion requires a split whose help offers a fact, which then clears it.
func wantSuggestion(t *testing.T, data []byte, fact string) {
	t.Helper()
	if help := wantSplit(t, data).Help; !strings.Contains(help, "--assume '"+fact+"'") {
		t.Errorf("the help is %q, want it to offer %s", help, fact)
	}
	wantRules(t, findings(t, data, "", under(t, "--assume="+fact)))
}

func TestLocalIDIsBelowAnySize(t *testing.T) {
	tw := twin{good: "gl_WorkGroupSize.x", bad: "gl_WorkGroupSize.x - 1", want: ruleDivergent, text: `#version 450
		layout(local_size_x_id = 0) in;
		void main() { if (gl_LocalInvocationID.x >= $) return; barrier(); }`}
	checkTwin(t, tw, func(text string) []byte { return judge.Compile(t, "comp", text) })
}

// The search for values that obey a fact misses n = 1234, but that rules out no subgroup size.
func TestHardFactRulesOutNoSubgroupSize(t *testing.T) {
	data := judge.Compile(t, "comp", gapSource("if (subgroupAny(V == 3)) barrier();"))
	wantRules(t, findings(t, data, "", under(t, "--assume=subgroup_size>=64")))
	wantRules(t, findings(t, data, "", under(t, "--assume=subgroup_size>=64||n*n==1522756")), ruleDivergent)
}
