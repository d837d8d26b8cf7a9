package lanes

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// AddDeciding adds the constants and the inputs that some instructions depend on, as far as a short walk gets.
func AddDeciding(to *pipeline.Unknowns, in uniform.Input, pl *pipeline.Pipeline, wants func(spirv.Inst) slice.Need) {
	part := slice.Of(in.Program, in.Graph, in.Memory(), in.SSA(), slice.Criterion{Wants: wants})
	to.AddConstants(pl, func(at spirv.Index) bool { return part.Need(at) == slice.All })
	config := Config{
		Shader:  slice.Shader{Program: in.Program, Graph: in.Graph, Memory: in.Memory(), Pipeline: pl, Slice: part},
		Changes: func(spirv.Inst, memory.Access) Change { return Changing },
		// About a tenth of a second.
		AnySpecialization: true, MaxTrips: 1, Budget: int64(16<<20 + 128*in.Program.Len()),
	}
	for _, config.Entry = range uniform.WorkgroupEntries(in.Program) {
		if config.Budget <= 0 {
			return
		}
		result, _ := Walk(config)
		config.Budget -= result.Work
		to.SubgroupSize = to.SubgroupSize || result.UsesSubgroups
		for name := range result.Inputs {
			to.Inputs[name] = true
		}
	}
}
