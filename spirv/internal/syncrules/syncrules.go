// Package syncrules holds the rules that SPIR-V and Vulkan put on scopes and
// memory semantics. They are the ones that spirv-val applies, no more and no
// fewer, so that the two tools agree on what is legal.
package syncrules

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Violation is one broken rule.
type Violation struct {
	// Stage is set where the operands are at fault only in some stage that reaches them.
	Stage   bool
	VUID    string // empty outside Vulkan, and for a rule of SPIR-V itself
	Message string
}

// Checker applies the rules for one module and environment.
type Checker struct {
	p      *program.Program
	env    spirv.Env
	vulkan bool
	// strict: Vulkan's rules on semantics also bind any module with its memory model.
	strict                     bool
	shader, model, deviceScope bool

	// The instruction being checked.
	op     grammar.Op
	stages []grammar.ExecutionModel
	found  []Violation
}

// New returns a checker.
func New(p *program.Program, env spirv.Env) *Checker {
	return &Checker{
		p: p, env: env, vulkan: env.Vulkan(), strict: env.Vulkan() || p.VulkanModel(),
		shader:      p.Has(grammar.CapabilityShader),
		model:       p.Has(grammar.CapabilityVulkanMemoryModel),
		deviceScope: p.Has(grammar.CapabilityVulkanMemoryModelDeviceScope),
	}
}

// Barrier checks the values that a barrier in function f might be given. A
// fence's execution scope is not looked at.
func (c *Checker) Barrier(op grammar.Op, f program.FuncID, execution, memory spirv.Scope, semantics spirv.Semantics) []Violation {
	c.start(op, f)
	if op != grammar.OpMemoryBarrier {
		c.barrierStages()
		c.executionScope(execution)
	}
	c.memoryScope(memory)
	c.semantics(semantics)
	c.orderAtScope(memory, semantics)
	return c.found
}

// Instruction checks a barrier, an atomic, or the scope with which an access
// is made available or visible.
func (c *Checker) Instruction(in spirv.Inst, f program.FuncID) []Violation {
	c.start(in.Op(), f)
	executes := c.op == grammar.OpControlBarrier || c.split()
	if executes {
		c.barrierStages()
	}
	c.namedBarrier(in)

	var memory spirv.Scope
	var equal spirv.Semantics
	var memoryKnown, equalSeen bool
	for o := range in.Operands() {
		switch {
		case o.Kind == grammar.KindIdScope && executes && o.Arg == 0:
			if value, known := c.value("the execution scope", in.Def(o.Arg)); known {
				c.executionScope(spirv.Scope(value))
			}
		case o.Kind == grammar.KindIdScope:
			value, known := c.value("the memory scope", in.Def(o.Arg))
			if memory, memoryKnown = spirv.Scope(value), known; known {
				c.memoryScope(memory)
			}
		case o.Kind == grammar.KindIdMemorySemantics:
			value, known := c.value("the semantics", in.Def(o.Arg))
			if s := spirv.Semantics(value); known {
				c.semantics(s)
				if equalSeen {
					c.unequal(s, equal)
				}
				if memoryKnown {
					c.orderAtScope(memory, s)
				}
			}
			equal, equalSeen = spirv.Semantics(value), true
		}
	}
	return c.found
}

func (c *Checker) start(op grammar.Op, f program.FuncID) {
	c.op, c.stages, c.found = op, c.p.Stages(f), nil
}

func (c *Checker) split() bool {
	return c.op == grammar.OpControlBarrierArriveINTEL || c.op == grammar.OpControlBarrierWaitINTEL
}

// Value returns the value of a scope or semantics operand, if it is a plain
// 32-bit constant.
func Value(def spirv.Inst) (uint32, bool) {
	if op := def.Op(); op != grammar.OpConstant && op != grammar.OpConstantNull {
		return 0, false
	}
	if !isInt32(def.Def(0)) {
		value, _ := def.Uint()
		return uint32(value), false
	}
	return def.Arg(2), true
}

func isInt32(typ spirv.Inst) bool { return typ.Op() == grammar.OpTypeInt && typ.Arg(1) == 32 }

// value checks an operand's type and constness. One that is not known escapes
// the rules on values.
func (c *Checker) value(what string, def spirv.Inst) (uint32, bool) {
	value, known := Value(def)
	switch {
	case known:
	case !def.Exists() && len(c.p.Unknown) > 0: // an unknown instruction may define it
	case !isInt32(def.Type()):
		c.fail("", "%s must be a 32-bit integer", what)
	case !c.shader:
	case !c.p.Has(grammar.CapabilityCooperativeMatrixNV):
		c.fail("", "%s must be an OpConstant in a shader, but is an %v", what, def.Op())
	case def.Op().Class() != grammar.ClassConstantCreation:
		c.fail("", "%s must be a constant or a specialization constant, but is an %v", what, def.Op())
	}
	return value, known
}

func (c *Checker) namedBarrier(in spirv.Inst) {
	switch c.op {
	case grammar.OpNamedBarrierInitialize:
		if in.Type().Op() != grammar.OpTypeNamedBarrier {
			c.fail("", "the result type must be OpTypeNamedBarrier")
		}
		if !isInt32(in.Def(2).Type()) {
			c.fail("", "the subgroup count must be a 32-bit integer")
		}
	case grammar.OpMemoryNamedBarrier:
		if in.Def(0).Type().Op() != grammar.OpTypeNamedBarrier {
			c.fail("", "the barrier must be of type OpTypeNamedBarrier")
		}
	}
}

// fail records a violation. vuid is the part that follows "VUID-StandaloneSpirv-".
func (c *Checker) fail(vuid, format string, args ...any) {
	v := Violation{Message: fmt.Sprintf(format, args...)}
	if c.vulkan && vuid != "" {
		v.VUID = "VUID-StandaloneSpirv-" + vuid
	}
	c.found = append(c.found, v)
}

// onlyIn records a violation for each stage that reaches the instruction and is not allowed.
func (c *Checker) onlyIn(allowed func(grammar.ExecutionModel) bool, vuid, what string) {
	for _, stage := range c.stages {
		if !allowed(stage) {
			c.fail(vuid, "%s is not allowed in a %v shader", what, stage)
			c.found[len(c.found)-1].Stage = true
		}
	}
}
