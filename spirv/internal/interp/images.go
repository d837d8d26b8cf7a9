package interp

import (
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// A texel is four 32-bit words, given the next place in its image on first use.
// An access is to all of them, so the observer is shown only the first, and
// those others of a write that could tell it from another.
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
		c.size(in, in.Def(2), pipeline.ImageSize)
	case grammar.OpImageTexelPointer:
		locate, dst := c.texel(in, in.Def(2), in.Def(3), in.Def(4)), c.register(in)
		c.closure(in, syncCost, func(r *Run, inv *invocation) { inv.regs[dst] = locate(r, inv) })
	case grammar.OpImageRead, grammar.OpImageFetch:
		locate, dst := c.texel(in, in.Def(2), in.Def(3), sampleOperand(in, 4)), c.register(in)
		s, n := c.shape(in).Component(), min(c.slots(in), 4)
		if s.Bits != 32 {
			return false
		}
		exact := exactComponents(in.Def(2).Type())
		site := c.site(in, in.Def(2), false)
		c.access(site, syncCost, func(r *Run, inv *invocation) {
			p, observed := locate(r, inv), site
			if in.Op() == grammar.OpImageFetch { // of a sampled image, which cannot be written
				observed = nil
			}
			for k := range n {
				value := r.read(inv, observed, p, leaf{Shape: s, Offset: 4 * k})
				if k >= exact && value.taint&FromBuffer == 0 {
					value = value.with(unknown(in.Index()))
				}
				inv.regs[dst+register(k)], observed = value, nil
			}
		})
	case grammar.OpImageWrite:
		locate, src := c.texel(in, in.Def(0), in.Def(1), sampleOperand(in, 3)), c.register(in.Def(2))
		n, kept := min(c.slots(in.Def(2)), 4), formatComponents(in.Def(0).Type())
		component := types.Scalar(types.Integer, 32)
		if c.shape(in.Def(2)).Component().Bits == 64 {
			component, n = types.Scalar(types.Integer, 64), 1
		}
		site, computed := c.site(in, in.Def(0), true), c.slice.Need(in.Index()) == slice.All
		c.access(site, syncCost, func(r *Run, inv *invocation) {
			p, observed := locate(r, inv), site
			for k := range n {
				if k == kept {
					observed = nil
				}
				value := leftOut(site)
				if computed {
					value = inv.regs[src+register(k)]
				}
				r.write(inv, observed, p, leaf{Shape: component, Offset: 4 * k}, value)
			}
		})
	default:
		return false
	}
	return true
}

// formatOf returns the name of an image type's format, such as "Rgba32f".
func formatOf(image spirv.Inst) string {
	const formatArg = 7
	return image.Op().Operands()[formatArg].Kind.Format(image.Arg(formatArg))
}

// formatComponents returns how many components an image's texels have, or 4 if that is not known.
func formatComponents(image spirv.Inst) int64 {
	if image.Op() != grammar.OpTypeImage {
		return 4
	}
	switch format := formatOf(image); {
	case strings.HasPrefix(format, "Rgb"), !strings.HasPrefix(format, "R"):
		return 4
	case strings.HasPrefix(format, "Rg"):
		return 2
	case strings.HasPrefix(format, "R11"):
		return 3
	}
	return 1
}

// outsideImage reports whether a coordinate lies beyond an image whatever size
// that has: it is before the start, or was put past the end by asking for the size.
func (r *Run) outsideImage(image Address, coordinate int32, from Taint) bool {
	o := r.object(image)
	if coordinate < 0 || o == nil || r.inputAt[o.sizeKey()] == 0 {
		return coordinate < 0
	}
	size := r.Inputs[r.inputAt[o.sizeKey()]-1]
	return (from&size.Taint != 0 || size.Taint == FromGiven) && int64(coordinate) >= size.Value
}

// exactComponents returns how many of a texel's components read back as they were written.
func exactComponents(image spirv.Inst) int64 {
	if image.Op() == grammar.OpTypeImage && strings.Contains(formatOf(image), "32") {
		return formatComponents(image)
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
	handle, first, n := c.register(image), c.register(coordinates), min(c.slots(coordinates), int64(view.Coordinates(image.Type())))
	bits, which := c.shape(coordinates).Component().Bits, register(0)
	if sample.Exists() {
		which = c.register(sample)
	}
	return func(r *Run, inv *invocation) slot {
		p := inv.regs[handle].with(inv.regs[which])
		t := texel{image: Address(p.bits), sample: uint32(inv.regs[which].bits)}
		beyond := false
		for k := range n {
			coordinate := inv.regs[first+register(k)]
			t.coordinates[k], p = int32(fold.SignExtend(coordinate.bits, bits)), p.with(coordinate)
			beyond = beyond || r.outsideImage(t.image, t.coordinates[k], coordinate.taint)
		}
		if bits == 0 {
			return p.with(unknown(in.Index()))
		}
		if p.taint&Unknown == 0 && beyond {
			return p.with(slot{taint: Unknown | outside, origin: in.Index()})
		}
		number, ok := r.texelNumbers[t]
		if !ok {
			number, r.texels = len(r.texels), append(r.texels, t)
			r.texelNumbers[t] = number
			r.Steps += 16
			r.Bytes += texelEntryBytes
		}
		p.bits += uint64(number * texelBytes)
		return p
	}
}
