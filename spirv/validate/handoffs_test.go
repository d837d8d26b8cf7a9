package validate_test

import (
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
)

const handOffMacros = `
#define PUBLISH(scope, classes, order) atomicStore(flag, 1u, gl_Scope##scope, gl_StorageSemantics##classes, order)
#define AWAIT(scope, classes, order) while (atomicLoad(flag, gl_Scope##scope, gl_StorageSemantics##classes, order) == 0u) {}
#define RELEASE gl_SemanticsRelease
#define ACQUIRE gl_SemanticsAcquire
`

// messagePassing has the last invocation hand a[0] to the first.
func messagePassing(name, publish, await, want string) racePair {
	return racePair{name: name, want: want, unproven: true, source: handOffMacros + `--- if (t == 0) flag = 0; barrier();
		if (t == 63) { a[0] = 5; ` + publish + ` }
		if (t == 0) { ` + await + ` sink[0] = a[0]; }`}
}

func TestHandOffsWithinAWorkgroup(t *testing.T) {
	const publish, await = "PUBLISH(Workgroup, Shared, RELEASE);", "AWAIT(Workgroup, Shared, ACQUIRE)"
	const relaxedPublish, relaxedAwait = "PUBLISH(Workgroup, None, 0);", "AWAIT(Workgroup, None, 0)"
	testPairs(t, []racePair{
		messagePassing("release", "«"+relaxedPublish+"¦"+publish+"»", await, certain+".*nothing releases"),
		messagePassing("acquire", publish, "«"+relaxedAwait+"¦"+await+"»", certain+".*nothing acquires"),
		messagePassing("class", "PUBLISH(Workgroup, «Buffer¦Shared», RELEASE);", await, certain+".*does not name"),
		messagePassing("fences", "«¦memoryBarrierShared();»"+relaxedPublish, relaxedAwait+"«¦memoryBarrierShared();»",
			certain+".*more than one release"),
		messagePassing("fence on the wrong side", "«¦memoryBarrierShared();»"+relaxedPublish+"«memoryBarrierShared();¦»", await,
			certain+".*nothing releases"),
		messagePassing("scope of a fence", "«subgroupMemoryBarrierShared¦memoryBarrierShared»();"+relaxedPublish, await,
			"data-race.*the scope of a fence"),
		messagePassing("an ordered atomic is no fence",
			"«atomicAdd(a[1], 1u, gl_ScopeWorkgroup, gl_StorageSemanticsShared, RELEASE)¦memoryBarrierShared()»;"+relaxedPublish,
			await, certain+".*nothing releases"),
		{name: "release sequence", unproven: true, want: "data-race: read after write on a", source: handOffMacros + `
			--- if (t == 0) flag = 0; barrier();
			if (t == 63) { a[0] = 5; ` + publish + ` }
			if (t == 0) { ` + relaxedAwait + ` «atomicStore(flag, 2u, gl_ScopeWorkgroup, 0, 0)¦atomicAdd(flag, 1u)»; }
			if (t == 40) { while (atomicOr(flag, 0u) != 2u) {} memoryBarrierShared(); sink[0] = a[0]; }`},
		{name: "lock", unproven: true, want: "data-race.* on a.*nothing releases", source: `layout(local_size_x = 512) in;
			--- if (t == 0) { flag = 0; a[0] = 0; } barrier();
			while (atomicCompSwap(flag, 0u, 1u) != 0u) {}
			memoryBarrierShared(); a[0] += t; «¦memoryBarrierShared();» atomicExchange(flag, 0u);`},
		{name: "lock by a load and a store", unproven: true, want: "data-race.* on a", source: handOffMacros + `
			--- if (t == 0) { flag = 0; a[0] = 0; } barrier();
			«while (atomicOr(flag, 0u) != 0u) {} atomicExchange(flag, 1u);¦while (atomicExchange(flag, 1u) != 0u) {}»
			memoryBarrierShared(); a[0] += t; memoryBarrierShared(); atomicExchange(flag, 0u);`},
		{name: "lock around a subgroup operation", unproven: true, want: "data-race.* on a", source: `
			if (t == 0) { flag = 0; a[0] = 0; } barrier();
			for (bool done = false; !done;) {
				if (atomicCompSwap(flag, 0u, 1u) != 0u) continue;
				memoryBarrierShared(); if (subgroupElect()) a[0] += t; «¦memoryBarrierShared();»
				atomicExchange(flag, 0u); done = true;
			}`},
		{name: "a flag that is read and ignored", unproven: true, want: "data-race.* on a", source: handOffMacros + `
			--- if (t == 0) flag = 0; barrier();
			if (t == 0) { a[0] = 5; ` + publish + ` }
			if (t == 63 && atomicLoad(flag, gl_ScopeWorkgroup, gl_StorageSemanticsShared, ACQUIRE) «>=¦>» 0u) sink[0] = a[0];`},
		{name: "chain through subgroups", unproven: true, want: weak + ".*read after write on a", source: `
			#extension GL_KHR_shader_subgroup_arithmetic : require
			--- if (t == 0) flag = 0; barrier();
			a[t] = t; «¦subgroupBarrier();» uint ticket = 0;
			if (subgroupElect()) ticket = atomicAdd(flag, 1u, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
			ticket = subgroupMax(ticket); subgroupBarrier();
			if (ticket == gl_NumSubgroups - 1) sink[t] = a[63 - t];`},
		{name: "scope of atomics", want: certain + ".*too narrow a scope", source: `#pragma use_vulkan_memory_model
			--- if (t == 0) flag = 0; barrier(); atomicAdd(flag, 1u, gl_Scope«Subgroup¦Workgroup», 0, 0);`},
		{name: "endless loop", unproven: true, want: gaveUp + "this loop can never end", source: handOffMacros + `
			--- if (t == 0) flag = 0; barrier();
			if (t == 63) { a[0] = 5; «¦PUBLISH(Workgroup, Shared, RELEASE)»; }
			if (t == 0) { ` + await + ` sink[0] = a[0]; }`},
	})
}

func TestAHandOffOnABufferAsksForCoherent(t *testing.T) {
	pair := racePair{source: handOffMacros + `layout(binding = 4) «¦coherent» buffer Mail { uint mail; };
		--- if (t == 0) flag = 0; barrier();
		if (t == 63) { mail = 5; PUBLISH(Workgroup, Buffer, RELEASE); }
		if (t == 0) { AWAIT(Workgroup, Buffer, ACQUIRE) sink[0] = mail; }`}
	for side, want := range map[string]bool{"bad": true, "good": false} {
		got := summary(raceFindings(t, pair.compile(t, side)))
		if strings.Contains(got, "note data-race: mail is handed") != want || strings.Contains(got, "error") {
			t.Errorf("%s: %s", side, got)
		}
	}
}

func TestSplitBarriersAreFollowed(t *testing.T) {
	const arrive, wait = "OpControlBarrierArriveINTEL %c2 %c2 %release\n", "OpControlBarrierWaitINTEL %c2 %c2 %acquire\n"
	const write, read = "OpStore %own %t\n", "%value = OpLoad %uint %other\n"
	for body, races := range map[string]bool{
		write + arrive + wait + read: false,
		arrive + write + wait + read: true,
		write + arrive + read + wait: true,
	} {
		module := judge.Assemble(t, `OpCapability Shader
			OpCapability SplitBarrierINTEL
			OpExtension "SPV_INTEL_split_barrier"
			OpMemoryModel Logical GLSL450
			OpEntryPoint GLCompute %main "main" %index
			OpExecutionMode %main LocalSize 64 1 1
			OpDecorate %index BuiltIn LocalInvocationIndex
			%void = OpTypeVoid
			%uint = OpTypeInt 32 0
			%c2 = OpConstant %uint 2
			%c63 = OpConstant %uint 63
			%c64 = OpConstant %uint 64
			%acquire = OpConstant %uint 258
			%release = OpConstant %uint 260
			%array = OpTypeArray %uint %c64
			%whole = OpTypePointer Workgroup %array
			%word = OpTypePointer Workgroup %uint
			%input = OpTypePointer Input %uint
			%signature = OpTypeFunction %void
			%index = OpVariable %input Input
			%tile = OpVariable %whole Workgroup
			%main = OpFunction %void None %signature
			%entry = OpLabel
			%t = OpLoad %uint %index
			%mirrored = OpISub %uint %c63 %t
			%own = OpAccessChain %word %tile %t
			%other = OpAccessChain %word %tile %mirrored
			`+body+"OpReturn\nOpFunctionEnd\n", "vulkan1.1")
		got := summary(raceFindings(t, module))
		if strings.Contains(got, "error data-race") != races || strings.Contains(got, "not-analyzed") {
			t.Errorf("%s: %s", body, got)
		}
	}
}
