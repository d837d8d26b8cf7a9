package divergence

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// AddDeciding adds what the branches that are still accused depend on.
func (p *Proof) AddDeciding(to *pipeline.Unknowns) {
	var branches []spirv.Index
	for i, verdict := range p.Verdicts {
		if verdict == uniform.Divergent && len(branches) < maxDeciding {
			branches = append(branches, p.Trail(i).Branches...)
		}
	}
	if branches == nil || p.slice == nil {
		return
	}
	conditions := map[spirv.Index]bool{}
	for _, at := range branches {
		conditions[at] = true
	}
	lanes.AddDeciding(to, p.in, p.pipeline, func(in spirv.Inst) slice.Need {
		if conditions[in.Index()] {
			return slice.All
		}
		return slice.None
	})
}

// maxDeciding is more branches than are worth following.
const maxDeciding = 1024
