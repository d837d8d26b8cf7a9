// Package waiting finds the places where making a workgroup wait could
// deadlock it, even if all its invocations would get there.
package waiting

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interval"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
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
	p := in.Program
	polls := findPolls(in)
	var events []interval.Event
	var eventOf []int
	for inst := range p.Range(p.Globals, spirv.Index(p.Len())) {
		e := interval.Event{At: inst.Index()}
		switch op := inst.Op(); {
		case op == grammar.OpControlBarrierArriveINTEL:
			e.Set = InSplitBarrier
		case op == grammar.OpControlBarrierWaitINTEL:
			e.Clear = InSplitBarrier
		case op == grammar.OpControlBarrier:
			if order.Read(inst).WaitsFor(spirv.Workgroup) {
				e.Clear = AfterSpin
			}
		case !program.Understood(inst):
			e.Set = InSplitBarrier | AfterSpin
		case polls[e.At]:
			e.Set = AfterSpin
		}
		wanted := len(eventOf) < len(sites) && sites[len(eventOf)] == e.At
		if wanted {
			eventOf = append(eventOf, len(events))
		}
		if wanted || e.Set|e.Clear != 0 {
			events = append(events, e)
		}
	}
	before := interval.Solve(p, in.Graph, events, interval.Before, 0)
	hazards := make([]interval.Bits, len(sites))
	for i, event := range eventOf {
		hazards[i] = before[event]
	}
	return hazards
}

// findPolls returns the instructions by which a loop may watch memory: atomic
// and volatile reads whose values are used, and exits on which all invocations
// would agree, but for plain memory that may be changing. Any other spin on
// plain memory is a data race, which a compiler may already turn into a hang.
func findPolls(in uniform.Input) map[spirv.Index]bool {
	p, g := in.Program, in.Graph
	inLoop := loopTest(p, g)
	candidates, polls := map[spirv.ID]spirv.Index{}, map[spirv.Index]bool{}
	var list []memory.Access
	for inst := range p.Range(p.Globals, spirv.Index(p.Len())) {
		list = in.Memory().Append(list[:0], inst)
		watches := func(a memory.Access) bool {
			return a.Mode.Is(memory.Read) && (in.Memory().Signals(a) || a.Mode.Is(memory.Volatile))
		}
		if slices.ContainsFunc(list, watches) && inLoop(g.BlockOf(inst)) {
			if candidates[inst.Result()] = inst.Index(); inst.Result() == 0 {
				polls[inst.Index()] = true
			}
		}
	}
	if len(candidates) > 0 {
		for inst := range p.Range(p.Globals, spirv.Index(p.Len())) {
			for o := range inst.Operands() {
				if at, ok := candidates[spirv.ID(o.Word)]; ok && o.Kind == grammar.KindIdRef {
					polls[at] = true
				}
			}
		}
	}

	branches := slices.DeleteFunc(g.Branches(), func(at spirv.Index) bool { return !inLoop(g.BlockOf(p.Inst(at))) })
	for i, verdict := range uniform.Analyze(in, uniform.Branches, branches).Verdicts {
		if verdict == uniform.Unproven || verdict == uniform.NotAnalyzed {
			polls[branches[i]] = true
		}
	}
	return polls
}

// loopTest returns whether a block may run in a loop, its own function's or a caller's.
func loopTest(p *program.Program, g *cfg.Graph) func(cfg.BlockID) bool {
	called := make([]bool, len(p.Functions))
	inLoop := func(id cfg.BlockID) bool {
		b := &g.Blocks[id]
		return called[b.Func] || !g.Functions[b.Func].Structured || g.Constructs[b.Construct].Loop != cfg.NoConstruct
	}
	for _, f := range p.CallersFirst() {
		for _, call := range p.Functions[f].Calls {
			if inLoop(g.BlockOf(p.Inst(call.At))) {
				called[call.Callee] = true
			}
		}
	}
	return inLoop
}
