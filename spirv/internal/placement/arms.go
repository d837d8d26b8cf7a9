package placement

import (
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
)

// maxArmBlocks bounds the blocks that one search for a path visits.
const maxArmBlocks = 256

// inTwoArms reports whether no path leads from the first access of a course to the second.
// Then only the layout of the blocks puts one of them first.
func (l *layout) inTwoArms(c interp.Course) bool {
	return c.Loop == 0 && !l.mayLead(l.blockOf(c.From[0]), l.blockOf(c.To[0]))
}

// mayLead reports whether a path leads from one block to another, within one trip of the loops around both.
// A search that reaches its limit says so too, since a barrier between two arms is still sound.
func (l *layout) mayLead(from, to cfg.BlockID) bool {
	g := l.graph
	seen := map[cfg.BlockID]bool{from: true}
	open := []cfg.BlockID{from}
	visit := func(block cfg.BlockID) {
		if !seen[block] && g.Blocks[block].Reachable() && l.ranks[block] <= l.ranks[to] {
			seen[block] = true
			open = append(open, block)
		}
	}
	for len(open) > 0 {
		block := open[len(open)-1]
		open = open[:len(open)-1]
		if g.Dominates(block, to) || len(seen) > maxArmBlocks {
			return true
		}
		if heads := g.Blocks[block].Heads; heads != cfg.NoConstruct && g.Sealed()[heads] {
			visit(g.Blocks[block].Merge)
			continue
		}
		for _, next := range g.Succs(block) {
			if g.Exit(block, next) == cfg.BackEdge { // Later trips matter only as the way out.
				next = g.Blocks[next].Merge
			}
			visit(next)
		}
	}
	return false
}
