// Package syncjson gives a barrier's operands the one JSON form that reports
// and corpus manifests share.
package syncjson

import "github.com/spirv-barrier/spirv-barrier/spirv/barrier"

// Operands are numbers, or null where they are unknown. Scripts and stored
// manifests depend on these field names: add to them, but never rename one.
type Operands struct {
	Execution **uint32 `json:"execution,omitempty"` // left out of a fence
	Memory    *uint32  `json:"memory"`
	Semantics *uint32  `json:"semantics"`
}

// Of returns the operands of s.
func Of(s barrier.Sync) Operands {
	operand := func(which barrier.Operands, value uint32) *uint32 {
		if s.Unknown&which != 0 {
			return nil
		}
		return &value
	}
	out := Operands{
		Memory:    operand(barrier.MemoryOperand, uint32(s.Memory)),
		Semantics: operand(barrier.SemanticsOperand, uint32(s.Semantics)),
	}
	if !s.Fence {
		out.Execution = new(operand(barrier.ExecutionOperand, uint32(s.Execution)))
	}
	return out
}
