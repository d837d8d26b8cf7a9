package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

func (c *compiler) atomic(in spirv.Inst) bool {
	op, atomic, dst := in.Op(), view.Atomic(in), register(0)
	if op.HasResult() {
		dst = c.register(in)
	}
	def, combine := atomic.Pointer(), fold.Combiner(op)
	l := leaf{Shape: c.pointee(def)}
	if memory.SpaceOf(def).PerInvocation() || l.Bits == 0 || combine == nil && op != grammar.OpAtomicLoad {
		return false
	}
	compares := op == grammar.OpAtomicCompareExchange || op == grammar.OpAtomicCompareExchangeWeak
	var operand, comparator register // register 0 holds a known zero
	if last := len(in.Args()) - 1; compares {
		operand, comparator = c.register(in.Def(last-1)), c.register(in.Def(last))
	} else if last == atomic.PointerArg()+3 {
		operand = c.register(in.Def(last))
	}
	semantics := c.semantics(atomic.Semantics())
	unequal := semantics
	if compares {
		unequal = c.semantics(in.Def(atomic.PointerArg() + 3))
	}
	reading, writing := c.site(in, def, false), c.site(in, def, combine != nil)
	if scope := c.constants.Of(atomic.Scope()); scope.Unknown == 0 {
		reading.Scope, writing.Scope = spirv.Scope(scope.Bits), spirv.Scope(scope.Bits)
		c.Subgroups = c.Subgroups || reading.Scope == spirv.Subgroup
	}
	c.HandsOff, c.Orders = true, c.Orders || semantics.Order() != 0
	if o := c.objectOf[reading.root]; o != nil {
		o.counts = true
	}
	target, missing := c.register(def), unknown(in.Index())
	c.access(writing, syncCost, func(r *Run, inv *invocation) {
		p, value, stores, changes := inv.regs[target], inv.regs[operand], combine != nil, r.changes
		r.atomicOrder = semantics
		if unequal != semantics && r.read(inv, nil, p, l).bits != inv.regs[comparator].bits {
			r.atomicOrder = unequal
		}
		if dst != 0 {
			old := r.read(inv, reading, p, l)
			old.taint |= FromID | FromSchedule // each gets another result
			if o := r.object(Address(p.bits)); o != nil && o.class&memory.DeviceMemory != 0 {
				old.taint |= FromOthers
			}
			inv.regs[dst] = old
			if expected := inv.regs[comparator]; compares && (old.taint|expected.taint)&Unknown != 0 {
				value = value.with(old).with(expected)
			} else if compares && old.bits != expected.bits {
				stores = false
			} else if combine != nil && op != grammar.OpAtomicExchange {
				given := value
				value = apply(combine, &r.operands, old, given, l.Bits, missing)
				if value.marked() {
					m := r.Lookout.combined(op, old, given, l.Bits, inv.control)
					value.origin = max(r.Lookout.originOf(m, l.Bits, value), in.Index())
				}
				if l.Kind == types.OtherFloat {
					value = value.with(missing)
				}
			}
		}
		if stores {
			r.modifies = dst != 0
			r.write(inv, writing, p, l, value)
		}
		r.atomicOrder, r.modifies = 0, false
		if dst != 0 && r.changes == changes {
			r.polled(inv, p)
		}
		// A lock that does not lock only shows if another gets a turn inside it.
		if r.config.Backwards && r.config.ZeroCounters && inv.state == running {
			inv.state = yielding
		}
	})
	return true
}

// semantics returns an atomic's, or none if they are not known.
func (c *compiler) semantics(def spirv.Inst) spirv.Semantics {
	return spirv.Semantics(c.constants.Of(def).Bits)
}
