package validate_test

import "testing"

// compacting begins the shaders that give each invocation which keeps its value a slot.
const compacting = `
	#extension GL_KHR_shader_subgroup_ballot : require
	#extension GL_KHR_shader_subgroup_arithmetic : require
	#extension GL_KHR_shader_subgroup_shuffle : require
	shared uint a[1024], count, other, counts[16]; shared uvec4 ballots[16];
	layout(binding = 4) buffer Queue { uint head, tail, heads[2], items[]; };
	#define keep ((source[t] & 1) != 0)
	#define RESET { if (t == 0) count = 0; barrier(); }
	#define BELOW(of) uint base = 0, total = 0; for (uint i = 0; i < gl_NumSubgroups; i++) { if (i == gl_SubgroupID) base = total; total += of; }
	#define BITS subgroupBallotBitCount
	#define RANK subgroupBallotExclusiveBitCount
	#define VOTE uvec4 b = subgroupBallot(keep);
	#define POST if (subgroupElect()) counts[gl_SubgroupID] = BITS(b);
	--- `

// In each of these the bad one races for some inputs, and the good one is proved.
var ticketPairs = []racePair{
	{name: "a ticket", source: "RESET; if (keep) a[atomicAdd(count, «0¦1»)] = t;"},
	{name: "in a buffer", source: "if (keep) items[atomicAdd(tail, 1) «/ 2¦»] = t;"},
	{name: "two slots each", source: "RESET; uint i = atomicAdd(count, «1¦2»); a[i] = t; a[i + 1] = t;"},
	{name: "records", source: "RESET; uint i = 3 * atomicAdd(count, 1); a[i] = t; a[i + «3¦2»] = t;"},
	{name: "the slot before", source: "RESET; uint i = atomicAdd(count, 2); a[i + 1] = t; a[i + «3¦2»] = t;"},
	{name: "plus its id", source: "RESET; a[atomicAdd(count, 1) + «t¦n»] = t;"},
	{name: "two counters", source: "a[atomicAdd(count, 1)] = t; if (keep) a[atomicAdd(«other¦count», 1)] = t;"},
	{name: "two members", source: "items[atomicAdd(tail, 1)] = t; if (keep) items[atomicAdd(«head¦tail», 1)] = t;"},
	{name: "a counter for each", source: "items[atomicAdd(heads[«t¦n» & 1], 1)] = t;"},
	{name: "two elements", source: "items[atomicAdd(heads[n & 1], 1)] = t; items[atomicAdd(heads[«m¦n» & 1], 1)] = t;"},
	{name: "given back", source: "RESET; a[atomicAdd(count, 1)] = t; if (keep) atomicAdd(«count¦other», -1);"},
	{name: "given back first", source: "RESET; if (keep) atomicAdd(count, «-1¦1»); a[atomicAdd(count, 1)] = t;"},
	{name: "any amount", source: "RESET; a[atomicAdd(count, 1)] = t; atomicAdd(count, source[t]«¦ & 7»);"},
	{name: "exchanged", source: "items[atomicAdd(tail, 1)] = t; if (keep) atomicExchange(«tail¦head», 0);"},
	{name: "one of two exchanged", source: `atomicAdd(heads[0], 1); items[atomicAdd(heads[«n & 1¦0»], 1)] = t;
		a[atomicAdd(heads[0], 1)] = t; atomicExchange(heads[1], 0);`},
	{name: "clamped", source: "RESET; a[atomicAdd(count, 1)] = t; atomicMin(«count¦other», 8);"},
	{name: "reset between", source: "RESET; uint i = atomicAdd(count, 1); barrier(); «RESET;¦» a[atomicAdd(count, 1)] = t; a[i] = t;"},
	{name: "reset on a later trip", source: `RESET; for (uint k = 0; k < n; k++) { items[atomicAdd(count, 1)] = t;
		barrier(); if (k == 40 && t == 0) «count¦other» = 0; barrier(); }`},
	{name: "reset on each trip", source: "for (uint k = 0; k < n; k++) { RESET; if (keep) a[atomicAdd(count, 1)] = t; «¦barrier();» }"},
	{name: "in a loop of its own", source: "RESET; for (uint k = 0; k < source[t]; k++) a[atomicAdd(count, 1) «+ k¦»] = t;"},
	{name: "used without one", source: "RESET; uint i = 0; if (keep) i = atomicAdd(count, 1); barrier(); «¦if (keep)» a[i] = t;"},
	{name: "read back", source: "RESET; a[atomicAdd(count, 1)] = t; «¦barrier();» sink[t] = a[t];"},
	{name: "passed on", source: "RESET; uint i = atomicAdd(count, 1); a[«subgroupShuffle(i, 0)¦i»] = t;"},
	{name: "a count is not what was stored", source: `VOTE; if (t == 0) count = 1; barrier(); if (t == 0) atomicAdd(count, «1¦0»);
		barrier(); a[atomicAdd(count, 1) + RANK(b) * 0] = t; barrier(); a[«count == 1 ? t : 0¦t»] = t;`},
}

var ballotPairs = []racePair{
	{name: "a range for each subgroup", source: "VOTE; if («true¦keep») a[gl_SubgroupID * gl_SubgroupSize + RANK(b)] = t;"},
	{name: "no range", source: "VOTE; if (keep«¦ && gl_SubgroupID == 0») a[RANK(b)] = t;"},
	{name: "a range too short", source: "VOTE; if (keep) a[gl_SubgroupID * (gl_SubgroupSize«- 1¦») + RANK(b)] = t;"},
	{name: "counts", source: "VOTE; POST; «¦barrier();» BELOW(counts[i]); if (keep) a[base + RANK(b)] = t;"},
	{name: "another vote", source: "VOTE; POST; barrier(); BELOW(counts[i]); if («source[t] > 1¦keep») a[base + RANK(b)] = t;"},
	{name: "the opposite vote", source: "VOTE; POST; barrier(); BELOW(counts[i]); if («!¦»keep) a[base + RANK(b)] = t;"},
	{name: "another's count", source: "VOTE; POST; barrier(); BELOW(counts[«0¦i»]); if (keep) a[base + RANK(b)] = t;"},
	{name: "ballots", source: `VOTE; if (gl_SubgroupInvocationID == 0) ballots[gl_SubgroupID] = «subgroupBallot(source[t] > 1)¦b»;
		barrier(); BELOW(BITS(ballots[i])); if (keep) a[base + RANK(b)] = t;`},
	{name: "sums", source: `uint one = keep ? 1 : 0, sum = subgroupAdd(one), rank = subgroupExclusiveAdd(one);
		if (subgroupElect()) counts[gl_SubgroupID] = sum «/ 2¦»; barrier(); BELOW(counts[i]); if (keep) a[base + rank] = t;`},
	{name: "not all post", source: "VOTE; «if (source[gl_SubgroupID] > 1)¦» POST; barrier(); BELOW(counts[i]); if (keep) a[base + RANK(b)] = t;"},
	{name: "perhaps none posts", source: "VOTE; «if (n > 1)¦» POST; barrier(); BELOW(counts[i]); if (keep) a[base + RANK(b)] = t;"},
	{name: "overwritten", source: `VOTE; POST; barrier(); if (t == 0 && n > 1) «counts[m]¦other» = 0;
		barrier(); BELOW(counts[i]); if (keep) a[base + RANK(b)] = t;`},
	{name: "changed by an atomic", source: `VOTE; POST; barrier(); atomicAnd(«counts[0]¦other», n);
		barrier(); BELOW(counts[i]); if (keep) a[base + RANK(b)] = t;`},
	{name: "overwritten on a later trip", source: `VOTE; POST; for (uint k = 0; k < n; k++) { barrier(); BELOW(counts[i]);
		if (keep) a[base + RANK(b)] = t; barrier(); if (k == 40 && t == 0) «counts[0]¦other» = 0; }`},
	{name: "the last trip's counts", source: `uint done = 0; for (uint k = 0; k < n; k++) { bool mine = source[64 * k + t] == m;
		uvec4 b = subgroupBallot(mine); «if (k < 40)¦» POST; barrier(); BELOW(counts[i]);
		if (mine) a[done + base + RANK(b)] = t; done += total; barrier(); }`},
	{name: "posted on the first trip only", source: `if (t == 0) other = «0¦1»; barrier(); uint x = 1; VOTE; if (b.x != 0) sink[t] = 0;
		for (uint k = 0; k < n; k++) { a[t * x] = t; x = other; barrier(); if (x == 0) { if (t == 0) other = 1; barrier(); } }
		if (b.y != 0) a[t] = 0;`},
	{name: "a ballot for each selector", source: `if (keep) { uvec4 b; uint v = t, i = 0;
		switch (source[t]) { case 0: v += 100; default: «b = subgroupBallot(true);¦v++;» } «¦b = subgroupBallot(true);»
		if (subgroupElect()) i = atomicAdd(tail, BITS(b)); items[subgroupBroadcastFirst(i) + RANK(b)] = v; }`},
	{name: "ballots of two halves", source: `uvec4 b; «if (source[t] > 7) b = subgroupBallot(keep); else¦» b = subgroupBallot(keep);
		if (keep) a[gl_SubgroupID * gl_SubgroupSize + RANK(b)] = t;`},
	{name: "one ticket for a subgroup", source: `RESET; VOTE; uint i = 0; if (subgroupElect()) i = atomicAdd(count, «1¦BITS(b)»);
		i = subgroupBroadcastFirst(i); if (keep) a[i + RANK(b)] = t;`},
	{name: "drawn by another", source: `RESET; VOTE; uint i = 0; if (gl_SubgroupInvocationID == «1¦0») i = atomicAdd(count, BITS(b));
		i = subgroupShuffle(i, 0); if (keep) a[i + RANK(b)] = t;`},
	{name: "taken from another", source: `RESET; VOTE; uint i = 0; if (subgroupElect()) i = atomicAdd(count, BITS(b));
		i = subgroupShuffle(i, «1¦0»); if (keep) a[i + RANK(b)] = t;`},
	{name: "not passed on", source: `VOTE; uint i = 0; if (subgroupElect()) i = atomicAdd(tail, BITS(b));
		«¦i = subgroupBroadcastFirst(i);» if (keep) items[i + RANK(b)] = t;`},
	{name: "without a rank", source: `VOTE; uint i = 0; if (subgroupElect()) i = atomicAdd(tail, BITS(b));
		i = subgroupBroadcastFirst(i); if (keep) items[i «¦+ RANK(b)»] = t;`},
	{name: "among those who keep", source: `if (keep) { uvec4 b = subgroupBallot(true); uint i = 0;
		if (subgroupElect()«&& source[t] > 7¦») i = atomicAdd(tail, BITS(b)); items[subgroupBroadcastFirst(i) + RANK(b)] = t; }`},
	{name: "the leader has left", source: `VOTE; uint i = 0; if (subgroupElect()) i = atomicAdd(tail, BITS(b));
		«¦i = subgroupBroadcastFirst(i);» if (keep) items[«subgroupBroadcastFirst(i)¦i» + RANK(b)] = t;`},
}

func TestOnlyRightCompactionIsProved(t *testing.T) {
	for _, pair := range append(ticketPairs, ballotPairs...) {
		pair.source = compacting + pair.source + " barrier(); sink[t] = a[t];" // or the optimiser drops the stores
		t.Run(pair.name, pair.provesOnlyTheGood)
	}
}

func TestCountThatIsTooDearToFollowCostsNoProof(t *testing.T) {
	dear := racePair{source: compacting + `uint hash = source[t];
		for (uint i = 0; i < 200; i++) for (uint j = 0; j < 200; j++) hash = hash * 31 ^ j;
		a[t] = hash; barrier(); uint votes = BITS(subgroupBallot(a[0] > t));
		for (uint s = 1; s < 64; s *= 2) { if (votes > 0) sink[t ^ s] = t; SYNC(Workgroup, Workgroup, Buffer, 0); }`}
	if !allProved(t, dear.compile(t, "")) {
		t.Error("not proved")
	}
}
