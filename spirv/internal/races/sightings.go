package races

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
)

// sightings is what the runs of a search have seen. Some conflicts are races only in the light of other runs.
type sightings struct {
	sights map[*trial.Trial]sight
	// seenWith holds the run that gave each race of the result.
	seenWith map[proof.Pair]*trial.Trial
	// collisions holds the scatters into shared memory that have collided with
	// themselves in every run, and nil for those that have been cleared.
	collisions map[spirv.Index]*sighting
	// overlaps holds the conflicts on buffers, at addresses made from inputs, that roomy runs have had.
	overlaps map[proof.Pair]*overlap
	// blind holds the conflicts between two writes whose values were not computed.
	blind map[proof.Pair]sighting
	// only, if set, holds the only pairs that are of interest.
	only      map[proof.Pair]sighting
	seenAgain map[proof.Pair]bool

	// madeRoomy counts, for each access, the roomy runs that have made it.
	madeRoomy map[spirv.Index]int
	// compared says of each input that a run has read whether it has decided a branch.
	compared map[string]bool
}

// sight is what one run saw.
type sight struct {
	used           settings.Options
	pairs          map[proof.Pair]bool // that conflicted
	made           map[spirv.Index]bool
	roomy, guessed bool
}

// sighting is a conflict with the run that had it.
type sighting struct {
	Race
	config interp.Config
	trial  *trial.Trial
	// steps is how long the run took to get there.
	steps int64
}

type overlap struct {
	sighting
	runs int
}

func newSightings() sightings {
	return sightings{
		sights: map[*trial.Trial]sight{}, seenWith: map[proof.Pair]*trial.Trial{},
		collisions: map[spirv.Index]*sighting{}, overlaps: map[proof.Pair]*overlap{}, blind: map[proof.Pair]sighting{},
		madeRoomy: map[spirv.Index]int{}, compared: map[string]bool{}, seenAgain: map[proof.Pair]bool{},
	}
}

// seen reports whether a pair is known to race.
func (s *search) seen(key proof.Pair) bool {
	_, blind := s.blind[key]
	return blind || s.known(key) != nil
}

func (s *search) watch(run *interp.Run) (interp.Observer, func(*trial.Trial)) {
	if s.inStep {
		run.KeepInStep()
	}
	d := newDetector(run, s.classes)
	d.vulkanModel = s.Program.VulkanModel()
	return d, func(t *trial.Trial) {
		seen := sight{used: s.Replay(run, t.Config), pairs: map[proof.Pair]bool{}, made: run.Made()}
		seen.roomy, seen.guessed = s.roomy, s.guessing
		s.sights[t] = seen
		s.noteProgress(run, t, seen)
		for _, key := range d.order {
			seen.pairs[key] = true
			if c := d.found[key]; !d.excused(c) {
				s.consider(s.sighting(d, t, c), c)
			}
		}
		s.considerScatters(t, d)
		for at, split := range s.Splits(run, t.Config) {
			if _, known := s.result.Divergences[at]; !known {
				s.result.Divergences[at] = split
			}
			s.diverged = true
		}
		if d.incoherent != nil && s.result.Incoherent == nil {
			s.result.Incoherent = new(s.sighting(d, t, d.incoherent).Race)
		}
	}
}

func (s *search) noteProgress(run *interp.Run, t *trial.Trial, seen sight) {
	branched := run.Branched()
	for _, in := range run.Inputs {
		s.compared[in.Name] = s.compared[in.Name] || in.Taint&branched != 0
	}
	if !t.Finished {
		return
	}
	s.ended = true
	for at := range seen.made {
		s.tested[at] = true
		if seen.roomy {
			s.madeRoomy[at]++
		}
	}
	// With no input to choose, one run is as good as any number.
	for at := range seen.made {
		if t.Used&interp.FromInput == 0 {
			s.madeRoomy[at] = max(s.madeRoomy[at], roomyRuns)
		}
	}
}

func (s *search) sighting(d *detector, t *trial.Trial, c *conflict) sighting {
	side := func(a access) Side {
		return Side{
			At: a.At, Invocation: s.LocalID(int(a.invocation)),
			Write: a.Write, Atomic: a.Atomic, Private: a.Private, Collides: d.collides(a.At),
		}
	}
	race := Race{
		First: side(c.first), Second: side(c.second), Class: c.class, Fault: c.Fault, Barrier: c.barrier, Needs: c.needs,
		Alike: slices.Sorted(maps.Keys(c.alike)), Doubt: cmp.Or(c.doubt, s.guess), Used: s.sights[t].used, firm: c.firm,
		HandOff: c.handOff,
	}
	race.Variable, race.Element = d.run.Name(c.address)
	race.Routes = d.itineraries[race.pair()].routes
	if race.Doubt == "" && t.Used&interp.FromSubgroup != 0 && s.contradicted(race.pair(), t.Config.SubgroupSize) {
		race.Doubt = "it takes a subgroup size other than the shader's own constant"
	}
	return sighting{race, t.Config, t, c.steps}
}

// onChosenInputs reports whether the addresses of a conflict on a buffer come from inputs that a run made up.
func (s *search) onChosenInputs(c *conflict) bool {
	return s.ofBuffers() && (c.first.where|c.second.where)&interp.FromInput != 0 && s.Source.Pipeline.Options.Uniforms == nil
}

func (s *search) consider(seen sighting, c *conflict) {
	key := seen.pair()
	switch _, wanted := s.only[key]; {
	case s.only != nil && !wanted:
	case s.only != nil || !s.onChosenInputs(c) || s.inputsCancel(key):
		s.accept(seen)
	case s.roomy && s.overlaps[key] == nil:
		s.overlaps[key] = &overlap{seen, 1}
	case s.roomy:
		s.overlaps[key].runs++
	}
}

// inputsCancel reports whether the proof has found that two addresses differ by the same whatever the inputs.
func (s *search) inputsCancel(key proof.Pair) bool {
	open := s.proof.Find(key)
	return open != nil && open.Inputs == nil && !open.OnData
}

func (s *search) accept(seen sighting) {
	key := seen.pair()
	isBlind := func(side Side) bool { return s.Source.Slice.Need(side.At) != slice.All }
	plainWrites := seen.First.Write && seen.Second.Write && !seen.First.Atomic && !seen.Second.Atomic
	s.raced = true
	if plainWrites && (isBlind(seen.First) || isBlind(seen.Second)) {
		if old, known := s.blind[key]; !known || gravity(seen.Fault, seen.Doubt) > gravity(old.Fault, old.Doubt) {
			s.blind[key] = seen
		}
		return
	}
	s.seenAgain[key] = true
	if old, known := s.only[key]; known && seen.Doubt == "" {
		seen.Doubt = old.Doubt
	}
	if s.add(seen.Race) {
		s.seenWith[key] = seen.trial
	}
}

// considerScatters looks at the stores that have collided with themselves at addresses that were chosen.
func (s *search) considerScatters(t *trial.Trial, d *detector) {
	for _, at := range slices.Sorted(maps.Keys(d.scatters)) {
		c := d.scatters[at]
		_, known := s.collisions[at]
		switch {
		case c != nil && (s.only != nil || s.ofBuffers() && (c.first.where|c.second.where)&interp.FromBuffer == 0):
			s.sights[t].pairs[proof.PairOf(at, at)] = true
			s.consider(s.sighting(d, t, c), c)
		case c != nil && (s.inputsCancel(proof.PairOf(at, at)) || s.miscounts(at) || s.onGivenFill(c)):
			s.accept(s.sighting(d, t, c))
		case c == nil || !c.onOneInput():
			// Inputs that ought to differ, such as two strides, may be equal in a run.
			s.collisions[at] = nil
		case !known:
			s.collisions[at] = new(s.sighting(d, t, c))
		}
	}
}

// miscounts reports whether a store gets its slots by counting. The data then say who takes one, but not which.
func (s *search) miscounts(store spirv.Index) bool {
	open := s.proof.Find(proof.PairOf(store, store))
	return open != nil && open.OnCounts
}

// onGivenFill reports whether the addresses of a conflict on shared memory
// owe nothing to a guess, since the user has filled the buffers.
func (s *search) onGivenFill(c *conflict) bool {
	return s.Source.Pipeline.Options.HasFill() && !s.ofBuffers() && (c.first.where|c.second.where)&interp.FromInput == 0
}

// collidesWithinFacts reports whether a scatter has collided with itself in every run so far, by an input
// that the user has bounded. Without bounds, the one right value is seldom among those that would be tried.
func (s *search) collidesWithinFacts() bool {
	bounded := func(name string) bool {
		_, has := s.Source.Pipeline.Facts.Domains[name]
		return has
	}
	for at, seen := range s.collisions {
		open := s.proof.Find(proof.PairOf(at, at))
		if seen != nil && open != nil && slices.ContainsFunc(open.Inputs, bounded) {
			return true
		}
	}
	return false
}

// onOneInput reports whether nothing that was chosen led to a conflict but one input, in its addresses.
func (c *conflict) onOneInput() bool {
	where, why := c.first.where|c.second.where, c.first.why|c.second.why
	return bits.OnesCount32(uint32(where&interp.FromInput)) == 1 && where&interp.FromBuffer == 0 && why&interp.Chosen == 0
}

func (r *Race) pair() proof.Pair { return proof.PairOf(r.First.At, r.Second.At) }

// mayOweToInputs reports whether a race that seems certain was seen in a run
// that chose something. Its accesses owe nothing to that, but a barrier between them may.
func (s *search) mayOweToInputs(key proof.Pair) bool {
	race := s.known(key)
	open := s.proof.Find(key)
	alwaysBare := open != nil && open.Samples[0].Via == nil && race.Fault == NoBarrier && !s.ofBuffers()
	return race.Doubt == "" && !race.firm && s.seenWith[key].Used&interp.Chosen != 0 && !alwaysBare
}

// compareRuns adds what only all the runs together can tell.
func (s *search) compareRuns() {
	for key, first := range s.seenWith {
		spares := func(t *trial.Trial) bool {
			fixed := t.Used & (interp.FromSubgroup | interp.FromGroup | interp.FromSchedule)
			return t.Finished && !s.sights[t].pairs[key] && trial.Alike(t.Config, first.Config, fixed)
		}
		if s.mayOweToInputs(key) && slices.ContainsFunc(s.Trials, spares) {
			s.known(key).Doubt = dependsOnInputs
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(s.overlaps), proof.Pair.Compare) {
		spares := func(t *trial.Trial) bool {
			seen := s.sights[t]
			return seen.roomy && seen.made[key[0]] && seen.made[key[1]] && !seen.pairs[key]
		}
		open := s.proof.Find(key)
		settled := open != nil && open.Fact != (proof.Fact{})
		if s.overlaps[key].runs >= roomyRuns && !settled && !slices.ContainsFunc(s.Trials, spares) {
			s.accept(s.overlaps[key].sighting)
		}
	}
	for _, at := range slices.Sorted(maps.Keys(s.collisions)) {
		if seen := s.collisions[at]; seen != nil && len(s.Trials) > 1 {
			s.accept(*seen)
		}
	}
}
