package program

import (
	"math/bits"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// linkCalls resolves calls, given in module order, and hands each function
// its share of two flat lists.
func (p *Program) linkCalls(calls []Call) {
	incoming := make([]int32, len(p.Functions))
	resolved := calls[:0]
	for _, call := range calls {
		if call.Callee = p.Func(p.Inst(call.At).ID(2)); call.Caller != NoFunc && call.Callee != NoFunc {
			resolved = append(resolved, call)
			incoming[call.Callee]++
		}
	}
	byCallee := make([]Call, len(resolved))
	for f, n := range incoming {
		p.Functions[f].Callers, byCallee = byCallee[:0:n], byCallee[n:]
	}
	for i, call := range resolved {
		caller, callee := &p.Functions[call.Caller], &p.Functions[call.Callee]
		caller.Calls = resolved[i-len(caller.Calls) : i+1]
		callee.Callers = append(callee.Callers, call)
	}
}

// CallersFirst orders the functions so that each comes before those it calls.
// Functions on a cycle of calls, and those called from one, are left out.
// The slice is shared.
func (p *Program) CallersFirst() []FuncID {
	if p.callersFirst != nil {
		return p.callersFirst
	}
	waiting := make([]int32, len(p.Functions))
	order := make([]FuncID, 0, len(p.Functions))
	for f := range p.Functions {
		if waiting[f] = int32(len(p.Functions[f].Callers)); waiting[f] == 0 {
			order = append(order, FuncID(f))
		}
	}
	for i := 0; i < len(order); i++ {
		for _, call := range p.Functions[order[i]].Calls {
			if waiting[call.Callee]--; waiting[call.Callee] == 0 {
				order = append(order, call.Callee)
			}
		}
	}
	p.callersFirst = order
	return order
}

// Bits is a small set, kept for each function.
type Bits interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64
}

// SpreadDown adds each function's set to those of all that it calls, at any depth.
func SpreadDown[B Bits](p *Program, sets []B) {
	spread(sets, func(f FuncID) []Call { return p.Functions[f].Calls }, func(c Call) FuncID { return c.Callee })
}

// SpreadUp adds each function's set to those of all that call it, at any depth.
func SpreadUp[B Bits](p *Program, sets []B) {
	spread(sets, func(f FuncID) []Call { return p.Functions[f].Callers }, func(c Call) FuncID { return c.Caller })
}

// spread is linear, cycles or not: a function returns to the list only when
// its set gains a bit.
func spread[B Bits](sets []B, edges func(FuncID) []Call, target func(Call) FuncID) {
	var work []FuncID
	for f, set := range sets {
		if set != 0 {
			work = append(work, FuncID(f))
		}
	}
	for len(work) > 0 {
		f := work[len(work)-1]
		work = work[:len(work)-1]
		for _, call := range edges(f) {
			if to := target(call); sets[f]&^sets[to] != 0 {
				sets[to] |= sets[f]
				work = append(work, to)
			}
		}
	}
}

// stageTable holds the stages that reach each function, as bits that stand
// for the stages this module has.
type stageTable struct {
	stages []grammar.ExecutionModel
	byFunc []uint64
	lists  map[uint64][]grammar.ExecutionModel
}

// Stages returns the stages of the entry points that reach a function. The
// slice is shared.
func (p *Program) Stages(f FuncID) []grammar.ExecutionModel {
	if f == NoFunc {
		return nil
	}
	if p.stages == nil {
		p.stages = newStageTable(p)
	}
	set := p.stages.byFunc[f]
	if set&(set-1) == 0 && set != 0 { // one stage, as nearly always
		bit := bits.TrailingZeros64(set)
		return p.stages.stages[bit : bit+1 : bit+1]
	}
	list, ok := p.stages.lists[set]
	if !ok {
		for bit, stage := range p.stages.stages {
			if set>>bit&1 != 0 {
				list = append(list, stage)
			}
		}
		list = slices.Clip(list)
		slices.Sort(list)
		p.stages.lists[set] = list
	}
	return list
}

func newStageTable(p *Program) *stageTable {
	t := &stageTable{byFunc: make([]uint64, len(p.Functions)), lists: map[uint64][]grammar.ExecutionModel{}}
	for _, entry := range p.Entries {
		bit := slices.Index(t.stages, entry.Stage)
		if bit < 0 {
			// SPIR-V has far fewer stages than bits. Made-up ones beyond them share the last.
			if len(t.stages) < 64 {
				t.stages = append(t.stages, entry.Stage)
			}
			bit = len(t.stages) - 1
		}
		if entry.Func != NoFunc {
			t.byFunc[entry.Func] |= 1 << bit
		}
	}
	SpreadDown(p, t.byFunc)
	return t
}
