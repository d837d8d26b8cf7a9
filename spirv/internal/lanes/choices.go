package lanes

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// Barriers returns those that a [Pair]'s stands for: itself, or one for each path between the two accesses.
func (r *Result) Barriers(barrier spirv.Index) []spirv.Index {
	if barrier < 0 {
		return r.choices[-barrier-1]
	}
	return []spirv.Index{barrier}
}

// either returns a stand-in for two barriers, or two such stand-ins, on different paths.
func (w *walker) either(a, b spirv.Index) spirv.Index {
	if a == b {
		return a
	}
	key := [2]spirv.Index{min(a, b), max(a, b)}
	if known, found := w.eithers[key]; found {
		return known
	}
	both := slices.Concat(w.Barriers(a), w.Barriers(b))
	slices.Sort(both)
	w.Work += 16 * int64(len(both))
	w.choices = append(w.choices, slices.Compact(both))
	w.eithers[key] = -spirv.Index(len(w.choices))
	return w.eithers[key]
}
