package interp

import (
	"math"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// dot compiles a dot product of floats, of integers, or of the four bytes of two words.
func (c *compiler) dot(dst register, result *shape, o operation) bool {
	source := c.shapeOf(o.operand(0).Type())
	n, width, packed := source.slots, source.scalar().bits, source.kind == integer
	if n > 16 || width == 0 || result.bits == 0 || c.slots(o.operand(1)) != n {
		return false
	}
	if packed {
		n, width = 4, 8
	}
	component := func(inv *invocation, first register, k int64, signed bool) (s slot) {
		if packed {
			s = inv.regs[first]
			s.bits = s.bits >> (8 * k) & 0xff
		} else {
			s = inv.regs[first+register(k)]
		}
		if signed {
			s.bits = uint64(signExtend(s.bits, width))
		}
		return s
	}
	multiply, add := integerFunc(grammar.OpIMul), integerFunc(grammar.OpIAdd)
	if o.op == grammar.OpDot {
		multiply, add = floatFunc(grammar.OpFMul), floatFunc(grammar.OpFAdd)
	}
	a, b, missing := c.register(o.operand(0)), c.register(o.operand(1)), unknown(o.in.Index())
	c.closure(o.in, 2*n, func(r *Run, inv *invocation) {
		var sum slot
		for k := range n {
			x, y := component(inv, a, k, o.op == grammar.OpSDot || o.op == grammar.OpSUDot), component(inv, b, k, o.op == grammar.OpSDot)
			sum = add.apply(&r.operands, sum, multiply.apply(&r.operands, x, y, result.bits, missing), result.bits, missing)
		}
		inv.regs[dst] = sum
	})
	return true
}

// packing compiles the instructions of GLSL.std.450 that keep a vector of floats in one word.
func (c *compiler) packing(dst register, result *shape, o operation, name string) bool {
	switch name {
	case "PackDouble2x32", "UnpackDouble2x32":
		return c.bitcast(dst, result, o)
	case "PackUnorm4x8", "PackUnorm2x16":
		return c.pack(dst, o, normalized(0))
	case "PackSnorm4x8", "PackSnorm2x16":
		return c.pack(dst, o, normalized(-1))
	case "UnpackUnorm4x8", "UnpackUnorm2x16":
		return c.unpack(dst, result, o, func(field uint64, width uint8) float64 { return float64(field) / float64(mask(width)) })
	case "UnpackSnorm4x8", "UnpackSnorm2x16":
		return c.unpack(dst, result, o, func(field uint64, width uint8) float64 {
			return max(-1, float64(signExtend(field, width))/float64(mask(width-1)))
		})
	case "UnpackHalf2x16":
		return c.unpack(dst, result, o, fromHalf)
	}
	return false
}

// normalized returns how a float from low to 1 is kept in a field as wide as the result.
func normalized(low float64) scalarFunc {
	return func(o *operands) uint64 {
		scale := float64(mask(o.out - uint8(-low)))
		return uint64(int64(o.round(float64(float32(o.number(min(max(o.fx(), low), 1)) * scale)))))
	}
}

// fromHalf returns a NaN for a denormal too, which a GPU may flush to zero.
func fromHalf(field uint64, _ uint8) float64 {
	sign, exponent, fraction := 1-2*float64(field>>15), int(field>>10&31), field&1023
	switch {
	case exponent != 0 && exponent != 31:
		return sign * math.Ldexp(float64(1024+fraction), exponent-25)
	case fraction != 0:
		return math.NaN()
	case exponent == 0:
		return math.Copysign(0, sign)
	}
	return math.Inf(int(sign))
}

func (c *compiler) pack(dst register, o operation, field scalarFunc) bool {
	src, n, missing := c.register(o.operand(0)), c.slots(o.operand(0)), unknown(o.in.Index())
	if n != 2 && n != 4 {
		return false
	}
	c.closure(o.in, n, func(r *Run, inv *invocation) {
		var word slot
		for k := range n {
			x := inv.regs[src+register(k)]
			r.operands = operands{x: x.bits, width: 32, out: uint8(32 / n)}
			word.bits |= field(&r.operands) & mask(uint8(32/n)) << (32 / n * k)
			if word = word.with(x); r.operands.undefined {
				word = word.with(missing)
			}
		}
		inv.regs[dst] = word
	})
	return true
}

func (c *compiler) unpack(dst register, result *shape, o operation, read func(field uint64, width uint8) float64) bool {
	src, n := c.register(o.operand(0)), result.slots
	if n != 2 && n != 4 {
		return false
	}
	c.closure(o.in, n, func(_ *Run, inv *invocation) {
		word, width := inv.regs[src], uint8(32/n)
		for k := range n {
			value := unknown(o.in.Index())
			if f := read(word.bits>>(32/n*k)&mask(width), width); !math.IsNaN(f) {
				value = floatSlot(f, result.scalar(), o.in.Index())
			}
			inv.regs[dst+register(k)] = value.with(word)
		}
	})
	return true
}
