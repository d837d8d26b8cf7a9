package interp

import (
	"math"
	"math/bits"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// A subgroup is a run of consecutive lanes, and so is a quad. [pipeline.Workgroup]
// says which invocation each lane is.
const quadSize = 4

// lanes is the active invocations of a subgroup, in order.
type lanes struct {
	active []*invocation
	size   int
	// previous is the invocation whose result was worked out last, or nil.
	previous *invocation
	scratch  *fold.Operands
}

func (l lanes) of(inv *invocation) int { return inv.index % l.size }

func (l lanes) find(lane uint64) *invocation {
	if len(l.active) == l.size && lane < uint64(l.size) {
		return l.active[lane]
	}
	for _, inv := range l.active {
		if uint64(l.of(inv)) == lane {
			return inv
		}
	}
	return nil
}

// laneFunc returns component k of one invocation's result.
type laneFunc func(l lanes, inv *invocation, k register) slot

// subgroup compiles a subgroup operation.
func (c *compiler) subgroup(in spirv.Inst) bool {
	// The grammar files rotation with the operations of kernels.
	if in.Op().Class() != grammar.ClassNonUniform && in.Op() != grammar.OpGroupNonUniformRotateKHR {
		return false
	}
	c.Subgroups = true
	f := c.laneFunc(in)
	if f == nil || c.slots(in) > 16 || !withinSubgroup(in) {
		return false
	}
	dst, n := c.register(in), register(c.slots(in))
	c.emit(op{code: opWait, at: in.Index(), wait: &wait{state: waitingForSubgroup, run: func(r *Run, active []*invocation) {
		l := lanes{active: active, size: int(r.config.SubgroupSize), scratch: &r.operands}
		r.Steps += int64(len(active)*len(active)) * int64(n) / 8
		for _, inv := range active {
			for k := range n {
				inv.regs[dst+k] = f(l, inv, k).with(slot{taint: FromID | FromSubgroup})
			}
			l.previous = inv
		}
	}}})
	return true
}

func withinSubgroup(in spirv.Inst) bool {
	if in.Op() == grammar.OpGroupNonUniformQuadAllKHR || in.Op() == grammar.OpGroupNonUniformQuadAnyKHR {
		return true // they have no scope
	}
	scope, _ := syncrules.Value(in.Def(2))
	return spirv.Scope(scope) == spirv.Subgroup
}

func (c *compiler) laneFunc(in spirv.Inst) laneFunc {
	op, missing := in.Op(), unknown(in.Index())
	switch op {
	case grammar.OpGroupNonUniformElect:
		return func(l lanes, inv *invocation, _ register) slot { return slot{bits: fold.Truth(inv == l.active[0])} }
	case grammar.OpGroupNonUniformAll, grammar.OpGroupNonUniformAny:
		return c.reduction(in, in.Def(3), grammar.GroupOperationReduce)
	case grammar.OpGroupNonUniformQuadAllKHR, grammar.OpGroupNonUniformQuadAnyKHR:
		return c.quadVote(in)
	case grammar.OpGroupNonUniformAllEqual:
		value, n := c.register(in.Def(3)), register(min(c.slots(in.Def(3)), 16))
		same, s := fold.Comparison(grammar.OpIEqual), c.shape(in.Def(3)).Component()
		if s.Kind == types.OtherFloat {
			return nil
		}
		if s.Kind == types.Float {
			same = fold.Comparison(grammar.OpFOrdEqual)
		}
		return func(l lanes, inv *invocation, _ register) slot {
			equal := slot{bits: 1}
			for _, other := range l.active {
				for k := range n {
					one := apply(same, l.scratch, other.regs[value+k], inv.regs[value+k], s.Bits, missing)
					equal = equal.with(one)
					equal.bits &= one.bits
				}
			}
			return equal
		}
	case grammar.OpGroupNonUniformBallot:
		value := c.register(in.Def(3))
		return func(l lanes, _ *invocation, k register) (word slot) {
			for _, other := range l.active {
				if lane := l.of(other); lane/32 == int(k) {
					word.bits |= other.regs[value].bits << (lane % 32)
					word = word.with(other.regs[value])
				}
			}
			return word
		}
	case grammar.OpGroupNonUniformInverseBallot, grammar.OpGroupNonUniformBallotBitExtract, grammar.OpGroupNonUniformBallotBitCount,
		grammar.OpGroupNonUniformBallotFindLSB, grammar.OpGroupNonUniformBallotFindMSB:
		return c.readBallot(in)
	}
	if fold.Combiner(op) != nil {
		return c.reduction(in, in.Def(4), grammar.GroupOperation(in.Arg(3)))
	}
	return c.moveBetweenLanes(in)
}

// quadVote compiles a vote among the active invocations of each quad.
func (c *compiler) quadVote(in spirv.Inst) laneFunc {
	predicate, all := c.register(in.Def(2)), fold.Truth(in.Op() == grammar.OpGroupNonUniformQuadAllKHR)
	return func(l lanes, inv *invocation, _ register) slot {
		result := slot{bits: all}
		for _, other := range l.active {
			if l.of(other)/quadSize != l.of(inv)/quadSize {
				continue
			}
			vote := other.regs[predicate]
			result = result.with(vote)
			if vote.bits != all {
				result.bits = all ^ 1
			}
		}
		return result
	}
}

func (c *compiler) reduction(in, def spirv.Inst, kind grammar.GroupOperation) laneFunc {
	s, value, missing := c.shape(in).Component(), c.register(def), unknown(in.Index())
	if kind > grammar.GroupOperationClusteredReduce || c.slots(def) != c.slots(in) || s.Bits == 0 || s.Kind == types.OtherFloat {
		return nil
	}
	combine, start, cluster, dst := fold.Combiner(in.Op()), identity(in, s), register(0), c.register(in)
	if kind == grammar.GroupOperationClusteredReduce {
		cluster = c.register(in.Def(5))
	}
	return func(l lanes, inv *invocation, k register) slot {
		total, size := start, int(max(1, min(inv.regs[cluster].bits, 256)))
		switch before := l.previous; {
		case size > l.size:
			return missing
		case before == nil || kind == grammar.GroupOperationClusteredReduce:
		case kind == grammar.GroupOperationReduce:
			return before.regs[dst+k]
		case kind == grammar.GroupOperationInclusiveScan:
			return apply(combine, l.scratch, before.regs[dst+k], inv.regs[value+k], s.Bits, missing)
		default:
			return apply(combine, l.scratch, before.regs[dst+k], before.regs[value+k], s.Bits, missing)
		}
		for _, other := range l.active {
			if fold.Contributes(kind, l.of(other), l.of(inv), size) {
				total = apply(combine, l.scratch, total, other.regs[value+k], s.Bits, missing)
			}
		}
		return total
	}
}

func identity(in spirv.Inst, s *types.Shape) slot {
	switch in.Op() {
	case grammar.OpGroupNonUniformIMul, grammar.OpGroupNonUniformLogicalAnd, grammar.OpGroupNonUniformAll:
		return slot{bits: 1}
	case grammar.OpGroupNonUniformUMin, grammar.OpGroupNonUniformBitwiseAnd:
		return slot{bits: fold.Mask(s.Bits)}
	case grammar.OpGroupNonUniformSMin:
		return slot{bits: fold.Mask(s.Bits) >> 1}
	case grammar.OpGroupNonUniformSMax:
		return slot{bits: 1 << (s.Bits - 1)}
	case grammar.OpGroupNonUniformFMul:
		return floatSlot(1, s, in.Index())
	case grammar.OpGroupNonUniformFMin:
		return floatSlot(math.Inf(1), s, in.Index())
	case grammar.OpGroupNonUniformFMax:
		return floatSlot(math.Inf(-1), s, in.Index())
	}
	return slot{}
}

// readBallot compiles the operations that look at the bits of one invocation's ballot.
func (c *compiler) readBallot(in spirv.Inst) laneFunc {
	op, def, kind, index := in.Op(), in.Def(3), grammar.GroupOperationReduce, register(0)
	switch op {
	case grammar.OpGroupNonUniformBallotBitCount:
		def, kind = in.Def(4), grammar.GroupOperation(in.Arg(3))
	case grammar.OpGroupNonUniformBallotBitExtract:
		index = c.register(in.Def(4))
	}
	if c.slots(def) != 4 || kind > grammar.GroupOperationExclusiveScan {
		return nil
	}
	ballot, missing := c.register(def), unknown(in.Index())
	return func(l lanes, inv *invocation, _ register) slot {
		var set [2]uint64
		result := slot{}.with(inv.regs[index])
		for lane := range l.size {
			word := inv.regs[ballot+register(lane/32)]
			if result = result.with(word); fold.Contributes(kind, lane, l.of(inv), 1) {
				set[lane/64] |= word.bits >> (lane % 32) & 1 << (lane % 64)
			}
		}
		switch at := inv.regs[index].bits; {
		case op == grammar.OpGroupNonUniformInverseBallot:
			result.bits = set[l.of(inv)/64] >> (l.of(inv) % 64) & 1
		case op == grammar.OpGroupNonUniformBallotBitCount:
			result.bits = uint64(bits.OnesCount64(set[0]) + bits.OnesCount64(set[1]))
		case op == grammar.OpGroupNonUniformBallotBitExtract && at < uint64(l.size):
			result.bits = set[at/64] >> (at % 64) & 1
		case op == grammar.OpGroupNonUniformBallotBitExtract || set == [2]uint64{}:
			return result.with(missing)
		case op == grammar.OpGroupNonUniformBallotFindLSB:
			half := fold.Truth(set[0] == 0)
			result.bits = 64*half + uint64(bits.TrailingZeros64(set[half]))
		default:
			half := fold.Truth(set[1] != 0)
			result.bits = 64*half + uint64(bits.Len64(set[half])-1)
		}
		return result
	}
}
