package interp

import (
	"math"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// dot compiles a dot product of floats, of integers, or of the four bytes of two words.
func (c *compiler) dot(dst register, result *types.Shape, o view.Operation) bool {
	source := c.shape(o.Operand(0))
	n, width, packed := source.Slots, source.Component().Bits, source.Kind == types.Integer
	if n > 16 || source.Component().Kind == types.OtherFloat || width == 0 || result.Bits == 0 || c.slots(o.Operand(1)) != n {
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
			s.bits = uint64(fold.SignExtend(s.bits, width))
		}
		return s
	}
	multiply, add := fold.Core(grammar.OpIMul), fold.Core(grammar.OpIAdd)
	if o.Op == grammar.OpDot {
		multiply, add = fold.Core(grammar.OpFMul), fold.Core(grammar.OpFAdd)
	}
	a, b, missing := c.register(o.Operand(0)), c.register(o.Operand(1)), unknown(o.Inst.Index())
	c.closure(o.Inst, 2*n, func(r *Run, inv *invocation) {
		var sum slot
		for k := range n {
			x, y := component(inv, a, k, o.Op == grammar.OpSDot || o.Op == grammar.OpSUDot), component(inv, b, k, o.Op == grammar.OpSDot)
			sum = apply(add, &r.operands, sum, apply(multiply, &r.operands, x, y, result.Bits, missing), result.Bits, missing)
		}
		inv.regs[dst] = sum
	})
	return true
}

// packing compiles the instructions of GLSL.std.450 that keep a vector of floats in one word.
func (c *compiler) packing(dst register, result *types.Shape, o view.Operation, name string) bool {
	switch name {
	case "PackDouble2x32", "UnpackDouble2x32":
		return c.bitcast(dst, result, o)
	case "PackUnorm4x8", "PackUnorm2x16":
		return c.pack(dst, o, fold.Normalized(0))
	case "PackSnorm4x8", "PackSnorm2x16":
		return c.pack(dst, o, fold.Normalized(-1))
	case "UnpackUnorm4x8", "UnpackUnorm2x16":
		return c.unpack(dst, result, o, func(field uint64, width uint8) float64 { return float64(field) / float64(fold.Mask(width)) })
	case "UnpackSnorm4x8", "UnpackSnorm2x16":
		return c.unpack(dst, result, o, func(field uint64, width uint8) float64 {
			return max(-1, float64(fold.SignExtend(field, width))/float64(fold.Mask(width-1)))
		})
	case "UnpackHalf2x16":
		return c.unpack(dst, result, o, fromHalf)
	}
	return false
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

func (c *compiler) pack(dst register, o view.Operation, field fold.Func) bool {
	src, n, missing := c.register(o.Operand(0)), c.slots(o.Operand(0)), unknown(o.Inst.Index())
	if n != 2 && n != 4 {
		return false
	}
	c.closure(o.Inst, n, func(r *Run, inv *invocation) {
		var word slot
		for k := range n {
			x := inv.regs[src+register(k)]
			r.operands = fold.Operands{X: x.bits, Width: 32, Out: uint8(32 / n)}
			word.bits |= field(&r.operands) & fold.Mask(uint8(32/n)) << (32 / n * k)
			if word = word.with(x); r.operands.Undefined {
				word = word.with(missing)
			}
		}
		inv.regs[dst] = word
	})
	return true
}

func (c *compiler) unpack(dst register, result *types.Shape, o view.Operation, read func(field uint64, width uint8) float64) bool {
	src, n := c.register(o.Operand(0)), result.Slots
	if n != 2 && n != 4 {
		return false
	}
	c.closure(o.Inst, n, func(_ *Run, inv *invocation) {
		word, width := inv.regs[src], uint8(32/n)
		for k := range n {
			value := unknown(o.Inst.Index())
			if f := read(word.bits>>(32/n*k)&fold.Mask(width), width); !math.IsNaN(f) {
				value = floatSlot(f, result.Component(), o.Inst.Index())
			}
			inv.regs[dst+register(k)] = value.with(word)
		}
	})
	return true
}
