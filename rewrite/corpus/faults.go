package corpus

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

// fault is one way to be wrong.
type fault struct {
	name string
	// setting, if there is one, arranges the stage, version and memory model that it needs.
	setting func(*generator)
	// place writes it as a statement, and labels the module.
	place func(*generator)
}

func drawFault(r *random, kind Kind) *fault {
	var from []fault
	switch kind {
	case Divergent:
		from = divergentFaults()
	case Unproven:
		from = []fault{{"condition-from-writable-buffer", nil, (*generator).unprovenBarrier}}
	case Racy:
		from = racyFaults()
	case Invalid:
		from = pick(r, operandFaults, operandFaults, operandFaults, operandFaults, atomicFaults, structuralFaults)()
	default:
		return nil
	}
	return &from[r.below(len(from))]
}

// The settings.
func legacy(g *generator)      { g.vulkanModel = false }
func vulkanModel(g *generator) { g.vulkanModel = true }
func subgroups(g *generator)   { g.version = max(g.version, grammar.V1_3) }

func inStage(stage grammar.ExecutionModel) func(*generator) {
	return func(g *generator) { g.stage, g.vulkanModel, g.version = stage, false, max(g.version, grammar.V1_3) }
}

func (g *generator) expect(rules ...string) {
	g.label.NativeRules = append(g.label.NativeRules, rules...)
}

func (g *generator) workgroupBarrier() { g.sufficient(spirv.WorkgroupMemory) }

func divergentFaults() []fault {
	divergent := func(name string, place func(*generator)) fault {
		return fault{name, nil, func(g *generator) {
			g.expect("barrier-divergent")
			place(g)
		}}
	}
	return []fault{
		divergent("barrier-in-varying-branch", func(g *generator) { g.branch(g.varyingCondition(), g.workgroupBarrier, nil) }),
		divergent("barrier-in-both-arms", func(g *generator) { g.branch(g.varyingCondition(), g.workgroupBarrier, g.workgroupBarrier) }),
		divergent("barrier-in-varying-switch", func(g *generator) { g.choose(g.varying(), g.workgroupBarrier) }),
		divergent("barrier-in-varying-loop", func(g *generator) {
			g.loop(g.arithmetic(grammar.OpIAdd, g.varying(), g.constant(1)), g.workgroupBarrier)
		}),
		divergent("call-in-varying-branch", func(g *generator) {
			g.branch(g.varyingCondition(), func() { g.call(g.workgroupBarrier) }, nil)
		}),
		divergent("condition-through-variable", func(g *generator) {
			flag := g.local()
			g.emit(grammar.OpStore, flag, g.constant(0))
			g.branch(g.varyingCondition(), func() { g.emit(grammar.OpStore, flag, g.constant(1)) }, nil)
			g.branch(g.test(grammar.OpIEqual, g.load(flag), g.constant(0)), g.workgroupBarrier, nil)
		}),
		divergent("return-before-barrier", (*generator).returnBeforeBarrier),
	}
}

func (g *generator) returnBeforeBarrier() {
	// In a callee it would also leave the caller's barriers to depend on reconvergence, so it waits.
	if g.current != g.functions[0] {
		g.fault = &fault{place: (*generator).returnBeforeBarrier}
		return
	}
	condition, leave, merge := g.varyingCondition(), g.newID(), g.newID()
	g.emit(grammar.OpSelectionMerge, merge, 0)
	g.emit(grammar.OpBranchConditional, condition, leave, merge)
	g.emit(grammar.OpLabel, leave)
	g.emit(grammar.OpReturn)
	g.emit(grammar.OpLabel, merge)
	g.workgroupBarrier()
}

func (g *generator) unprovenBarrier() {
	g.expect("barrier-unproven")
	word := g.load(g.element(g.bufferClass, g.total, g.constant(0), g.constant(1)))
	g.branch(g.test(grammar.OpINotEqual, word, g.constant(0)), g.workgroupBarrier, nil)
}

// racyFaults puts less than a sufficient barrier into an exchange.
func racyFaults() []fault {
	racy := func(name, rule string, setting func(*generator), between func(g *generator, needed spirv.Semantics)) fault {
		return fault{name, setting, func(g *generator) {
			m := pick(g.random, g.memories...)
			g.label.RaceRules = []string{rule}
			g.exchange(m, func() { between(g, spirv.AcquireRelease|m.class|g.neededMake()) })
		}}
	}
	const weak = "barrier-too-weak"
	return []fault{
		racy("no-barrier", "data-race", nil, func(*generator, spirv.Semantics) {}),
		racy("fence-only", "data-race", nil, func(g *generator, needed spirv.Semantics) { g.legal(fence(g.wideScope(), needed)) }),
		racy("wrong-class", weak, nil, func(g *generator, needed spirv.Semantics) {
			g.legal(control(spirv.Workgroup, g.wideScope(), needed^spirv.UniformMemory^spirv.WorkgroupMemory))
		}),
		racy("subgroup-barrier", weak, subgroups, func(g *generator, needed spirv.Semantics) {
			g.legal(control(spirv.Subgroup, spirv.Subgroup, needed))
		}),
		racy("subgroup-memory-scope", weak, subgroups, func(g *generator, needed spirv.Semantics) {
			g.legal(control(spirv.Workgroup, spirv.Subgroup, needed))
		}),
		racy("no-acquire", weak, nil, func(g *generator, needed spirv.Semantics) {
			g.legal(fence(g.wideScope(), needed))
			g.legal(control(spirv.Workgroup, spirv.Workgroup, 0))
		}),
		racy("not-visible", weak, func(g *generator) { g.vulkanModel, g.makeOnAccess = true, false }, func(g *generator, needed spirv.Semantics) {
			g.legal(control(spirv.Workgroup, g.wideScope(), needed&^pick(g.random, spirv.MakeAvailable, spirv.MakeVisible, makeBits)))
		}),
	}
}

// breaks labels a module that spirv-val should reject. vuid is what follows "VUID-StandaloneSpirv-".
func (g *generator) breaks(rule, vuid string) {
	if g.expect(rule); vuid != "" {
		g.label.VUID = "VUID-StandaloneSpirv-" + vuid
	}
}

// operandFaults spoils one thing about a barrier that is otherwise legal.
func operandFaults() []fault {
	spoiled := func(name, vuid string, setting func(*generator), spoil func(*generator, *barrier.Sync)) fault {
		return fault{name, setting, func(g *generator) {
			s := control(spirv.Workgroup, g.wideScope(), spirv.AcquireRelease|pick[spirv.Semantics](g.random, 64, 256, 320, 2048))
			spoil(g, &s)
			g.breaks("barrier-operands", vuid)
			g.emitBarrier(s)
		}}
	}
	execution := func(scopes ...spirv.Scope) func(*generator, *barrier.Sync) {
		return func(g *generator, s *barrier.Sync) { s.Execution = pick(g.random, scopes...) }
	}
	memory := func(scopes ...spirv.Scope) func(*generator, *barrier.Sync) {
		return func(g *generator, s *barrier.Sync) { s.Memory = pick(g.random, scopes...) }
	}
	order := func(choices ...spirv.Semantics) func(*generator, *barrier.Sync) {
		return func(g *generator, s *barrier.Sync) { s.Semantics = s.Semantics.Classes() | pick(g.random, choices...) }
	}
	misplaced := func(name, vuid string, setting func(*generator), s barrier.Sync) fault {
		return fault{name, setting, func(g *generator) {
			g.breaks("barrier-stage", vuid)
			g.legal(s) // but for its stage
		}}
	}
	return []fault{
		spoiled("execution-scope", "None-04636", nil, execution(spirv.CrossDevice, spirv.Device, spirv.Invocation, spirv.QueueFamily)),
		spoiled("no-such-scope", "", nil, memory(7, 8, 264)),
		spoiled("cross-device", "None-04638", nil, memory(spirv.CrossDevice)),
		spoiled("queue-family-without-model", "", legacy, memory(spirv.QueueFamily)),
		spoiled("device-without-capability", "", func(g *generator) { g.vulkanModel, g.device = true, spirv.QueueFamily }, memory(spirv.Device)),
		spoiled("order-at-invocation-scope", "None-04641", nil, memory(spirv.Invocation)),
		spoiled("subgroup-scope-in-vulkan1.0", "SubgroupVoteKHR-07951",
			func(g *generator) { g.vulkanModel, g.version, g.label.TargetEnv = false, grammar.V1_0, "vulkan1.0" }, memory(spirv.Subgroup)),
		spoiled("two-orders", "MemorySemantics-10865", nil, order(2|4, 2|8, 4|8)),
		spoiled("sequentially-consistent", "MemorySemantics-10866", nil, order(spirv.SequentiallyConsistent)),
		spoiled("class-without-order", "MemorySemantics-10871", nil, order(0)),
		spoiled("available-without-release", "MemorySemantics-10872", vulkanModel, order(spirv.Acquire|spirv.MakeAvailable)),
		spoiled("visible-without-acquire", "MemorySemantics-10873", vulkanModel, order(spirv.Release|spirv.MakeVisible)),
		spoiled("volatile-barrier", "MemorySemantics-13551", vulkanModel, order(spirv.AcquireRelease|spirv.Volatile)),
		spoiled("model-bit-without-model", "", legacy, order(8|spirv.MakeAvailable, 8|spirv.MakeVisible, 8|spirv.OutputMemory)),
		spoiled("order-without-class", "MemorySemantics-10870", nil, func(g *generator, s *barrier.Sync) {
			s.Semantics = pick[spirv.Semantics](g.random, 2, 4, 8, 8|128, 8|512, 8|1024)
		}),
		spoiled("relaxed-fence", "MemorySemantics-10869", nil, func(_ *generator, s *barrier.Sync) { *s = fence(s.Memory, 0) }),
		{"specialization-constant-operand", nil, func(g *generator) {
			g.breaks("barrier-operands", "")
			scope := g.constant(uint32(spirv.Workgroup))
			semantics := g.editor.Declare(grammar.OpSpecConstant, spirv.ID(g.word), 264)
			g.emit(grammar.OpControlBarrier, scope, scope, id(semantics))
			g.noteBarrier(barrier.Sync{Execution: 2, Memory: 2, Unknown: barrier.SemanticsOperand})
		}},
		misplaced("workgroup-barrier-in-fragment", "OpControlBarrier-04682", inStage(grammar.ExecutionModelFragment), control(2, 1, 72)),
		misplaced("workgroup-fence-in-vertex", "None-07321", inStage(grammar.ExecutionModelVertex), fence(2, 72)),
		misplaced("workgroup-scope-in-tessellation", "ExecutionModel-07320", inStage(grammar.ExecutionModelTessellationControl), control(2, 2, 264)),
		misplaced("shader-call-scope-in-compute", "None-04640", nil, control(2, spirv.ShaderCall, 72)),
	}
}

func atomicFaults() []fault {
	// operands returns the pointer, the scope and each semantics.
	operands := func(g *generator, vuid string, semantics ...uint32) []id {
		g.breaks("barrier-operands", vuid)
		all := []id{g.counter(), g.constant(uint32(g.device))}
		for _, s := range semantics {
			all = append(all, g.constant(s))
		}
		return all
	}
	exchange := func(name, vuid string, equal, unequal uint32) fault {
		return fault{name, nil, func(g *generator) {
			g.value(grammar.OpAtomicCompareExchange, g.word, append(operands(g, vuid, equal, unequal), g.constant(1), g.constant(0))...)
		}}
	}
	return []fault{
		{"acquiring-store", nil, func(g *generator) {
			g.emit(grammar.OpAtomicStore, append(operands(g, "MemorySemantics-10867", pick[uint32](g.random, 66, 72)), g.constant(1))...)
		}},
		{"releasing-load", nil, func(g *generator) {
			g.value(grammar.OpAtomicLoad, g.word, operands(g, "MemorySemantics-10868", pick[uint32](g.random, 68, 72))...)
		}},
		exchange("releasing-unequal", "UnequalMemorySemantics-10875", 72, 68),
		exchange("unequal-adds-class", "UnequalMemorySemantics-10877", 72, 322),
	}
}

// structuralFaults each come with a barrier, which can then not be analysed.
func structuralFaults() []fault {
	broken := func(name, rule string, place func(*generator)) fault {
		return fault{name, nil, func(g *generator) {
			g.expect(rule, "not-analyzed")
			place(g)
		}}
	}
	return []fault{
		broken("undefined-id", "id-use", func(g *generator) {
			g.arithmetic(grammar.OpIAdd, g.newID(), g.constant(1))
			g.workgroupBarrier()
		}),
		broken("use-not-dominated", "id-use", func(g *generator) {
			var inside id
			g.branch(g.uniformCondition(), func() {
				g.workgroupBarrier()
				inside = g.varying()
			}, nil)
			g.fold(inside)
		}),
		broken("integer-condition", "operand-type", func(g *generator) { g.branch(g.uniform(), g.workgroupBarrier, nil) }),
		broken("branch-without-merge", "control-flow", func(g *generator) {
			then, after := g.newID(), g.newID()
			g.emit(grammar.OpBranchConditional, g.uniformCondition(), then, after)
			g.emit(grammar.OpLabel, then)
			g.workgroupBarrier()
			g.jump(after, after)
		}),
		{"missing-capability", nil, func(g *generator) {
			g.expect("capability")
			g.typ(grammar.OpTypeInt, 64, 0)
			g.workgroupBarrier()
		}},
	}
}
