package barrier

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
)

// Operands is a set of a barrier's operands.
type Operands uint8

// The operands.
const (
	ExecutionOperand = Operands(order.ExecutionOperand)
	MemoryOperand    = Operands(order.MemoryOperand)
	SemanticsOperand = Operands(order.SemanticsOperand)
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

func syncOf(s order.Sync) Sync {
	return Sync{s.Fence, Operands(s.Unknown), s.Execution, s.Memory, s.Semantics}
}

func (s Sync) order() order.Sync {
	return order.Sync{
		Fence: s.Fence, Unknown: order.Operands(s.Unknown),
		Execution: s.Execution, Memory: s.Memory, Semantics: s.Semantics,
	}
}

// Op returns the barrier's opcode.
func (s Sync) Op() grammar.Op { return s.order().Op() }

// String writes the operands in decimal: "2/2/264", or "1/72" for a fence. An
// unknown one is "?".
func (s Sync) String() string { return s.order().String() }

// Describe gives the names beside the numbers:
// "2/2/72 (Workgroup, Workgroup, AcquireRelease|UniformMemory)".
func (s Sync) Describe() string { return s.order().Describe() }

// Covers reports whether s is at least as strong as other under Vulkan's
// rules: it waits for as many invocations, and orders as much memory for as
// many. Nothing is known to cover, or be covered by, an unknown operand.
//
// That alone lets s replace other only if their execution scopes are equal.
// A barrier that waits for more invocations must also be reached by them.
func (s Sync) Covers(other Sync) bool { return s.order().Covers(other.order()) }

func (s Sync) normal() Sync                    { return syncOf(s.order().Normal()) }
func (s Sync) join(other Sync) Sync            { return syncOf(s.order().Join(other.order())) }
func (s Sync) ordersNothing() bool             { return s.order().OrdersNothing() }
func (s Sync) waitsFor(scope spirv.Scope) bool { return s.order().WaitsFor(scope) }
