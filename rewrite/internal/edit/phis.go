package edit

import (
	"cmp"
	"iter"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// A phi's arguments from here on are pairs of a value and a predecessor.
const firstIncoming = 2

// followSplits has phis name the blocks that hold their predecessors' branches
// now. A phi speaks of blocks as they were when it was added, so this goes back
// in time, which is the order of the nodes' numbers.
func (e *Editor) followSplits(insts iter.Seq[Inst]) {
	var events []ref
	for in := range insts {
		if in.Is(grammar.OpPhi, grammar.OpLabel) {
			events = append(events, in.n)
		}
	}
	slices.Sort(events)
	branchesFrom := map[spirv.ID]spirv.ID{}
	for _, n := range slices.Backward(events) {
		in := e.inst(n)
		if s, ok := e.splits[n]; ok && !s.phisKnow {
			branchesFrom[s.from] = cmp.Or(branchesFrom[in.Result()], in.Result())
			e.splits[n] = split{from: s.from, phisKnow: true}
		}
		for i := firstIncoming + 1; i < len(in.Args()); i += 2 {
			if now := branchesFrom[in.ID(i)]; now != 0 {
				in.SetID(i, now)
			}
		}
	}
}

// FollowSplits has the function's phis name the blocks that splits have made, now rather than in the end.
func (f Function) FollowSplits() { f.Def.e.followSplits(f.All()) }

// Predecessors returns the blocks that branch to each label, in order and each once.
func (f Function) Predecessors() map[spirv.ID][]spirv.ID {
	from := map[spirv.ID][]spirv.ID{}
	for b := range f.Blocks() {
		for _, target := range b.Targets() {
			if n := len(from[target]); n == 0 || from[target][n-1] != b.ID() {
				from[target] = append(from[target], b.ID())
			}
		}
	}
	return from
}

// MendPhis gives each phi one value for each predecessor, after branches have
// changed. choose is told the value that the phi had for it, or 0.
func (f Function) MendPhis(choose func(phi Inst, predecessor, had spirv.ID) spirv.ID) {
	f.FollowSplits()
	from := f.Predecessors()
	for b := range f.Blocks() {
		for phi := range b.All() {
			if !phi.Is(grammar.OpPhi) {
				continue
			}
			had := map[spirv.ID]spirv.ID{}
			for i := firstIncoming; i+1 < len(phi.Args()); i += 2 {
				had[phi.ID(i+1)] = phi.ID(i)
			}
			args := []uint32{uint32(phi.Type()), uint32(phi.Result())}
			for _, predecessor := range from[b.ID()] {
				value := choose(phi, predecessor, had[predecessor])
				args = append(args, uint32(value), uint32(predecessor))
			}
			phi.Set(grammar.OpPhi, args...)
		}
	}
}
