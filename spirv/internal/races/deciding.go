package races

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// AddDeciding adds what the open pairs depend on, and the races that are less than certain.
func (r *Result) AddDeciding(to *pipeline.Unknowns, in uniform.Input, pl *pipeline.Pipeline) {
	sites := map[spirv.Index]bool{}
	for _, u := range r.Unproven {
		for _, name := range u.Inputs {
			to.Inputs[name] = true
		}
		// Where the inputs are known that keep two addresses apart, the others are beside the point.
		if u.Inputs == nil {
			sites[u.Pair[0]], sites[u.Pair[1]] = true, true
		}
	}
	for _, race := range r.Races {
		if race.Doubt != "" {
			sites[race.First.At], sites[race.Second.At] = true, true
		}
	}
	for _, gap := range r.Gaps {
		sites[gap.At] = true
	}
	if len(sites) == 0 {
		return
	}
	lanes.AddDeciding(to, in, pl, func(inst spirv.Inst) slice.Need {
		if sites[inst.Index()] {
			return slice.Place
		}
		return slice.None
	})
}
