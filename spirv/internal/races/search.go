package races

import (
	"cmp"
	"maps"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
)

// patience is how many steps a guessed run gets to show that it goes anywhere new.
const patience = 1 << 20

// search is the runs of an examination that share one compiled shader.
type search struct {
	*examination
	*trial.Series
	sightings
	// proof is the one for the subgroup size that is being run.
	proof sizedProof
	// roomy is set while the inputs are such as keep the ranges of buffers apart.
	roomy bool
}

// newSearch returns nil if the shader cannot be run.
func (e *examination) newSearch(shader slice.Shader) *search {
	series, obstacle := trial.New(shader, &e.budget)
	if obstacle != nil {
		e.gaps = append(e.gaps, Gap{Obstacle: *obstacle})
		return nil
	}
	s := &search{examination: e, Series: series, sightings: newSightings()}
	series.Wanted, series.Watch = func() bool { return true }, s.watch
	return s
}

func (s *search) ofBuffers() bool { return s.classes == memory.DeviceMemory }

// explore runs inputs that are aimed at each open pair, and guesses others only as far as that leaves anything to find.
func (s *search) explore(p sizedProof) {
	s.proof = p
	if p.Failure == nil {
		s.aimAtOpenPairs()
	}
	s.Wanted = s.hasLeads
	if s.hasLeads() {
		s.guessInputs()
	}
	s.Wanted = func() bool { return true }
	if slices.ContainsFunc(slices.Collect(maps.Keys(s.seenWith)), s.mayOweToInputs) {
		s.tryUsual()
	}
}

// hasLeads reports whether there is an access that no run has made, or a pair
// that ought to meet by its addresses and has not been seen to.
func (s *search) hasLeads() bool {
	return s.watchesAll() || slices.ContainsFunc(s.proof.Open, func(open *proof.Open) bool {
		certain := open.Inputs == nil && !open.OnData || !s.ofBuffers() && open.Pair[0] != open.Pair[1]
		return !s.seen(open.Pair) && (certain || !s.tested[open.Pair[0]] || !s.tested[open.Pair[1]])
	})
}

func (s *search) tryUsual() {
	for _, config := range s.Usual() {
		s.try(config, patience)
	}
}

func (s *search) guessInputs() {
	s.tryUsual()
	if s.ofBuffers() && s.watchesAll() {
		s.tryRoomyGuesses()
	}
	s.FollowHints(func(config interp.Config) []interp.Config {
		config.Backwards = true
		return []interp.Config{config}
	})
}

// try runs a configuration, and again with another winner of each atomic if that decided anything.
func (s *search) try(config interp.Config, patience int64) *trial.Trial {
	config.SubgroupSize = s.proof.subgroupSize
	t := s.Try(config, patience)
	if t != nil && t.Used&interp.FromSchedule != 0 {
		config.Backwards = true
		s.Try(config, patience)
	}
	return t
}

// finish adds what only all the runs together can tell. There may be no search.
func (s *search) finish() {
	if s == nil {
		return
	}
	s.compareRuns()
	s.lookAtValues()
	if s.watchesAll() || len(s.unsettled()) > 0 {
		s.findGaps()
	}
}

// lookAtValues runs again for the pairs of writes whose values were left out,
// since a write of the same value is the lesser fault.
func (s *search) lookAtValues() {
	if len(s.blind) == 0 {
		return
	}
	stores := map[spirv.Index]bool{}
	for key := range s.blind {
		stores[key[0]], stores[key[1]] = true, true
	}
	shader := s.Source
	shader.Slice = s.slice(s.sites(), stores)
	gaps := s.gaps
	again := s.newSearch(shader)
	s.gaps = gaps
	keys := slices.SortedFunc(maps.Keys(s.blind), proof.Pair.Compare)
	for _, key := range keys {
		if again == nil || s.budget.Left <= 0 {
			break
		}
		again.only, again.proof = s.blind, s.proof
		config := s.blind[key].config
		again.Try(config, 0)
		config.Fill = interp.Fill{Kind: interp.FillRandom}
		again.Try(config, 0)
	}
	for _, key := range keys {
		if race := s.blind[key].Race; s.known(key) == nil {
			race.Doubt = cmp.Or(race.Doubt, "they may write the same value")
			s.add(race)
		}
	}
}

// findGaps says what the runs could not look at. An obstacle that other inputs
// avoid is only the fault of the inputs, unless it hides something that no
// complete run has seen.
func (s *search) findGaps() {
	reasons := map[string]bool{} // one instance of each says enough
	unmade := s.unmade()
	for _, t := range s.Trials {
		hides := s.Complete == nil || t.Taken.Exceeds(s.Complete) && (s.watchesAll() || unmade != 0)
		for _, o := range t.Obstacles {
			if (hides || !o.Avoidable) && !reasons[o.Reason] {
				reasons[o.Reason], s.gaps = true, append(s.gaps, Gap{o, s.sights[t].used})
			}
		}
	}
	// After a divergent barrier nothing is defined, and that has its own finding.
	if len(reasons) > 0 || s.diverged {
		return
	}
	gap := func(at spirv.Index, reason string) {
		s.gaps = append(s.gaps, Gap{Obstacle: interp.Obstacle{At: at, Reason: reason, Avoidable: true}})
	}
	if at, found := s.LoopSeenOnce(s.Taken); found && s.CutShort && s.watchesAll() {
		gap(at, "no run got through a second trip of this loop")
	} else if unmade != 0 && (s.Capped || s.CutShort) {
		gap(unmade, "the search ran out of tries before a run got past this access")
	}
}

// unmade returns an access of interest that no run has made which got to its end, or 0.
func (s *search) unmade() spirv.Index {
	if s.failure != nil {
		at, _ := s.AccessNotSeen(s.Complete)
		return at
	}
	for _, open := range s.unsettled() {
		for _, at := range open.Pair {
			if !s.tested[at] {
				return at
			}
		}
	}
	return 0
}
