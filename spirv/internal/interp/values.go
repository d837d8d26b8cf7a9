package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// operation is an instruction, or the one inside an OpSpecConstantOp.
type operation struct {
	op    grammar.Op
	in    spirv.Inst
	first int // the argument at which its operands start
}

func (o operation) operand(i int) spirv.Inst { return o.in.Def(o.first + i) }
func (o operation) count() int               { return len(o.in.Args()) - o.first }
func (o operation) literals(from int) []uint32 {
	return o.in.Args()[min(o.first+from, len(o.in.Args())):]
}

// value compiles a computation, and returns false if it is not modelled. Not
// every operand's type has been validated, so each case checks the sizes that
// it relies on.
func (c *compiler) value(in spirv.Inst, o operation) bool {
	result, dst := c.shapeOf(in.Type()), c.register(in)
	switch o.op {
	case grammar.OpCopyObject, grammar.OpCopyLogical, grammar.OpExpectKHR:
		c.pointees[in.Index()] = c.pointees[o.operand(0).Index()]
		return c.copyPart(dst, result, o.operand(0), nil)
	case grammar.OpCompositeExtract:
		return c.copyPart(dst, result, o.operand(0), o.literals(1))
	case grammar.OpCompositeInsert:
		part, ok := locatePart(result, o.literals(2))
		return ok && c.slots(o.operand(0)) == part.slots && c.copyPart(dst, result, o.operand(1), nil) &&
			c.copyPart(dst+register(part.slot), part.shape, o.operand(0), nil)
	case grammar.OpCompositeConstruct, grammar.OpCompositeConstructReplicateEXT:
		return c.construct(dst, result, o)
	case grammar.OpVectorShuffle:
		return c.shuffle(dst, result, o)
	case grammar.OpVectorExtractDynamic, grammar.OpVectorInsertDynamic:
		return c.dynamicComponent(dst, result, o)
	case grammar.OpSelect:
		return c.selectValue(dst, result, o)
	case grammar.OpAny, grammar.OpAll:
		return c.fold(dst, o)
	case grammar.OpBitcast:
		return c.bitcast(dst, result, o)
	case grammar.OpDot, grammar.OpSDot, grammar.OpUDot, grammar.OpSUDot:
		return c.dot(dst, result, o)
	case grammar.OpConvertUToPtr:
		c.integerAddresses = true
	case grammar.OpExtInst:
		ext, _ := in.ExtSet().Instruction(in.Arg(3))
		o.first = 4
		return in.ExtSet().String() == "GLSL.std.450" && (c.componentwise(dst, result, o, glslFunc(ext.Name)) || c.packing(dst, result, o, ext.Name))
	}
	if low, high := pairFuncs(o.op); low != nil && len(result.members) == 2 {
		return c.componentwise(dst, result.members[0].shape, o, low) &&
			c.componentwise(dst+register(result.members[1].slot), result.members[1].shape, o, high)
	}
	return c.componentwise(dst, result, o, coreFunc(o.op))
}

func locatePart(s *shape, indexes []uint32) (part member, ok bool) {
	part.shape = s
	for _, i := range indexes {
		if int64(i) >= part.length+int64(len(part.members)) {
			return part, false
		}
		next := part.part(int64(i))
		part = member{shape: next.shape, slot: part.slot + next.slot}
	}
	return part, true
}

func (c *compiler) copyPart(dst register, result *shape, from spirv.Inst, indexes []uint32) bool {
	part, ok := locatePart(c.shapeOf(from.Type()), indexes)
	if ok = ok && part.slots == result.slots; ok {
		c.move(dst, c.register(from)+register(part.slot), part.slots)
	}
	return ok
}

func (c *compiler) construct(dst register, result *shape, o operation) bool {
	if result.kind != composite {
		return false
	}
	filled := int64(0)
	for i := 0; filled < result.slots && c.spend(opWork); i++ {
		part := o.operand(i)
		if o.op == grammar.OpCompositeConstructReplicateEXT {
			part = o.operand(0)
		}
		n := c.slots(part)
		if !part.Exists() || filled+n > result.slots || i > o.count() && n == 0 {
			return false
		}
		c.move(dst+register(filled), c.register(part), n)
		filled += n
	}
	return true
}

func (c *compiler) shuffle(dst register, result *shape, o operation) bool {
	first, second := c.slots(o.operand(0)), c.slots(o.operand(1))
	if result.kind != composite || int64(len(o.literals(2))) != result.slots {
		return false
	}
	for i, picked := range o.literals(2) {
		if from := int64(picked); from < first {
			c.move(dst+register(i), c.register(o.operand(0))+register(from), 1)
		} else if from < first+second {
			c.move(dst+register(i), c.register(o.operand(1))+register(from-first), 1)
		}
	}
	return true
}

func (c *compiler) dynamicComponent(dst register, result *shape, o operation) bool {
	vector, n, missing := c.register(o.operand(0)), c.slots(o.operand(0)), unknown(o.in.Index())
	inserted, index := c.register(o.operand(1)), c.register(o.operand(o.count()-1))
	if o.op == grammar.OpVectorExtractDynamic {
		c.closure(o.in, 1, func(_ *Run, inv *invocation) {
			i := inv.regs[index]
			if inv.regs[dst] = missing.with(i); i.bits < uint64(n) {
				inv.regs[dst] = inv.regs[vector+register(i.bits)].with(i)
			}
		})
		return true
	}
	if result.slots != n {
		return false
	}
	c.closure(o.in, n, func(_ *Run, inv *invocation) {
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

func (c *compiler) selectValue(dst register, result *shape, o operation) bool {
	n, conditions := result.slots, c.slots(o.operand(0))
	if conditions != 1 && conditions != n || c.slots(o.operand(1)) != n || c.slots(o.operand(2)) != n {
		return false
	}
	condition, sides := c.register(o.operand(0)), [2]register{c.register(o.operand(2)), c.register(o.operand(1))}
	c.closure(o.in, n, func(_ *Run, inv *invocation) {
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

func (c *compiler) fold(dst register, o operation) bool {
	join := coreFunc(grammar.OpLogicalOr)
	if o.op == grammar.OpAll {
		join = coreFunc(grammar.OpLogicalAnd)
	}
	vector := c.register(o.operand(0))
	c.move(dst, vector, 1)
	for k := register(1); int64(k) < c.slots(o.operand(0)) && c.spend(opWork); k++ {
		c.emit(op{code: opBinary, fn: join, absorbs: absorberOf(o.op), width: 1, out: 1, n: 1, dst: dst, a: dst, b: vector + k})
	}
	return true
}

func (c *compiler) bitcast(dst register, result *shape, o operation) bool {
	source := c.shapeOf(o.operand(0).Type())
	from, to, src := int64(source.scalar().bits), int64(result.scalar().bits), c.register(o.operand(0))
	if from == 0 || from*source.slots != to*result.slots {
		return false
	}
	if from == to {
		c.move(dst, src, result.slots)
		return true
	}
	c.closure(o.in, source.slots+result.slots, func(_ *Run, inv *invocation) {
		for k := range result.slots {
			var value slot
			for bit := k * to; bit < (k+1)*to; bit += min(from, to) {
				part := inv.regs[src+register(bit/from)]
				value.bits |= part.bits >> (bit % from) << (bit % to)
				value = value.with(part)
			}
			value.bits &= mask(uint8(to))
			inv.regs[dst+register(k)] = value
		}
	})
	return true
}

// componentwise applies fn to each component. A scalar operand serves them all.
func (c *compiler) componentwise(dst register, result *shape, o operation, fn scalarFunc) bool {
	n, count := result.slots, o.count()
	source := c.shapeOf(o.operand(0).Type()).scalar()
	width, out := source.bits, result.scalar().bits
	if fn == nil || count < 1 || count > 4 || width == 0 || out == 0 {
		return false
	}
	var args, steps [4]register
	for i := range args {
		def := o.operand(min(i, count-1))
		if args[i] = c.register(def); c.slots(def) == n {
			steps[i] = 1
		} else if c.slots(def) != 1 {
			return false
		}
	}
	if count <= 2 && steps[0]*steps[1] == 1 {
		code := opBinary
		switch {
		case comparison(o.op) != nil && source.kind != boolean || o.op == grammar.OpBitwiseAnd:
			code = opCompare
		case n == 1 && o.op == grammar.OpIAdd:
			code = opAdd
		case n == 1 && o.op == grammar.OpIMul:
			code = opMultiply
		}
		c.emit(op{
			code: code, fn: fn, width: width, out: out, isFloat: source.kind == float, absorbs: absorberOf(o.op),
			n: int32(n), dst: dst, a: args[0], b: args[1], at: o.in.Index(),
		})
		return true
	}
	missing := unknown(o.in.Index())
	c.closure(o.in, n, func(r *Run, inv *invocation) {
		for k := range register(n) {
			x, y := inv.regs[args[0]+k*steps[0]], inv.regs[args[1]+k*steps[1]]
			z, w := inv.regs[args[2]+k*steps[2]], inv.regs[args[3]+k*steps[3]]
			r.operands = operands{x: x.bits, y: y.bits, z: z.bits, w: w.bits, width: width, out: out}
			value := slot{bits: fn(&r.operands) & mask(out)}.with(x).with(y).with(z).with(w)
			if r.operands.undefined {
				value = value.with(missing)
			}
			inv.regs[dst+k] = value
		}
	})
	return true
}
