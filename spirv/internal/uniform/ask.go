package uniform

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
)

// Value is what an instruction yields or, if Before is set, what that private
// pointer points to just before another instruction.
type Value struct{ Def, Before spirv.Inst }

// Same reports of each value whether it is proved the same for all invocations.
func Same(in Input, values []Value) []bool {
	b := newBuilder(in, Reached)
	roots := make([]nodeID, len(values))
	for i, v := range values {
		if v.Before.Exists() {
			roots[i] = b.contents(v.Def, memory.Whole, v.Before)
		} else {
			roots[i] = b.value(v.Def, memory.Whole)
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
