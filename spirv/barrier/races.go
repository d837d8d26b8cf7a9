package barrier

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/races"

// RaceVerdict says how far some memory is known to be free of races within a workgroup.
type RaceVerdict string

// The verdicts.
const (
	// RacesProved: there is none, for any inputs that the settings allow.
	RacesProved RaceVerdict = "proved"
	// RacesTested: some accesses are not proved apart, and runs did not make them meet.
	RacesTested RaceVerdict = "tested"
	// RacesFound: a run has shown one.
	RacesFound RaceVerdict = "racy"
	// RacesNotAnalyzed: there is no proof, and the runs did not get far enough.
	RacesNotAnalyzed RaceVerdict = "not-analyzed"
)

// Races is the verdicts on a module. Several entry points get the worst.
type Races struct {
	// Shared is about workgroup memory and a patch's outputs, and Buffers about buffers and images.
	Shared, Buffers RaceVerdict
	// ProvedFor holds the settings that the proofs are for, with the values
	// that they took for the specialization constants which were not given.
	ProvedFor RunOptions
}

// Races proves what it can, and runs the module for the rest. It can take much longer than reading the module.
func (a *Analysis) Races() Races {
	if a.facts().Analyzable() != nil {
		return Races{Shared: RacesNotAnalyzed, Buffers: RacesNotAnalyzed}
	}
	result := a.facts().Races()
	verdict := func(v races.Verdict) RaceVerdict { return RaceVerdict(v.String()) }
	return Races{verdict(result.Shared), verdict(result.Buffers), RunOptions(result.ProvedFor.Clone())}
}
