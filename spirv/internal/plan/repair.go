package plan

import (
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
)

// repair mends one fault of a barrier, or returns it as it is.
type repair struct {
	reason string
	mend   func(p *Plan, d *draft, s order.Sync) order.Sync
}

var repairs = []repair{
	{
		// No Vulkan driver has ever waited for more than a workgroup, so this
		// is what the barrier did. As no form covers the barrier as written,
		// the other profiles leave that judgement to this one.
		"Vulkan waits for a workgroup at the most",
		func(p *Plan, _ *draft, s order.Sync) order.Sync {
			if p.profile == Native && s.Gathers(spirv.Workgroup) {
				s.Execution = spirv.Workgroup
			}
			return s
		},
	},
	{
		// Vulkan treated SequentiallyConsistent as AcquireRelease until it banned it.
		"AcquireRelease is Vulkan's name for that order",
		func(_ *Plan, _ *draft, s order.Sync) order.Sync {
			s.Semantics = order.OneOrder(s.Semantics)
			return s
		},
	},
	{
		// Raising the order only adds ordering.
		"a storage class needs an order",
		func(_ *Plan, _ *draft, s order.Sync) order.Sync {
			b := s.Semantics
			strayMake := b&spirv.MakeAvailable != 0 && !b.Releases() || b&spirv.MakeVisible != 0 && !b.Acquires()
			if b.Classes() != 0 && (b.Order() == 0 || strayMake) {
				s.Semantics = b&^b.Order() | spirv.AcquireRelease
			}
			return s
		},
	},
	{
		"an order without a storage class orders nothing",
		func(_ *Plan, _ *draft, s order.Sync) order.Sync {
			if s.Semantics.Classes() == 0 && s.Semantics&^order.IgnoredBits != 0 {
				s.Semantics = 0
			}
			return s
		},
	},
	{
		// Widening the scope only adds ordering.
		"an order needs a memory scope that includes other invocations",
		func(_ *Plan, _ *draft, s order.Sync) order.Sync {
			if !s.Fence && s.Memory == spirv.Invocation && s.Semantics.Order() != 0 {
				s.Memory = s.Execution
			}
			return s
		},
	},
	{
		// Narrowing loses nothing unless there is a hand-off.
		"the module cannot have that memory scope, and this one orders as much for this shader",
		func(p *Plan, d *draft, s order.Sync) order.Sync {
			to := s
			to.Memory = p.dialect.device
			unavailable := s.Memory == spirv.CrossDevice || s.Memory == spirv.Device ||
				s.Memory == spirv.QueueFamily && !p.program.VulkanModel()
			// The next stage of a pipeline is on this device, but not in this workgroup.
			harmless := p.closed(d) || to.Memory == spirv.Device && !p.effects(d).Is(memory.HandOff)
			if unavailable && (to.Covers(s) || harmless) {
				return to
			}
			return s
		},
	},
}

// Repair mends the operands that older compilers emitted and that the
// environment now rejects, and removes fences that order nothing. It changes
// a barrier only if that makes it legal, and leaves kernels alone: in OpenCL
// these operands mean something.
func (p *Plan) Repair() {
	for d := range p.remaining() {
		if p.understood(d.Sync) != nil {
			continue
		}
		illegal := slices.ContainsFunc(p.violations(d, d.Sync), func(v syncrules.Violation) bool { return !v.Stage })
		if d.Fence && d.Semantics.Classes() == 0 && (illegal || !p.allows(d.Sync)) {
			p.remove(d, "a fence without a storage class orders nothing")
			continue
		}
		if !illegal {
			continue
		}
		s := d.Sync
		var reasons []string
		for _, r := range repairs {
			if mended := r.mend(p, d, s); mended != s {
				s, reasons = mended, append(reasons, r.reason)
			}
		}
		if len(p.violations(d, s)) == 0 {
			p.change(d, s, strings.Join(reasons, "; "))
		}
	}
}
