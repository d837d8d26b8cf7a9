package validate_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

const racePreamble = `
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shared_memory_block : enable
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1) readonly buffer Source { uint source[]; };
layout(binding = 2) buffer Sink { uint sink[]; };
layout(binding = 3, r32ui) uniform uimage2D image;
layout(push_constant) uniform Push { uint n, m; };
#define t gl_LocalInvocationIndex
#define SYNC(execution, memory, classes, more) \
	controlBarrier(gl_Scope##execution, gl_Scope##memory, gl_StorageSemantics##classes, gl_SemanticsAcquireRelease | more)
#define SWAP { a[t] = t; sink[t] = a[t ^ 1]; }
`

// racePair is two shaders in one: «bad¦good» marks where they differ. What
// comes before a line of dashes goes outside main.
type racePair struct {
	name, source string
	want         string // a pattern for the summary of the bad one; the good one has no finding
	flags        []string
	unproven     bool // the good one has no proof, and so gets a note
}

func (p racePair) compile(t *testing.T, side string) []byte {
	t.Helper()
	source := regexp.MustCompile(`(?s)«(?P<bad>.*?)¦(?P<good>.*?)»`).ReplaceAllString(p.source, "${"+side+"}")
	globals, body, found := strings.Cut(source, "---")
	if !found {
		globals, body = "", source
	}
	if !strings.Contains(globals, "local_size") {
		globals += "\nlayout(local_size_x = 64) in;"
	}
	if !strings.Contains(globals, "shared") {
		globals += "\nshared uint a[64], flag;"
	}
	return judge.Compile(t, "comp", "#version 450"+racePreamble+globals+"\nvoid main() {\n"+body+"\n}\n", "-g")
}

const (
	useVulkanModel = "#pragma use_vulkan_memory_model\n"
	certain        = `^error data-race: `
	chosen         = `^warning data-race: `
	weak           = `^error barrier-too-weak: `
	gaveUp         = `^warning not-analyzed: races may have been missed: `
)

var racePairs = []racePair{
	{name: "read after write", source: "a[t] = t; «¦barrier();»\nsink[t] = a[63 - t];", want: certain + `read after write on a\[.* between line \d+ and line \d+,.*2/2/264`},
	{
		name: "write after read", source: "a[t] = 0; barrier(); sink[t] = a[63 - t]; «¦barrier();»\na[t] = t;",
		want: certain + `write after read`,
	},
	{name: "write after write", source: "a[t] = t; «¦barrier();»\na[t ^ 1] = t;", want: certain + `write after write`},
	{name: "one store", source: "a[t «/ 2¦»] = t;", want: certain + `write after write`},
	{name: "one store at an offset", source: "data[n + t «/ 2¦»] = t;", want: chosen + `write after write`},
	{name: "one value", source: "«¦if (t == 0)» flag = 1;", want: chosen + `.*same value`},
	{name: "one statement", source: "«flag += t¦atomicAdd(flag, t)»;", want: certain + `.*use an atomic`},
	{name: "plain against atomic", source: "if (t == 0) flag = 0; «¦barrier();»\natomicAdd(flag, 1);", want: certain + `plain write against an atomic`},
	{
		name: "atomic against plain", want: certain + `plain read against an atomic`,
		source: "if (t == 0) flag = 0; barrier(); atomicAdd(flag, 1); «¦barrier();»\nsink[t] = flag;",
	},
	{name: "next iteration", source: "for (int i = 0; i < 3; i++) {\na[t] = i; barrier();\nsink[t] = a[t ^ 1]; «¦barrier();» }", want: certain + `write after read.*next iteration`},
	{name: "next call", source: "shared uint a[64];\nuint f(uint x) { a[t] = x; barrier();\nreturn a[t ^ 1]; } --- uint x = f(t); «¦barrier();» sink[t] = f(x);", want: certain + `write after read.*or call`},
	{name: "texels", source: "imageStore(image, ivec2(t, 0), uvec4(t)); «barrier()¦SYNC(Workgroup, Workgroup, Image, 0)»; sink[t] = imageLoad(image, ivec2(t ^ 1, 0)).x;", want: weak + `.*image\[\d+, 0\].*ImageMemory`},
	{name: "vector lanes", source: "shared uvec2 v; --- if (t == 0) v.x = 1;\nif (t == 1) v.«x¦y» = 2;", want: certain + `write after write on v\.x`},
	{name: "one binding", source: "layout(binding = 0) buffer Wide { uvec2 wide[]; }; --- data[«t¦2 * t»] = t;\nsink[t] = wide[t].x;", want: certain + `read after write`},
	{name: "explicit layouts", source: "shared A { uint a[128]; }; shared B { uvec2 b[64]; }; --- a[«t¦2 * t»] = t;\nsink[t] = b[t].x;", want: certain + `read after write`},
	{name: "behind many reads of its own", source: "uint x = a[t ^ 1]; «¦barrier();»\n" + strings.Repeat("x += a[t];\n", 30) + "a[t] = x;", want: certain + `write after read`},
	{name: "behind many reads by others", source: "uint x = 0; if (t == 0) x = flag; «¦barrier();»\n if (t == 9) {" + strings.Repeat("x += flag;\n", 30) + "flag = x; }", want: certain + `write after read`},
	{name: "one reader of many has no fence", source: "uint x = data[0]; if (t != «5¦64») memoryBarrierBuffer(); barrier(); memoryBarrierBuffer(); if (t == 63) data[0] = x;", want: `barrier-too-weak: .*invocation \(5,`},
	{name: "far descriptor", source: "layout(binding = 4) buffer C { uint x; } c[70000]; --- c[69000 + t «/ 2¦»].x = t;", want: certain + `.*c\[69000\]\.x`},
	{name: "beyond a buffer's array", source: "layout(binding = 4) buffer C { uint few[«1¦64»]; }; --- few[t] = t;", want: gaveUp + `.*out of range`},
	{name: "last component of a texel", source: "layout(binding = 4, rgba8) uniform image2D im; --- imageStore(im, ivec2(«0¦t»), vec4(0, 0, 0, t & 1));", want: certain},
	{name: "component that the format lacks", source: "imageStore(image, ivec2(«0¦t»), uvec4(1, t, t, t));", want: chosen + `.*same value`},
	{name: "before the first texel", source: "imageStore(image, ivec2(«0¦-1», 3), uvec4(t));", want: certain},
	{name: "after the last texel", source: "imageStore(image, imageSize(image) «- 1¦», uvec4(t));", unproven: true, want: `data-race`},
	{name: "second trip of a long loop", source: `for (uint k = 0; k + 1 < n; k++) { a[t] = k; barrier();
		uint x = 0; for (uint i = 0; i < 3000; i++) x += i * k; sink[t] = x + a[t ^ 1]; «¦barrier();» }`, want: `data-race: write after read`},

	{name: "wrong class", source: "data[t] = t; «barrier()¦SYNC(Workgroup, Workgroup, Buffer, 0)»; sink[t] = data[t ^ 1];", want: weak + `.*do not cover UniformMemory.*would do`},
	{name: "subgroup barrier", source: "a[t] = t; subgroupBarrier(); sink[t] = a[t ^ «32¦1»];", want: weak + `.*only for a subgroup`},
	{name: "small subgroups", source: "a[t] = t; subgroupBarrier(); sink[t] = a[t ^ «8¦1»];", want: `^warning barrier-too-weak: .*subgroup size`},
	{name: "subgroup slices", source: "a[t] = t; «¦subgroupBarrier();»\nsink[t] = a[gl_SubgroupID * gl_SubgroupSize];", want: certain},
	{name: "subgroup in step", source: "subgroupBarrier(); a[t] = t; «¦subgroupBarrier();»\nsink[t] = a[t ^ 1];", want: chosen + `.*one subgroup`},
	{name: "large subgroups", source: "if (gl_SubgroupSize == «64¦3») { a[t] = t;\nsink[t] = a[t ^ 32]; }", want: `data-race: read after write`},
	{name: "narrow scope", source: "a[t] = t; SYNC(Workgroup, «Subgroup¦Workgroup», Shared, 0); sink[t] = a[63 - t];", want: weak + `.*memory scope`},
	{name: "no acquire", source: "data[t] = t; memoryBarrierBuffer(); barrier(); «¦memoryBarrierBuffer();» sink[t] = data[t ^ 1];", want: `^warning barrier-too-weak: .*not acquired.*rewrite --profile portable makes it 2/1/328`},
	{name: "no release", source: "data[t] = t; «¦memoryBarrierBuffer();» barrier(); memoryBarrierBuffer(); sink[t] = data[t ^ 1];", want: weak + `.*not released`},
	{name: "fence alone", source: "a[t] = t; memoryBarrierShared(); «¦barrier();»\nsink[t] = a[63 - t];", want: certain},
	{name: "not available", source: useVulkanModel + "layout(binding = 4) nonprivate buffer B { uint b[]; }; --- b[t] = t; SYNC(Workgroup, Workgroup, Buffer, gl_SemanticsMakeVisible «¦| gl_SemanticsMakeAvailable»); sink[t] = b[t ^ 1];", want: weak + `.*available`},
	{name: "not visible", source: useVulkanModel + "layout(binding = 4) nonprivate buffer B { uint b[]; }; --- b[t] = t; SYNC(Workgroup, Workgroup, Buffer, gl_SemanticsMakeAvailable «¦| gl_SemanticsMakeVisible»); sink[t] = b[t ^ 1];", want: weak + `.*visible`},
	{name: "private access", source: useVulkanModel + "layout(binding = 4) «¦workgroupcoherent» buffer B { uint b[]; }; --- b[t] = t; SYNC(Workgroup, Workgroup, Buffer, 0); sink[t] = b[t ^ 1];", want: `barrier-too-weak: .*private access`},

	{name: "input equal", source: "a[t] = t; «if (n != 1234)¦» barrier();\nsink[t] = a[t ^ 1];", want: chosen + `.*inputs`},
	{name: "input above", source: "a[t] = t; «¦barrier();» if (n > 100000) sink[t] = a[t ^ 1];", want: chosen},
	{name: "input bit", source: "a[t] = t; «¦barrier();» if ((n & 0x4000) != 0) sink[t] = a[t ^ 1];", want: chosen},
	{name: "input shifted bit", source: "a[t] = t; «¦barrier();» if ((n >> 20 & 1) == 1) sink[t] = a[t ^ 1];", want: chosen},
	{name: "input switch", source: "a[t] = t; «¦barrier();» switch (n) { case 7: sink[t] = 1; break; case 19: sink[t] = a[t ^ 1]; }", want: chosen},
	{name: "two inputs", source: "a[t] = t; «¦barrier();» if (n == 7 && m == 19) sink[t] = a[t ^ 1];", want: chosen},
	{name: "two nested inputs", source: "a[t] = t; «¦barrier();» if (n == 7) { sink[t] = 0; if (m > 5000) sink[t] = a[t ^ 1]; }", want: chosen},
	{name: "input as a distance", source: "a[t] = t; «¦barrier();»\nsink[t] = a[(t + n) % 64];", want: chosen},
	{name: "input as a distance in a buffer", source: "data[t] = t; «barrier()¦SYNC(Workgroup, Workgroup, Buffer, 0)»;\nsink[t] = data[(t + n) % 64];", want: `^warning barrier-too-weak`},
	{name: "stencil in place", source: "uint x = data[n + t + 1]; «¦SYNC(Workgroup, Workgroup, Buffer, 0);»\ndata[n + t] = x;", want: chosen + `write after read`},
	{name: "records that overlap at any stride", source: "data[t * n] = t;\ndata[(t «+ 1¦») * n] = 99;", unproven: true, want: chosen + `write after write`},
	{name: "buffer content", source: "a[t] = t; «¦barrier();» if (source[t] == 777) sink[t] = a[t ^ 1];", want: chosen + `.*inputs`},
	{name: "negative float", source: "layout(binding = 4) readonly buffer F { float f[]; }; --- a[t] = t; «¦barrier();» if (f[t] < 0) sink[t] = a[t ^ 1];", want: chosen},
	{name: "huge float", source: "layout(binding = 4) readonly buffer F { float f[]; }; --- a[t] = t; «¦barrier();» if (f[t] > 1e9) sink[t] = a[t ^ 1];", want: chosen},
	{name: "gather", source: "a[t] = t; «¦barrier();»\nsink[t] = a[source[t] % 64];", want: chosen + `.*buffers`},
	{name: "half a ticket", source: "if (t == 0) flag = 0; barrier(); if (source[t] > 1) data[atomicAdd(flag, 1) «/ 2¦»] = t;", want: `data-race: write after write`},
	{
		name: "ranks without a base", want: chosen + `write after write.*what the buffers hold`,
		source: `#extension GL_KHR_shader_subgroup_ballot : require
			--- bool keep = source[t] > 1; uint rank = subgroupBallotExclusiveBitCount(subgroupBallot(keep));
			if (keep) data[rank «¦+ gl_SubgroupID * gl_SubgroupSize»] = t;`,
	},
	{
		name: "a count that is not zero, and an id that is the workgroup's", want: `data-race: write after write`,
		source: `uint z = gl_WorkGroupID.z, first = 64 * gl_WorkGroupID.y, found = 0; if (first >= source[z] || n > 2 || m > 2) return;
			for (uint i = 0; i < n && found < first + 64; i++) for (uint j = 0; j < m && found < first + 64; j++)
				if (source[m * i + j + 1] == z) { if (found >= first) data[«0¦t»] = t; found++; }`,
	},
	{
		name: "the bits of data are no count of votes", want: `^note race-unproven`,
		source: `#extension GL_KHR_shader_subgroup_ballot : require
			--- data[«¦64 * »subgroupBallotBitCount(uvec4(source[«t¦0»], 0, 0, 0)) «¦+ t»] = t;`,
	},
	{
		name: "a ring that is too short", want: `write after write.*give each its own element`, unproven: true,
		source: "if (t == 0) flag = 0; barrier(); a[atomicAdd(flag, 1) % «32¦64»] = t; barrier(); sink[t] = a[t % 32];",
	},
	{
		name: "a ticket for nothing, with a given fill", flags: []string{"--buffers=0"}, want: chosen + `write after write`, unproven: true,
		source: "a[t] = 0; if (t == 0) flag = 0; barrier(); a[atomicAdd(flag, source[t] «¦| 1»)] = t; barrier(); sink[t] = a[t];",
	},
	{
		name: "a pitch that is always too small", flags: []string{"--assume=n>=1", "--assume=n<=7"}, want: chosen + `write after write`,
		source: "a[t / 8 * «n¦8» + t % 8] = t; barrier(); sink[t] = a[0];",
	},
	{
		name: "no setting is suggested for a float", want: `^note race-unproven: .*values that are not known`,
		source: "layout(binding = 4) uniform F { float scale; }; --- a[«uint(t * scale)¦t»] = t; barrier(); sink[t] = a[0];",
	},
	{
		name: "a reversal of so many bits", want: `^note race-unproven`,
		source: "a[bitfieldReverse(t) >> (32 - «n¦6»)] = t; barrier(); sink[t] = a[0];",
	},
	{name: "clear, then scatter", source: "a[t] = 0; «¦barrier();»\na[source[t] % 64] = t + 1;", unproven: true, want: chosen + `write after write`},
	{name: "histogram", source: "a[t] = 0; barrier(); «a[source[t] % 64]++¦atomicAdd(a[source[t] % 64], 1)»;", want: chosen + `.*buffers`},
	{name: "other workgroup", source: "a[t] = t; «¦barrier();» if (gl_WorkGroupID.x > 0) sink[t] = a[t ^ 1];", want: `data-race`},
	{name: "pinned constant", source: "layout(constant_id = 3) const int MODE = 0; --- a[t] = t; «¦barrier();» if (MODE == 5) sink[t] = a[t ^ 1];", flags: []string{"--spec=3=5"}, want: certain},
	{
		name: "a constant that is also a stride", want: chosen + `.*specialization`, flags: []string{"--input=n=8"},
		source: `layout(constant_id = 3) const uint PITCH = 0;
			--- data[t / 8 * (PITCH == «4¦0» ? «PITCH : n¦n : PITCH») + t % 8] = t;`,
	},
	{name: "boolean constant", source: "layout(constant_id = 3) const bool FAST = false; --- a[t] = t; «¦barrier();» if (FAST) sink[t] = a[t ^ 1];", want: chosen + `.*specialization`},
	{name: "open size", source: "layout(local_size_x_id = 0) in; --- a[t] = t; «¦barrier();»\nsink[t] = a[t ^ 1];", want: chosen + `.*guess`},
	{name: "size declared twice", source: "layout(local_size_x_id = 0) in; layout(constant_id = 0) const uint N = 32; shared uint a[N]; --- a[t] = t; «¦barrier();»\nsink[t] = a[N - 1 - t];", want: `data-race: read after write`},
	{name: "pinned size", source: "layout(local_size_x_id = 0) in; --- a[t] = t; «¦barrier();»\nsink[t] = a[t ^ 1];", flags: []string{"--spec=0=8"}, want: certain},

	{name: "hand-off with no fences", source: `if (t == 0) flag = 0; barrier();
		if (t == 63) { a[0] = 5; atomicExchange(flag, 1); } «¦barrier();»
		if (t == 0) { while (atomicOr(flag, 0) == 0) {} sink[0] = a[0]; }`, want: certain + `.*on a\[0\]`},
	{name: "infinite loop", source: "for (uint i = 0; i != 7; i += «2¦1») { a[«source[t] % 64¦t»] = i; barrier(); }", flags: []string{"--steps=500000"}, want: gaveUp + `.*did not end`},
	{name: "spin loop", source: "if (t == 0) while (atomicOr(data[0], 0) == n «|| true¦&& false») {} «a[source[t]] = t;¦»", flags: []string{"--steps=500000"}, want: gaveUp + `this loop never ends`},
	{name: "huge private array", source: "uint big[«100000000¦100»]; big[t] = t; sink[«big[t]¦t»] = big[t];", want: gaveUp},
	{name: "huge shared array", source: "shared uint a[100000000]; --- for (uint i = t; i < «100000000¦1000»; i += 64) a[i «^ source[i]¦»] = i;", flags: []string{"--steps=500000"}, want: gaveUp},
	{name: "unknown address", source: "layout(binding = 5) uniform usampler2D s; --- a[«textureLod(s, vec2(t), 0).x¦t»] = t;", want: gaveUp + `an address.*OpImageSampleExplicitLod`},
	{name: "unknown branch", source: "layout(binding = 5) uniform usampler2D s; --- if («textureLod(s, vec2(t), 0).x¦t» > 3) a[t «/ 2¦»] = t;", want: gaveUp + `.*OpImageSampleExplicitLod`},

	{name: "divergence", source: "if («t¦n» < 5) barrier(); a[t] = t; barrier();", want: `^error barrier-divergent: .*confirmed by a run.*\n$`},
	{name: "divergence that only a run sees", source: "layout(binding = «0¦4») readonly buffer Same { uint same[]; }; --- if (t == 9) data[0] = 77; if (same[0] == 77) barrier();", want: `^error barrier-divergent: .*confirmed by a run`},
}

func TestRacePairs(t *testing.T) { testPairs(t, racePairs) }

func testPairs(t *testing.T, pairs []racePair) {
	for _, pair := range pairs {
		t.Run(pair.name, func(t *testing.T) {
			t.Parallel()
			bad := pair.compile(t, "bad")
			found := raceFindings(t, bad, pair.flags...)
			if t.Log(summary(found)); !regexp.MustCompile("(?m)" + pair.want).MatchString(summary(found)) {
				t.Errorf("want %s", pair.want)
			}
			wantReplay(t, bad, found)
			found = raceFindings(t, pair.compile(t, "good"), pair.flags...)
			if slices.ContainsFunc(found, isAlarm) || pair.unproven != (len(found) > 0) {
				t.Errorf("the good one: %s", summary(found))
			}
		})
	}
}
