package syncrules

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// HasWorkgroups reports whether a stage's invocations form workgroups in Vulkan.
func HasWorkgroups(stage grammar.ExecutionModel) bool {
	switch stage {
	case grammar.ExecutionModelGLCompute, grammar.ExecutionModelTessellationControl,
		grammar.ExecutionModelTaskNV, grammar.ExecutionModelMeshNV, grammar.ExecutionModelTaskEXT, grammar.ExecutionModelMeshEXT:
		return true
	}
	return false
}

func tracesRays(stage grammar.ExecutionModel) bool {
	return stage >= grammar.ExecutionModelRayGenerationKHR && stage <= grammar.ExecutionModelCallableKHR
}

// barrierStages holds the rules that do not depend on a control barrier's operands.
func (c *Checker) barrierStages() {
	switch {
	case c.split():
		c.onlyIn(func(stage grammar.ExecutionModel) bool {
			return stage == grammar.ExecutionModelGLCompute || stage == grammar.ExecutionModelKernel
		}, "SplitBarrierEXT-13552", "a split barrier")
	case c.p.Version() < grammar.V1_3:
		c.onlyIn(func(stage grammar.ExecutionModel) bool {
			return stage == grammar.ExecutionModelKernel ||
				HasWorkgroups(stage) && stage != grammar.ExecutionModelTaskEXT && stage != grammar.ExecutionModelMeshEXT
		}, "", "before SPIR-V 1.3, a control barrier")
	}
}

func (c *Checker) executionScope(scope spirv.Scope) {
	if scope > spirv.ShaderCall {
		c.fail("", "the execution scope %d is not a scope", scope)
		return
	}
	if !c.vulkan || scope == spirv.Subgroup {
		return
	}
	if scope != spirv.Workgroup {
		vuid := "None-04636"
		if c.split() {
			vuid = "OpControlBarrierArriveEXT-13553"
		}
		c.fail(vuid, "Vulkan allows only Workgroup and Subgroup as the execution scope, not %v", scope)
	}
	subgroupsOnly := func(stage grammar.ExecutionModel) bool {
		return !c.split() && !HasWorkgroups(stage) &&
			stage != grammar.ExecutionModelCallableKHR && stage != grammar.ExecutionModelKernel
	}
	c.onlyIn(func(stage grammar.ExecutionModel) bool { return !subgroupsOnly(stage) },
		"OpControlBarrier-04682", "an execution scope other than Subgroup")
	if scope == spirv.Workgroup {
		c.onlyIn(func(stage grammar.ExecutionModel) bool { return HasWorkgroups(stage) || subgroupsOnly(stage) },
			"None-04637", "Workgroup execution scope")
	}
}

func (c *Checker) memoryScope(scope spirv.Scope) {
	switch {
	case scope > spirv.ShaderCall:
		c.fail("", "the memory scope %d is not a scope", scope)
	case scope == spirv.QueueFamily && !c.model:
		c.fail("", "QueueFamily memory scope needs the capability VulkanMemoryModel")
	case scope == spirv.Device && c.model && !c.deviceScope:
		c.fail("", "under the Vulkan memory model, Device memory scope needs the capability VulkanMemoryModelDeviceScope")
	case !c.vulkan:
	case scope == spirv.CrossDevice:
		c.fail("None-04638", "Vulkan does not allow CrossDevice memory scope")
	case scope == spirv.Subgroup && c.env.Version() == grammar.V1_0 &&
		!c.p.Has(grammar.CapabilitySubgroupBallotKHR) && !c.p.Has(grammar.CapabilitySubgroupVoteKHR):
		c.fail("SubgroupVoteKHR-07951", "in Vulkan 1.0, Subgroup memory scope needs the capability SubgroupBallotKHR or SubgroupVoteKHR")
	case scope == spirv.ShaderCall:
		c.onlyIn(tracesRays, "None-04640", "ShaderCallKHR memory scope")
	case scope == spirv.Workgroup:
		c.onlyIn(HasWorkgroups, "None-07321", "Workgroup memory scope")
		if c.p.MemoryModel == grammar.MemoryModelGLSL450 {
			c.onlyIn(func(stage grammar.ExecutionModel) bool { return stage != grammar.ExecutionModelTessellationControl },
				"ExecutionModel-07320", "without the Vulkan memory model, Workgroup memory scope")
		}
	}
}
