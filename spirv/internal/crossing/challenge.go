package crossing

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/handoff"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
)

// maxVaried is how many inputs of a conflict's addresses are varied one at a time.
const maxVaried = 8

// challenge tries to make each conflict of a study go away with other plausible inputs, and keeps those that stay.
func (s *search) challenge(st *study) {
	var suspects []*sighting
	for _, e := range st.experiments {
		for _, c := range e.conflicts {
			listed := slices.ContainsFunc(suspects, func(known *sighting) bool { return known.pair() == c.pair() })
			if !listed && s.isEvidence(c) {
				suspects = append(suspects, c)
			}
		}
	}
	for _, c := range suspects {
		if c.isCollision() && !s.isMoot(st, c) && s.withstands(st, c) {
			st.survivors = append(st.survivors, c)
		}
	}
	for _, c := range suspects {
		// Where inputs give two workgroups the same element, their other accesses to it meet too.
		sideEffect := !c.isHandOff() && c.where&s.chosen() != 0 && c.in.collides(c.Variable) && !st.collides(c.Variable)
		if !c.isCollision() && !sideEffect && s.withstands(st, c) {
			st.survivors = append(st.survivors, c)
		}
	}
}

// isCollision reports whether two workgroups write one place, with no sign of a hand-off.
func (c *conflict) isCollision() bool { return c.bothWrite() && !c.isHandOff() }

func anyCollision(conflicts []*sighting, variable string) bool {
	return slices.ContainsFunc(conflicts, func(c *sighting) bool { return c.Variable == variable && c.isCollision() })
}

func (e *experiment) collides(variable string) bool { return anyCollision(e.conflicts, variable) }

func (st *study) collides(variable string) bool { return anyCollision(st.survivors, variable) }

// isMoot reports whether a collision would take both made-up inputs and a made-up dispatch, and so go unreported.
func (s *search) isMoot(st *study, c *sighting) bool {
	apart := func(other *study) bool { return other != st && !other.collides(c.Variable) }
	madeUp := !s.dispatchGiven() && c.where&s.chosen() != 0
	return madeUp && slices.ContainsFunc(s.studies, apart) && !s.isUnplaced(st, c)
}

// keepsApart reports whether an experiment does as much as that of a conflict, with none on its variable.
// Other inputs may lead to another copy of the same code.
func (e *experiment) keepsApart(c *sighting) bool {
	onVariable := func(other *sighting) bool { return other.Variable == c.Variable }
	return e.shared() >= max(1, c.in.shared()) && !slices.ContainsFunc(e.conflicts, onVariable)
}

// isEvidence reports whether a conflict's addresses owe nothing to an index or a stride that was made up.
func (s *search) isEvidence(c *sighting) bool {
	if s.axes == 0 && !s.dispatchGiven() && c.used&interp.FromOthers == 0 {
		return false // Neither an id nor an atomic tells its workgroups apart, so it is meant to have one.
	}
	madeUp := c.where & s.chosen()
	// Counters that hand out places in one array do not all start at zero.
	byTickets := c.where&interp.FromOthers != 0 && c.bothWrite() && !c.isHandOff() && s.chosen()&interp.FromBuffer != 0
	return !c.unfounded && !byTickets && madeUp&interp.FromBuffer == 0 && (madeUp == 0 || c.in.roomy)
}

func (c *conflict) isHandOff() bool { return c.HandOff.Lack != handoff.NoChain }

func (c *conflict) bothWrite() bool {
	return c.First.Write && c.Second.Write && !c.First.Atomic && !c.Second.Atomic
}

func (s *search) withstands(st *study, c *sighting) bool {
	onInputs := !c.isHandOff() && c.where&s.chosen() != 0
	spares := func(e *experiment) bool { return e.spares(c.pair()) || onInputs && e.keepsApart(c) }
	spared := func() bool { return slices.ContainsFunc(st.experiments, spares) }
	for _, config := range s.variations(st, c) {
		if spared() {
			return false
		}
		s.try(st, config, false)
	}
	// The shader may be told of fewer workgroups than were run.
	for length := 2; !s.dispatchGiven() && length < len(st.groups) && !spared(); length++ {
		fewer := layout{groups: st.groups[:length]}
		st.experiments = append(st.experiments, s.conduct(s.Series, fewer, c.in.config))
	}
	// One that the steps did not suffice to challenge is left to the note that says so.
	return !spared() && (s.budget.Left > 0 || c.used&s.chosen() == 0)
}

// variations returns other inputs that a host might as well pass as those of a conflict.
func (s *search) variations(st *study, c *sighting) (all []interp.Config) {
	e, chosen := c.in, c.used&s.chosen()
	if chosen&interp.FromInput != 0 {
		all = append(all, e.withRoom(1))
	}
	if chosen&interp.FromBuffer != 0 && e.config.ZeroCounters {
		random := e.config
		random.Fill = interp.Fill{Kind: interp.FillRandom}
		all = append(all, random)
	}
	if chosen&interp.FromInput == 0 {
		return all
	}
	// What decides a branch may be a stride all the same, and what does not may be small.
	inputs := slices.DeleteFunc(slices.Clone(c.inputs), e.isCounter)
	wide, unit := e.config, e.config
	for _, in := range inputs[:min(len(inputs), maxVaried)] {
		one := e.config
		one.Inputs = settings.With(one.Inputs, in.Name, in.Value+trial.Roomy(in.Name, 0))
		all = append(all, one)
		if in.Value >= trial.LeastRoomy {
			continue
		}
		wide.Inputs = settings.With(wide.Inputs, in.Name, 4*(in.Value+int64(s.Invocations())))
		unit.Inputs = settings.With(unit.Inputs, in.Name, 1)
	}
	if len(inputs) > 0 {
		dense := interp.Config{Uniforms: int64(len(st.groups) * s.Invocations()), Fill: e.config.Fill}
		dense.ZeroCounters = e.config.ZeroCounters
		all = append(all, dense, wide, unit)
	}
	return all
}
