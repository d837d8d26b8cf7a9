package barrier

import (
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Operands is a set of a barrier's operands.
type Operands uint8

// The operands.
const (
	ExecutionOperand Operands = 1 << iota
	MemoryOperand
	SemanticsOperand
)

// Sync is what a barrier does: the values of its operands.
type Sync struct {
	// Fence is set for OpMemoryBarrier, which waits for nobody. Its Execution is 0.
	Fence bool
	// Unknown holds the operands that are no plain constants. Their values are 0.
	Unknown   Operands
	Execution spirv.Scope
	Memory    spirv.Scope
	Semantics spirv.Semantics
}

// Op returns the barrier's opcode.
func (s Sync) Op() grammar.Op {
	if s.Fence {
		return grammar.OpMemoryBarrier
	}
	return grammar.OpControlBarrier
}

// String writes the operands in decimal: "2/2/264", or "1/72" for a fence. An
// unknown one is "?".
func (s Sync) String() string {
	number := func(value uint32) string { return strconv.FormatUint(uint64(value), 10) }
	return s.format("/", number(uint32(s.Execution)), number(uint32(s.Memory)), number(uint32(s.Semantics)))
}

// Describe gives the names beside the numbers:
// "2/2/72 (Workgroup, Workgroup, AcquireRelease|UniformMemory)".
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

// waitsFor reports whether s is a control barrier with an execution scope.
func (s Sync) waitsFor(scope spirv.Scope) bool {
	return !s.Fence && s.Unknown&ExecutionOperand == 0 && s.Execution == scope
}
