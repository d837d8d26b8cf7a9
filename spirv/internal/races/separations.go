package races

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// Separations says what a module's workgroup barriers are for.
type Separations struct {
	// Pairs holds, for each barrier, the accesses that may meet but for that one, in order.
	Pairs map[spirv.Index][]proof.Pair
	// Partial is set if a walk gave up, so that there may be more.
	Partial bool
}

// Separate walks each entry point of a module that is sound and has no recursion.
func Separate(in uniform.Input, pl *pipeline.Pipeline) Separations {
	all := Separations{Pairs: map[spirv.Index][]proof.Pair{}}
	session := proof.NewSession(in)
	for _, entry := range uniform.WorkgroupEntries(in.Program) {
		shader := slice.Shader{Program: in.Program, Graph: in.Graph, Memory: in.Memory(), Pipeline: pl, Entry: entry}
		sized, _ := trial.Sized(shader)
		shader.Pipeline = sized[0]
		all.add(session.Prover(proof.SharedClasses(entry)), shader)
		all.add(session.Prover(memory.DeviceMemory), shader)
	}
	for barrier, pairs := range all.Pairs {
		slices.SortFunc(pairs, proof.Pair.Compare)
		all.Pairs[barrier] = slices.Compact(pairs)
	}
	return all
}

func (s *Separations) add(prover *proof.Prover, shader slice.Shader) {
	if len(prover.Sites) == 0 {
		return
	}
	pl := shader.Pipeline
	for _, size := range proof.SubgroupSizes(pl) {
		shader.Pipeline, _ = pl.Obeying(size)
		result := prover.Prove(proof.Request{Shader: shader, SubgroupSize: size, Separating: true})
		if result.Failure != nil && result.Failure.Vacuous {
			continue
		}
		for barrier, pairs := range result.Separated {
			s.Pairs[barrier] = append(s.Pairs[barrier], pairs...)
		}
		s.Partial = s.Partial || result.Failure != nil
		if result.Failure != nil || !result.Walk.UsesSubgroups {
			return
		}
	}
}
