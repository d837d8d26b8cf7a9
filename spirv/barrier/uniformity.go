package barrier

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// Uniformity says whether the whole workgroup reaches a barrier together.
type Uniformity uint8

// The verdicts.
const (
	// NotAnalyzed: the module is broken or recursive, or the analysis gave up.
	NotAnalyzed Uniformity = iota
	// Uniform: all invocations reach it, equally often.
	Uniform
	// Unproven: reaching it depends on memory that may change while it is read.
	Unproven
	// Divergent: reaching it depends on which invocation is running.
	Divergent
	// Exempt: it is a fence, a subgroup barrier, or in no stage with workgroups.
	Exempt
)

func (u Uniformity) String() string {
	switch u {
	case Uniform:
		return "uniform"
	case Unproven:
		return "unproven"
	case Divergent:
		return "divergent"
	case Exempt:
		return "exempt"
	}
	return "not-analyzed"
}

// Uniformity returns the verdict on one of [Analysis.Barriers]. The first
// barrier that needs it pays for the analysis of the whole module.
func (a *Analysis) Uniformity(b Barrier) Uniformity {
	p, at := a.facts().Program(), a.facts().At(b.Offset).Index()
	narrow := b.Unknown&ExecutionOperand == 0 && (b.Execution == spirv.Subgroup || b.Execution == spirv.Invocation)
	switch {
	case b.Fence || narrow:
		return Exempt
	case a.facts().Analyzable() != nil: // Not even its stages can be trusted.
		return NotAnalyzed
	case !uniform.InWorkgroups(p, p.FuncAt(at)):
		return Exempt
	}
	return verdictAt(a.facts().Uniformity(), at)
}

// verdictAt looks an instruction up in a result whose sites are sorted.
func verdictAt(result *uniform.Result, at spirv.Index) Uniformity {
	i, asked := slices.BinarySearch(result.Sites, at)
	if !asked {
		return NotAnalyzed
	}
	return [...]Uniformity{
		uniform.Uniform: Uniform, uniform.Unproven: Unproven, uniform.NotAnalyzed: NotAnalyzed, uniform.Divergent: Divergent,
	}[result.Verdicts[i]]
}
