package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// integerDot compiles a dot product of vectors of integers, or of the four bytes of two words.
func (c *compiler) integerDot(dst register, result *types.Shape, o view.Operation) bool {
	source := c.shape(o.Operand(0))
	n, width, packed := source.Slots, source.Component().Bits, source.Kind == types.Integer
	integers := source.Component().Kind == types.Integer && result.Kind == types.Integer
	if !integers || n > maxTerms || c.slots(o.Operand(1)) != n {
		return false
	}
	if packed {
		n, width = 4, 8
	}
	component := func(inv *invocation, first register, k int64) slot {
		if !packed {
			return inv.regs[first+register(k)]
		}
		word := inv.regs[first]
		word.bits = word.bits >> (8 * k) & 0xff
		return word
	}
	empty, accumulator := fold.NewDot(o.Op, width, result.Bits), register(0)
	if o.Op == grammar.OpSDotAccSat || o.Op == grammar.OpUDotAccSat || o.Op == grammar.OpSUDotAccSat {
		accumulator = c.register(o.Operand(2))
	}
	a, b, missing := c.register(o.Operand(0)), c.register(o.Operand(1)), unknown(o.Inst.Index())
	c.closure(o.Inst, 2*n, func(_ *Run, inv *invocation) {
		sum, value := empty, inv.regs[accumulator]
		for k := range n {
			x, y := component(inv, a, k), component(inv, b, k)
			sum.Add(x.bits, y.bits)
			value = value.with(x).with(y)
		}
		defined := true
		if accumulator == 0 {
			value.bits = sum.Wrapped()
		} else {
			value.bits, defined = sum.Saturated(value.bits)
		}
		if !defined && value.taint&Unknown == 0 {
			value = value.with(missing)
		}
		inv.regs[dst] = value
	})
	return true
}
