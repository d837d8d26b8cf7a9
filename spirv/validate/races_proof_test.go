package validate_test

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

const wide = "shared uint a[256], s; --- "

// In each of these the bad one races for some inputs, and the good one is proved.
var proofPairs = []racePair{
	{name: "halving", source: "a[t] = t; barrier(); for (uint s = n; s > 0; s >>= 1) { if (t <«=¦» s) a[t] += a[t + s]; barrier(); } sink[t] = a[0];"},
	{name: "doubling", source: `a[t] = t; barrier(); for (uint s = 1; s < n; s *= 2) {
		if (t % («s¦2 * s») == 0 && t + s < 64) a[t] += a[t + s]; barrier(); } sink[t] = a[0];`},
	{name: "doubling past the array", source: `a[t] = t; barrier(); for (uint s = 1; s < n; s *= 2) {
		if (t % (2 * s) == 0 && t + s < 64) a[t] += a[t + s]; if (s == 1 << 20) a[«0¦t»] = t; barrier(); } sink[t] = a[0];`},
	{name: "a step that looks like a doubling", source: `shared uint a[128]; --- for (uint x = 0; x < (n & 255) + 1; x += 64) a[x «/ 2¦» + t] = t;
		barrier(); sink[t] = a[t];`},
	{name: "two buffers by turns", source: "shared uint a[2][64]; --- for (uint k = 0; k < n; k++) { a[k «/¦%» 2][t] = k; barrier(); sink[t] = a[k «/¦%» 2][t ^ 1]; }"},
	{name: "indexes that swap", source: `shared uint a[2][64]; --- uint w = 1, r = 0; for (uint k = 0; k < n; k++) {
		barrier(); a[w][t] = k; sink[t] += a[r][t ^ 1]; uint old = w; w = r; «if (k != 40)¦» r = old; }`},
	{name: "offsets that swap", source: `shared uint a[128]; --- uint w = 64, r = 0; for (uint k = 0; k < n; k++) {
		«if (k != 40)¦» barrier(); a[w + t] = k; sink[t] += a[r + (t ^ 1)]; uint old = w; w = r; r = old; }`},
	{name: "indexes that flip", source: `shared uint a[2][64]; --- uint w = 1, r = 0; for (uint k = 0; k < n; k++) {
		barrier(); a[w][t] = k; sink[t] += a[r][t ^ 1]; w ^= 1; r «|¦^»= 1; }`},
	{name: "indexes that flip in some lanes", source: `shared uint a[2][64]; --- uint w = 1, r = 0; for (uint k = 0; k < n; k++) {
		barrier(); a[w][t] = k; sink[t] += a[r][t ^ 1]; «if (k != 40 || t == 0)¦» { w = 1 - w; r = 1 - r; } }`},
	{name: "indexes that swap in an inner loop", source: `shared uint a[2][64]; --- uint w = 1, r = 0;
		for (uint j = 0; j < m; j++) { «r = 0;¦r = 0; w = 1;» for (uint k = 0; k < n; k++) {
		barrier(); a[w][t] = k; sink[t] += a[r][t ^ 1]; uint old = w; w = r; r = old; } }`},
	{name: "three buffers by turns", source: `shared uint a[3][64]; --- a[0][t] = t; a[1][t] = t;
		for (uint k = 0; k < n; k++) { barrier(); a[(k + «3¦2») % 3][t] = k; sink[t] += a[k % 3][t ^ 1]; }`},
	{name: "three buffers by a count that wraps", source: `shared uint a[3][64]; --- uint k = max(n - 1, m) «¦& 0xFFFF»;
		a[k % 3][t] = t; sink[t] = a[(k + 1) % 3][t ^ 1];`},
	{name: "three buffers, counted with a sign", source: `shared uint a[3][64]; --- a[0][t] = t;
		for (int k = 0; k < int(n); k++) { a[(k + 1) % «2¦3»][t] = k; barrier(); sink[t] += a[k % 3][t ^ 1]; }`},
	{name: "a loop that may not run", source: "a[t] = t; for (uint k = 0; k <«¦=» n; k++) barrier(); sink[t] = a[t ^ 1];"},
	{name: "a rounded negative", source: wide + "a[t] = 1; sink[t] = a[64 + t + «(int(n) & ~3)¦(n & 60)»];"},
	{name: "a rounded negative in a guard", source: "a[t] = 1; if ((int(n) & «~3¦0xffc») + int(t) < 0) sink[t] = a[t ^ 1];"},
	{name: "an unsigned read as signed", source: wide + "a[t] = 1; int d = int(n«¦ % 64»); if (d < 0 && d > -64) sink[t] = a[64 + int(t) + d];"},
	{name: "a test for carry", source: "a[t] = 1; sink[t] = a[«n + t < n¦t > 64» ? 0 : t];"},
	{name: "a negative case", source: wide + "a[t + 8] = 1; sink[t] = a[int(t) + 8 + («-1¦64» << (n & 1))];"},
	{name: "the low half", source: `#extension GL_ARB_gpu_shader_int64 : require
		layout(binding = 4) uniform U { uint64_t key; };` + wide + "a[t] = 1; if (key >> 32 != 0) sink[t] = a[t + «uint(key)¦64 + uint(key) % 64»];"},
	{name: "written on a later trip", source: wide + `if (t == 0) s = 0; barrier(); uint first = s; bool changed = false;
		for (uint k = 0; k < n; k++) { if (s != first) changed = true; if (k > 0) { barrier(); if (t == 0) s = k; barrier(); } }
		if (changed) a[«0¦t»] = t; barrier(); sink[t] = a[0];`},
	{name: "elected after a break", source: `if (t == 2) sink[0] = a[1];
		for (uint k = 0; k < n; k++) { if (subgroupElect()) a[t] = k; «if (k == 20) { if (t == 0) break; }¦» }`},
	{name: "a broadcast for each selector", source: `#extension GL_KHR_shader_subgroup_ballot : require
		layout(local_size_x = 4) in; --- uint x, v = t;
		switch (source[t]) { case 0: v += 100; default: «x = subgroupBroadcastFirst(source[t]);¦v++;» } «¦x = subgroupBroadcastFirst(source[t]);»
		a[t + (x & 31)] = v; barrier(); sink[t] = a[t];`},
	{name: "a subgroup's memory scope", source: "layout(local_size_x = 32) in; --- a[t] = t; SYNC(Workgroup, «Subgroup¦Workgroup», Shared, 0); sink[t] = a[31 - t];"},
	{name: "a read-only view of an address", source: `#extension GL_EXT_buffer_reference : require
		layout(buffer_reference) buffer W { uint v; }; layout(buffer_reference) readonly buffer R { uint v; };
		layout(binding = 4) uniform U { W w; };
		#define BOTH controlBarrier(2, 2, 320, 8)
		--- uint x = R(w).v; BOTH; «if (t == 0) w.v = x + 1;¦» BOTH; if (R(w).v != x) a[0] = t; BOTH; sink[t] = a[0];`},
	{name: "an atomic's scope", source: useVulkanModel + "--- atomicAdd(flag, 1, gl_Scope«Subgroup¦Workgroup», 0, 0);"},
	{name: "an instruction that is not modelled", source: `#extension GL_ARM_tensors : require
		layout(binding = 4) uniform tensorARM<uint, 1> tensor; --- «tensorWriteARM(tensor, uint[](0u), t)¦sink[t] = t»;`},
	{name: "aliased descriptors", source: `#extension GL_EXT_spirv_intrinsics : require
		layout(binding = 4) «spirv_decorate(20)¦» buffer B { uint x; } b[2]; --- if (t == 0) b[0].x = 1; if (t == 1) b[1].x = 2;`},
}

func allProved(t *testing.T, module []byte) bool {
	t.Helper()
	m, err := spirv.Decode(module)
	if err != nil {
		t.Fatal(err)
	}
	verdicts := barrier.Analyze(m, spirv.Env{}).Races()
	return verdicts.Shared == barrier.RacesProved && verdicts.Buffers == barrier.RacesProved
}

func (p racePair) provesOnlyTheGood(t *testing.T) {
	t.Parallel()
	for side, want := range map[string]bool{"bad": false, "good": true} {
		for build, module := range plainAndOptimised(t, p.compile(t, side)) {
			if got := allProved(t, module); got != want {
				t.Errorf("%s, %s: proved is %v", side, build, got)
			}
		}
	}
}

func TestOnlyTheGoodTwinIsProved(t *testing.T) {
	for _, pair := range proofPairs {
		t.Run(pair.name, pair.provesOnlyTheGood)
	}
}

func TestSpareCoordinateTellsNobodyApart(t *testing.T) {
	layers := racePair{source: "layout(binding = 4, rgba8ui) uniform uimage2DArray layers; --- imageStore(layers, ivec3(0, 0, t), uvec4(t));"}
	arrayed := layers.compile(t, "")
	flat := strings.Replace(judge.Disassemble(t, arrayed), " 2D 0 1 0 2 ", " 2D 0 0 0 2 ", 1)
	if !allProved(t, arrayed) || allProved(t, judge.Assemble(t, flat, "spv1.5")) {
		t.Error("want only the array of images proved")
	}
}

func TestSuggestedFactsSettleTheNote(t *testing.T) {
	for _, name := range []string{"copy-within", "interleaved", "planes", "rows"} {
		for build, module := range plainAndOptimised(t, judge.Fixture(t, "races/"+name+".comp")) {
			var flags []string
			help := summary(raceFindings(t, module))
			for _, fact := range regexp.MustCompile(`--assume '(.*?)'`).FindAllStringSubmatch(help, -1) {
				flags = append(flags, "--assume="+fact[1])
			}
			if left := raceFindings(t, module, flags...); flags == nil || len(left) > 0 {
				t.Errorf("%s, %s: %sleaves %s", name, build, help, summary(left))
			}
		}
	}
}

func TestInputsThatShareANameAreNotTakenForEqual(t *testing.T) {
	for name, pair := range map[string]racePair{
		"two blocks": {source: `layout(binding = 4) uniform A { uint twin1; }; layout(binding = 5) uniform B { uint twin2; };
			--- a[t] = t; if (twin1 == «twin2¦twin1») barrier(); sink[t] = a[t ^ 1];`},
		"one block": {source: `layout(binding = 4) uniform A { uint twin1, twin2; };
			--- a[t] = t; if (twin1 == «twin2¦twin1») barrier(); sink[t] = a[t ^ 1];`},
		"two lengths": {source: `layout(binding = 4) buffer A { uint twin1[]; }; layout(binding = 5) buffer B { uint twin2[]; };
			--- a[t] = t; if (twin1.length() == «twin2¦twin1».length()) barrier(); sink[t] = a[t ^ 1];`},
		"the subgroup's size": {source: `layout(binding = 4) uniform A { uint subgroup_size; };
			--- a[t] = t; if («subgroup_size¦gl_SubgroupSize» <= 128) barrier(); sink[t] = a[t ^ 1];`},
	} {
		for side, want := range map[string]bool{"bad": false, "good": true} {
			module := bytes.ReplaceAll(pair.compile(t, side), []byte("twin2"), []byte("twin1"))
			if got := allProved(t, module); got != want {
				t.Errorf("%s, %s: proved is %v", name, side, got)
			}
		}
	}
}

func TestSettingLandsOnlyOnWhatItNames(t *testing.T) {
	twins := racePair{source: `layout(binding = 4) uniform A { uint twin1; }; layout(binding = 5) uniform B { uint twin2; };
		layout(binding = 6) buffer C { uint length, items[]; } c;
		--- if (t < twin1) barrier(); if (t < twin2) barrier(); if (t < c.items.length()) barrier();`}
	module := bytes.ReplaceAll(twins.compile(t, ""), []byte("twin2"), []byte("twin1"))
	for flags, want := range map[string]int{
		"": 3, "--input=twin1=64": 1, "--assume=twin1>=64": 1, "--input=binding4[0]=64": 2, "--assume=binding5[0]>=64": 2,
		"--input=binding4[0]=64 --input=binding5[0]=3": 2, "--assume=c.length>=64": 3, "--assume=c.items.length>=64": 2,
	} {
		if got := findings(t, module, "", under(t, strings.Fields(flags)...)); len(got) != want {
			t.Errorf("%q: want %d divergent barriers, got %s", flags, want, summary(got))
		}
	}
}
