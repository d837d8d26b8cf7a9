package races

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
)

const (
	// patience is how many steps a guessed run gets to show that it goes anywhere new.
	patience = 1 << 20
	// longShot is the share of a run's steps that a guess gets beside a proof.
	longShot = 48
)

// search is the runs of an examination that share one compiled shader.
type search struct {
	*examination
	*trial.Series
	sightings
	// proof is the one for the subgroup size that is being run.
	proof sizedProof
	// roomy is set while the inputs are such as keep the ranges of buffers apart.
	roomy bool
	// guessing is set while they are not aimed.
	guessing bool
	// tookLong is set once an aimed run has been given all of its steps.
	tookLong bool
}

// newSearch returns nil if the shader cannot be run.
func (e *examination) newSearch(shader slice.Shader) *search {
	series, obstacle := trial.New(shader, &e.budget)
	if obstacle != nil {
		e.gaps = append(e.gaps, Gap{Obstacle: *obstacle})
		return nil
	}
	s := &search{examination: e, Series: series, sightings: newSightings()}
	series.HandOffs = true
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
	if s.hasLeads() {
		s.guessInputs()
	}
	if s.collidesWithinFacts() || slices.ContainsFunc(slices.Collect(maps.Keys(s.seenWith)), s.mayOweToInputs) {
		s.tryUsual()
	}
}

// hasLeads reports whether there is an access that no run has made, or a pair
// that ought to meet by its addresses and has not been seen to.
func (s *search) hasLeads() bool {
	return s.watchesAll() || slices.ContainsFunc(s.proof.Open, func(open *proof.Open) bool {
		certain := open.Inputs == nil && !open.OnData || !s.ofBuffers() && open.Pair[0] != open.Pair[1]
		// On a buffer, only roomy inputs can show a race at addresses that inputs decide, and a guess is not roomy.
		inVain := s.ofBuffers() && open.Inputs != nil && s.ended
		return !s.seen(open.Pair) && !inVain && (certain || !s.tested[open.Pair[0]] || !s.tested[open.Pair[1]])
	})
}

func (s *search) tryUsual() {
	guessing := s.guessing
	s.guessing = true
	for _, config := range s.Usual() {
		s.try(config, patience)
	}
	s.guessing = guessing
}

// guessInputs has all of the budget until a run has ended. From then on it has
// one run's worth, and beside a proof, where it is a long shot, far less.
func (s *search) guessInputs() {
	perRun, floor := s.budget.PerRun, int64(math.MinInt64)
	s.Wanted = func() bool {
		if s.ended && floor == math.MinInt64 {
			share := perRun / 2
			switch {
			case s.failure == nil:
				share = perRun / longShot
			case s.ofBuffers(): // Few races on those count unless the inputs are roomy.
				share = perRun / shortShot
			}
			s.budget.PerRun = max(share, min(perRun, 2*s.Longest))
			floor = s.budget.Left - 2*s.budget.PerRun
		}
		if s.budget.Left <= floor && s.watchesAll() {
			s.Capped = true
		}
		return s.budget.Left > floor && s.hasLeads()
	}
	s.guessing = true
	defer func() { s.Wanted, s.budget.PerRun, s.guessing = func() bool { return true }, perRun, false }()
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
		// Buffers that hold one value would make any two agree, so others come first.
		config := s.blind[key].config
		config.Steps = min(s.budget.PerRun, patience/4)
		if seen := s.blind[key]; seen.Doubt == "" { // Otherwise it is a warning either way.
			config.Steps = min(s.budget.PerRun, max(config.Steps, 8*seen.steps))
		}
		varied := config
		varied.Fill = interp.Fill{Kind: interp.FillRandom}
		for _, config := range [...]interp.Config{varied, config} {
			if !again.seenAgain[key] {
				again.Try(config, 0)
			}
		}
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
// complete run has seen. An open pair has its note whatever became of the long shots.
func (s *search) findGaps() {
	reasons := map[string]bool{} // one instance of each says enough
	untested := func(open *proof.Open) bool { return !s.tested[open.Pair[0]] || !s.tested[open.Pair[1]] }
	anyUntested := slices.ContainsFunc(s.unsettled(), untested)
	for _, t := range s.Trials {
		matters := s.watchesAll() || anyUntested && !s.sights[t].guessed
		hides := s.Complete == nil || matters && t.Taken.Exceeds(s.Complete)
		for _, o := range t.Obstacles {
			excused := o.Alone && s.Complete != nil
			if (hides || !o.Avoidable) && !excused && !reasons[o.Reason] {
				reasons[o.Reason], s.gaps = true, append(s.gaps, Gap{o, s.sights[t].used})
			}
		}
	}
	// After a divergent barrier nothing is defined, and that has its own finding.
	if len(reasons) > 0 || s.diverged || s.failure == nil {
		return
	}
	gap := func(at spirv.Index, reason string) {
		s.gaps = append(s.gaps, Gap{Obstacle: interp.Obstacle{At: at, Reason: reason, Avoidable: true}})
	}
	if at, found := s.LoopSeenOnce(s.Taken); found && s.CutShort {
		gap(at, "no run got through a second trip of this loop")
	} else if at, found := s.AccessNotSeen(s.Taken); found && s.Capped {
		gap(at, "the search ran out of tries before any reached this access")
	}
}
