package validate_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

const misuseShader = `#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_null_initializer : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1) buffer Reals { float reals[]; };
layout(push_constant) uniform Params { uint n; };
layout(binding = 2) uniform sampler2D picture;
#define Tile coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>
%s
void main() {
	uint t = gl_LocalInvocationIndex;
	%s
}`

// misuseCase is a shader in which "{bad|good}" marks what its two forms differ in.
type misuseCase struct {
	name, globals, body string
	// want holds parts of what the bad one's summary says, a semicolon between each two.
	want string
}

var unwrittenReads = []misuseCase{
	{
		"half a tile", "shared uint s[64];", "if (t < {32|64}) s[t] = t; barrier(); data[t] = s[63 - t];",
		"error uninitialized-read: s[63] is read;invocation (0, 0, 0) reads;is stored here",
	},
	{
		"zeroed memory", "shared uint s[64] {|= {}};", "if (t < 32) s[t] = t; barrier(); data[t] = s[63 - t];",
		"error uninitialized-read",
	},
	{
		"counter", "shared uint c;", "{|if (t == 0) c = 0;} barrier(); atomicAdd(c, 1); barrier(); data[t] = c;",
		"error uninitialized-read: c is read",
	},
	{
		"local array", "", "uint a[4]; for (uint i = 0; i < {3|4}; i++) a[i] = i; data[t] = a[t % 4];",
		"error uninitialized-read: a[3];invocation (3, 0, 0);its own copy",
	},
	{
		"select", "shared uint s[64];", "if (t < 32) s[t] = t; barrier(); data[t] = mix(0u, s[t], t < {33|32});",
		"error uninitialized-read: s[32]",
	},
	{
		"factor of zero", "shared float s[64];",
		"if (t < 32) s[t] = 1; barrier(); reals[t] = s[t] * float(t < {33|32});", "error uninitialized-read: s[32]",
	},
	{
		"packed halves", "shared uint s[64];",
		"s[t] = s[t] & 0xffff0000u | t; {|s[t] = s[t] & 0xffffu | t << 16;} barrier(); data[t] = s[63 - t];",
		"error uninitialized-read",
	},
	{
		"bytes set by atomics", "shared uint s[16];", `uint at = t % 4 * 8; atomicAnd(s[t / 4], ~({127u|255u} << at));
		atomicOr(s[t / 4], (data[t] & 127) << at); barrier(); data[t] = s[t / 4];`, "error uninitialized-read: s[0]",
	},
	{
		"flags set by atomics", "shared uint s[2];", `if (data[t] > 0) atomicOr(s[t / 32], 1u << t % 32);
		{|else atomicAnd(s[t / 32], ~(1u << t % 32));} barrier(); data[t] = s[t / 32];`, "uninitialized-read: s[",
	},
	{
		"bytes shifted in", "shared uint s[64];",
		"for (uint i = 0; i < {3|4}; i++) s[t] = s[t] << 8 | i; data[t] = s[t];", "error uninitialized-read: s[0]",
	},
	{
		"bytes multiplied in", "shared uint s[64];",
		"for (uint i = 0; i < {3|4}; i++) s[t] = s[t] * 256 + i; data[t] = s[t];", "error uninitialized-read: s[0]",
	},
	{
		"packed colour", "shared vec4 s[64];",
		"s[t].xyz = vec3(t); data[t] = packUnorm4x8(s[t]) {>> 8|& 0xffffffu};", "error uninitialized-read: s[0].w",
	},
	{
		"unpacked half", "shared uint s[64];", "s[t] &= 0xffff0000u; reals[t] = unpackHalf2x16(s[t]).{y|x};",
		"error uninitialized-read: s[0]",
	},
	{
		"bits that are lost track of", "shared uint s[64];",
		"s[t] &= {0xff00u|0u}; data[t] = bitfieldReverse(s[t]) & 0xffu;", "note uninitialized-read;a mask may have",
	},
	{
		"padding", "struct E { vec3 p; float pad; }; shared E s[64]; layout(binding = 3) buffer Q { E q[]; };",
		"s[t].p = vec3(t); {|s[t].pad = 0;} q[t] = s[t];", "note uninitialized-read: s[0].pad;may be padding",
	},
	{
		"whole struct", "struct E { vec3 p; float pad; }; shared E s[64]; layout(binding = 3) buffer Q { E q[]; };",
		"if (t < {63|64}) s[t] = E(vec3(t), 0); q[t] = s[t];", "error uninitialized-read: s[63]",
	},
	{
		"part of a vector", "shared uvec2 s[64];",
		"uvec2 v = s[t]; v.x = t; s[t] = v; barrier(); data[t] = s[63 - t].{y|x};", "error uninitialized-read: s[0].y",
	},
	{
		"idle lanes of a scan", "shared uint s[64];",
		"if (t < 2) s[t] = t; barrier(); uint sum = subgroup{|Inclusive}Add(s[t]); if (t < 2) data[t] = sum;",
		"warning uninitialized-read;usual subgroup sizes",
	},
	{
		"address", "shared uint s[64];", "if (t < {63|64}) s[t] = t; barrier(); data[s[t]] = 1;",
		"error uninitialized-read: s[63];decides an address",
	},
	{
		"branch", "shared uint s[64];", "if (t < {63|64}) s[t] = t; barrier(); if (s[t] > 1) data[t] = 1;",
		"error uninitialized-read: s[63];decides a branch",
	},
	{
		"selection that only computes", "shared uint s[64];",
		"if (t < 32) s[t] = t; barrier(); uint m = 1; if (s[t] > m) m = 2; if (t < {33|32}) data[t] = m;",
		"error uninitialized-read: s[32]",
	},
	{
		"ragged tile", "shared uint s[64];", "if (t < n) s[t] = t; {|else s[t] = 0;} barrier(); data[t] = s[63 - t];",
		"note uninitialized-read;depends on the inputs",
	},
	{
		"matrix", "shared float s[128];", `s[t] = 1; barrier(); Tile m;
		coopMatLoad(m, s, {64|0}, 8, gl_CooperativeMatrixLayoutRowMajor);
		coopMatStore(m, reals, 64 * gl_SubgroupID, 8, gl_CooperativeMatrixLayoutRowMajor);`,
		"uninitialized-read: s[127];is stored",
	},
	{
		"halo of a filter", "shared float s[66];", `s[t] = textureLod(picture, vec2(t), 0).x;
		if (t < {1|2}) s[64 + t] = 0; barrier(); reals[t] = s[t] + s[t + 2]; if (s[t] > 0) data[t] = 1;`,
		"uninitialized-read: s[65]",
	},
	{
		"private array filled by a call", "uint a[4]; void fill(uint k) { for (uint i = 0; i < k; i++) a[i] = i; }",
		"fill({3|4}); data[t] = a[t % 4];", "error uninitialized-read: a[3]",
	},
	{
		"array in a struct", "struct P { uint x; uint a[2]; };",
		"P p; p.x = 1; p.a[t % 2] = t; data[t] = p.x + p.a[{1|t % 2}];", "error uninitialized-read: p.a[1]",
	},
	{
		"sum that is never cleared", "", `float a[4]; {|for (uint i = 0; i < 4; i++) a[i] = 0;}
		for (uint k = 0; k < n; k++) a[k % 4] += reals[k]; data[t] = uint(a[t % 4]);`, "warning uninitialized-read: a[",
	},
}

var overruns = []misuseCase{
	{
		"overlaid blocks", "shared A { uvec2 wide[32]; }; shared B { uint narrow[{63|64}]; };",
		"narrow[t] = t; barrier(); data[t] = wide[t / 2].x;", "error out-of-bounds: write to narrow[63]",
	},
	{
		"write past the end", "shared uint s[{63|64}];", "s[t] = t; barrier(); data[t] = s[t / 2];",
		"error out-of-bounds: write to s[63];the index is 63, and the length 63;invocation (63, 0, 0)",
	},
	{
		"read before the start", "shared uint s[64];", "s[t] = t; barrier(); data[t] = s[(t - 1) {|% 64}];",
		"error out-of-bounds: read of s[-1];is stored here",
	},
	{
		"dropped read", "shared uint s[64];", "s[t] = t; barrier(); data[t] = mix(0u, s[(t + 1) {|% 64}], t < 63);",
		"note out-of-bounds: read of s[64];no run saw the value matter",
	},
	{
		"inner index", "shared uint s[8][8];", "s[{0|t / 8}][t {|% 8}] = t; barrier(); data[t] = s[0][t % 8];",
		"error out-of-bounds: write to s[0][8];stays within s",
	},
	{
		"overrun in every trip", "shared uint s[{63|64}];",
		"for (uint i = 0; i < n; i++) { s[t] = i; barrier(); data[t] += s[t / 2]; barrier(); }",
		"warning out-of-bounds;all the usual inputs",
	},
	{
		"offset from the host", "shared uint s[64];", "s[(t + n) {|% 64}] = t; barrier(); data[t] = s[t];",
		"note out-of-bounds;depends on the inputs",
	},
	{
		"count from the host", "shared uint s[{32|64}];", "if (t < n) s[t] = t; barrier(); data[t] = s[0];",
		"note out-of-bounds: write to s[32];depends on the inputs",
	},
	{
		"default size", "layout(constant_id = 0) const uint N = {32|64}; shared uint s[N];",
		"s[t] = t; barrier(); data[t] = s[t / 2];", "warning out-of-bounds;default of a specialization constant",
	},
	{
		"matrix past the end", "shared float s[{120|128}];", `Tile m = Tile(1); if (gl_SubgroupID == 0)
		coopMatStore(m, s, 64, 8, gl_CooperativeMatrixLayoutRowMajor); barrier(); reals[t] = s[64];`,
		"out-of-bounds: matrix write to s[120]",
	},
}

// form returns the bad shader for side 0, and the good one for 1.
func (c misuseCase) form(side int) string {
	text := fmt.Sprintf(misuseShader, c.globals, c.body)
	return alternatives.ReplaceAllString(text, fmt.Sprintf("${%d}", side+1))
}

var alternatives = regexp.MustCompile(`\{([^{}|\s][^{}|]*|)\|((?:[^{}]|\{\})*)\}`)

func isMisuse(f validate.Finding) bool {
	return f.Rule == "uninitialized-read" || f.Rule == "out-of-bounds"
}

func compileMisuse(t *testing.T, glsl string) []byte {
	t.Helper()
	return judge.Compile(t, "comp", glsl, "--target-env", "vulkan1.3")
}

func TestUnwrittenReads(t *testing.T) { testMisuses(t, unwrittenReads) }

func TestOverruns(t *testing.T) { testMisuses(t, overruns) }

func testMisuses(t *testing.T, cases []misuseCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			bad := compileMisuse(t, c.form(0))
			found := raceFindings(t, bad)
			for part := range strings.SplitSeq(c.want, ";") {
				if text := summary(found); !strings.Contains(text, part) || strings.Contains(text, "not-analyzed") {
					t.Errorf("bad: want %q and no gap, got %s", part, text)
				}
			}
			wantReplay(t, bad, found)
			if found := raceFindings(t, judge.Optimize(t, bad)); !slices.ContainsFunc(found, isMisuse) {
				t.Errorf("bad, optimised: %s", summary(found))
			}
			for build, good := range plainAndOptimised(t, compileMisuse(t, c.form(1))) {
				if found := raceFindings(t, good); slices.ContainsFunc(found, isMisuse) {
					t.Errorf("good, %s: %s", build, summary(found))
				}
			}
		})
	}
}

func TestReadThatOnlyRacesIsNoMisuse(t *testing.T) {
	c := misuseCase{globals: "shared uint s[64];", body: "uint x = s[63 - t]; {barrier();|} s[t] = t; data[t] = x;"}
	wantRules(t, raceFindings(t, compileMisuse(t, c.form(0))), "uninitialized-read")
	wantRules(t, raceFindings(t, compileMisuse(t, c.form(1))), "data-race")
}

func TestUnwrittenReadAtAMadeUpIndexIsANote(t *testing.T) {
	c := misuseCase{globals: "shared uint s[64];", body: `{if (t < data[0]) s[t] = t;|} barrier();
		if (t < data[1]) reals[t] = s[data[2 + t] & 63];`}
	for side, want := range []string{"note uninitialized-read", "warning uninitialized-read"} {
		if text := summary(raceFindings(t, compileMisuse(t, c.form(side)))); !strings.HasPrefix(text, want) {
			t.Errorf("want %q, got %s", want, text)
		}
	}
}

func TestOverrunInSmallSubgroupsNamesTheFactThatSettlesIt(t *testing.T) {
	c := misuseCase{globals: "shared uint s[2];", body: "if (gl_SubgroupInvocationID == 0) s[gl_SubgroupID] = t; barrier(); data[t] = s[0];"}
	module := compileMisuse(t, c.form(0))
	if text := summary(raceFindings(t, module)); !strings.Contains(text, "--assume 'subgroup_size>=32'") {
		t.Errorf("got %s", text)
	}
	wantRules(t, raceFindings(t, module, "--assume=subgroup_size>=32"))

	c.body = strings.Replace(c.body, "s[gl_SubgroupID]", "s[gl_SubgroupID + 1]", 1)
	if text := summary(raceFindings(t, compileMisuse(t, c.form(0)))); !strings.Contains(text, "warning out-of-bounds") {
		t.Errorf("with an overrun in subgroups of 32: %s", text)
	}
}

func TestGivenInputMakesAMisuseCertain(t *testing.T) {
	c := misuseCase{globals: "shared uint s[64];", body: "s[t + n] = t; barrier(); data[t] = s[t];"}
	module := compileMisuse(t, c.form(0))
	for _, given := range []string{"--input=n=1", "--assume=n==1"} {
		if text := summary(raceFindings(t, module, given)); !strings.Contains(text, "error out-of-bounds") {
			t.Errorf("%s: %s", given, text)
		}
	}
	wantRules(t, raceFindings(t, module, "--input=n=0"))
}

func TestMisuseInTheLastWorkgroup(t *testing.T) {
	for axis, dispatch := range map[string]string{"x": "--dispatch=4,2,1", "y": "--dispatch=2,4,1"} {
		body := "if (gl_WorkGroupID." + axis + " * 64 + t < n) s[t] = t; barrier(); data[t] = s[63 - t];"
		module := compileMisuse(t, misuseCase{globals: "shared uint s[64];", body: body}.form(0))
		for input, want := range map[string]string{"--input=n=200": "error", "--buffers=index": "note"} {
			text := summary(raceFindings(t, module, dispatch, input))
			if !strings.Contains(text, want+" uninitialized-read") {
				t.Errorf("%s %s: want %s, got %s", dispatch, input, want, text)
			}
		}
		if found := raceFindings(t, module, dispatch, "--input=n=256"); slices.ContainsFunc(found, isMisuse) {
			t.Errorf("%s, all full: %s", dispatch, summary(found))
		}
	}
}

func TestMisuseRunThatIsTooLargeIsAGap(t *testing.T) {
	c := misuseCase{body: "uint a[{100000|100}]; a[n] = 1; data[gl_GlobalInvocationID.x] = a[t];"}
	if text := summary(raceFindings(t, compileMisuse(t, c.form(0)))); !strings.Contains(text, "note not-analyzed") {
		t.Errorf("too large: %s", text)
	}
	wantRules(t, raceFindings(t, compileMisuse(t, c.form(1))), "uninitialized-read")
}
