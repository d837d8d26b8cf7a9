package interp

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Published returns the value that an instruction writes to a buffer, an image or an output, if it writes one.
func Published(in spirv.Inst) (value spirv.Inst) {
	var pointer spirv.Inst
	switch matrix, writes := memory.MatrixPointer(in); {
	case in.Op() == grammar.OpImageWrite:
		return in.Def(2)
	case in.Op() == grammar.OpStore:
		pointer, value = view.Store(in).Pointer(), view.Store(in).Value()
	case writes:
		pointer, value = matrix, in.Def(1)
	case in.Op() == grammar.OpAtomicCompareExchange:
		pointer, value = view.Atomic(in).Pointer(), in.Def(len(in.Args())-2)
	case in.Op().Class() == grammar.ClassAtomic:
		pointer, value = view.Atomic(in).Pointer(), in.Def(view.Atomic(in).PointerArg()+3)
	}
	if !pointer.Exists() || !isPublic(pointer) {
		return spirv.Inst{}
	}
	return value
}

func isPublic(pointer spirv.Inst) bool {
	class, _, _ := program.Pointee(pointer)
	return class != grammar.StorageClassWorkgroup && !memory.SpaceOf(pointer).PerInvocation()
}

// checkUses goes before an instruction, to see whether marked values matter to it.
func (c *compiler) checkUses(in spirv.Inst) {
	if value := Published(in); value.Exists() && c.slice.Need(in.Index()) == slice.All {
		n := c.slots(value)
		if in.Op() == grammar.OpImageWrite {
			n = min(n, formatComponents(in.Def(0).Type()))
		}
		c.checkUse(in, Stored, c.register(value), n, c.wholeOf(in, value))
	}
	var place spirv.Inst
	switch matrix, _ := memory.MatrixPointer(in); {
	case matrix.Exists():
		place = matrix
	case in.Op() == grammar.OpStore:
		place = view.Store(in).Pointer()
	case in.Op() == grammar.OpLoad && !memory.SpaceOf(in.Def(2)).PerInvocation():
		place = view.Load(in).Pointer() // From a local table, the mark goes on with the value.
	case in.Op().Class() == grammar.ClassAtomic:
		place = view.Atomic(in).Pointer()
	case in.Op() == grammar.OpImageWrite:
		place = in.Def(1)
	case in.Op() == grammar.OpImageRead, in.Op() == grammar.OpImageFetch:
		place = in.Def(3)
	}
	if _, fixed := c.variables[place.Index()]; place.Exists() && !fixed {
		c.checkUse(in, Addresses, c.register(place), c.slots(place), [2]register{})
	}
}

// wholeOf returns the registers of the aggregate, or the loaded vector, that a store helps to copy whole, if any.
func (c *compiler) wholeOf(store, value spirv.Inst) (span [2]register) {
	if store.Op() != grammar.OpStore {
		return span
	}
	whole := extractedFrom(value)
	if whole.Index() != value.Index() && c.storedAround(store, whole) < c.slots(whole) {
		whole = value
	}
	isAggregate := whole.Type().Op() == grammar.OpTypeStruct || whole.Type().Op() == grammar.OpTypeArray
	if !isAggregate && whole.Op() != grammar.OpLoad {
		return span
	}
	first := c.register(whole)
	return [2]register{first, first + register(min(c.slots(whole), maxWork))}
}

// extractedFrom returns the struct or the array that a value is a part of, or else the value.
func extractedFrom(value spirv.Inst) spirv.Inst {
	const deepest = 8
	for range deepest {
		if value.Op() != grammar.OpCompositeExtract || value.Def(2).Type().Op() == grammar.OpTypeVector {
			break
		}
		value = value.Def(2)
	}
	return value
}

// storedAround counts the scalars of an aggregate that are stored near a store.
// Before SPIR-V 1.4, a copy between layouts goes member by member.
func (c *compiler) storedAround(store, whole spirv.Inst) (n int64) {
	const near = 128 // instructions
	first, end := max(store.Index(), near)-near, min(store.Index()+near, spirv.Index(c.p.Len()))
	for in := range c.p.Range(first, end) {
		if in.Op() == grammar.OpStore && extractedFrom(view.Store(in).Value()).Index() == whole.Index() {
			n += c.slots(view.Store(in).Value())
		}
	}
	return n
}

func (c *compiler) checkUse(in spirv.Inst, kind UseKind, first register, n int64, whole [2]register) {
	c.closure(in, max(n, int64(whole[1]-whole[0])), func(r *Run, inv *invocation) {
		r.Lookout.reach(inv.pc-1, inv)
		partlyWritten := slices.ContainsFunc(inv.regs[whole[0]:whole[1]], func(s slot) bool { return !s.marked() })
		for k := range register(n) {
			value := inv.regs[first+k]
			if !value.marked() || r.Lookout.isOverrunning(value) {
				continue
			}
			excuse := NoExcuse
			if partlyWritten && r.Lookout.sightingOf(value).Overrun == nil {
				excuse = MaybePadding
			}
			r.Lookout.use(inv, kind, in.Index(), value, excuse)
		}
	})
}

// checkBranch goes before one. A selection that only computes hands the mark on to what it might set, as a select
// would. At any other the run goes on with a made-up value, to see whether the read only races with a write.
func (c *compiler) checkBranch(branch op) {
	c.closure(c.p.Inst(branch.at), 1, func(r *Run, inv *invocation) {
		r.Lookout.reach(inv.pc-1, inv)
		switch condition := &inv.regs[branch.a]; {
		case !condition.marked():
		case branch.closure != nil:
			condition.taint |= Unknown
		default:
			r.Lookout.use(inv, Branches, branch.at, *condition, NoExcuse)
			condition.taint &^= Unknown
		}
	})
}

// footprint is what the cells of a cooperative matrix have in common. Its elements are not told apart, so a matrix
// is marked only if all of them are: the rows that pad a tile must not count against the others.
type footprint struct {
	active, unmarked, overran bool
	origin                    spirv.Index
}

func (f *footprint) include(site *Site, c *cell) {
	if site.Write {
		c.value.origin = max(c.value.origin, f.origin)
		return
	}
	f.unmarked = f.unmarked || !c.value.marked()
	f.origin = max(f.origin, c.value.origin)
}

// watchFootprint has marks pass between a matrix and the memory that it is loaded from or stored to.
func (c *compiler) watchFootprint(in spirv.Inst, w *wait, writes bool) {
	matrix, touch := in, w.run
	if writes {
		matrix = in.Def(1)
	}
	held := c.register(matrix)
	w.run = func(r *Run, together []*invocation) {
		f := &r.Lookout.footprint
		*f = footprint{active: true}
		if value := together[0].regs[held]; writes && value.marked() {
			f.origin = value.origin
		}
		touch(r, together)
		f.active = false
		if writes {
			return
		}
		if f.unmarked {
			f.origin = 0
		}
		for _, inv := range together {
			inv.regs[held] = unknown(max(f.origin, in.Index()))
		}
	}
}
