package syncrules

import (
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
		for in := range c.p.Range(function.First, function.End) {
			if !concerns(in) {
				continue
			}
			for _, v := range c.Instruction(in, program.FuncID(f)) {
				count[v.Stage]++
				if count[v.Stage] <= maxFaults {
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
