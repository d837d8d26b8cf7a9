package waiting

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// findPolls returns the reads by which a loop may wait for another invocation: those
// of writable memory, made inside an uneven loop, that the end of such a loop depends on.
//
// Plain reads count too. To spin on one is a data race, but a barrier would make a certain hang of it.
// What an exit learns by way of shared memory, it learns by a read that counts itself.
func findPolls(in uniform.Input) map[spirv.Index]bool {
	p, g := in.Program, in.Graph
	uneven := unevenLoops(in)
	inLoop := loopTest(in, uneven)
	var reads []spirv.Index
	var list []memory.Access
	for inst := range p.Range(p.Globals, spirv.Index(p.Len())) {
		list = in.Memory().Append(list[:0], inst)
		if slices.ContainsFunc(list, seesWrites) && inLoop(g.BlockOf(inst)) {
			reads = append(reads, inst.Index())
		}
	}
	if reads == nil {
		return nil
	}
	wants := func(inst spirv.Inst) slice.Need {
		id := g.BlockOf(inst)
		switch block := &g.Blocks[id]; {
		case inst.Index() != block.Last:
			return slice.None
		case !g.Functions[block.Func].Structured && len(g.Succs(id)) > 1:
			return slice.All
		case uneven[block.Heads], inLoop(id) && len(g.Succs(id)) == 0 && endsInvocation(inst.Op()):
			return slice.Reach // A slice that enters a loop keeps all the ways out of it.
		}
		return slice.None
	}
	// What is decided outside the loops stays as it is while one of them spins.
	exits := slice.Of(p, g, in.Memory(), in.SSA(), slice.Criterion{Wants: wants, Within: inLoop})
	polls := map[spirv.Index]bool{}
	for _, at := range reads {
		polls[at] = exits.Need(at) == slice.All
	}
	return polls
}

func seesWrites(a memory.Access) bool {
	return a.Mode.Is(memory.Read) && (!a.Constant() || a.Mode.Is(memory.Atomic|memory.Volatile))
}

// endsInvocation reports whether a terminator that leads to no block also ends the loops of its callers.
func endsInvocation(op grammar.Op) bool {
	return op != grammar.OpReturn && op != grammar.OpReturnValue && op != grammar.OpUnreachable
}

// unevenLoops says of each construct whether it is a loop of which some invocations may make more trips than others.
// In any other loop, none can be waiting for one that has gone on.
func unevenLoops(in uniform.Input) []bool {
	g := in.Graph
	var loops []cfg.ConstructID
	var headers []spirv.Index
	for _, block := range g.Blocks {
		// Compilers wrap code in a loop that never repeats, in order to break out of it.
		if c := &g.Constructs[block.Heads]; c.Kind == cfg.Loop && g.Blocks[c.Latch].Reachable() {
			loops = append(loops, block.Heads)
			headers = append(headers, block.Label)
		}
	}
	uneven := make([]bool, len(g.Constructs))
	if loops == nil {
		return uneven
	}
	for i, verdict := range uniform.Analyze(in, uniform.Reached, headers).Verdicts {
		uneven[loops[i]] = verdict != uniform.Uniform
	}
	for _, site := range in.Program.Barriers { // One in every trip keeps all in step.
		barrier := in.Program.Inst(site.At)
		block := g.BlockOf(barrier)
		loop := g.Constructs[g.Blocks[block].Construct].Loop
		if holdsWorkgroup(barrier) && g.Dominates(block, g.Constructs[loop].Latch) {
			uneven[loop] = false
		}
	}
	return uneven
}

// loopTest returns whether a block may run in one of some loops, its own function's or a caller's.
func loopTest(in uniform.Input, loops []bool) func(cfg.BlockID) bool {
	p, g := in.Program, in.Graph
	inside := slices.Clone(loops)
	for id, c := range g.Constructs { // Each comes after those that hold it.
		inside[id] = inside[id] || inside[c.Parent]
	}
	called := make([]bool, len(p.Functions))
	inLoop := func(id cfg.BlockID) bool {
		b := &g.Blocks[id]
		return called[b.Func] || !g.Functions[b.Func].Structured || inside[b.Construct]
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
