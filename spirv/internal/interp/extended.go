package interp

import (
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// extended compiles an instruction of GLSL.std.450. Those that interpolate
// need a fragment shader, and are not modelled.
func (c *compiler) extended(dst register, result *types.Shape, o view.Operation) bool {
	name := view.GLSL(o.Inst)
	switch name {
	case "Modf", "Frexp":
		return c.splitThroughPointer(dst, result, o, name)
	case "ModfStruct", "FrexpStruct":
		first, second := fold.Split(name)
		return c.pair(dst, result, o, first, second)
	case "Ldexp":
		exponent := c.shape(o.Operand(1)).Component()
		return exponent.Kind == types.Integer && c.componentwise(dst, result, o, fold.Ldexp(exponent.Bits))
	case "Length", "Distance", "Cross", "Normalize", "FaceForward", "Reflect", "Refract":
		return c.geometry(o, name)
	case "Determinant":
		return c.determinant(o)
	case "MatrixInverse":
		return c.inverse(o)
	case "PackDouble2x32":
		return c.packDouble(dst, result, o)
	case "UnpackDouble2x32":
		return c.bitcast(dst, result, o)
	}
	if field := fold.Pack(name); field != nil {
		return c.pack(dst, result, o, field)
	}
	if field := fold.Unpack(name); field != nil {
		return c.unpack(dst, result, o, field)
	}
	return c.componentwise(dst, result, o, fold.GLSL(name))
}

// splitThroughPointer compiles one that yields a part of a float and stores the other.
func (c *compiler) splitThroughPointer(dst register, result *types.Shape, o view.Operation, name string) bool {
	first, second := fold.Split(name)
	pointer := o.Operand(1)
	stored := c.pointee(pointer)
	part := c.allocate(stored.Slots, o.Inst.Index())
	return c.eachComponent(dst, result, o, 1, first) && c.eachComponent(part, stored, o, 1, second) &&
		c.store(o.Inst, pointer, part, stored.Slots)
}

// fieldWidth returns that of each component of a vector of floats that is packed in a word, or 0.
func fieldWidth(vector, word *types.Shape) uint8 {
	singles := vector.Component().Kind == types.Float && vector.Component().Bits == 32
	if !singles || word.Bits != 32 || vector.Slots != 2 && vector.Slots != 4 {
		return 0
	}
	return uint8(32 / vector.Slots)
}

func (c *compiler) pack(dst register, result *types.Shape, o view.Operation, field fold.Func) bool {
	width := fieldWidth(c.shape(o.Operand(0)), result)
	if width == 0 {
		return false
	}
	src, n, missing := c.register(o.Operand(0)), 32/width, unknown(o.Inst.Index())
	c.closure(o.Inst, int64(n), func(r *Run, inv *invocation) {
		var word slot
		for k := range n {
			x := inv.regs[src+register(k)]
			r.operands = fold.Operands{X: x.bits, Width: 32, Out: width}
			part := evaluate(field, &r.operands, missing)
			word = word.with(x).with(part)
			word.bits |= part.bits << (width * k)
		}
		inv.regs[dst] = word
	})
	return true
}

func (c *compiler) unpack(dst register, result *types.Shape, o view.Operation, field fold.Func) bool {
	width := fieldWidth(result, c.shape(o.Operand(0)))
	if width == 0 {
		return false
	}
	src, n, missing := c.register(o.Operand(0)), 32/width, unknown(o.Inst.Index())
	c.closure(o.Inst, int64(n), func(r *Run, inv *invocation) {
		word := inv.regs[src]
		for k := range n {
			r.operands = fold.Operands{X: word.bits >> (width * k) & fold.Mask(width), Width: width, Out: 32}
			inv.regs[dst+register(k)] = evaluate(field, &r.operands, missing).with(word)
		}
	})
	return true
}

func (c *compiler) packDouble(dst register, result *types.Shape, o view.Operation) bool {
	if result.Bits != 64 || !c.bitcast(dst, result, o) {
		return false
	}
	c.emit(op{code: opBinary, fn: fold.PackedDouble, width: 64, out: 64, n: 1, dst: dst, a: dst, at: o.Inst.Index()})
	return true
}
