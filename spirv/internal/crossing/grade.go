package crossing

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/handoff"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
)

// races grades the conflicts that have survived.
func (s *search) races() (all []Race) {
	s.lookAtValues()
	noted := map[string]bool{}
	for _, st := range slices.Backward(s.studies) {
		for _, c := range st.survivors {
			race := c.Race
			race.Grade, race.Doubt = s.grade(st, c)
			if race.Grade == Possible && (noted[c.Variable] || !s.deservesNote(c)) {
				continue
			}
			noted[c.Variable] = noted[c.Variable] || race.Grade == Possible
			all = append(all, race)
		}
	}
	return all
}

// deservesNote is false for a conflict that takes a made-up dispatch, and has little else to speak for it.
func (s *search) deservesNote(c *sighting) bool {
	return s.collidesEverywhere(c.Variable) || s.axes != 0 && !s.onlyWrites() && c.where&s.chosen() == 0
}

// repeatsItself reports whether, as far as a variable shows, all workgroups would do the same job.
func (s *search) repeatsItself(st *study, variable string) bool {
	ownValue := func(c *sighting) bool {
		return c.Variable == variable && c.bothWrite() && c.what&interp.FromGroup != 0
	}
	return !s.dispatchGiven() && !s.tiles && !slices.ContainsFunc(st.survivors, ownValue)
}

// collidesEverywhere reports whether no dispatch of several workgroups is known to avoid the collisions on a variable.
func (s *search) collidesEverywhere(variable string) bool {
	spares := func(st *study) bool { return !st.collides(variable) }
	return s.dispatchGiven() || s.axes != 0 && !slices.ContainsFunc(s.studies, spares)
}

func (s *search) grade(st *study, c *sighting) (grade Grade, doubt string) {
	chosen := c.used & s.chosen()
	if (c.where|c.why)&interp.Chosen == 0 {
		chosen = 0
	}
	overlaps := st.collides(c.Variable) && !c.isHandOff()
	switch {
	case overlaps && s.losesResults(st, c.Variable):
		const format = "if the dispatch has several workgroups along %c, whose id decides the value but not the place"
		return Likely, fmt.Sprintf(format, "xyz"[st.axis])
	case overlaps && !s.collidesEverywhere(c.Variable):
		return Possible, fmt.Sprintf("only if the dispatch has several workgroups along %c", "xyz"[st.axis])
	case overlaps && s.repeatsItself(st, c.Variable):
		return Possible, "only if the dispatch has several workgroups, which would all do the same"
	case c.values == alike && s.dispatchGiven() && chosen == 0:
		return Likely, "both write the same value"
	case c.values == alike:
		return Possible, "both write the same value"
	case c.values == unknownValues && overlaps && !s.dispatchGiven() && (c.where|c.what)&interp.FromGroup == 0:
		return Possible, "they may write the same value"
	case c.bothWrite() && overlaps && chosen&interp.FromBuffer != 0 && c.why&interp.Guarded != 0:
		return Possible, "what the buffers hold may let only one of them write"
	case chosen != 0 && !s.dispatchGiven():
		return Likely, "if the dispatch has several workgroups; it happened with all the inputs that were tried"
	case chosen != 0:
		return Likely, "it happened with all the inputs that were tried"
	case s.sizeGuessed:
		return Likely, "it depends on the workgroup size, which is a guess"
	case !s.dispatchGiven(): // Even a shader that goes by its global id may be meant for one.
		return Likely, "if the dispatch has several workgroups"
	}
	if doubt := s.lesserDoubt(c); doubt != "" {
		return Likely, doubt
	}
	return Certain, ""
}

// lesserDoubt is for a conflict that neither inputs nor the dispatch can excuse.
func (s *search) lesserDoubt(c *sighting) string {
	switch {
	case c.values == unknownValues:
		return "they may write the same value"
	case c.HandOff.Lack == handoff.NoAcquire:
		return "most drivers order them all the same"
	case c.used&interp.FromSpec != 0:
		return "it depends on a specialization constant"
	case c.where&interp.FromSubgroup != 0 && s.options.SubgroupSize == 0:
		return "it depends on the subgroup size"
	}
	return ""
}

// lookAtValues runs again for the pairs of writes whose values were left out,
// since a write of the same value is the lesser fault.
func (s *search) lookAtValues() {
	isBlind := func(st *study, c *sighting) bool {
		return c.values == unknownValues && (c.isHandOff() || s.collidesEverywhere(c.Variable) || s.isUnplaced(st, c))
	}
	stores := map[spirv.Index]bool{}
	for _, st := range s.studies {
		for _, c := range st.survivors {
			if isBlind(st, c) {
				stores[c.First.At], stores[c.Second.At] = true, true
			}
		}
	}
	if len(stores) == 0 {
		return
	}
	shader := s.Source
	shader.Slice = s.slice(stores)
	budget := trial.NewBudget(runsPerSearch/2, s.budget.PerRun)
	series, obstacle := trial.New(shader, &budget)
	for _, st := range s.studies {
		again := map[*experiment]*experiment{}
		for _, c := range st.survivors {
			if obstacle != nil || series.Room() < len(st.groups) || !isBlind(st, c) {
				continue
			}
			if again[c.in] == nil {
				again[c.in] = s.conduct(series, st.layout, c.in.withoutUnread())
			}
			c.conflict = cmp.Or(again[c.in].find(c.pair()), c).conflict
		}
	}
}
