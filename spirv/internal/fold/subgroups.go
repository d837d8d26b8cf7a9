package fold

import "github.com/spirv-barrier/spirv-barrier/grammar"

// SourceLane returns where an operation that moves values takes each from.
func SourceLane(op grammar.Op) func(own, first, operand uint64) uint64 {
	switch op {
	case grammar.OpGroupNonUniformBroadcastFirst:
		return func(_, first, _ uint64) uint64 { return first }
	case grammar.OpGroupNonUniformBroadcast, grammar.OpGroupNonUniformShuffle:
		return func(_, _, lane uint64) uint64 { return lane }
	case grammar.OpGroupNonUniformShuffleXor:
		return func(own, _, mask uint64) uint64 { return own ^ mask }
	case grammar.OpGroupNonUniformShuffleUp:
		return func(own, _, delta uint64) uint64 { return own - delta }
	case grammar.OpGroupNonUniformShuffleDown:
		return func(own, _, delta uint64) uint64 { return own + delta }
	case grammar.OpGroupNonUniformQuadBroadcast:
		return func(own, _, index uint64) uint64 { return own&^3 + index }
	case grammar.OpGroupNonUniformQuadSwap:
		return func(own, _, direction uint64) uint64 { return own ^ (direction + 1) }
	}
	return nil
}

// Contributes reports whether a lane's value is part of another's result.
func Contributes(kind grammar.GroupOperation, lane, to, cluster int) bool {
	switch kind {
	case grammar.GroupOperationInclusiveScan:
		return lane <= to
	case grammar.GroupOperationExclusiveScan:
		return lane < to
	case grammar.GroupOperationClusteredReduce:
		return lane/cluster == to/cluster
	}
	return true
}

// Shifts reports whether an operation that moves values leaves those at one end of the subgroup undefined.
func Shifts(op grammar.Op) bool {
	return op == grammar.OpGroupNonUniformShuffleUp || op == grammar.OpGroupNonUniformShuffleDown
}

// Idempotent reports whether a reduction of equal values gives that value.
func Idempotent(op grammar.Op) bool {
	switch op {
	case grammar.OpGroupNonUniformIAdd, grammar.OpGroupNonUniformFAdd, grammar.OpGroupNonUniformIMul,
		grammar.OpGroupNonUniformFMul, grammar.OpGroupNonUniformBitwiseXor, grammar.OpGroupNonUniformLogicalXor:
		return false
	}
	return op.Class() == grammar.ClassNonUniform && Combiner(op) != nil
}
