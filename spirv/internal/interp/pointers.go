package interp

import (
	"cmp"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// memory compiles an instruction that makes or follows a pointer. A private
// pointer is a register's number; any other is an [Address].
func (c *compiler) memory(in spirv.Inst) bool {
	switch op := in.Op(); {
	case op == grammar.OpAccessChain || op == grammar.OpInBoundsAccessChain:
		c.chain(in, false)
	case op == grammar.OpPtrAccessChain || op == grammar.OpInBoundsPtrAccessChain:
		c.chain(in, true)
	case op == grammar.OpLoad:
		return c.load(in, c.register(in), c.slots(in), in.Def(2))
	case op == grammar.OpStore:
		return c.store(in, in.Def(0), c.register(in.Def(1)), c.slots(in.Def(1)))
	case op == grammar.OpCopyMemory:
		n := c.pointee(in.Def(1)).slots
		through := c.allocate(n, in.Index())
		return c.load(in, through, n, in.Def(1)) && c.store(in, in.Def(0), through, n)
	case op == grammar.OpArrayLength:
		c.size(in, in.Def(2), ".length")
	case op.Class() == grammar.ClassAtomic:
		return c.atomic(in)
	default:
		return false
	}
	return true
}

// step is an index that is not a constant.
type step struct {
	index              register
	bits               uint8
	low, limit, stride int64
	// picksDescriptor is set if it chooses one of several buffers or images.
	picksDescriptor bool
	// wraps is set if a negative index is one that is too large for any buffer.
	wraps bool
}

func (c *compiler) step(index spirv.Inst, low, limit, stride int64) step {
	return step{index: c.register(index), bits: c.shapeOf(index.Type()).bits, low: low, limit: limit, stride: stride}
}

// chain compiles an access chain. With hasElement, its first index moves the
// base along the array that it points into.
func (c *compiler) chain(in spirv.Inst, hasElement bool) {
	base, private := in.Def(2), isPrivate(in.Def(2))
	s, offset := c.pointee(base), int64(0)
	var steps []step
	arg := 3
	if hasElement {
		stride := cmp.Or(int64(c.p.Decorations(base.Type().Result()).ArrayStride), s.bytes, 1)
		if class, _, _ := program.Pointee(base); private || base.Op() == grammar.OpVariable && isDescriptor(class) {
			return
		}
		limit := 1 << offsetBits / stride
		steps = append(steps, c.step(in.Def(3), -limit, limit, stride))
		arg++
	}
	for ; arg < len(in.Args()); arg++ {
		index := in.Def(arg)
		number, constant := index.Uint()
		part := s.part(int64(min(number, huge)))
		switch {
		case s.kind != composite: // into a cooperative matrix
			return
		case s.element == nil && (!constant || number >= uint64(len(s.members))):
			return
		case s.element != nil && (!constant || number >= uint64(s.length) || c.isDescriptorArray(base, arg)):
			st := c.step(index, 0, cmp.Or(s.length, 1<<offsetBits/max(s.stride, 1)), s.stride)
			switch class, _, _ := program.Pointee(base); {
			case private:
				st.stride = s.element.slots
			case c.isDescriptorArray(base, arg):
				st.limit, st.picksDescriptor = cmp.Or(s.length, huge), true
			default:
				st.wraps = s.length == 0 && isDescriptor(class)
			}
			steps = append(steps, st)
		case private:
			offset += part.slot
		default:
			offset += part.offset
		}
		s = part.shape
	}
	c.pointees[in.Index()] = s
	dst, src, missing := c.register(in), c.register(base), unknown(in.Index())
	if first, fixed := c.variables[base.Index()]; fixed && steps == nil && c.failure == nil {
		c.variables[in.Index()] = first + register(offset)
		c.template[dst] = slot{bits: uint64(first) + uint64(offset)}
		return
	}
	c.closure(in, int64(len(steps)), func(r *Run, inv *invocation) {
		p := inv.regs[src]
		start, lost := p.bits, p.taint&(Unknown|outside) == Unknown
		for _, st := range steps {
			index := inv.regs[st.index]
			p = p.with(index)
			switch i := signExtend(index.bits, st.bits); {
			case index.taint&Unknown != 0:
				lost = true
			case i < 0 && st.wraps:
				p = p.with(missing)
				p.taint |= outside
			case i < st.low || i >= st.limit:
				p, lost = p.with(missing), true
			case st.picksDescriptor:
				p.bits = uint64(r.descriptor(Address(p.bits), i))
			default:
				p.bits += uint64(i * st.stride)
			}
		}
		p.bits += uint64(offset)
		if hasElement && p.bits>>offsetBits != start>>offsetBits { // before where the buffer was taken to start
			p, lost = p.with(missing), true
			p.bits = start
		}
		if lost {
			p.taint &^= outside
		}
		inv.regs[dst] = p
	})
}

// isDescriptorArray reports whether an index picks one of several buffers or images.
func (c *compiler) isDescriptorArray(base spirv.Inst, arg int) bool {
	class, _, _ := program.Pointee(base)
	return arg == 3 && base.Op() == grammar.OpVariable && isDescriptor(class) && c.pointee(base).array
}

// variableOf returns the registers of the private variable that a pointer is
// into, or none if that is not known.
func (c *compiler) variableOf(def spirv.Inst) (span [2]register) {
	root := c.p.Def(c.accesses.Root(def))
	if first, ok := c.variables[root.Index()]; ok && root.Exists() {
		return [2]register{first, first + register(min(c.pointee(root).slots, maxWork))}
	}
	return span
}

// spoiler returns what to do when in writes through a private pointer to no known place.
func (c *compiler) spoiler(def, in spirv.Inst) func(*Run, *invocation, slot) {
	span := c.variableOf(def)
	return func(r *Run, inv *invocation, why slot) {
		if span[1] == 0 {
			r.halt(inv, r.missing(in.Index(), "an address", why))
		}
		r.spoil(inv, span, why)
	}
}

func (c *compiler) load(in spirv.Inst, dst register, n int64, def spirv.Inst) bool {
	class, typ, _ := program.Pointee(def)
	s, src := c.pointee(def), c.register(def)
	first, fixed := c.variables[def.Index()]
	switch {
	case !typ.Exists() || s.slots != n:
		return false
	case fixed:
		c.move(dst, first, n)
	case isPrivate(def):
		c.closure(in, n, func(_ *Run, inv *invocation) {
			p := inv.regs[src]
			for k := range register(n) {
				if inv.regs[dst+k] = p; inv.holds(p, n) {
					inv.regs[dst+k] = inv.regs[register(p.bits)+k].with(p)
				}
			}
		})
	case class == grammar.StorageClassUniformConstant && n == 1: // an image is its own address
		c.move(dst, src, 1)
	default:
		site, leaves := c.site(in, def, false), c.leaves(s)
		c.access(site, 2*n, func(r *Run, inv *invocation) {
			for k, l := range leaves {
				inv.regs[dst+register(k)] = r.read(inv, site, inv.regs[src], l)
			}
		})
	}
	return true
}

// holds reports whether a private pointer is to n of the invocation's registers.
func (inv *invocation) holds(p slot, n int64) bool {
	return p.taint&Unknown == 0 && p.bits <= uint64(int64(len(inv.regs))-n)
}

func (c *compiler) store(in, def spirv.Inst, src register, n int64) bool {
	_, typ, _ := program.Pointee(def)
	s, dst := c.pointee(def), c.register(def)
	first, fixed := c.variables[def.Index()]
	switch {
	case !typ.Exists() || s.slots != n:
		return false
	case fixed:
		c.emit(op{code: opAssign, dst: first, a: src, n: int32(min(n, maxWork))})
	case isPrivate(def):
		spoil := c.spoiler(def, in)
		c.closure(in, n, func(r *Run, inv *invocation) {
			p := inv.regs[dst]
			if !inv.holds(p, n) {
				spoil(r, inv, p.with(slot{taint: Unknown}))
				return
			}
			p.taint |= inv.control
			for k := range register(n) {
				inv.regs[register(p.bits)+k] = inv.regs[src+k].with(p)
			}
		})
	default:
		site, leaves := c.site(in, def, true), c.leaves(s)
		c.access(site, 2*n, func(r *Run, inv *invocation) {
			for k, l := range leaves {
				r.write(inv, site, inv.regs[dst], l, inv.regs[src+register(k)])
			}
		})
	}
	return true
}
