package uniform

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Value is what an instruction yields or, if Before is set, what that private
// pointer points to just before another instruction.
type Value struct {
	Def, Before spirv.Inst
	// Anywhere is for a load from a fixed place, wherever it may be repeated. Only WGSL cares where that is.
	Anywhere bool
}

// Same reports of each value whether it is proved to be defined, and the same for all invocations.
func Same(in Input, values []Value) []bool {
	b := newBuilder(in, Reached)
	b.usesAll = !in.WGSL
	roots := make([]nodeID, len(values))
	for i, v := range values {
		switch {
		case v.Before.Exists():
			roots[i] = b.contents(v.Def, memory.Whole, v.Before)
		case !v.Anywhere || !in.WGSL:
			roots[i] = b.value(v.Def, memory.Whole)
		case b.wgslCause(view.Load(v.Def).Pointer()) != noCause:
			roots[i] = undefined
		}
	}
	sound := !b.edgesHidden() && len(b.sources) == 0 // So far, only want of fuel makes a source.
	b.expandAll()
	b.judgeSharedLoads()
	b.summarise()
	searches := []*search{b.search(Unproven), b.search(NotAnalyzed), b.search(Divergent)}
	answers := make([]bool, len(values))
	for i, root := range roots {
		answers[i] = sound && root != undefined
		for _, s := range searches {
			answers[i] = answers[i] && !s.reached(root)
		}
	}
	return answers
}
