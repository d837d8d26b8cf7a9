package interp

import (
	"cmp"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// pointer compiles an instruction that makes or follows a pointer. A private
// pointer is a register's number; any other is an [Address].
func (c *compiler) pointer(in spirv.Inst) bool {
	switch op := in.Op(); {
	case op == grammar.OpAccessChain, op == grammar.OpInBoundsAccessChain,
		op == grammar.OpPtrAccessChain, op == grammar.OpInBoundsPtrAccessChain:
		c.chain(in)
	case op == grammar.OpLoad && c.onlyTouches(in, view.Load(in).Pointer()):
		c.touch(in, view.Load(in).Pointer(), false)
	case op == grammar.OpStore && c.onlyTouches(in, view.Store(in).Pointer()):
		c.touch(in, view.Store(in).Pointer(), true)
	case op == grammar.OpLoad:
		return c.load(in, c.register(in), c.slots(in), view.Load(in).Pointer())
	case op == grammar.OpStore:
		store := view.Store(in)
		return c.store(in, store.Pointer(), c.register(store.Value()), c.slots(store.Value()))
	case op == grammar.OpCopyMemory:
		source, target := view.Copy(in).Source(), view.Copy(in).Target()
		n := c.pointee(source).Slots
		through := c.allocate(n, in.Index())
		return c.load(in, through, n, source) && c.store(in, target, through, n)
	case op == grammar.OpArrayLength:
		c.size(in, in.Def(2), pipeline.ArrayLength)
	case op.Class() == grammar.ClassAtomic:
		return c.atomic(in)
	default:
		return false
	}
	return true
}

// onlyTouches reports whether an access is to common memory, and its value is not needed.
func (c *compiler) onlyTouches(in, pointer spirv.Inst) bool {
	return c.slice.Need(in.Index()) == slice.Place && !memory.SpaceOf(pointer).PerInvocation()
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

// step compiles one that is not fixed, of a chain from base.
func (c *compiler) step(base spirv.Inst, of memory.Step) step {
	s := step{index: c.register(of.Index), bits: c.shape(of.Index).Bits, stride: of.Into.Stride}
	s.limit = cmp.Or(of.Into.Length, 1<<offsetBits/max(s.stride, 1))
	switch class, _, _ := program.Pointee(base); {
	case of.Kind == memory.Sibling:
		s.low = -s.limit
	case of.Kind == memory.Descriptor:
		s.limit, s.picksDescriptor = cmp.Or(of.Into.Length, types.Huge), true
	case memory.SpaceOf(base).PerInvocation():
		s.stride = of.Into.Element.Slots
	default:
		s.wraps = of.Into.Length == 0 && memory.IsDescriptor(class)
	}
	return s
}

// chain compiles an access chain.
func (c *compiler) chain(in spirv.Inst) {
	base := view.Chain(in).Base()
	all, to := c.table.Steps(in, c.pointee(base))
	if to == nil {
		return
	}
	var steps []step
	offset := int64(0)
	for _, s := range all {
		switch {
		case s.Kind != memory.Fixed:
			steps = append(steps, c.step(base, s))
		case memory.SpaceOf(base).PerInvocation():
			offset += s.Part.Slot
		default:
			offset += s.Part.Offset
		}
	}
	hasElement := len(all) > 0 && all[0].Kind == memory.Sibling
	c.pointees[in.Index()] = to
	dst, src, missing := c.register(in), c.register(base), unknown(in.Index())
	if first, fixed := c.variables[base.Index()]; fixed && steps == nil && c.failure == nil {
		c.variables[in.Index()] = first + register(offset)
		c.template[dst] = slot{bits: uint64(first) + uint64(offset)}
		return
	}
	markStray := c.strayMarker(base, all)
	c.closure(in, int64(len(steps)), func(r *Run, inv *invocation) {
		p := inv.regs[src]
		start, lost := p.bits, p.taint&Unknown != 0 && p.taint&misses == 0
		for _, st := range steps {
			index := inv.regs[st.index]
			p = p.with(index)
			switch i := fold.SignExtend(index.bits, st.bits); {
			case index.taint&Unknown != 0:
				lost = true
			case i < 0 && st.wraps:
				p = p.with(missing)
				p.taint |= outside
			case i < st.low || i >= st.limit:
				p = p.with(missing)
				p.taint = p.taint&^outside | stray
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
			p.taint &^= misses
		}
		inv.regs[dst] = p
		if p.taint&stray != 0 && markStray != nil {
			markStray(r, inv, &inv.regs[dst])
		}
	})
}

// variableOf returns the registers of the private variable that a pointer is
// into, or none if that is not known.
func (c *compiler) variableOf(def spirv.Inst) (span [2]register) {
	root := c.p.Def(c.table.Variable(def))
	if first, ok := c.variables[root.Index()]; ok && root.Exists() {
		return [2]register{first, first + register(min(c.pointee(root).Slots, maxWork))}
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
	case !typ.Exists() || s.Slots != n:
		return false
	case fixed:
		c.move(dst, first, n)
	case memory.SpaceOf(def).PerInvocation():
		c.closure(in, n, func(_ *Run, inv *invocation) {
			p := inv.regs[src]
			for k := range register(n) {
				if inv.holds(p, n) {
					inv.regs[dst+k] = inv.regs[register(p.bits)+k].with(p)
				} else {
					inv.regs[dst+k] = slot{taint: p.taint&^misses | Unknown, origin: p.origin}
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
			if site.Signals {
				r.polled(inv, inv.regs[src])
			}
		})
	}
	c.checkLocalRead(in, dst, n, def)
	return true
}

// touch compiles a load or a store of common memory whose value does not matter.
func (c *compiler) touch(in, def spirv.Inst, write bool) {
	site, leaves, src := c.site(in, def, write), c.leaves(c.pointee(def)), c.register(def)
	c.access(site, int64(2*len(leaves)), func(r *Run, inv *invocation) {
		for _, l := range leaves {
			r.touch(inv, site, inv.regs[src], l)
		}
	})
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
	case !typ.Exists() || s.Slots != n:
		return false
	case fixed:
		c.emit(op{code: opAssign, dst: first, a: src, n: int32(min(n, maxWork))})
	case memory.SpaceOf(def).PerInvocation():
		spoil := c.spoiler(def, in)
		c.closure(in, n, func(r *Run, inv *invocation) {
			p := inv.regs[dst]
			if !inv.holds(p, n) {
				spoil(r, inv, slot{taint: p.taint&^misses | Unknown, origin: p.origin})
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
