package crossing

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
)

const (
	// A run gets a share of the steps that one within a workgroup may take. It is
	// larger where the user has given the dispatch, or the shader has atomics.
	smallShare, largeShare = 16, 4
	// runsPerSearch is how many runs' worth of steps a search has in all.
	runsPerSearch = 12
	// maxAims is how many sets of inputs are aimed at the accesses, for each layout.
	maxAims = 4
)

// search is the runs of one entry point.
type search struct {
	*survey
	*trial.Series
	options      *settings.Options
	subgroupSize uint32
	// sizeGuessed is set if that of the workgroup is.
	sizeGuessed bool
	budget      trial.Budget
	guide       *guide

	// unplaced holds the unplaced axes of the stores that have been looked into.
	unplaced map[spirv.Index]axisSet

	studies []*study
	ended   bool // a run has
	tiles   bool // as in a detector, for any run
	// stopped is the first obstacle that a run of the present layout has met, or the first that no inputs avoid.
	stopped *Gap
	gaps    []Gap
}

// study is the experiments on one layout.
type study struct {
	layout
	experiments []*experiment
	// survivors holds the conflicts that none of them has made go away.
	survivors []*sighting
}

func newSearch(sv *survey, shader slice.Shader, subgroupSize uint32, sizeGuessed bool) *search {
	s := &search{survey: sv, options: &shader.Pipeline.Options, subgroupSize: subgroupSize, sizeGuessed: sizeGuessed}
	s.unplaced = map[spirv.Index]axisSet{}
	share := int64(smallShare)
	if s.atomics || s.dispatchGiven() {
		share = largeShare
	}
	s.budget = trial.NewBudget(runsPerSearch, max(1, cmp.Or(s.options.Steps, defaultSteps)/share))
	var obstacle *interp.Obstacle
	s.Series, obstacle = trial.New(shader, &s.budget)
	if obstacle != nil {
		s.gaps = append(s.gaps, Gap{Obstacle: *obstacle})
	}
	return s
}

func (s *search) explore() {
	if s.Series == nil {
		return
	}
	if s.Room() < 2 {
		s.giveUp(s.entry.At, "two workgroups are too large to run together")
		return
	}
	s.guide = s.newGuide()
	// Writes that collide count only if they do along every axis, or along an unplaced one.
	spared, unplaced := false, sync.OnceValue(func() axisSet { return s.unplacedAxes(s.sites) })
	for _, l := range slices.Backward(s.layouts()) {
		if spared && !unplaced().has(l.axis) {
			continue
		}
		st := &study{layout: l}
		s.studies, s.stopped = append(s.studies, st), nil
		s.reach(st)
		s.challenge(st)
		if s.stopped != nil && !slices.ContainsFunc(st.experiments, func(e *experiment) bool { return e.ended }) {
			s.gaps = append(s.gaps, *s.stopped)
		}
		if s.isBlocked() {
			break
		}
		spared = spared || s.onlyWrites() && !s.dispatchGiven() && len(st.survivors) == 0
	}
	if s.budget.Left <= 0 && s.gaps == nil {
		s.giveUp(s.entry.At, "the steps ran out before all inputs were tried")
	}
}

// isBlocked reports whether no run has ended, and one has met what other inputs would meet as well.
func (s *search) isBlocked() bool { return !s.ended && s.stopped != nil && !s.stopped.Avoidable }

func (s *search) try(st *study, config interp.Config, roomy bool) *experiment {
	e := s.conduct(s.Series, st.layout, config)
	e.roomy, st.experiments = roomy, append(st.experiments, e)
	return e
}

// makers returns how many workgroups have made an access in one experiment, at most.
func (st *study) makers(at spirv.Index) (most int) {
	for _, e := range st.experiments {
		most = max(most, bits.OnesCount64(e.made[at]))
	}
	return most
}

// reach looks for inputs with which several workgroups make each access.
func (s *search) reach(st *study) {
	aims := maxAims
	if s.onlyWrites() && !s.dispatchGiven() {
		aims = 2
	}
	for i := 0; s.guide != nil && i < len(s.guide.accesses) && aims > 0 && !s.isBlocked(); i++ {
		if target := s.guide.accesses[i]; st.makers(target.At) < 2 {
			config := s.guide.aim(&s.budget, st.layout, target, 0)
			config.ZeroCounters = true
			s.try(st, config, true)
			aims--
		}
	}
	if !slices.ContainsFunc(st.experiments, (*experiment).isShared) && !s.isBlocked() {
		s.guess(st)
	}
	if s.atomics {
		s.arriveLate(st)
	}
}

// guess gives all inputs one value that is likely to let every workgroup in, or else a small one.
// That shows which decide a branch, and the others are then made roomy.
func (s *search) guess(st *study) {
	for _, value := range [...]int64{int64(len(st.groups) * s.Invocations()), int64(len(st.groups))} {
		e := s.try(st, interp.Config{Uniforms: value, ZeroCounters: true}, false)
		roomy := e.withRoom(0)
		e.roomy = len(roomy.Inputs) == 0 // Every input decides a branch, so this is as roomy as any.
		if len(e.conflicts) > 0 && !e.roomy {
			s.try(st, roomy, true)
		}
		if e.ended {
			return
		}
	}
}

// chosen returns the taints of what the search, and not the user, has chosen.
func (s *search) chosen() (taint interp.Taint) {
	if s.options.Uniforms == nil {
		taint |= interp.FromInput
	}
	if !s.options.HasFill() {
		taint |= interp.FromBuffer
	}
	return taint
}

func (s *search) giveUp(at spirv.Index, reason string) {
	s.gaps = append(s.gaps, Gap{Obstacle: interp.Obstacle{At: at, Reason: reason, Avoidable: true}})
}

// noteObstacles is for a run that did not end. A loop that none can leave is a
// fault if the run had the whole dispatch, and no input of the search's choosing.
func (s *search) noteObstacles(l layout, t *trial.Trial, used settings.Options) {
	for _, o := range t.Obstacles {
		gap := Gap{Obstacle: o, Used: used}
		endless := l.whole && t.Config.ZeroCounters && o.Endless
		if endless {
			gap.Grade = Likely
		}
		if endless && t.Used&s.chosen() == 0 {
			s.gaps = append(s.gaps, gap)
		}
		if s.stopped == nil || s.stopped.Avoidable && !o.Avoidable {
			s.stopped = &gap
		}
	}
}
