// Package order says what a barrier orders, and which barrier covers which,
// under Vulkan's rules. Every analysis and every rewrite asks here.
package order

import (
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
)

// Operands is a set of a barrier's operands.
type Operands uint8

// The operands.
const (
	ExecutionOperand Operands = 1 << iota
	MemoryOperand
	SemanticsOperand
)

// Sync is the values of a barrier's operands.
type Sync struct {
	// Fence is set if it waits for nobody. Its Execution is then 0.
	Fence bool
	// Unknown holds the operands that are no plain constants. Their values are 0.
	Unknown   Operands
	Execution spirv.Scope
	Memory    spirv.Scope
	Semantics spirv.Semantics
}

// Read returns the operands of a fence, a control barrier or half of a split one.
func Read(in spirv.Inst) Sync {
	s := Sync{Fence: in.Op() == grammar.OpMemoryBarrier}
	arg := 0
	next := func(operand Operands) uint32 {
		value, known := syncrules.Value(in.Def(arg))
		arg++
		if !known {
			s.Unknown |= operand
			return 0
		}
		return value
	}
	if !s.Fence {
		s.Execution = spirv.Scope(next(ExecutionOperand))
	}
	s.Memory = spirv.Scope(next(MemoryOperand))
	s.Semantics = spirv.Semantics(next(SemanticsOperand))
	return s
}

// Op returns the barrier's opcode.
func (s Sync) Op() grammar.Op {
	if s.Fence {
		return grammar.OpMemoryBarrier
	}
	return grammar.OpControlBarrier
}

// String writes the operands in decimal, with "?" for an unknown one.
func (s Sync) String() string {
	number := func(value uint32) string { return strconv.FormatUint(uint64(value), 10) }
	return s.format("/", number(uint32(s.Execution)), number(uint32(s.Memory)), number(uint32(s.Semantics)))
}

// Describe gives the names beside the numbers.
func (s Sync) Describe() string {
	return s.String() + " (" + s.format(", ", s.Execution.String(), s.Memory.String(), s.Semantics.String()) + ")"
}

func (s Sync) format(separator string, operands ...string) string {
	for i := range operands {
		if s.Unknown>>i&1 != 0 {
			operands[i] = "?"
		}
	}
	if s.Fence {
		operands = operands[1:]
	}
	return strings.Join(operands, separator)
}
