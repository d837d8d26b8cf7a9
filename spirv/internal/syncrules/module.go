package syncrules

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Fault is a violation and the instruction that commits it.
type Fault struct {
	At spirv.Index
	Violation
}

// maxFaults bounds the faults of either sort, by Stage, that a module gets.
const maxFaults = 2000

// Module checks every instruction that has a scope or semantics, in order.
func (c *Checker) Module() []Fault {
	var faults []Fault
	count := map[bool]int{}
	for f, function := range c.p.Functions {
		var legal [2]spirv.Inst // two that broke no rule in this function
		for in := range c.p.Range(function.First, function.End) {
			last := &legal[in.Op()%2]
			if !concerns(in) || last.Op() == in.Op() && slices.Equal(last.Args(), in.Args()) {
				continue
			}
			violations := c.Instruction(in, program.FuncID(f))
			if violations == nil {
				*last = in
			}
			for _, v := range violations {
				if count[v.Stage]++; count[v.Stage] <= maxFaults {
					faults = append(faults, Fault{in.Index(), v})
				}
			}
		}
	}
	return faults
}

func concerns(in spirv.Inst) bool {
	switch op := in.Op(); op.Class() {
	case grammar.ClassBarrier, grammar.ClassAtomic:
		return true
	case grammar.ClassMemory, grammar.ClassImage:
		// A scope can follow only a mask of memory or image operands.
		return !op.OnlyIDs(len(in.Args()))
	default:
		return op == grammar.OpCooperativeMatrixLoadNV || op == grammar.OpCooperativeMatrixStoreNV
	}
}
