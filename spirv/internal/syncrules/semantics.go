package syncrules

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

const (
	acquiring = spirv.Acquire | spirv.AcquireRelease
	releasing = spirv.Release | spirv.AcquireRelease
	modelBits = spirv.OutputMemory | spirv.MakeAvailable | spirv.MakeVisible | spirv.Volatile
)

func (c *Checker) semantics(s spirv.Semantics) {
	if s&spirv.UniformMemory != 0 && !c.shader {
		c.fail("", "UniformMemory needs the capability Shader")
	}
	if s&modelBits != 0 && !c.model {
		c.fail("", "%v needs the capability VulkanMemoryModel", s&modelBits)
	}
	order := s.Order()
	if order&(order-1) != 0 {
		c.fail("MemorySemantics-10865", "semantics may name one order, not %v", order)
	}
	if s&acquiring != 0 && (c.op == grammar.OpAtomicStore || c.op == grammar.OpAtomicFlagClear) {
		c.fail("MemorySemantics-10867", "a store cannot be %v", s&acquiring)
	}
	if s&releasing != 0 && c.op == grammar.OpAtomicLoad {
		c.fail("MemorySemantics-10868", "a load cannot be %v", s&releasing)
	}
	if c.strict {
		c.vulkanSemantics(s)
	}
	if s&spirv.MakeAvailable != 0 && s&releasing == 0 {
		c.fail("MemorySemantics-10872", "MakeAvailable needs Release or AcquireRelease")
	}
	if s&spirv.MakeVisible != 0 && s&acquiring == 0 {
		c.fail("MemorySemantics-10873", "MakeVisible needs Acquire or AcquireRelease")
	}
	if s&spirv.Volatile != 0 && c.op.Class() != grammar.ClassAtomic {
		c.fail("MemorySemantics-13551", "only an atomic can be Volatile")
	}
}

func (c *Checker) vulkanSemantics(s spirv.Semantics) {
	if s&spirv.SequentiallyConsistent != 0 {
		c.fail("MemorySemantics-10866", "Vulkan does not allow SequentiallyConsistent; AcquireRelease means the same there")
	}
	switch order, classes := s.Order(), s.Classes(); {
	case order == 0 && c.op == grammar.OpMemoryBarrier:
		c.fail("MemorySemantics-10869", "a memory barrier needs an order: Acquire, Release or AcquireRelease")
	case order != 0 && classes == 0:
		c.fail("MemorySemantics-10870", "%v needs a storage class to order: UniformMemory, WorkgroupMemory, ImageMemory or OutputMemory", order)
	case order == 0 && classes != 0:
		c.fail("MemorySemantics-10871", "%v needs an order: Acquire, Release or AcquireRelease", classes)
	}
	if c.op == grammar.OpControlBarrierArriveINTEL && s&acquiring != 0 {
		c.fail("MemorySemantics-13556", "arriving at a split barrier can be relaxed or Release, not %v", s&acquiring)
	}
	if c.op == grammar.OpControlBarrierWaitINTEL && s&releasing != 0 {
		c.fail("MemorySemantics-13557", "waiting at a split barrier can be relaxed or Acquire, not %v", s&releasing)
	}
}

func (c *Checker) orderAtScope(memory spirv.Scope, s spirv.Semantics) {
	if c.strict && memory == spirv.Invocation && s.Order() != 0 {
		c.fail("None-04641", "Invocation memory scope allows no order, but has %v", s.Order())
	}
}

// unequal checks the semantics of a compare-exchange that fails, which only loads.
// Like spirv-val, it takes Equal semantics that are not known for relaxed ones.
func (c *Checker) unequal(s, equal spirv.Semantics) {
	if s&releasing != 0 {
		c.fail("UnequalMemorySemantics-10875", "the Unequal semantics cannot be %v", s&releasing)
	}
	if s&^equal&spirv.SequentiallyConsistent != 0 || s&spirv.Acquire != 0 && equal.Order() == 0 {
		c.fail("UnequalMemorySemantics-10876", "the Unequal semantics (%v) cannot be stronger than the Equal ones (%v)", s, equal)
	}
	if !c.strict {
		return
	}
	if extra := (s &^ equal).Classes(); extra != 0 {
		c.fail("UnequalMemorySemantics-10877", "the Unequal semantics have %v, which the Equal ones lack", extra)
	}
	if s&^equal&spirv.MakeVisible != 0 {
		c.fail("UnequalMemorySemantics-10878", "the Unequal semantics have MakeVisible, which the Equal ones lack")
	}
	if (s^equal)&spirv.Volatile != 0 {
		c.fail("UnequalMemorySemantics-10879", "the Equal and Unequal semantics must both be Volatile, or neither")
	}
}
