package placement

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
)

// maxThinnings bounds the trials that are spent on doing without a barrier.
const maxThinnings = 4

// thin drops the barriers that others make needless in ways that no route shows,
// as when one stands in a loop that always runs between two accesses.
//
// A barrier goes only if the proof finds no pair that it alone separates, and a trial without it is no worse.
func (s *search) thin(barriers []Barrier, trial Trial) []Barrier {
	needed := map[spirv.Index]bool{}
	for range maxThinnings {
		if len(barriers) < 2 {
			break
		}
		idle := idleIn(trial)
		i := slices.IndexFunc(barriers, func(b Barrier) bool { return idle[b.Before] && !needed[b.Before] })
		if i < 0 {
			break
		}
		fewer := slices.Delete(slices.Clone(barriers), i, i+1)
		if next, err := s.try(fewer); err == nil && len(obstaclesIn(next)) == 0 && noWorse(next, trial) {
			barriers, trial = fewer, next
		} else {
			needed[barriers[i].Before] = true
		}
	}
	return barriers
}

// idleIn returns the new barriers that are proved to separate nothing alone, by the instruction behind each.
func idleIn(t Trial) map[spirv.Index]bool {
	separations := t.Facts.Separations()
	if separations.Partial {
		return nil
	}
	idle := map[spirv.Index]bool{}
	for _, at := range t.added() {
		idle[t.behind(at)] = len(separations.Pairs[at]) == 0
	}
	return idle
}

// noWorse reports whether a trial has no verdict, race or open pair that is news beside another.
func noWorse(t, than Trial) bool {
	now, before := t.Facts.Races(), than.Facts.Races()
	if now.Shared > before.Shared || now.Buffers > before.Buffers {
		return false
	}
	known := than.unsettled()
	for pair, racing := range t.unsettled() {
		if raced, listed := known[pair]; !listed || racing && !raced {
			return false
		}
	}
	return true
}

// unsettled says of each pair that is not proved apart whether it has raced.
func (t Trial) unsettled() map[proof.Pair]bool {
	result, pairs := t.Facts.Races(), map[proof.Pair]bool{}
	for _, pair := range result.Open {
		pairs[proof.PairOf(t.Origin(pair[0]), t.Origin(pair[1]))] = false
	}
	for _, race := range result.Races {
		pairs[proof.PairOf(t.Origin(race.First.At), t.Origin(race.Second.At))] = true
	}
	return pairs
}
