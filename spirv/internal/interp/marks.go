package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// A value that comes of a misuse is marked by its origin, which then lies beyond any instruction. Every operation
// keeps the greatest origin of its operands, so marks spread at no cost to the runs that have none.
const firstMark spirv.Index = 1 << 30

// maxMarks leaves room for those that masks derive from the sightings' own.
const maxMarks = 8 * maxSightings

// mark says which bits of a value come of a sighting.
type mark struct {
	sighting int
	bits     uint64
	// lost is set if only some of those bits may, and doubtful if a mask has since dropped some, perhaps just those.
	lost, doubtful bool
}

const allBits = ^uint64(0)

func (s slot) marked() bool { return s.origin >= firstMark }

func (l *Lookout) newMark(m mark) spirv.Index {
	l.marks = append(l.marks, m)
	return firstMark + spirv.Index(len(l.marks)-1)
}

func (l *Lookout) sightingOf(value slot) *sighting {
	return &l.sightings[l.marks[value.origin-firstMark].sighting]
}

// use notes that a marked value matters.
func (l *Lookout) use(inv *invocation, kind UseKind, at spirv.Index, value slot, excuse Excuse) {
	if l.marks[value.origin-firstMark].doubtful {
		excuse = MaybeMasked
	}
	use := Use{Kind: kind, At: at, Lane: inv.index, From: value.taint, Excuse: excuse}
	if s := l.sightingOf(value); use.outweighs(s.Use) {
		s.Use = use
		s.Decided = l.run.Used
		l.run.Used |= value.taint
	}
	l.derailed = l.derailed || kind != Stored
}

func (s slot) isCertain() bool { return s.taint&Unknown == 0 && !s.marked() }

// A masking returns the origin of what two operands make, of which at least one is marked.
type masking func(l *Lookout, marked, other slot) spirv.Index

func maskingBy(absorbing, significant uint64) masking {
	return func(l *Lookout, marked, other slot) spirv.Index {
		if other.bits&significant != absorbing {
			return marked.origin
		}
		if other.taint&FromBuffer != 0 {
			l.sightingOf(marked).Lucky = true
		}
		return 0
	}
}

func maskingOf(o view.Operation, component *types.Shape) masking {
	switch {
	case o.Op == grammar.OpLogicalOr:
		return maskingBy(1, 1)
	case o.Op == grammar.OpLogicalAnd:
		return maskingBy(0, ^uint64(0))
	case o.Op == grammar.OpFMul, o.Op == grammar.OpVectorTimesScalar, o.Op == grammar.OpDot, view.GLSL(o.Inst) == "Fma":
		return maskingBy(0, fold.Mask(component.Bits)>>1) // a zero of either sign
	}
	return nil
}

func (m masking) origin(l *Lookout, x, y slot) spirv.Index {
	switch {
	case x.marked() && y.isCertain():
		return m(l, x, y)
	case y.marked() && x.isCertain():
		return m(l, y, x)
	}
	return max(x.origin, y.origin)
}

// component returns an operand's, where a scalar serves for all.
type component func(inv *invocation, k register) slot

func noComponent(*invocation, register) slot { return slot{} }

// An originFinder returns that of a component of a result.
type originFinder func(l *Lookout, inv *invocation, k register) spirv.Index

func (c *compiler) componentOf(def spirv.Inst) component {
	first, n := c.register(def), register(max(c.slots(def), 1))
	return func(inv *invocation, k register) slot { return inv.regs[first+k%n] }
}

// unmask follows an operation with one that takes the mark off what a known operand has made irrelevant.
func (c *compiler) unmask(in spirv.Inst) {
	if !in.Op().HasType() || c.slots(in) > maxTerms || c.shape(in).Component().Bits == 0 {
		return
	}
	origin := c.maskedOrigin(view.OperationOf(in))
	if origin == nil {
		return
	}
	dst, n := c.register(in), register(c.slots(in))
	c.closure(in, 1, func(r *Run, inv *invocation) {
		r.Steps-- // Nearly every operation has one, and they should not halve how far a run gets.
		for k := range n {
			if result := &inv.regs[dst+k]; result.marked() {
				result.origin = max(origin(r.Lookout, inv, k), in.Index())
			}
		}
	})
}

// maskedOrigin returns how to find the origin of each component of a result, or nil if no operand can mask another.
func (c *compiler) maskedOrigin(o view.Operation) originFinder {
	switch name := view.GLSL(o.Inst); {
	case o.Op == grammar.OpBitFieldInsert, name == "FMix":
		return c.blendedOrigin(o)
	case o.Op == grammar.OpBitcast, fold.Pack(name) != nil, fold.Unpack(name) != nil:
		return c.repackedOrigin(o)
	case c.shape(o.Inst).Component().Kind == types.Integer && (fold.Core(o.Op) != nil || fold.GLSL(name) != nil):
		return c.integerOrigin(o)
	}
	mask := maskingOf(o, c.shape(o.Inst).Component())
	if mask == nil || o.Len() < 2 {
		return nil
	}
	x, y, terms := c.componentOf(o.Operand(0)), c.componentOf(o.Operand(1)), register(1)
	if o.Op == grammar.OpDot {
		terms = register(min(c.slots(o.Operand(0)), maxTerms))
	}
	addend := component(noComponent)
	if o.Len() > 2 {
		addend = c.componentOf(o.Operand(2))
	}
	return func(l *Lookout, inv *invocation, k register) spirv.Index {
		origin := addend(inv, k).origin
		for term := k; term < k+terms; term++ {
			origin = max(origin, mask.origin(l, x(inv, term), y(inv, term)))
		}
		return origin
	}
}

// blendedOrigin is maskedOrigin where later operands say how much of the first two goes into the result.
func (c *compiler) blendedOrigin(o view.Operation) originFinder {
	if o.Len() < 3 {
		return nil
	}
	x, y, third := c.componentOf(o.Operand(0)), c.componentOf(o.Operand(1)), c.componentOf(o.Operand(2))
	last, one := c.componentOf(o.Operand(o.Len()-1)), floatSlot(1, c.shape(o.Inst).Component(), 0)
	width := c.shape(o.Inst).Component().Bits
	return func(l *Lookout, inv *invocation, k register) spirv.Index {
		first, second, start, amount := x(inv, k), y(inv, k), third(inv, k), last(inv, k)
		switch {
		case !start.isCertain() || !amount.isCertain():
		case amount.bits == 0:
			return first.origin
		case o.Op != grammar.OpBitFieldInsert && amount.bits == one.bits:
			return second.origin
		case o.Op == grammar.OpBitFieldInsert:
			field := (uint64(1)<<amount.bits - 1) << start.bits
			kept := l.markOf(first, width).masked(^field)
			inserted := l.markOf(second, width).movedUp(start.bits, width)
			return l.originOf(kept.joined(inserted.masked(field)), width, first)
		}
		return max(first.origin, second.origin, start.origin, amount.origin)
	}
}
