package races

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
)

// collect adds a run's findings to the result.
func (s *search) collect(run *interp.Run, d *detector, config interp.Config) {
	used := s.Replay(run, config)
	for _, key := range d.order {
		switch c := d.found[key]; {
		case d.excused(c):
		case config.Uniforms <= trial.Small && len(config.Inputs) == 0 && d.strided[key[0]] && d.strided[key[1]]:
			s.cramped = append(s.cramped, s.race(run, c, used))
		default:
			s.add(s.race(run, c, used), config)
		}
	}
	for at, c := range d.scatters {
		// Inputs that ought to differ, such as two strides, are often equal in a run.
		// With one input alone, a store that collides whatever its value is at fault.
		if c == nil || !c.onOneInput() {
			s.collisions[at] = nil
		} else if _, known := s.collisions[at]; !known {
			s.collisions[at] = new(s.race(run, c, used))
		}
	}
	for at, split := range s.Splits(run, config) {
		if _, ok := s.result.Divergences[at]; !ok {
			s.result.Divergences[at] = split
		}
		s.diverged = true
	}
	if d.undecided != nil {
		s.note(*d.undecided)
	}
}

// onOneInput reports whether nothing that was chosen led to a conflict but one input, in its addresses.
func (c *conflict) onOneInput() bool {
	where, why := c.first.where|c.second.where, c.first.why|c.second.why
	return bits.OnesCount32(uint32(where&interp.FromInput)) == 1 && where&interp.FromBuffer == 0 && why&interp.Chosen == 0
}

func (s *search) race(run *interp.Run, c *conflict, used settings.Options) Race {
	side := func(a access) Side { return Side{a.At, s.LocalID(int(a.invocation)), a.Write, a.Atomic} }
	race := Race{
		First: side(c.first), Second: side(c.second), Class: c.class, Fault: c.Fault, Barrier: c.barrier, Needs: c.needs,
		Alike: slices.Sorted(maps.Keys(c.alike)), Doubt: cmp.Or(c.doubt, s.guess), Used: used,
	}
	race.Variable, race.Element = run.Name(c.address)
	return race
}

func (r *Race) pair() pair { return pair{min(r.First.At, r.Second.At), max(r.First.At, r.Second.At)} }

// add keeps the gravest race of each pair of instructions.
func (s *search) add(race Race, config interp.Config) {
	key := race.pair()
	switch i, known := s.races[key]; {
	case known && gravity(race.Fault, race.Doubt) > gravity(s.result.Races[i].Fault, s.result.Races[i].Doubt):
		s.result.Races[i] = race
	case !known:
		s.races[key], s.result.Races = len(s.result.Races), append(s.result.Races, race)
	default:
		return
	}
	s.seenWith[key] = config
}

// compareRuns adds what only all the runs together can tell.
func (s *search) compareRuns() {
	// The accesses may owe nothing to the inputs while a barrier between them does.
	for key, config := range s.seenWith {
		race := &s.result.Races[s.races[key]]
		if race.Doubt == "" && slices.ContainsFunc(s.Trials, func(t *trial.Trial) bool {
			return t.Finished && !s.seen[t].pairs[key] && trial.Alike(t.Config, config, t.Used&(interp.FromSubgroup|interp.FromGroup))
		}) {
			race.Doubt = dependsOnInputs
		}
	}
	// A stride that is too small for its records makes them overlap. That is
	// the input's fault if the same accesses keep apart with a large one.
	for _, race := range s.cramped {
		key := race.pair()
		if !slices.ContainsFunc(s.Trials, func(t *trial.Trial) bool {
			return t.Finished && t.Config.Uniforms > trial.Small && len(t.Config.Inputs) == 0 && s.seen[t].strided[key[0]] && s.seen[t].strided[key[1]] && !s.seen[t].pairs[key]
		}) {
			s.add(race, interp.Config{})
		}
	}
	for _, at := range slices.Sorted(maps.Keys(s.collisions)) {
		if race := s.collisions[at]; race != nil {
			s.add(*race, interp.Config{})
		}
	}
}

// reportObstacles says what stopped the runs, and reports whether anything
// did. An obstacle that other inputs avoid is only the fault of the inputs,
// unless it hides something that no complete run has seen.
func (s *search) reportObstacles() bool {
	gaps := map[string]bool{} // by reason: one instance of each says enough
	for _, t := range s.Trials {
		hides := s.Complete == nil || t.Taken.Exceeds(s.Complete)
		for _, o := range t.Obstacles {
			if (hides || !o.Avoidable) && !gaps[o.Reason] {
				s.note(o)
				gaps[o.Reason] = true
			}
		}
	}
	return len(gaps) > 0
}

// reportGaps says what the runs could not look at.
func (s *search) reportGaps() {
	// After a divergent barrier nothing is defined, and that has its own finding.
	if s.reportObstacles() || s.diverged {
		return
	}
	if at, found := s.LoopSeenOnce(s.Taken); found && s.CutShort {
		s.note(interp.Obstacle{At: at, Reason: "no run got through a second trip of this loop", Avoidable: true})
		return
	}
	if at, found := s.AccessNotSeen(s.Taken); found && s.Capped {
		const reason = "the search ran out of tries before any reached this access"
		s.note(interp.Obstacle{At: at, Reason: reason, Avoidable: true})
		return
	}
	if s.undecided&(interp.Chosen|interp.FromSpec|interp.FromGroup) == 0 {
		return
	}
	for _, at := range s.Barriers {
		if !s.reached[at] {
			s.note(interp.Obstacle{At: at, Reason: "none of the inputs that were tried reaches this barrier", Avoidable: true})
			return
		}
	}
}
