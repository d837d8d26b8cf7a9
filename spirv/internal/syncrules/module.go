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

// Operands gives the values of a barrier, by its place in [program.Program.Barriers].
// known is false unless all are plain constants.
type Operands func(barrier int) (execution, memory spirv.Scope, semantics spirv.Semantics, known bool)

// Module checks every instruction that has a scope or semantics, in order.
func (c *Checker) Module(operands Operands) []Fault {
	next := 0 // the first barrier that has not been passed
	check := func(in spirv.Inst, f program.FuncID) []Violation {
		if op := in.Op(); op == grammar.OpControlBarrier || op == grammar.OpMemoryBarrier {
			for c.p.Barriers[next].At < in.Index() {
				next++
			}
			if execution, memory, semantics, known := operands(next); known {
				return c.Barrier(op, f, execution, memory, semantics)
			}
		}
		return c.Instruction(in, f)
	}
	var faults []Fault
	count := map[bool]int{}
	for f, function := range c.p.Functions {
		for in := range c.p.Range(function.First, function.End) {
			if !concerns(in) {
				continue
			}
			for _, v := range check(in, program.FuncID(f)) {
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
