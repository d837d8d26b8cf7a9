package plan

import (
	"errors"
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
)

// violations returns the environment's objections to s in the place of d.
func (p *Plan) violations(d *draft, s order.Sync) []syncrules.Violation {
	if s == d.written && len(p.facts.SyncFaults()) == 0 || d.hasLegal && s == d.legal {
		return nil
	}
	if s.Unknown != 0 {
		return p.rules.Instruction(p.program.Inst(d.At), d.Func)
	}
	found := p.rules.Barrier(s.Op(), d.Func, s.Execution, s.Memory, s.Semantics)
	if len(found) == 0 {
		d.legal, d.hasLegal = s, true
	}
	return found
}

// allows reports whether the profile has s.
func (p *Plan) allows(s order.Sync) bool { return p.profile.Allows(s, p.dialect.Form(s)) }

// excludes returns a stage that reaches d and has no barriers in the profile.
func (p *Plan) excludes(d *draft) (grammar.ExecutionModel, bool) {
	return p.profile.Excludes(p.program.Stages(d.Func))
}

// understood refuses a barrier that may mean more than Vulkan's rules say.
func (p *Plan) understood(s order.Sync) error {
	bits := s.Semantics
	stray := bits &^ (bits.Order() | bits.Classes() | order.IgnoredBits | p.dialect.extra)
	switch {
	case s.Unknown != 0:
		return errors.New("an operand is not a plain constant, so what the barrier orders is not known")
	case p.openCL:
		return errors.New("it has OpenCL's meaning, and the rewrites are sound only for Vulkan's")
	case stray != 0:
		return fmt.Errorf("the semantics %v have no meaning for a barrier in this module", stray)
	case bits&spirv.AtomicCounterMemory != 0 && p.hasCounters:
		return errors.New("it orders OpenGL's atomic counters, which Vulkan's barriers do not")
	case s.Fence && bits&spirv.CrossWorkgroupMemory != 0 && bits.Classes() == 0:
		return errors.New("its only class is CrossWorkgroupMemory, which Vulkan ignores " +
			"but by which old glslang meant a full fence: recompile the shader")
	}
	return nil
}

// effects returns those of every shader that reaches d.
func (p *Plan) effects(d *draft) memory.Effects { return p.facts.Memory().Around(d.Func) }

// closed reports whether no shader that reaches d can hand data to another
// workgroup or stage, so that no memory scope beyond Workgroup matters there.
func (p *Plan) closed(d *draft) bool {
	_, otherStage := Portable.Excludes(p.program.Stages(d.Func))
	return !otherStage && !p.effects(d).Is(memory.HandOff)
}

var errQueueFamily = errors.New("it would take a workgroup barrier of QueueFamily scope, which some drivers drop, " +
	"and the module does not declare VulkanMemoryModelDeviceScope")

// avoidQueueFamily returns a barrier that can stand for s in the place of d,
// with another memory scope unless d is a workgroup barrier that has that one.
// Mesa 22.3's lavapipe does not even wait at such a barrier.
func (p *Plan) avoidQueueFamily(d *draft, s order.Sync) (order.Sync, error) {
	switch {
	case s.Memory != spirv.QueueFamily, d.Memory == spirv.QueueFamily && d.WaitsFor(spirv.Workgroup):
	case s.Normal().Memory != spirv.QueueFamily:
		s.Memory = spirv.Workgroup
	case p.dialect.device == spirv.Device || p.closed(d):
		s.Memory = p.dialect.device
	case !p.weakens:
		return s, errQueueFamily
	}
	return s, nil
}

// meant returns the ordering that d is relied on for, which anything that
// replaces it has to keep: its own, and that of workgroup memory if it would
// come to order that when left to itself. Old glslang's barrier() was 2/1/0,
// and drivers still take that to order workgroup memory.
func (p *Plan) meant(d *draft) order.Sync {
	s := d.WithOrder()
	ordersShared := s.WaitsFor(spirv.Workgroup) && s.Memory == spirv.Device && s.OrdersNothing()
	if alone := promoted(s); !p.allows(alone) {
		c, err := p.cover(d, alone)
		ordersShared = ordersShared || err == nil && c.Semantics&^s.Semantics&spirv.WorkgroupMemory != 0
	}
	if ordersShared {
		return s.Join(WorkgroupForm.Sync(spirv.Workgroup))
	}
	return s
}

func explainEffects(e memory.Effects) string {
	const handsOver = ", through which workgroups can hand data over"
	switch {
	case e.Is(memory.ImageWrites):
		return "the shader writes one"
	case e.Is(memory.AliasedTexels):
		return "the shader reads one that may be an alias of a buffer that it writes"
	case e.Is(memory.DeviceAtomics):
		return "the shader has an atomic on a buffer or an image" + handsOver
	case e.Is(memory.CoherentFlags):
		return "the shader accesses a Coherent or Volatile buffer or image" + handsOver
	}
	return "the shader has an instruction whose effects are not known, or is linked with other code"
}
