package cfg

import "github.com/spirv-barrier/spirv-barrier/spirv"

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
