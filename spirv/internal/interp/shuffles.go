package interp

import (
	"math/bits"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
)

// noLane is beyond any subgroup.
const noLane = ^uint64(0)

// sourceFunc returns the lane from which an invocation takes its value, with what that choice came from.
type sourceFunc func(l lanes, inv *invocation) slot

// moveBetweenLanes compiles a broadcast, a shuffle, a swap or a rotation, and returns nil for anything else.
func (c *compiler) moveBetweenLanes(in spirv.Inst) laneFunc {
	source := c.sourceFunc(in)
	if source == nil || c.slots(in.Def(3)) != c.slots(in) {
		return nil
	}
	value, missing := c.register(in.Def(3)), unknown(in.Index())
	return func(l lanes, inv *invocation, k register) slot {
		lane := source(l, inv)
		if from := l.find(lane.bits); from != nil {
			return from.regs[value+k].with(lane)
		}
		return missing.with(lane)
	}
}

func (c *compiler) sourceFunc(in spirv.Inst) sourceFunc {
	op, source := in.Op(), fold.SourceLane(in.Op())
	if op == grammar.OpGroupNonUniformRotateKHR {
		return c.rotation(in)
	}
	if source == nil {
		return nil
	}
	operand := register(0)
	if len(in.Args()) > 4 {
		operand = c.register(in.Def(4))
	}
	return func(l lanes, inv *invocation) slot {
		lane := inv.regs[operand]
		defined := true
		switch op {
		case grammar.OpGroupNonUniformBroadcast:
			defined = l.agree(inv, operand, l.size)
		case grammar.OpGroupNonUniformQuadBroadcast:
			defined = lane.bits < quadSize && l.agree(inv, operand, quadSize)
		}
		lane.bits = source(uint64(l.of(inv)), uint64(l.of(l.active[0])), lane.bits)
		if !defined {
			lane.bits = noLane
		}
		return lane
	}
}

// rotation goes round each cluster, or if there is no cluster size round the whole subgroup.
func (c *compiler) rotation(in spirv.Inst) sourceFunc {
	delta, cluster := c.register(in.Def(4)), register(0)
	if len(in.Args()) > 5 {
		cluster = c.register(in.Def(5))
	}
	return func(l lanes, inv *invocation) slot {
		size := slot{bits: uint64(l.size)}
		if cluster != 0 {
			size = inv.regs[cluster]
		}
		own, lane := uint64(l.of(inv)), inv.regs[delta].with(size)
		if bits.OnesCount64(size.bits) == 1 && size.bits <= uint64(l.size) && l.agree(inv, delta, l.size) {
			lane.bits = own - own%size.bits + (own+lane.bits)%size.bits
		} else {
			lane.bits = noLane
		}
		return lane
	}
}

// agree reports whether an operand that has to be the same throughout an
// invocation's run of span lanes is not known to differ.
func (l lanes) agree(inv *invocation, operand register, span int) bool {
	own, first := inv.regs[operand], inv.index-inv.index%span
	for _, other := range l.active {
		theirs, inSpan := other.regs[operand], other.index >= first && other.index < first+span
		if inSpan && theirs.bits != own.bits && (theirs.taint|own.taint)&Unknown == 0 {
			return false
		}
	}
	return true
}
