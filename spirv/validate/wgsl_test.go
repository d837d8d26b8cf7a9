package validate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/programs"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

const ruleWGSL validate.RuleID = "wgsl-uniformity"

var wgslProfile = validate.Options{Profile: barrier.WGSL}

// wgslPrelude calls a uniform value U, and V one that is uniform in fact but
// not to WGSL. A function F may come before "@", where main starts.
const wgslPrelude = `#version 460
layout(local_size_x = 64) in;
layout(push_constant) uniform Push { uint n; } pc;
layout(binding = 0) buffer Data { readonly uint limit; uint items[]; } data;
layout(binding = 1) readonly buffer Table { uint items[]; } table;
layout(binding = 2) uniform Params { uint n; } params;
layout(binding = 3, r32ui) readonly uniform uimage2D fixedImage;
shared uint s;
uint g;
#define U pc.n
#define V (gl_LocalInvocationID.y + U)
#define WORK data.items[gl_LocalInvocationID.x]++
`

// A wgslTwin is a shader with a hole, written $. All invocations reach its
// barriers either way, and with bad in the hole Tint rejects naga's translation.
type wgslTwin struct{ name, text, good, bad string }

var wgslTwins = []wgslTwin{
	// Sources.
	{"axis of one", guarded, "params.n", "gl_LocalInvocationID.y"},
	{"values are not computed", guarded, "U / 64", "gl_GlobalInvocationID.x / 64"},
	{"shared", "if (gl_LocalInvocationIndex == 0) s = U; barrier();" + guarded, "table.items[U]", "s"},
	{"read-only member", guarded, "data.items.length()", "data.limit"},
	{"private", "g = U; uint local = U;" + guarded, "local", "g"},
	{"texel", guarded, "imageLoad(fixedImage, ivec2(U)).x", "imageLoad(fixedImage, ivec2(V)).x"},

	// Variables.
	{"overwritten", "uint x = V; $; if (x > 3) barrier();", "x = U", "x += U"},
	{"components", "uvec2 v = uvec2(U, $); if (v.x > 3) barrier();", "U", "V"},
	{"all parts overwritten", "uvec2 v = uvec2(V); $; if (v.x > 3) barrier();", "v = uvec2(U)", "v.x = U; v.y = U"},
	{"same value", "uint x = U; if ($ > 3) x = U; if (x > 3) barrier();", "U", "V"},
	{"short circuit", "if ($ > 3 && table.items[0] > 3) barrier();", "U", "V"},
	{"set in a loop", "uint x; for (;;) { x = U; WORK; if ($ > 3) break; } if (x > 3) barrier();", "U", "V"},

	// Behaviours.
	{"constant condition", "if (false) { if ($ > 3) return; } barrier();", "U", "V"},
	{"reconvergence", "if (V > 3) { $; } barrier();", "WORK", "return"},
	{"continue", "for (uint i = 0; i < U; i++) { barrier(); if (V > i) { $; } WORK; }", "WORK", "continue"},
	{"break beside a return", "for (uint i = 0; i < U; i++) { if (V > i) break; if (U > 9) $; } barrier();",
		"break", "return"},
	{"switch with a return", "switch (U) { case 0: if (U > 9) $; if (V > 3) break; WORK; break; } barrier();",
		"break", "return"},
	{"switch with one way", "switch ($) { default: barrier(); }", "U", "V"},

	// Calls.
	{"argument", "void F(uint n) { if (n > 3) barrier(); } @ F(U); F($);", "U", "V"},
	{"call site", "void F() { barrier(); } @ if ($ > 3) F();", "U", "V"},
	{"result", "uint F(uint a, uint b) { return a; } @" + guarded, "F(U, V)", "F(V, U)"},
	{"same result", "uint F(uint n) { if (n > 3) return 1; return 1; } @" + guarded, "F(U)", "F(V)"},
	{"pointer", "void F(inout uint x) { $ } @ uint x = U; F(x); if (x > 3) barrier();",
		"x = 1; if (V > 3) return; WORK;", "if (V > 3) return; x = 1;"},
}

// wgslFunctions returns a shader's code, with a prefix to the names of its functions.
func wgslFunctions(text, prefix string) string {
	if !strings.Contains(text, "@") {
		text = "@" + text
	}
	return strings.NewReplacer("@", "void "+prefix+"main() {", "F(", prefix+"f(").Replace(text) + "}\n"
}

// compileWGSLTwins runs glslang once, as it is slow to start.
func compileWGSLTwins(t *testing.T, twins []wgslTwin) (good, bad [][]byte) {
	t.Helper()
	source := wgslPrelude + "void main() {}\n"
	for i, tw := range twins {
		source += wgslFunctions(strings.ReplaceAll(tw.text, "$", tw.good), fmt.Sprintf("good%d_", i))
		source += wgslFunctions(strings.ReplaceAll(tw.text, "$", tw.bad), fmt.Sprintf("bad%d_", i))
	}
	whole := judge.Compile(t, "comp", source, "--keep-uncalled", "--target-env", "vulkan1.1")
	for i := range twins {
		good = append(good, programs.Extract(whole, fmt.Sprintf("good%d_", i)))
		bad = append(bad, programs.Extract(whole, fmt.Sprintf("bad%d_", i)))
	}
	return good, bad
}

func compileForWGSL(t *testing.T, text string) []byte {
	t.Helper()
	return judge.Compile(t, "comp", wgslPrelude+wgslFunctions(text, ""), "--target-env", "vulkan1.1")
}

// wgslFindings leaves out the notes of other rules.
func wgslFindings(t *testing.T, module []byte) []validate.Finding {
	t.Helper()
	return slices.DeleteFunc(findings(t, module, "", wgslProfile), func(f validate.Finding) bool {
		return f.Severity == validate.SeverityNote && f.Rule != ruleWGSL
	})
}

func wantWGSL(t *testing.T, module []byte, severity validate.Severity, help string) {
	t.Helper()
	got := wgslFindings(t, module)
	wantRules(t, got, ruleWGSL)
	if got[0].Severity != severity || !strings.Contains(got[0].Help, help) {
		t.Errorf("got %+v, want a %v whose help has %q", got[0], severity, help)
	}
}

func TestWGSLTwins(t *testing.T) {
	good, bad := compileWGSLTwins(t, wgslTwins)
	for i, tw := range wgslTwins {
		t.Run(tw.name, func(t *testing.T) {
			wantRules(t, wgslFindings(t, good[i]))
			wantWGSL(t, bad[i], validate.SeverityWarning, "")
		})
	}
}

// Without variables, a phi or a value that outlives its loop carries the control flow.
func TestWGSLWithoutVariables(t *testing.T) {
	twins := []wgslTwin{
		{"phi", "uint x = 1; if ($ > 3) x = 2; if (x > U) barrier();", "U", "V"},
		{"loop", "uint x; for (;;) { x = table.items[0]; WORK; if ($ > 3) break; } if (x > 3) barrier();", "U", "V"},
	}
	good, bad := compileWGSLTwins(t, twins)
	for i, tw := range twins {
		t.Run(tw.name, func(t *testing.T) {
			wantRules(t, wgslFindings(t, judge.Optimize(t, good[i], "--ssa-rewrite")))
			wantWGSL(t, judge.Optimize(t, bad[i], "--ssa-rewrite"), validate.SeverityWarning, "")
		})
	}
}

func TestWGSLExplainsSharedFlag(t *testing.T) {
	module := compileForWGSL(t, `if (gl_LocalInvocationIndex == 0) s = U; barrier();
		uvec2 v = uvec2(U, s); if (v.x > 3) { barrier(); WORK; barrier(); }`)
	got := wgslFindings(t, module)
	wantRules(t, got, ruleWGSL, ruleWGSL)
	if got[0].Cause == 0 || got[0].Cause != got[1].Cause {
		t.Errorf("the causes are %d and %d, want one branch", got[0].Cause, got[1].Cause)
	}
	want := []string{
		"as WGSL sees it, this branch can split the workgroup",
		"WGSL judges this composite as a whole, not by its parts",
		"the condition depends on s, and WGSL takes no plain load of shared memory as uniform",
	}
	if !slices.EqualFunc(got[0].Notes, want, func(n validate.Note, text string) bool { return n.Message == text }) {
		t.Errorf("got %+v, want %q", got[0].Notes, want)
	}
	if !strings.Contains(got[0].Help, "workgroupUniformLoad") {
		t.Errorf("the help is %q", got[0].Help)
	}
	wantRules(t, findings(t, module, "", native))
	wantRules(t, findings(t, module, "", validate.Options{}))
}

func TestWGSLLeavesRealFaultsToTheirRules(t *testing.T) {
	wantRules(t, wgslFindings(t, compileForWGSL(t, "if (gl_LocalInvocationID.x > 3) barrier();")), ruleDivergent)
	wantRules(t, wgslFindings(t, compileForWGSL(t, "if (data.items[0] > 3) barrier();")), ruleUnproven)
}

func TestWGSLIgnoresWorkgroupOfOne(t *testing.T) {
	module := compileForWGSL(t, "if (gl_LocalInvocationID.x > 3) barrier();")
	one := validate.Options{Profile: barrier.WGSL, Run: barrier.RunOptions{LocalSize: [3]uint32{1, 1, 1}}}
	wantRules(t, findings(t, module, "", one), ruleWGSL)
}

func TestWGSLNotesWhatNagaLoses(t *testing.T) {
	wantWGSL(t, compileForWGSL(t, "if (gl_WorkGroupID.x > 3) return; barrier();"), validate.SeverityNote, "argument")
	wantWGSL(t, compileForWGSL(t, "if (gl_WorkGroupID.x > V) return; barrier();"), validate.SeverityWarning, "")
	wantRules(t, wgslFindings(t, compileForWGSL(t, "if (gl_WorkGroupID.x > 3) WORK; barrier();")))

	// glslang decorates both a read-only buffer and its members, and other compilers only one of them.
	text := judge.Disassemble(t, compileForWGSL(t, "if (table.items[0] > 3) barrier();"))
	without := func(decoration string) []byte {
		if !strings.Contains(text, decoration) {
			t.Fatalf("no %q in\n%s", decoration, text)
		}
		return judge.Assemble(t, strings.Replace(text, decoration, "", 1), "vulkan1.1")
	}
	wantRules(t, wgslFindings(t, without("OpMemberDecorate %Table 0 NonWritable")))
	wantWGSL(t, without("OpDecorate %table NonWritable"), validate.SeverityNote, "NonWritable")
}
