package corpus

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// surelyLegal reports whether s can stand where the old barrier does. It keeps
// to what every environment takes, so false does not mean illegal.
func (m *mutation) surelyLegal(s barrier.Sync) bool {
	if !s.Fence && s.Execution != spirv.Subgroup &&
		(s.Execution != spirv.Workgroup || !m.onlyInComputeOr(grammar.ExecutionModelKernel, grammar.ExecutionModelTessellationControl)) {
		return false
	}
	return m.legalMemoryScope(s) && m.legalSemantics(s)
}

func (m *mutation) legalMemoryScope(s barrier.Sync) bool {
	vulkanModel := m.declared[grammar.CapabilityVulkanMemoryModel]
	switch s.Memory {
	case spirv.Invocation:
		return s.Semantics == 0
	case m.old.Memory:
		return true
	case spirv.Subgroup:
		return !m.env.Vulkan() || m.env.Version() > grammar.V1_0
	case spirv.Workgroup:
		return m.onlyInComputeOr(grammar.ExecutionModelKernel) || vulkanModel && m.onlyInComputeOr(grammar.ExecutionModelTessellationControl)
	case spirv.QueueFamily:
		return vulkanModel
	case spirv.Device:
		return !vulkanModel || m.declared[grammar.CapabilityVulkanMemoryModelDeviceScope]
	}
	return false
}

func (m *mutation) legalSemantics(s barrier.Sync) bool {
	bits := s.Semantics
	switch {
	case bits == 0:
		return !s.Fence
	case bits&spirv.UniformMemory != 0 && m.declared[grammar.CapabilityKernel],
		bits&(makeBits|spirv.OutputMemory) != 0 && !m.declared[grammar.CapabilityVulkanMemoryModel],
		bits&spirv.MakeAvailable != 0 && !bits.Releases(),
		bits&spirv.MakeVisible != 0 && !bits.Acquires():
		return false
	}
	return bits.Classes() != 0 && slices.Contains([]spirv.Semantics{spirv.Acquire, spirv.Release, spirv.AcquireRelease}, bits.Order())
}

// changeOperand gives one operand another legal value.
//
// That preserves behaviour if the new barrier waits for the same invocations
// and covers the old: it asks no more of control flow, and loses no ordering.
func (m *mutation) changeOperand() bool {
	s := m.old.Sync
	switch m.below(5) {
	case 0:
		if !s.Fence {
			s.Execution = pick(m.random, spirv.Workgroup, spirv.Subgroup)
		}
	case 1:
		s.Memory = pick(m.random, spirv.Device, spirv.QueueFamily, spirv.Workgroup, spirv.Subgroup, spirv.Invocation)
	case 2:
		s.Semantics = s.Semantics&^s.Semantics.Order() | pick(m.random, spirv.Acquire, spirv.Release, spirv.AcquireRelease)
	case 3:
		s.Semantics ^= pick(m.random, spirv.UniformMemory, spirv.WorkgroupMemory, spirv.ImageMemory, spirv.OutputMemory, spirv.MakeAvailable, spirv.MakeVisible)
	default:
		s.Semantics = 0
		for !m.oneIn(4) {
			s.Semantics |= spirv.AcquireRelease | pick(m.random, spirv.UniformMemory, spirv.WorkgroupMemory, spirv.ImageMemory)
		}
	}
	if s == m.old.Sync || !m.surelyLegal(s) {
		return false
	}
	m.replace(m.at, s)
	return m.done(m.env.Vulkan() && s.Execution == m.old.Execution && s.Covers(m.old.Sync), "changed %v to %v", m.old.Sync, s)
}

// breakOperand gives one operand a value that the environment forbids.
func (m *mutation) breakOperand() bool {
	old, vulkan := m.old.Sync, m.env.Vulkan()
	withMemory := func(scope spirv.Scope) barrier.Sync { s := old; s.Memory = scope; return s }
	withSemantics := func(bits spirv.Semantics) barrier.Sync { s := old; s.Semantics = bits; return s }
	classes, vulkanModel := old.Semantics.Classes(), m.declared[grammar.CapabilityVulkanMemoryModel]
	type breach struct {
		name    string
		applies bool
		barrier.Sync
	}
	b := pick(m.random,
		breach{"no-such-scope", true, withMemory(spirv.ShaderCall + 1)},
		breach{"two-orders", true, withSemantics(classes | spirv.Acquire | spirv.Release)},
		breach{"volatile-barrier", true, withSemantics(old.Semantics | spirv.Volatile)},
		breach{"make-without-model", !vulkanModel, withSemantics(old.Semantics | makeBits)},
		breach{"queue-family-without-model", !vulkanModel, withMemory(spirv.QueueFamily)},
		breach{"device-execution", vulkan && !old.Fence, control(spirv.Device, old.Memory, old.Semantics)},
		breach{"cross-device-memory", vulkan, withMemory(spirv.CrossDevice)},
		breach{"sequentially-consistent", vulkan, withSemantics(classes | spirv.SequentiallyConsistent)},
		breach{"order-without-class", vulkan, withSemantics(spirv.AcquireRelease)},
		breach{"class-without-order", vulkan && classes != 0, withSemantics(classes)},
	)
	if !b.applies {
		return false
	}
	m.replace(m.at, b.Sync)
	m.Valid, m.Kind, m.Fault = false, Invalid, b.name
	m.Rules, m.NativeRules = []string{"barrier-operands"}, []string{"barrier-operands"}
	return m.done(false, "changed %v to %v", old, b.Sync)
}

// split takes a barrier apart, by storage class or into its waiting and its ordering.
func (m *mutation) split() bool {
	old := m.old.Sync
	var parts []barrier.Sync
	var preserves bool
	if old.Fence || m.oneIn(2) {
		// Where all who are ordered also wait for each other, each part orders
		// its class unaided. Further away it takes a flag, and one barrier
		// that names both the flag's class and the data's.
		preserves = !old.Fence && old.Execution == spirv.Workgroup && old.Memory == spirv.Workgroup
		for rest := old.Semantics.Classes(); rest != 0; rest &= rest - 1 {
			part := old
			part.Semantics = old.Semantics&^old.Semantics.Classes() | rest&-rest
			parts = append(parts, part)
		}
	} else {
		// A control barrier links the fences on either side of it, and each
		// fence has all the semantics for links through atomics.
		preserves = true
		ordering := fence(old.Memory, old.Semantics)
		parts = []barrier.Sync{ordering, control(old.Execution, old.Memory, 0), ordering}
	}
	if len(parts) < 2 || slices.ContainsFunc(parts, func(s barrier.Sync) bool { return !m.surelyLegal(s) }) {
		return false
	}
	m.replace(m.at, parts...)
	return m.done(preserves && m.env.Vulkan(), "split %v into %v", old, parts)
}

// fuse merges the barrier and the next of its block into one that covers both.
//
// That preserves behaviour if it is a workgroup barrier and only private work
// stood between the two: to every other invocation they were in one place. The
// exception is that it takes two instructions to make a write visible and then
// available beyond the workgroup.
func (m *mutation) fuse() bool {
	if m.number+1 == len(m.barriers) {
		return false
	}
	next := m.barriers[m.number+1]
	nextAt := m.module.At(next.Offset)
	if _, end := m.blockAround(m.at); nextAt.Index() > end.Index() {
		return false
	}
	joined, kept, dropped := next.Sync, nextAt, m.at
	if !m.old.Fence && (next.Fence || m.old.Execution == spirv.Workgroup) {
		joined, kept, dropped = m.old.Sync, m.at, nextAt
	}
	if joined.Semantics = m.old.Semantics | next.Semantics; joined.Semantics.Acquires() && joined.Semantics.Releases() {
		joined.Semantics = joined.Semantics&^joined.Semantics.Order() | spirv.AcquireRelease
	}
	for _, joined.Memory = range []spirv.Scope{m.old.Memory, next.Memory} {
		if !joined.Covers(m.old.Sync) || !joined.Covers(next.Sync) || !m.surelyLegal(joined) {
			continue
		}
		m.editor.Inst(dropped).Delete()
		m.replace(kept, joined)
		local := func(s spirv.Scope) bool { return s == spirv.Workgroup || s == spirv.Subgroup || s == spirv.Invocation }
		preserves := m.env.Vulkan() && !joined.Fence && joined.Execution == spirv.Workgroup &&
			m.onlyPrivateWork(m.at.Index()+1, nextAt.Index()) &&
			(joined.Semantics&makeBits == 0 || local(m.old.Memory) && local(next.Memory))
		return m.done(preserves, "fused %v and %v into %v", m.old.Sync, next.Sync, joined)
	}
	return false
}
