package rewrite

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

// Advise adds the flag of a repair to the help of each finding that it would
// cure. The findings are those of [validate.Check] on the analysis, under the profile.
//
// It tries the repairs, so it names one only where [Apply] would make it and
// refuse nothing. A module with no such finding pays nothing.
func Advise(a *barrier.Analysis, profile barrier.Profile, findings []validate.Finding) {
	if slices.ContainsFunc(findings, isDivergence) {
		adviseOnDivergence(a, profile, findings)
	}
	if slices.ContainsFunc(findings, lacksBarrier) {
		adviseOnRaces(a, profile, findings)
	}
}

func isDivergence(f validate.Finding) bool {
	return f.Rule == "barrier-divergent" || f.Rule == "wgsl-uniformity"
}

func isRace(f validate.Finding) bool {
	return f.Witness != nil && (f.Rule == "data-race" || f.Rule == "barrier-too-weak")
}

func lacksBarrier(f validate.Finding) bool { return isRace(f) && f.Rule == "data-race" }

// tryRepair returns the work of a rewrite that makes a repair and refuses nothing, or nil.
func tryRepair(a *barrier.Analysis, opts Options) *work {
	result, err := Apply(a, opts)
	if err != nil || result.Refusals != nil || result.work.repairs == nil {
		return nil
	}
	return result.work
}

func adviseOnDivergence(a *barrier.Analysis, profile barrier.Profile, findings []validate.Finding) {
	w := tryRepair(a, Options{Profile: profile, FixDivergence: true})
	if w == nil {
		return
	}
	left := map[int]bool{} // only what naga loses can be
	for _, f := range (Result{work: w}).Check() {
		left[f.Offset] = left[f.Offset] || isDivergence(f)
	}
	for i, f := range findings {
		if isDivergence(f) && !left[f.Offset] {
			addHelp(&findings[i], "rewrite --fix-divergence has all invocations attend it")
		}
	}
}

func adviseOnRaces(a *barrier.Analysis, profile barrier.Profile, findings []validate.Finding) {
	w := tryRepair(a, Options{Profile: profile, FixRaces: true, InsertBarriers: true})
	if w == nil {
		return
	}
	left := w.racingPairs()
	for i, f := range findings {
		if lacksBarrier(f) && !left[pairOf(f)] {
			addHelp(&findings[i], "rewrite --fix-races --insert-barriers adds one")
		}
	}
}

func addHelp(f *validate.Finding, help string) {
	if f.Help != "" {
		help = f.Help + "; " + help
	}
	f.Help = help
}
