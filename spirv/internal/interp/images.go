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

// image compiles an instruction on an image.
func (c *compiler) image(in spirv.Inst) bool {
	switch in.Op() {
	case grammar.OpImage, grammar.OpSampledImage:
		c.move(c.register(in), c.register(in.Def(2)), 1)
	case grammar.OpImageQuerySize, grammar.OpImageQuerySizeLod:
		c.size(in, in.Def(2), ".size")
	case grammar.OpImageTexelPointer:
		locate, dst := c.texel(in, in.Def(2), in.Def(3), in.Def(4)), c.register(in)
		c.closure(in, syncCost, func(r *Run, inv *invocation) { inv.regs[dst] = locate(r, inv) })
	case grammar.OpImageRead, grammar.OpImageFetch:
		locate, dst := c.texel(in, in.Def(2), in.Def(3), sampleOperand(in, 4)), c.register(in)
		site, s, n := c.site(in, false), c.shapeOf(in.Type()).scalar(), min(c.slots(in), 4)
		if s.bits != 32 {
			return false
		}
		exact := exactComponents(in.Def(2).Type())
		if in.Op() == grammar.OpImageFetch { // of a sampled image, which cannot be written
			site = nil
		}
		c.closure(in, syncCost, func(r *Run, inv *invocation) {
			p, observed := locate(r, inv), site
			for k := range n {
				value := r.read(inv, observed, p, leaf{s, 4 * k})
				if k >= exact && value.taint&FromBuffer == 0 {
					value = value.with(unknown(in.Index()))
				}
				inv.regs[dst+register(k)], observed = value, nil
			}
		})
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

// exactComponents returns how many of a texel's components read back as they were written.
func exactComponents(image spirv.Inst) int64 {
	switch image.Arg(7) {
	case 3, 24, 33: // R32f, R32i, R32ui
		return 1
	case 6, 25, 35: // Rg32f, Rg32i, Rg32ui
		return 2
	case 1, 21, 30: // Rgba32f, Rgba32i, Rgba32ui
		return 4
	}
	return 0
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
			r.Steps, r.cells = r.Steps+16, r.cells+2
		}
		p.bits += uint64(number * texelBytes)
		return p
	}
}
