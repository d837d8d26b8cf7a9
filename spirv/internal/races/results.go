package races

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strconv"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
)

// replay returns the options that make a run again: those of its inputs that decided anything.
func (s *search) replay(run *interp.Run, config interp.Config) settings.Options {
	o := settings.Options{Spec: map[string]int64{}, SpecFloat: map[string]float64{}, Inputs: map[string]int64{}}
	for id, value := range s.spec {
		if key := strconv.FormatUint(uint64(id), 10); float64(int64(value.Int)) == value.Float {
			o.Spec[key] = int64(value.Int)
		} else {
			o.SpecFloat[key] = value.Float
		}
	}
	if s.opts.Steps != defaultSteps {
		o.Steps = s.opts.Steps
	}
	if run.Used&interp.FromSubgroup != 0 {
		o.SubgroupSize = config.SubgroupSize
	}
	if run.Used&interp.FromGroup != 0 && config.Workgroup != [3]uint32{} { // the first is run first anyway
		o.Workgroup = &config.Workgroup
	}
	switch fill := config.Fill; {
	case run.Used&interp.FromBuffer == 0:
	case fill.Kind == interp.FillConstant:
		o.BufferValue = &fill.Value
	default:
		o.BufferPattern = patterns[fill.Kind]
	}
	// A few inputs are clearer by name. Many go by their common value.
	inputs := slices.DeleteFunc(slices.Clone(run.Inputs), func(in interp.Input) bool { return run.Used&in.Taint == 0 })
	if len(inputs) > 6 {
		o.Uniforms = &config.Uniforms
	}
	for _, in := range inputs {
		if _, named := config.Inputs[in.Name]; named || o.Uniforms == nil {
			o.Inputs[in.Name] = in.Value
		}
	}
	return o
}

// collect adds a run's findings to the result.
func (s *search) collect(run *interp.Run, d *detector, config interp.Config) {
	used := s.replay(run, config)
	for _, key := range d.order {
		switch c := d.found[key]; {
		case d.excused(c):
		case config.Uniforms <= small && len(config.Inputs) == 0 && d.strided[key[0]] && d.strided[key[1]]:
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
	for _, div := range run.Divergences {
		if _, ok := s.result.Divergences[div.At]; !ok {
			s.result.Divergences[div.At] = Divergence{s.shader.LocalID(div.Arrives), s.shader.LocalID(div.Missing), div.Elsewhere, used}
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
	side := func(a access) Side { return Side{a.At, s.shader.LocalID(int(a.invocation)), a.Write, a.Atomic} }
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
		if race.Doubt == "" && slices.ContainsFunc(s.trials, func(t trial) bool {
			return t.finished && !t.pairs[key] && alike(t.config, config, t.used&(interp.FromSubgroup|interp.FromGroup))
		}) {
			race.Doubt = dependsOnInputs
		}
	}
	// A stride that is too small for its records makes them overlap. That is
	// the input's fault if the same accesses keep apart with a large one.
	for _, race := range s.cramped {
		key := race.pair()
		if !slices.ContainsFunc(s.trials, func(t trial) bool {
			return t.finished && t.config.Uniforms > small && len(t.config.Inputs) == 0 && t.strided[key[0]] && t.strided[key[1]] && !t.pairs[key]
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
	for _, t := range s.trials {
		hides := s.complete == nil || t.taken.Exceeds(s.complete)
		for _, o := range t.obstacles {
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
	if at, found := s.shader.LoopSeenOnce(s.taken); found && s.cutShort {
		s.note(interp.Obstacle{At: at, Reason: "no run got through a second trip of this loop", Avoidable: true})
		return
	}
	if at, found := s.shader.AccessNotSeen(s.taken); found && s.capped {
		const reason = "the search ran out of tries before any reached this access"
		s.note(interp.Obstacle{At: at, Reason: reason, Avoidable: true})
		return
	}
	if s.undecided&(interp.Chosen|interp.FromSpec|interp.FromGroup) == 0 {
		return
	}
	for _, at := range s.shader.Barriers {
		if !s.reached[at] {
			s.note(interp.Obstacle{At: at, Reason: "none of the inputs that were tried reaches this barrier", Avoidable: true})
			return
		}
	}
}
