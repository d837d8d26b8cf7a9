package interp

import (
	"math/bits"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// Input is a number that the application supplies: a scalar of a push-constant
// block or a buffer that is in no array, or the size of an array or an image.
type Input struct {
	Name  string
	Value int64
	Taint Taint

	integer bool
}

type inputs struct {
	// Inputs lists those that the run has read.
	Inputs []Input
	// inputAt holds one more than each one's place there, or 0 for an address in an array.
	inputAt map[Address]int
	chosen  int // how many of them the user did not give
}

// input returns the value of one, which is usual unless the run's configuration names it.
func (r *Run) input(key Address, usual int64, s *types.Shape, name func() string) Input {
	if r.inputAt[key] == 0 {
		// Inputs beyond the bits of a Taint share the last.
		in := Input{Name: name(), Value: usual, integer: !s.IsFloat()}
		in.Taint = firstInput << min(r.chosen, bits.OnesCount32(uint32(FromInput))-1)
		if value, ok := r.config.Inputs[in.Name]; ok {
			in.Value = value
		}
		if value, pinned := r.pipeline.Pinned[in.Name]; pinned {
			in.Value, in.Taint = value, FromGiven
		} else {
			r.chosen++
		}
		r.Inputs = append(r.Inputs, in)
		r.inputAt[key] = len(r.Inputs)
		r.Steps += 64
		r.Bytes += inputBytes + int64(len(in.Name))
	}
	return r.Inputs[r.inputAt[key]-1]
}

// size compiles a query of how large an array or an image is.
func (c *compiler) size(in, of spirv.Inst, suffix string) {
	dst, src, n, s := c.register(in), c.register(of), c.slots(in), c.shape(in).Component()
	runtimeArray := c.pointee(of).Part(int64(in.Arg(3)))
	var level register // register 0 holds a known zero
	if in.Op() == grammar.OpImageQuerySizeLod {
		level = c.register(in.Def(3))
	}
	c.closure(in, n, func(r *Run, inv *invocation) {
		p, lod := inv.regs[src].with(inv.regs[level]), inv.regs[level].bits
		value := unknown(in.Index())
		if o := r.object(Address(p.bits)); o != nil && o.variable.Exists() {
			// Large enough that code which clamps its indexes is seldom clamped.
			usual := max(r.config.Uniforms, 16*int64(r.Invocations()))
			size := r.input(o.sizeKey(), usual, s, func() string { return r.sizeName(o, suffix) })
			if lod != 0 {
				size.Value = max(1, size.Value>>lod)
			}
			value = number(size.Value, s, size.Taint, in.Index())
			if words, ok := r.given(o); ok && runtimeArray.Stride > 0 {
				value = number((4*int64(len(words))-runtimeArray.Offset)/runtimeArray.Stride, s, 0, in.Index())
			}
		}
		for k := range register(n) {
			inv.regs[dst+k] = value.with(p)
		}
	})
}

func (r *Run) sizeName(o *object, suffix string) string {
	if input, ok := r.pipeline.At(o.variable, -1); ok {
		return input.Name
	}
	return r.p.Label(o.variable.Result()) + suffix
}

func number(n int64, s *types.Shape, taint Taint, at spirv.Index) (value slot) {
	switch s.Kind {
	case types.Integer:
		value.bits = uint64(n) & fold.Mask(s.Bits)
	case types.Boolean:
		value.bits = fold.Truth(n != 0)
	default:
		value = floatSlot(settings.Float(n), s, at)
	}
	value.taint |= taint
	return value
}

// given returns an object's words, if the configuration has them.
func (r *Run) given(o *object) (words []uint32, ok bool) {
	if r.config.Contents == nil || !o.variable.Exists() {
		return nil, false
	}
	binding := int(r.p.Decorations(o.variable.Result()).Binding)
	if o.storage == grammar.StorageClassPushConstant {
		binding = -1
	} else if o.class != spirv.UniformMemory {
		return nil, false
	}
	words, ok = r.config.Contents[binding]
	return words, ok
}

// initial returns what a scalar of memory holds before it is written.
func (r *Run) initial(o *object, a Address, s *types.Shape) slot {
	origin := o.variable.Index()
	if words, ok := r.given(o); ok {
		var value slot
		for i := a.offset(); i < min(a.offset()+s.Bytes, 4*int64(len(words))); i++ {
			value.bits |= uint64(byte(words[i/4]>>(i%4*8))) << (8 * (i - a.offset()))
		}
		return value
	}
	switch {
	case o.storage == grammar.StorageClassWorkgroup && o.variable.Def(3).Op() == grammar.OpConstantNull:
		return slot{}
	case o.storage == grammar.StorageClassWorkgroup || o.storage == grammar.StorageClassOutput:
		return unknown(origin)
	case s.Kind == types.Pointer:
		return slot{bits: uint64(r.pointedTo(a).base())}
	case r.integerAddresses && s.Kind == types.Integer && s.Bits == 64 && r.isInput(o, a) && !r.isPinned(a):
		// It is most likely an address, and as a number it is as made up as any.
		return slot{bits: uint64(r.pointedTo(a).base()), taint: Guarded}
	case r.isInput(o, a):
		usual := r.config.Uniforms
		if o.written { // most likely a counter or a flag
			usual = 0
		}
		in := r.input(a, usual, s, func() string { return r.inputName(a) })
		return number(in.Value, s, in.Taint, origin)
	}
	if o.counts && r.config.ZeroCounters {
		return number(0, s, 0, origin)
	}
	n := a.offset() / s.Bytes
	switch fill := r.config.Fill; fill.Kind {
	case FillRandom:
		mixed := (uint64(n) + uint64(o.number)<<20 + 1) * 0x9E3779B97F4A7C15
		mixed ^= (mixed >> 29) * uint64(fill.Value) * 0xD6E8FEB86659FD93
		n = int64(mixed>>40) % int64(r.Invocations())
	case FillConstant:
		n = fill.Value
	case FillHalf:
		n = fill.valueIf(bits.OnesCount64(uint64(n))%2 == 0) // mixed at any stride
	case FillFew:
		n = fill.valueIf(n < 4)
	}
	return number(n, s, FromBuffer, origin)
}

func (f Fill) valueIf(chosen bool) int64 {
	if chosen {
		return f.Value
	}
	return int64(fold.Truth(f.Value == 0))
}

func (r *Run) inputName(a Address) string {
	o := r.object(a)
	if input, ok := r.pipeline.At(o.variable, a.offset()); ok && o.descriptor == 0 {
		return input.Name
	}
	variable, element := r.Name(a)
	return variable + element
}

// isPinned reports whether the user gave the input at an address.
func (r *Run) isPinned(a Address) bool {
	if r.extraAt[a] != nil {
		return false
	}
	if r.inputAt[a] != 0 {
		return true
	}
	_, pinned := r.pipeline.Pinned[r.inputName(a)]
	return pinned
}

func (r *Run) isInput(o *object, a Address) bool {
	// Nearly all of a large buffer is its last member, a runtime array.
	if o.name != "" || o.class == spirv.ImageMemory || a.offset() >= o.shape.Bytes {
		return false
	}
	place, known := r.inputAt[a]
	if !known {
		r.Steps += int64(len(o.shape.Members)) + 16
		if _, inArray := o.shape.Locate(a.offset()); !inArray || o.storage == grammar.StorageClassPushConstant {
			return true
		}
		r.inputAt[a] = 0
		r.Bytes += markBytes
	}
	return place != 0
}

// pointedTo gives each buffer device address in memory a buffer of its own.
func (r *Run) pointedTo(a Address) *object {
	if r.extraAt[a] == nil {
		variable, element := r.Name(a)
		name := "*" + variable + element
		r.addObject(a, &object{name: name[:min(len(name), 200)], shape: types.Unknown, class: spirv.UniformMemory})
	}
	return r.extraAt[a]
}
