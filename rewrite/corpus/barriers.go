package corpus

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

const makeBits = spirv.MakeAvailable | spirv.MakeVisible

func control(execution, memory spirv.Scope, semantics spirv.Semantics) barrier.Sync {
	return barrier.Sync{Execution: execution, Memory: memory, Semantics: semantics}
}

func fence(memory spirv.Scope, semantics spirv.Semantics) barrier.Sync {
	return barrier.Sync{Fence: true, Memory: memory, Semantics: semantics}
}

// emitBarrier writes a barrier, legal or not.
func (g *generator) emitBarrier(s barrier.Sync) {
	memory, semantics := g.constant(uint32(s.Memory)), g.constant(uint32(s.Semantics))
	if s.Fence {
		g.emit(grammar.OpMemoryBarrier, memory, semantics)
	} else {
		g.emit(grammar.OpControlBarrier, g.constant(uint32(s.Execution)), memory, semantics)
	}
	g.noteBarrier(s)
}

func (g *generator) noteBarrier(s barrier.Sync) {
	g.current.barriers, g.label.Places = append(g.current.barriers, s), append(g.label.Places, g.place)
}

// legal writes a legal barrier, and notes whether it is one of the three forms.
func (g *generator) legal(s barrier.Sync) {
	g.emitBarrier(s)
	g.outsideForms = g.outsideForms || !isForm(s, g.device)
}

// isForm reports whether a legal barrier is one of the three forms, given the
// scope that stands for Device. Labels must not lean on the checker's own answer.
func isForm(s barrier.Sync, device spirv.Scope) bool {
	s.Semantics &^= makeBits
	if device != spirv.Device && s.Memory == spirv.Workgroup { // Without Device, either scope will do.
		device = spirv.Workgroup
	}
	return s == control(2, 2, 264) || s == control(2, device, 72) || s == control(2, device, 328)
}

// neededMake returns the Make bits that a barrier in an exchange must have.
func (g *generator) neededMake() spirv.Semantics {
	if g.vulkanModel && !g.makeOnAccess {
		return makeBits
	}
	return 0
}

// form returns one of the three forms that orders a class.
func (g *generator) form(class spirv.Semantics) barrier.Sync {
	if g.oneIn(3) {
		class = spirv.UniformMemory | spirv.WorkgroupMemory
	}
	if class == spirv.WorkgroupMemory {
		return control(spirv.Workgroup, spirv.Workgroup, spirv.AcquireRelease|class|g.neededMake())
	}
	return control(spirv.Workgroup, g.device, spirv.AcquireRelease|class|g.neededMake())
}

// wideScope returns a memory scope that takes in the workgroup, if the stage has one.
func (g *generator) wideScope() spirv.Scope {
	switch {
	case g.hasWorkgroup() && g.oneIn(2):
		return spirv.Workgroup
	case g.vulkanModel && g.oneIn(2):
		return spirv.QueueFamily
	}
	return g.device
}

// moreClasses returns some storage classes, with those that Vulkan ignores.
func (g *generator) moreClasses() (classes spirv.Semantics) {
	for g.oneIn(2) {
		classes |= pick(g.random, spirv.UniformMemory, spirv.WorkgroupMemory, spirv.ImageMemory, spirv.AtomicCounterMemory, spirv.SubgroupMemory)
	}
	return classes
}

// sufficient orders a class between all invocations, in one of the ways to write that.
func (g *generator) sufficient(class spirv.Semantics) {
	class |= g.neededMake()
	switch n := g.below(6); {
	case g.portable || n < 2:
		g.legal(g.form(class &^ makeBits))
	case n < 5:
		g.legal(control(spirv.Workgroup, g.wideScope(), spirv.AcquireRelease|class|g.moreClasses()))
	default:
		g.legal(fence(g.wideScope(), pick(g.random, spirv.Release, spirv.AcquireRelease)|class&^spirv.MakeVisible))
		g.legal(control(spirv.Workgroup, pick(g.random, spirv.Invocation, g.wideScope()), 0))
		g.legal(fence(g.wideScope(), pick(g.random, spirv.Acquire, spirv.AcquireRelease)|class&^spirv.MakeAvailable))
	}
}

// anySemantics returns legal ones that are not relaxed.
func (g *generator) anySemantics() spirv.Semantics {
	s := pick(g.random, spirv.Acquire, spirv.Release, spirv.AcquireRelease, spirv.AcquireRelease) |
		pick(g.random, spirv.UniformMemory, spirv.WorkgroupMemory, spirv.ImageMemory) | g.moreClasses()
	if g.vulkanModel && s.Releases() && g.oneIn(3) {
		s |= spirv.MakeAvailable
	}
	if g.vulkanModel && s.Acquires() && g.oneIn(3) {
		s |= spirv.MakeVisible
	}
	return s
}

func (g *generator) anyScope() spirv.Scope {
	if g.hasSubgroups() && g.oneIn(4) {
		return spirv.Subgroup
	}
	return g.wideScope()
}

// spareFence and spareBarrier write one that nothing depends on, and so may be any that is legal.
func (g *generator) spareFence() {
	if !g.portable {
		g.legal(fence(g.anyScope(), g.anySemantics()))
	}
}

func (g *generator) spareBarrier() {
	switch n := g.below(6); {
	case g.portable && g.hasWorkgroup():
		g.legal(g.form(pick(g.random, spirv.UniformMemory, spirv.WorkgroupMemory)))
	case g.portable:
	case n < 3 && g.stage == grammar.ExecutionModelTessellationControl && g.vulkanModel:
		g.legal(control(spirv.Workgroup, spirv.Workgroup, spirv.AcquireRelease|spirv.OutputMemory))
	case n < 3 && g.stage == grammar.ExecutionModelTessellationControl:
		g.legal(control(spirv.Workgroup, spirv.Invocation, 0))
	case n < 3 && g.hasWorkgroup():
		g.legal(control(spirv.Workgroup, g.anyScope(), pick(g.random, 0, g.anySemantics(), g.anySemantics())))
	case n < 5 && g.hasSubgroups():
		g.legal(control(spirv.Subgroup, g.anyScope(), pick(g.random, 0, g.anySemantics(), g.anySemantics())))
	default:
		g.spareFence()
	}
}
