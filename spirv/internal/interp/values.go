package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// value compiles a computation, and returns false if it is not modelled. Not
// every operand's type has been validated, so each case checks the sizes that
// it relies on.
func (c *compiler) value(in spirv.Inst) bool {
	o := view.OperationOf(in)
	result, dst := c.shape(in), c.register(in)
	switch o.Op {
	case grammar.OpCopyObject, grammar.OpCopyLogical, grammar.OpExpectKHR:
		c.pointees[in.Index()] = c.pointees[o.Operand(0).Index()]
		return c.copyPart(dst, result, o.Operand(0), nil)
	case grammar.OpCompositeExtract:
		return c.copyPart(dst, result, o.Operand(0), o.Literals(1))
	case grammar.OpCompositeInsert:
		part, ok := result.PartAt(o.Literals(2))
		return ok && c.slots(o.Operand(0)) == part.Slots && c.copyPart(dst, result, o.Operand(1), nil) &&
			c.copyPart(dst+register(part.Slot), part.Shape, o.Operand(0), nil)
	case grammar.OpCompositeConstruct, grammar.OpCompositeConstructReplicateEXT:
		return c.construct(dst, result, o)
	case grammar.OpVectorShuffle:
		return c.shuffle(dst, result, o)
	case grammar.OpVectorExtractDynamic, grammar.OpVectorInsertDynamic:
		return c.dynamicComponent(dst, result, o)
	case grammar.OpSelect:
		return c.selectValue(dst, result, o)
	case grammar.OpAny, grammar.OpAll:
		return c.anyOrAll(dst, o)
	case grammar.OpBitcast:
		return c.bitcast(dst, result, o)
	case grammar.OpSDot, grammar.OpUDot, grammar.OpSUDot,
		grammar.OpSDotAccSat, grammar.OpUDotAccSat, grammar.OpSUDotAccSat:
		return c.integerDot(dst, result, o)
	case grammar.OpDot, grammar.OpMatrixTimesVector, grammar.OpVectorTimesMatrix, grammar.OpMatrixTimesMatrix,
		grammar.OpOuterProduct:
		return c.product(o)
	case grammar.OpTranspose:
		return c.transpose(dst, result, o)
	case grammar.OpConvertUToPtr:
		c.integerAddresses = true
	case grammar.OpExtInst:
		return c.extended(dst, result, o)
	}
	if low, high := fold.Pair(o.Op); low != nil {
		return c.pair(dst, result, o, low, high)
	}
	return c.componentwise(dst, result, o, fold.Core(o.Op))
}

// pair compiles an instruction that yields a struct of two members, each with its own function.
func (c *compiler) pair(dst register, result *types.Shape, o view.Operation, first, second fold.Func) bool {
	return len(result.Members) == 2 && c.componentwise(dst, result.Members[0].Shape, o, first) &&
		c.componentwise(dst+register(result.Members[1].Slot), result.Members[1].Shape, o, second)
}

func (c *compiler) copyPart(dst register, result *types.Shape, from spirv.Inst, indexes []uint32) bool {
	part, ok := c.shape(from).PartAt(indexes)
	ok = ok && part.Slots == result.Slots
	if ok {
		c.move(dst, c.register(from)+register(part.Slot), part.Slots)
	}
	return ok
}

func (c *compiler) construct(dst register, result *types.Shape, o view.Operation) bool {
	if result.Kind != types.Composite {
		return false
	}
	filled := int64(0)
	for i := 0; filled < result.Slots && c.spend(opWork); i++ {
		part := o.Operand(i)
		if o.Op == grammar.OpCompositeConstructReplicateEXT {
			part = o.Operand(0)
		}
		n := c.slots(part)
		if !part.Exists() || filled+n > result.Slots || i > o.Len() && n == 0 {
			return false
		}
		c.move(dst+register(filled), c.register(part), n)
		filled += n
	}
	return true
}

func (c *compiler) shuffle(dst register, result *types.Shape, o view.Operation) bool {
	first, second := c.slots(o.Operand(0)), c.slots(o.Operand(1))
	if result.Kind != types.Composite || int64(len(o.Literals(2))) != result.Slots {
		return false
	}
	for i, picked := range o.Literals(2) {
		if from := int64(picked); from < first {
			c.move(dst+register(i), c.register(o.Operand(0))+register(from), 1)
		} else if from < first+second {
			c.move(dst+register(i), c.register(o.Operand(1))+register(from-first), 1)
		}
	}
	return true
}

func (c *compiler) dynamicComponent(dst register, result *types.Shape, o view.Operation) bool {
	vector, n, missing := c.register(o.Operand(0)), c.slots(o.Operand(0)), unknown(o.Inst.Index())
	inserted, index := c.register(o.Operand(1)), c.register(o.Operand(o.Len()-1))
	if o.Op == grammar.OpVectorExtractDynamic {
		c.closure(o.Inst, 1, func(_ *Run, inv *invocation) {
			i := inv.regs[index]
			if inv.regs[dst] = missing.with(i); i.bits < uint64(n) {
				inv.regs[dst] = inv.regs[vector+register(i.bits)].with(i)
			}
		})
		return true
	}
	if result.Slots != n {
		return false
	}
	c.closure(o.Inst, n, func(_ *Run, inv *invocation) {
		i := inv.regs[index]
		if i.bits >= uint64(n) {
			i = i.with(missing)
		}
		for k := range register(n) {
			if inv.regs[dst+k] = inv.regs[vector+k].with(i); i.bits == uint64(k) {
				inv.regs[dst+k] = inv.regs[inserted].with(i)
			}
		}
	})
	return true
}

func (c *compiler) selectValue(dst register, result *types.Shape, o view.Operation) bool {
	n, conditions := result.Slots, c.slots(o.Operand(0))
	if conditions != 1 && conditions != n || c.slots(o.Operand(1)) != n || c.slots(o.Operand(2)) != n {
		return false
	}
	condition, sides := c.register(o.Operand(0)), [2]register{c.register(o.Operand(2)), c.register(o.Operand(1))}
	c.closure(o.Inst, n, func(_ *Run, inv *invocation) {
		for k := range register(n) {
			pick := inv.regs[condition+k%register(conditions)]
			value := inv.regs[sides[pick.bits&1]+k].with(pick)
			if other := inv.regs[sides[^pick.bits&1]+k]; pick.taint&Unknown != 0 && other.bits>>offsetBits != value.bits>>offsetBits {
				value.bits = 0 // as a pointer, it could be into either object
			}
			inv.regs[dst+k] = value
		}
	})
	return true
}

func (c *compiler) anyOrAll(dst register, o view.Operation) bool {
	join := fold.Core(grammar.OpLogicalOr)
	if o.Op == grammar.OpAll {
		join = fold.Core(grammar.OpLogicalAnd)
	}
	vector := c.register(o.Operand(0))
	c.move(dst, vector, 1)
	for k := register(1); int64(k) < c.slots(o.Operand(0)) && c.spend(opWork); k++ {
		c.emit(op{code: opBinary, fn: join, absorbs: absorberOf(o.Op), width: 1, out: 1, n: 1, dst: dst, a: dst, b: vector + k})
	}
	return true
}

func (c *compiler) bitcast(dst register, result *types.Shape, o view.Operation) bool {
	source := c.shape(o.Operand(0))
	from, to, src := int64(source.Component().Bits), int64(result.Component().Bits), c.register(o.Operand(0))
	if from == 0 || from*source.Slots != to*result.Slots {
		return false
	}
	if from == to {
		c.move(dst, src, result.Slots)
		return true
	}
	c.closure(o.Inst, source.Slots+result.Slots, func(_ *Run, inv *invocation) {
		for k := range result.Slots {
			var value slot
			for bit := k * to; bit < (k+1)*to; bit += min(from, to) {
				part := inv.regs[src+register(bit/from)]
				value.bits |= part.bits >> (bit % from) << (bit % to)
				value = value.with(part)
			}
			value.bits &= fold.Mask(uint8(to))
			inv.regs[dst+register(k)] = value
		}
	})
	return true
}

// componentwise applies fn to each component. A scalar operand serves them all.
func (c *compiler) componentwise(dst register, result *types.Shape, o view.Operation, fn fold.Func) bool {
	return c.eachComponent(dst, result, o, o.Len(), fn)
}

// eachComponent does so with the first count operands.
func (c *compiler) eachComponent(dst register, result *types.Shape, o view.Operation, count int, fn fold.Func) bool {
	n := result.Slots
	source := c.shape(o.Operand(0)).Component()
	width, out := source.Bits, result.Component().Bits
	encoded := source.Kind == types.OtherFloat || result.Component().Kind == types.OtherFloat
	if fn == nil || encoded || count < 1 || count > 4 || width == 0 || out == 0 {
		return false
	}
	var args, steps [4]register
	for i := range args {
		def := o.Operand(min(i, count-1))
		if args[i] = c.register(def); c.slots(def) == n {
			steps[i] = 1
		} else if c.slots(def) != 1 {
			return false
		}
	}
	if count <= 2 && steps[0]*steps[1] == 1 {
		code := opBinary
		switch {
		case fold.Comparison(o.Op) != nil && source.Kind != types.Boolean,
			o.Op == grammar.OpBitwiseAnd, o.Op == grammar.OpIsNan, o.Op == grammar.OpIsInf:
			code = opCompare
		case n == 1 && o.Op == grammar.OpIAdd:
			code = opAdd
		case n == 1 && o.Op == grammar.OpIMul:
			code = opMultiply
		}
		c.emit(op{
			code: code, fn: fn, width: width, out: out, isFloat: source.Kind == types.Float, absorbs: absorberOf(o.Op),
			n: int32(n), dst: dst, a: args[0], b: args[1], at: o.Inst.Index(),
		})
		return true
	}
	missing := unknown(o.Inst.Index())
	c.closure(o.Inst, n, func(r *Run, inv *invocation) {
		for k := range register(n) {
			x, y := inv.regs[args[0]+k*steps[0]], inv.regs[args[1]+k*steps[1]]
			z, w := inv.regs[args[2]+k*steps[2]], inv.regs[args[3]+k*steps[3]]
			r.operands = fold.Operands{X: x.bits, Y: y.bits, Z: z.bits, W: w.bits, Width: width, Out: out}
			value := slot{bits: fn(&r.operands) & fold.Mask(out)}.with(x).with(y).with(z).with(w)
			if r.operands.Undefined {
				value = value.with(missing)
			}
			inv.regs[dst+k] = value
		}
	})
	return true
}
