package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// A texel is four 32-bit words, given the next place in its image on first use.
// Only the first word is shown to the observer, as an access is to all of them.
const texelBytes = 16

type texel struct {
	image       Address
	coordinates [3]int32
	sample      uint32
}

// image compiles an instruction on a storage image.
func (c *compiler) image(in spirv.Inst) bool {
	switch in.Op() {
	case grammar.OpImageQuerySize:
		c.size(in, in.Def(2), ".size")
	case grammar.OpImageTexelPointer:
		locate, dst := c.texel(in, in.Def(2), in.Def(3), in.Def(4)), c.register(in)
		c.closure(in, syncCost, func(r *Run, inv *invocation) { inv.regs[dst] = locate(r, inv) })
	case grammar.OpImageRead:
		locate, dst := c.texel(in, in.Def(2), in.Def(3), sampleOperand(in, 4)), c.register(in)
		site, s, n := c.site(in, false), c.shapeOf(in.Type()).scalar(), min(c.slots(in), 4)
		c.closure(in, syncCost, func(r *Run, inv *invocation) {
			p, observed := locate(r, inv), site
			for k := range n {
				inv.regs[dst+register(k)], observed = r.read(inv, observed, p, leaf{s, 4 * k}), nil
			}
		})
		return s.bits == 32
	case grammar.OpImageWrite:
		locate, src := c.texel(in, in.Def(0), in.Def(1), sampleOperand(in, 3)), c.register(in.Def(2))
		site, n := c.site(in, true), min(c.slots(in.Def(2)), 4)
		word := scalarShape(integer, 32)
		c.noteWrite(in.Def(0))
		c.closure(in, syncCost, func(r *Run, inv *invocation) {
			p, observed := locate(r, inv), site
			for k := range n {
				r.write(inv, observed, p, leaf{word, 4 * k}, inv.regs[src+register(k)])
				observed = nil
			}
		})
	default:
		return false
	}
	return true
}

// sampleOperand returns the Sample image operand, which no other precedes in a
// read or a write.
func sampleOperand(in spirv.Inst, maskArg int) spirv.Inst {
	if grammar.ImageOperands(in.Arg(maskArg))&grammar.ImageOperandsSample == 0 {
		return spirv.Inst{}
	}
	return in.Def(maskArg + 1)
}

// texel returns how to find the address of the texel that an instruction names.
func (c *compiler) texel(in, image, coordinates, sample spirv.Inst) func(*Run, *invocation) slot {
	handle, first, n := c.register(image), c.register(coordinates), min(c.slots(coordinates), 3)
	bits, which := c.shapeOf(coordinates.Type()).scalar().bits, register(0)
	if sample.Exists() {
		which = c.register(sample)
	}
	return func(r *Run, inv *invocation) slot {
		p := inv.regs[handle].with(inv.regs[which])
		t := texel{image: Address(p.bits), sample: uint32(inv.regs[which].bits)}
		for k := range n {
			coordinate := inv.regs[first+register(k)]
			t.coordinates[k], p = int32(signExtend(coordinate.bits, bits)), p.with(coordinate)
		}
		if bits == 0 {
			return p.with(unknown(in.Index()))
		}
		number, ok := r.texelNumbers[t]
		if !ok {
			number, r.texels = len(r.texels), append(r.texels, t)
			r.texelNumbers[t] = number
		}
		p.bits += uint64(number * texelBytes)
		return p
	}
}
