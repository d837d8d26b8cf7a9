package races

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
)

const (
	// maxAimed is about how many runs are aimed at the open pairs of one proof.
	maxAimed = 48
	// maxMisses is how many aims may fail to get there before the rest are left to guesses.
	maxMisses = 4
	// shortShot is the share of a run's steps that an aimed one gets at first.
	shortShot = 24
	// roomyRuns is with how many sets of roomy inputs an access has to be made.
	roomyRuns = 2
)

// aimAtOpenPairs looks for inputs that meet the conditions on the way to each.
//
// For shared memory they should also make the addresses equal. For buffers that
// would be too easy, since some stride or offset makes nearly any two meet. So
// there they keep ranges apart, and a race counts only if it happens even so.
func (s *search) aimAtOpenPairs() {
	limit := len(s.Trials) + maxAimed
	type way struct {
		guards [2]*lanes.Guard
		lanes  [2]int
		via    *lanes.Detour
	}
	aimed, misses := map[way]bool{}, 0
	for round := range proof.MaxSamples {
		for _, open := range s.proof.Open {
			if len(s.Trials) >= limit || s.budget.Solving <= 0 || misses >= maxMisses {
				return
			}
			if round >= len(open.Samples) || s.doneWith(open) {
				continue
			}
			sample := open.Samples[round]
			w := way{[2]*lanes.Guard{sample.Accesses[0].Guards, sample.Accesses[1].Guards}, sample.Lanes, sample.Via}
			before := len(s.Trials)
			switch {
			case !s.ofBuffers() && (!aimed[w] || open.Inputs != nil):
				s.aimToMeet(open, sample)
			case s.ofBuffers() && !aimed[w]:
				s.aimApart(sample)
			}
			aimed[w] = true
			hit := func(t *trial.Trial) bool { return s.sights[t].madeBoth(sample) }
			if len(s.Trials) > before && !slices.ContainsFunc(s.Trials[before:], hit) {
				misses++
			}
		}
	}
}

func (s *search) doneWith(open *proof.Open) bool {
	if race := s.known(open.Pair); race != nil && race.Doubt == "" {
		return true
	}
	uncertain := open.Inputs != nil || open.OnData
	return s.ofBuffers() && uncertain && min(s.madeRoomy[open.Pair[0]], s.madeRoomy[open.Pair[1]]) >= roomyRuns
}

func goalOf(sample proof.Sample) (goal trial.Goal) {
	for i, access := range sample.Accesses {
		goal.Reach(access.Guards, sample.Lanes[i])
	}
	return goal
}

// withDetours adds the conditions under which the barriers between two accesses are skipped.
func withDetours(goal trial.Goal, sample proof.Sample) trial.Goal {
	const most = 6
	goal.Wishes = slices.Clip(goal.Wishes)
	for via, left := sample.Via, most; via != nil && left > 0; via, left = via.Earlier, left-1 {
		for literal := range via.Guards.Literals() {
			wish := trial.Wish{Condition: literal}
			if literal.Spread() == 0 && !slices.Contains(goal.Wishes, wish) {
				goal.Wishes = append(goal.Wishes, wish)
			}
		}
	}
	return goal
}

func (s *search) aimToMeet(open *proof.Open, sample proof.Sample) {
	goal := withDetours(goalOf(sample), sample)
	scalars := sample.Accesses[0].Matrix == nil && sample.Accesses[1].Matrix == nil
	if scalars && open.Pair[0] != open.Pair[1] && sample.Offsets[0].Defined() && sample.Offsets[1].Defined() {
		for i, offset := range sample.Offsets {
			goal.Equal[i] = trial.Wish{Lane: sample.Lanes[i], Condition: offset}
		}
	}
	config, outcome := trial.Solve(&s.budget, s.proof.Walk, goal)
	if outcome == trial.Missed { // Other lanes may still meet.
		config, _ = trial.Solve(&s.budget, s.proof.Walk, goalOf(sample))
	}
	for i, fill := range fills {
		config.Fill = fill
		t := s.tryAimed(config)
		if i == 0 && t != nil && t.Used&interp.FromBuffer != 0 && !s.seen(open.Pair) {
			s.tryFilled(goalOf(sample))
		}
		if s.seen(open.Pair) {
			return
		}
	}
	// The search cannot aim at a condition on a float, which mostly asks for a sign or a size.
	for _, value := range [...]int64{-1, math.MaxInt64} {
		if !s.tested[open.Pair[0]] || !s.tested[open.Pair[1]] {
			config.Fill = interp.Fill{Kind: interp.FillConstant, Value: value}
			s.tryGuess(config)
		}
	}
}

func (s *search) tryGuess(config interp.Config) {
	s.guessing, config.Steps = true, s.budget.PerRun/longShot
	s.try(config, 0)
	s.guessing = false
}

// tryFilled aims with the help of what the buffers hold.
func (s *search) tryFilled(goal trial.Goal) {
	goal.Filled = true
	config, _ := trial.Solve(&s.budget, s.proof.Walk, goal)
	s.tryAimed(config)
}

// tryAimed gives a run a short time first, since inputs that the aim did not
// settle may make a loop very long. One run of a search may then take longer.
func (s *search) tryAimed(config interp.Config) *trial.Trial {
	config.Steps = max(s.budget.PerRun/shortShot, min(s.budget.PerRun, 2*s.Longest))
	compared := maps.Clone(s.compared)
	t := s.try(config, 0)
	// A roomy input may only now have turned out to be a size, and vast.
	sensible := !s.roomy || maps.Equal(compared, s.compared)
	if t == nil || t.Steps < config.Steps || !sensible || s.tookLong || s.sawCertainRace() {
		return t
	}
	s.tookLong, config.Steps = true, s.budget.PerRun
	return cmp.Or(s.try(config, 0), t)
}

// sawCertainRace counts a pair of writes whose values are yet to be looked at.
func (s *search) sawCertainRace() bool {
	return len(s.blind) > 0 || slices.ContainsFunc(s.proof.Open, func(open *proof.Open) bool {
		race := s.known(open.Pair)
		return race != nil && race.Doubt == ""
	})
}

// fills is what the buffers hold in aimed runs. Where that decides nothing, only the first is run.
var fills = [...]interp.Fill{
	{Kind: interp.FillRandom}, {Kind: interp.FillIndex}, {Kind: interp.FillConstant}, {Kind: interp.FillConstant, Value: 1},
}

func (s *search) aimApart(sample proof.Sample) {
	walk := s.proof.Walk
	goal := withDetours(goalOf(sample), sample)
	for i, access := range sample.Accesses { // The more lanes take part, the more a run shows.
		if last := access.Mask.Last(); last != sample.Lanes[i] {
			goal.Reach(access.Guards, last)
		}
	}
	s.roomy = true
	for variant := range roomyRuns {
		goal.Start = func(name string) int64 { return roomyValue(name, variant, walk.Compared(name) || s.compared[name]) }
		config, outcome := trial.Solve(&s.budget, walk, goal)
		if outcome == trial.Missed {
			few := goalOf(sample)
			few.Start = goal.Start
			config, _ = trial.Solve(&s.budget, walk, few)
		}
		config.Fill = [...]interp.Fill{{Kind: interp.FillIndex}, {Kind: interp.FillRandom}}[variant]
		t := s.tryAimed(config)
		if t != nil && t.Used&interp.FromBuffer != 0 && !s.sights[t].madeBoth(sample) {
			few := goalOf(sample)
			few.Start = goal.Start
			s.tryFilled(few)
		}
	}
	s.roomy = false
}

func (s sight) madeBoth(sample proof.Sample) bool {
	return s.made[sample.Accesses[0].At] && s.made[sample.Accesses[1].At]
}

// roomyValue returns a value for an input. One that the shader compares with
// anything is taken for a size, and kept small. Any other is taken for a stride
// or an offset, and is large and unlike the others.
func roomyValue(name string, variant int, compared bool) int64 {
	if compared {
		return trial.Small + int64(variant)*(1+trial.Scramble(name, variant)%3)
	}
	return trial.Roomy(name, variant)
}

// tryRoomyGuesses stands in for aimApart where there is no proof to go by. Runs have shown which inputs are compared.
func (s *search) tryRoomyGuesses() {
	s.roomy = true
	for variant := range roomyRuns {
		config := s.Usual()[1+variant]
		config.Inputs = map[string]int64{}
		for name, compared := range s.compared {
			if !compared {
				config.Inputs[name] = roomyValue(name, variant, false)
			}
		}
		s.try(config, patience)
	}
	s.roomy = false
}
