package barrier

import (
	"slices"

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
	// Unproven: reaching it depends on memory that may change while it is read,
	// or on a branch that nothing proves uniform and no run has split.
	Unproven
	// Divergent: reaching it depends on which invocation is running.
	Divergent
	// Exempt: it is a fence, a subgroup barrier, or in no stage with workgroups.
	Exempt
)

var verdicts = [...]uniform.Verdict{
	NotAnalyzed: uniform.NotAnalyzed,
	Uniform:     uniform.Uniform,
	Unproven:    uniform.Unproven,
	Divergent:   uniform.Divergent,
	Exempt:      uniform.Exempt,
}

func (u Uniformity) String() string {
	if u > Exempt {
		u = NotAnalyzed
	}
	return verdicts[u].String()
}

// Uniformity returns the verdict on one of [Analysis.Barriers]. The first
// barrier that needs it pays for the analysis of the whole module.
func (a *Analysis) Uniformity(b Barrier) Uniformity {
	verdict := a.facts().BarrierVerdict(a.Module().At(b.Offset))
	return Uniformity(slices.Index(verdicts[:], verdict))
}
