package barrier

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/races"
)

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

// Separated is two accesses that invocations may make to the same memory, and that one barrier alone keeps apart.
type Separated struct {
	// First comes no later in the module than Second. In a loop they may be one.
	First, Second Location
}

// Separations returns what each workgroup barrier keeps apart, by its offset.
// If complete is not set, the analysis gave up somewhere, and there may be more.
func (a *Analysis) Separations() (byOffset map[int][]Separated, complete bool) {
	if a.facts().Analyzable() != nil {
		return nil, false
	}
	p, found := a.facts().Program(), a.facts().Separations()
	locate := func(at spirv.Index) Location { return a.Locate(p.Inst(at).Offset()) }
	byOffset = map[int][]Separated{}
	for barrier, pairs := range found.Pairs {
		offset := p.Inst(barrier).Offset()
		for _, pair := range pairs {
			byOffset[offset] = append(byOffset[offset], Separated{locate(pair[0]), locate(pair[1])})
		}
	}
	return byOffset, !found.Partial
}
