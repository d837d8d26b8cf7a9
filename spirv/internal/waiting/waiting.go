// Package waiting finds the places where making a workgroup wait could
// deadlock it, even if all its invocations would get there.
package waiting

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interval"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// The hazards.
const (
	// InSplitBarrier: after the arrival at a split barrier, and before the wait.
	InSplitBarrier interval.Bits = 1 << iota
	// AfterSpin: since the last workgroup barrier there may have been a loop
	// that polls memory, perhaps for a flag that is set only further on.
	AfterSpin
)

// Hazards returns those at each site. Sites are in module order, and the
// module is sound and has no recursion.
func Hazards(in uniform.Input, sites []spirv.Index) []interval.Bits {
	polls := findPolls(in)
	return solveAt(in, sites, interval.Before, func(inst spirv.Inst, _ bool) (e interval.Event) {
		switch op := inst.Op(); {
		case op == grammar.OpControlBarrierArriveINTEL:
			e.Set = InSplitBarrier
		case op == grammar.OpControlBarrierWaitINTEL:
			e.Clear = InSplitBarrier
		case holdsWorkgroup(inst):
			e.Clear = AfterSpin
		case !program.Understood(inst):
			e.Set = InSplitBarrier | AfterSpin
		case polls[inst.Index()]:
			e.Set = AfterSpin
		}
		return e
	})
}

func holdsWorkgroup(inst spirv.Inst) bool {
	return inst.Op() == grammar.OpControlBarrier && order.Read(inst).WaitsFor(spirv.Workgroup)
}

// effect returns the bits that an instruction sets and clears.
type effect func(inst spirv.Inst, isSite bool) interval.Event

// solveAt returns the bits on one side of each site. Sites are in module order.
func solveAt(in uniform.Input, sites []spirv.Index, side interval.Direction, effectOf effect) []interval.Bits {
	p := in.Program
	var events []interval.Event
	var eventOf []int
	for inst := range p.Range(p.Globals, spirv.Index(p.Len())) {
		isSite := len(eventOf) < len(sites) && sites[len(eventOf)] == inst.Index()
		e := effectOf(inst, isSite)
		e.At = inst.Index()
		if isSite {
			eventOf = append(eventOf, len(events))
		}
		if isSite || e.Set|e.Clear != 0 {
			events = append(events, e)
		}
	}
	solved := interval.Solve(p, in.Graph, events, side, 0)
	bits := make([]interval.Bits, len(sites))
	for i, event := range eventOf {
		bits[i] = solved[event]
	}
	return bits
}
