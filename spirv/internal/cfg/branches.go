package cfg

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Branches returns, in module order, the terminators that choose between blocks.
func (g *Graph) Branches() []spirv.Index {
	var all []spirv.Index
	for id, block := range g.Blocks {
		if len(g.Succs(BlockID(id))) > 1 {
			all = append(all, block.Last)
		}
	}
	return all
}

// Sealed says of each construct whether all who enter it come to its merge
// block. Then being there says nothing of the conditions inside it.
func (g *Graph) Sealed() []bool {
	if g.sealed != nil {
		return g.sealed
	}
	// The outermost construct that anything inside each branches out of, which is NoConstruct for a return.
	outermost := make([]ConstructID, len(g.Constructs))
	for id := range outermost {
		outermost[id] = ConstructID(id)
	}
	for id := BlockID(1); int(id) < len(g.Blocks); id++ {
		inside := g.Inside(id)
		if len(g.Succs(id)) == 0 && g.p.Inst(g.Blocks[id].Last).Op() != grammar.OpUnreachable {
			outermost[inside] = NoConstruct
		}
		for _, to := range g.Succs(id) {
			switch g.Exit(id, to) {
			case Within:
			case BackEdge, Continue:
				outermost[inside] = min(outermost[inside], g.Constructs[inside].Loop)
			default:
				outermost[inside] = min(outermost[inside], g.Blocks[to].Ends)
			}
		}
	}
	g.sealed = make([]bool, len(g.Constructs))
	for id := ConstructID(len(g.Constructs) - 1); id > NoConstruct; id-- { // Inner ones have the higher numbers.
		g.sealed[id] = outermost[id] == id
		parent := g.Constructs[id].Parent
		outermost[parent] = min(outermost[parent], outermost[id])
	}
	return g.sealed
}
