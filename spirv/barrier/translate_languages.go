package barrier

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
)

// lacks refuses a kind of barrier for which a language has only one that more
// invocations would have to reach.
func lacks(language string, s Sync) attempt {
	kind := "subgroup barrier"
	if s.Fence {
		kind = "fence"
	}
	return attempt{note: language + " has no " + kind + ", and a workgroup barrier would have to be reached by every invocation"}
}

// executionOnly explains why a barrier that only waits must order something.
func executionOnly(language string, s Sync) string {
	if s.ordersNothing() {
		return "an exact one is impossible, as " + language + " has no execution-only barrier"
	}
	return ""
}

func spellProposal(s Sync) attempt {
	if !s.waitsFor(spirv.Workgroup) {
		return lacks("the proposal", s)
	}
	var form Form
	bits := s.normal().Semantics
	if bits&spirv.UniformMemory != 0 {
		form = StorageForm
	}
	if bits&spirv.WorkgroupMemory != 0 || form == NoForm {
		form |= WorkgroupForm
	}
	if other := bits.Classes() &^ ordersBuffers &^ ordersShared; other == bits.Classes() && other != 0 {
		return attempt{note: "it cannot order " + classWords(other)}
	}
	return attempt{"workgroupBarrier<" + form.String() + ">()", form.Sync(), executionOnly("the proposal", s)}
}

func spellWGSL(s Sync) attempt {
	if !s.waitsFor(spirv.Workgroup) {
		return lacks("WGSL", s)
	}
	means := wgslForm(s.normal().Semantics)
	calls := nameBits(means.Semantics, []named[spirv.Semantics]{
		{"workgroupBarrier()", spirv.WorkgroupMemory}, {"storageBarrier()", spirv.UniformMemory}, {"textureBarrier()", spirv.ImageMemory},
	})
	return attempt{strings.Join(calls, "; "), means, executionOnly("WGSL", s)}
}

func spellMSL(s Sync) attempt {
	need := s.normal()
	classes := need.Semantics.Classes() &^ spirv.OutputMemory
	flags := func() string {
		names := nameBits(classes, mslFlags[:])
		return "mem_flags::" + cmp.Or(strings.Join(names, " | mem_flags::"), "mem_none")
	}
	switch {
	case s.Fence:
		scope := mslScopes[len(mslScopes)-1]
		wideEnough := func(n named[spirv.Scope]) bool { return order.Includes(n.value, need.Memory) }
		if i := slices.IndexFunc(mslScopes[:], wideEnough); i >= 0 {
			scope = mslScopes[i]
		}
		return attempt{
			"atomic_thread_fence(" + flags() + ", memory_order_seq_cst, " + scope.name + ")",
			Sync{Fence: true, Memory: scope.value, Semantics: spirv.AcquireRelease | classes},
			"impossible before Metal 3.2, which is the first to have a fence",
		}
	case s.Execution == spirv.Subgroup:
		return attempt{code: "simdgroup_barrier(" + flags() + ")", means: mslBarrier(spirv.Subgroup, classes)}
	}
	note := ""
	if classes != 0 && !order.Includes(spirv.Workgroup, need.Memory) {
		classes |= spirv.UniformMemory // the one flag that stands for Device scope
		note = "as the proposal pairs them; Metal itself promises the order only within the threadgroup"
	}
	return attempt{"threadgroup_barrier(" + flags() + ")", mslBarrier(spirv.Workgroup, classes), note}
}

func spellHLSL(s Sync) attempt {
	if s.waitsFor(spirv.Subgroup) {
		return lacks("HLSL", s)
	}
	reachable := s.normal()
	reachable.Semantics &^= order.MakeBits | spirv.OutputMemory
	var a attempt
	for _, b := range builtIns {
		if b.language != LanguageHLSL || b.Fence != s.Fence {
			continue
		}
		a = attempt{code: b.name + "()", means: b.Sync}
		if b.Covers(reachable) {
			break
		}
	}
	a.note = exactInHLSL68(s)
	return a
}

func spellGLSL(s Sync) attempt {
	for _, b := range builtIns {
		if b.language == LanguageGLSL && b.Covers(s) && s.Covers(b.Sync) {
			a := attempt{code: b.name + "()", means: b.Sync}
			if b.Memory == spirv.Subgroup {
				a.note = "needs GL_KHR_shader_subgroup_basic and Vulkan 1.1"
			}
			return a
		}
	}
	means := s.normal()
	means.Semantics = order.OneOrder(means.Semantics)
	// Vulkan's compute shaders lack some scopes, which become the nearest that they have.
	switch {
	case means.Semantics == 0:
		means.Memory = means.Execution
	case means.Memory == spirv.Invocation:
		means.Memory = spirv.Subgroup
	case means.Memory == spirv.CrossDevice || means.Memory >= spirv.ShaderCall:
		means.Memory = spirv.Device
	}
	scope := func(value spirv.Scope) string {
		return glslScopes[slices.IndexFunc(glslScopes[:], func(n named[spirv.Scope]) bool { return n.value == value })].name
	}
	bits := func(set spirv.Semantics, none string) string {
		return cmp.Or(strings.Join(nameBits(set, glslSemantics[:]), " | "), none)
	}
	start, classes := "memoryBarrier(", means.Semantics.Classes()
	if !s.Fence {
		start = "controlBarrier(" + scope(means.Execution) + ", "
	}
	code := start + scope(means.Memory) + ", " + bits(classes, "gl_StorageSemanticsNone") + ", " + bits(means.Semantics&^classes, "gl_SemanticsRelaxed") + ")"
	return attempt{code, means, glslNeeds(means)}
}

// glslNeeds says what a shader must declare to spell out a barrier's operands.
// glslang compiles them without the pragma too, but to an invalid module or
// one whose memory model has changed unasked.
func glslNeeds(s Sync) string {
	switch {
	case s.Memory == spirv.QueueFamily || s.Semantics&(order.MakeBits|spirv.OutputMemory) != 0:
		return "needs GL_KHR_memory_scope_semantics, #pragma use_vulkan_memory_model and Vulkan 1.1"
	case s.Memory == spirv.Subgroup || s.waitsFor(spirv.Subgroup):
		return "needs GL_KHR_memory_scope_semantics and Vulkan 1.1"
	}
	return "needs GL_KHR_memory_scope_semantics"
}
