package validate_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/driver"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/racers"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// In these templates, ‹a¦b› are ways to do the same, and all but the first of «a¦b» are slips.
const (
	compactionTrips = 4
	compactionFrame = `#version 450
		#extension GL_KHR_shader_subgroup_ballot : require
		#extension GL_KHR_shader_subgroup_arithmetic : require
		#extension GL_KHR_shader_subgroup_shuffle : require
		layout(local_size_x = ‹64¦32¦48›) in;
		layout(binding = 0) readonly buffer Source { uint source[]; };
		layout(binding = 1) buffer Slots { uint slots[]; };
		layout(binding = 2) buffer Sink { uint sink[]; };
		layout(push_constant) uniform Push { uint n; };
		shared uint a[2048], count, counts[16]; shared uvec4 ballots[16];
		#define t gl_LocalInvocationIndex
		#define FIRST ‹subgroupElect()¦(gl_SubgroupInvocationID == 0)›
		void main() {
			if (t == 0) count = 0;
			barrier();
			uint done = 0;
			for (uint k = 0; k < ‹n¦2¦1›; k++) {
				uint x = source[64 * k + t], slot = 0;
				bool keep = ‹(x & 1) != 0¦x > 3 && t != 5¦x < n || x == 7¦t % 3 != 0›;
				BODY
				if («keep¦true¦x > 2¦!keep») {
					slot = ‹slot¦2 * slot + 1¦slot + n› «¦+ (t & 1)¦- gl_SubgroupID»;
					slots[64 * k + t] = slot;
					if (slot < 2048) a[slot] = t;
				}
				END
			}
			barrier();
			sink[t] = a[t];
		}`
	tallied = `‹uvec4 b = subgroupBallot(«keep¦x > 4»); uint sum = subgroupBallotBitCount(b), rank = subgroupBallotExclusiveBitCount(b);
		¦uint one = «keep¦x > 4» ? 1 : 0, sum = subgroupAdd(one), rank = subgroupExclusiveAdd(one); uvec4 b = subgroupBallot(keep);›`
	below = `«¦if (x == 2) counts[0] = 0; barrier();¦if (k == 3) atomicAnd(counts[1], 1); barrier();»
		uint base = 0, total = 0;
		for (uint i = 0; i < gl_NumSubgroups; i++) ‹{ if (i == gl_SubgroupID) base = total; total += COUNT; }
			¦{ if (i < gl_SubgroupID «¦/ 2») base += COUNT; total += COUNT; }›
		slot = done + «base¦base / 2¦total» + «rank¦rank / 2¦0»; done += total;`
)

var compactionBodies = []string{
	`if (keep) slot = atomicAdd(count, «1¦0¦x & 1¦x & 2»); «¦if (x == 6) atomicAdd(count, -1);¦atomicAnd(count, 15);»`,
	tallied + `if («FIRST¦t == 0¦FIRST && x != 1») slot = atomicAdd(count, «sum¦1¦sum / 2»);
		slot = «‹subgroupBroadcastFirst(slot)¦subgroupShuffle(slot, 0)›¦subgroupShuffle(slot, 1)¦slot» + «rank¦0»;`,
	`if (keep) { uvec4 b = subgroupBallot(«true¦x > 4»);
		if («subgroupElect()¦gl_SubgroupInvocationID == 0») slot = atomicAdd(count, subgroupBallotBitCount(b));
		«¦if (x != 3)» slot = subgroupBroadcastFirst(slot) + subgroupBallotExclusiveBitCount(b); }`,
	tallied + `slot = gl_SubgroupID * «gl_SubgroupSize¦2¦(gl_SubgroupSize - 1)» + rank; barrier();`,
	tallied + `if (FIRST «¦&& k < 3¦&& x != 1») counts[gl_SubgroupID] = «sum¦sum / 2¦1»; barrier();` +
		strings.ReplaceAll(below, "COUNT", "counts[«i¦0¦i / 2»]") + "barrier();",
	tallied + `if (FIRST «¦&& k < 3») ballots[gl_SubgroupID] = «b¦b & 0xF¦b.yxzw»; barrier();` +
		strings.ReplaceAll(below, "COUNT", "subgroupBallotBitCount(ballots[«i¦0»])") + "barrier();",
}

var innermostChoice = regexp.MustCompile(`«[^«»‹›]*»|‹[^«»‹›]*›`)

// generateCompaction also reports whether a barrier comes between the stores of two trips.
func generateCompaction(random *rand.Rand) (source string, tripsApart bool) {
	body := compactionBodies[random.IntN(len(compactionBodies))]
	end := [...]string{"", "barrier();", "barrier(); if (t == 0) count = 0; barrier();"}[random.IntN(3)]
	source = strings.NewReplacer("BODY", body, "END", end).Replace(compactionFrame)
	for innermostChoice.MatchString(source) {
		source = innermostChoice.ReplaceAllStringFunc(source, func(choice string) string {
			ways := strings.Split(strings.Trim(choice, "«»‹›"), "¦")
			if strings.HasPrefix(choice, "«") && random.IntN(5) != 0 {
				return ways[0]
			}
			return ways[random.IntN(len(ways))]
		})
	}
	return source, strings.Contains(body+end, "barrier")
}

// slotTakenTwice runs a compaction on a driver, and reports whether two invocations stored to one slot with no barrier between.
func slotTakenTwice(t *testing.T, module []byte, random *rand.Rand, tripsApart bool) bool {
	t.Helper()
	const words, none = 64 * compactionTrips, 2048
	source, slots := make([]uint32, words), make([]uint32, words)
	for i := range words {
		source[i], slots[i] = random.Uint32N(8), none
	}
	dispatch := driver.Dispatch{Module: module, Buffers: [][]uint32{source, slots, make([]uint32, 64)}, Push: []uint32{compactionTrips}}
	takers := map[uint32]int{}
	for i, slot := range driver.Pinned.Run(t, dispatch)[1] {
		if i%64 == 0 && tripsApart {
			clear(takers)
		}
		if taker, taken := takers[slot]; taken && taker != i%64 && slot < none {
			return true
		}
		takers[slot] = i % 64
	}
	return false
}

func TestProvedCompactionsTakeNoSlotTwice(t *testing.T) {
	t.Parallel()
	var tally proofTally
	for seed := range uint64(raceProgramCount(t) / 4) {
		random := rand.New(rand.NewPCG(seed, 0))
		source, tripsApart := generateCompaction(random)
		module := judge.Compile(t, "comp", source)
		if seed%2 == 1 {
			module = judge.Optimize(t, module)
		}
		races, verdict := slotTakenTwice(t, module, random, tripsApart), raceVerdicts(t, module)[racers.Shared]
		if races && verdict == barrier.RacesProved {
			t.Errorf("seed %d: proved, but a slot is taken twice\n%s", seed, source)
		}
		tally.add(races, verdict)
	}
	tally.wantFloors(t, "compactions")
}
