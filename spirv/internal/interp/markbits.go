package interp

import (
	"math/bits"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// markOf returns that of a value of some width, which has no bits if the value is not marked.
func (l *Lookout) markOf(value slot, width uint8) mark {
	if !value.marked() {
		return mark{}
	}
	m := l.marks[value.origin-firstMark]
	if m.bits&fold.Mask(width) == 0 { // It was read at another width than it was written.
		return m.blurred(width).within(width)
	}
	return m.within(width)
}

// originOf returns that of a result with a mark, or 0 if no bit is left. It reuses the operand's if it can.
func (l *Lookout) originOf(m mark, width uint8, operand slot) spirv.Index {
	switch m = m.within(width); {
	case m.bits == 0:
		return 0
	case m.bits == fold.Mask(width):
		m.bits = allBits // It stays whole through any change of width.
	}
	switch {
	case operand.marked() && l.marks[operand.origin-firstMark] == m:
		return operand.origin
	case len(l.marks) >= maxMarks:
		return 0
	}
	return l.newMark(m)
}

func (m mark) within(width uint8) mark {
	m.bits &= fold.Mask(width)
	return m
}

// masked returns what is left under a mask.
func (m mark) masked(mask uint64) mark {
	m.doubtful = m.doubtful || m.lost && m.bits&^mask != 0
	m.bits &= mask
	return m
}

// blurred returns the mark after an operation on some width that may move its bits anywhere.
func (m mark) blurred(width uint8) mark {
	if m.bits != 0 {
		m.lost = m.lost || m.bits != fold.Mask(width)
		m.bits = allBits
	}
	return m
}

// carried returns the mark after a sum, in which a bit may change those above it.
func (m mark) carried(width uint8) mark {
	above := (m.bits | -m.bits) & fold.Mask(width)
	m.lost = m.lost || above != m.bits
	m.bits = above
	return m
}

func (m mark) movedUp(by uint64, width uint8) mark {
	m = m.masked(fold.Mask(width) >> by)
	m.bits <<= by
	return m
}

func (m mark) movedDown(by uint64) mark {
	m = m.masked(allBits << by)
	m.bits >>= by
	return m
}

// signExtended spreads the top bit of some width over all above it.
func (m mark) signExtended(width uint8) mark {
	m.bits = uint64(fold.SignExtend(m.bits, width))
	return m
}

// joined returns one mark for the bits of two. It can name only one sighting, which then may not own them all.
func (m mark) joined(other mark) mark {
	if m.bits == 0 || other.bits != 0 && other.sighting > m.sighting {
		m, other = other, m
	}
	if other.bits&^m.bits != 0 {
		m.lost = m.lost || other.lost || m.sighting != other.sighting
		m.bits |= other.bits
	}
	return m
}

// combined returns the mark of an operation on two integers, atomic or not. control is that of the invocation.
func (l *Lookout) combined(op grammar.Op, x, y slot, width uint8, control Taint) mark {
	if !x.marked() {
		x, y = y, x
	}
	m, other := l.markOf(x, width), l.markOf(y, width)
	switch op {
	case grammar.OpBitwiseAnd, grammar.OpAtomicAnd:
		if y.isCertain() {
			return m.masked(y.bits)
		}
	case grammar.OpBitwiseOr, grammar.OpAtomicOr:
		if y.isCertain() {
			// Flags that the data happened to set do not excuse a word that was never cleared.
			if m.bits&y.bits != 0 && (y.taint|control)&(FromBuffer|Guarded) != 0 {
				l.sightingOf(x).Lucky = true
			}
			return m.masked(^y.bits)
		}
	case grammar.OpBitwiseXor, grammar.OpAtomicXor, grammar.OpNot:
	case grammar.OpIAdd, grammar.OpISub, grammar.OpAtomicIAdd, grammar.OpAtomicISub:
		return m.joined(other).carried(width)
	case grammar.OpIMul:
		if !y.isCertain() {
			return m.joined(other).carried(width)
		}
		if y.bits == 0 && y.taint&FromBuffer != 0 {
			l.sightingOf(x).Lucky = true
		}
		m = m.movedUp(uint64(bits.TrailingZeros64(y.bits)), width)
		if bits.OnesCount64(y.bits) > 1 {
			return m.carried(width)
		}
	default:
		return m.joined(other).blurred(width)
	}
	return m.joined(other)
}

// moved returns the mark of an operation that may move bits by a known amount, and whether it is one that does.
func (l *Lookout) moved(op grammar.Op, x, y, z slot, width uint8) (mark, bool) {
	m := l.markOf(x, width)
	switch {
	case op == grammar.OpUConvert:
		return m, true
	case op == grammar.OpSConvert:
		return m.signExtended(width), true
	case !y.isCertain() || !z.isCertain():
	case op == grammar.OpShiftLeftLogical:
		return m.movedUp(y.bits, width), true
	case op == grammar.OpShiftRightLogical:
		return m.movedDown(y.bits), true
	case op == grammar.OpShiftRightArithmetic:
		return m.signExtended(width).movedDown(y.bits), true
	case op == grammar.OpBitFieldUExtract:
		return m.movedDown(y.bits).masked(1<<z.bits - 1), true
	case op == grammar.OpBitFieldSExtract && z.bits-1 < uint64(width):
		return m.movedDown(y.bits).masked(1<<z.bits - 1).signExtended(uint8(z.bits)), true
	case op == grammar.OpUDiv && bits.OnesCount64(y.bits) == 1:
		return m.movedDown(uint64(bits.TrailingZeros64(y.bits))), true
	case op == grammar.OpUMod && bits.OnesCount64(y.bits) == 1:
		return m.masked(y.bits - 1), true
	}
	return m, false
}

// integerOrigin is maskedOrigin for a computation on integers.
func (c *compiler) integerOrigin(o view.Operation) originFinder {
	const most = 3
	if o.Len() < 1 || o.Len() > most {
		return nil
	}
	width, out := c.shape(o.Operand(0)).Component().Bits, c.shape(o.Inst).Component().Bits
	operands := [most]component{noComponent, noComponent, noComponent}
	for i := range o.Len() {
		if c.slots(o.Operand(i)) > c.slots(o.Inst) || width == 0 {
			return nil
		}
		operands[i] = c.componentOf(o.Operand(i))
	}
	return func(l *Lookout, inv *invocation, k register) spirv.Index {
		x, y, z := operands[0](inv, k), operands[1](inv, k), operands[2](inv, k)
		latest := x.with(y).with(z)
		m, ok := l.moved(o.Op, x, y, z, width)
		switch {
		case ok && out < width:
			m = m.masked(fold.Mask(out))
		case ok:
		case z.marked() || !latest.marked():
			m = l.markOf(latest, width).blurred(width)
		default:
			m = l.combined(o.Op, x, y, width, inv.control)
		}
		return l.originOf(m, out, latest)
	}
}

// repackedOrigin is maskedOrigin for a pack, an unpack or a bitcast, which lay fields out in other components.
func (c *compiler) repackedOrigin(o view.Operation) originFinder {
	source, result := c.shape(o.Operand(0)), c.shape(o.Inst)
	width, out := source.Component().Bits, result.Component().Bits
	if source.Slots == result.Slots || min(source.Slots, result.Slots) < 1 || source.Slots > maxTerms || width == 0 {
		return nil
	}
	x, converts := c.componentOf(o.Operand(0)), o.Op != grammar.OpBitcast
	if parts := register(result.Slots / source.Slots); parts > 1 {
		field := width / uint8(parts)
		return func(l *Lookout, inv *invocation, k register) spirv.Index {
			word := x(inv, k/parts)
			m := l.markOf(word, width).movedDown(uint64(k%parts) * uint64(field))
			m = m.masked(fold.Mask(field))
			if converts {
				m = m.blurred(field)
			}
			return l.originOf(m, out, word)
		}
	}
	parts := register(source.Slots / result.Slots)
	field := out / uint8(max(parts, 1))
	return func(l *Lookout, inv *invocation, k register) spirv.Index {
		var word mark
		for i := range parts {
			m := l.markOf(x(inv, k*parts+i), width)
			if converts {
				m = m.blurred(width).within(field)
			}
			word = word.joined(m.movedUp(uint64(i)*uint64(field), out))
		}
		return l.originOf(word, out, slot{})
	}
}
