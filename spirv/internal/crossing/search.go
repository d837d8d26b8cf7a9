package crossing

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
)

const (
	// A run gets a share of the steps that one within a workgroup may take. It is
	// larger where the user has given the dispatch, or the shader has atomics.
	smallShare, largeShare = 32, 4
	// runsPerSearch is how many runs' worth of steps a search has in all.
	runsPerSearch = 12
	// maxAims and maxHinted bound the sets of inputs that are tried in order to reach the accesses, for each layout.
	maxAims, maxHinted = 4, 6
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

	studies []*study
	ended   bool // a run has
	// stopped is the first obstacle that a run of the present layout has met.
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
	for _, l := range slices.Backward(s.layouts()) {
		st := &study{layout: l}
		s.studies, s.stopped = append(s.studies, st), nil
		s.reach(st)
		s.challenge(st)
		if s.stopped != nil && !slices.ContainsFunc(st.experiments, func(e *experiment) bool { return e.ended }) {
			s.gaps = append(s.gaps, *s.stopped)
		}
		// Writes that collide count only if they do along every axis.
		if s.onlyWrites() && !s.dispatchGiven() && len(st.survivors) == 0 {
			break
		}
	}
	if s.budget.Left <= 0 && s.gaps == nil {
		s.giveUp(s.entry.At, "the steps ran out before all inputs were tried")
	}
}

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
	for i := 0; s.guide != nil && i < len(s.guide.accesses) && aims > 0; i++ {
		if target := s.guide.accesses[i]; st.makers(target.At) < 2 {
			config := s.guide.aim(&s.budget, st.layout, target, 0)
			config.ZeroCounters = true
			s.try(st, config, true)
			aims--
		}
	}
	if !slices.ContainsFunc(st.experiments, (*experiment).isShared) {
		s.guess(st)
	}
	if s.atomics {
		s.arriveLate(st)
	}
}

// isShared reports whether several workgroups have made some access.
func (e *experiment) isShared() bool {
	for _, groups := range e.made {
		if bits.OnesCount64(groups) > 1 {
			return true
		}
	}
	return false
}

// guess gives all inputs one value that is likely to let every workgroup in, or else a small one.
// That shows which decide a branch, and the others are then made roomy.
func (s *search) guess(st *study) {
	for _, value := range [...]int64{int64(len(st.groups) * s.Invocations()), int64(len(st.groups))} {
		e := s.try(st, interp.Config{Uniforms: value, ZeroCounters: true}, false)
		if len(e.conflicts) > 0 {
			s.try(st, e.withRoom(0), true)
		}
		if e.ended {
			return
		}
	}
}

// withRoom returns an experiment's configuration with roomy values for the inputs that decided no branch.
func (e *experiment) withRoom(variant int) interp.Config {
	config := e.config
	config.Inputs = map[string]int64{}
	maps.Copy(config.Inputs, e.config.Inputs)
	for _, in := range e.inputs {
		if in.Taint&e.branched == 0 && !e.isCounter(in) {
			config.Inputs[in.Name] = trial.Roomy(in.Name, variant)
		}
	}
	return config
}

// isCounter reports whether an input was left to start at zero, as one in a buffer that is written is.
func (e *experiment) isCounter(in interp.Input) bool {
	_, named := e.config.Inputs[in.Name]
	return in.Value == 0 && !named
}

// arriveLate is for the accesses that only the last of many workgroups makes. It
// starts the counters so that those of the run draw the last tickets.
func (s *search) arriveLate(st *study) {
	unmade := func() bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(s.sites)), func(at spirv.Index) bool {
			return st.makers(at) == 0 && s.Source.Slice.Need(at) != slice.None
		})
	}
	i := slices.IndexFunc(st.experiments, (*experiment).isShared)
	if st.whole || i < 0 || !unmade() {
		return
	}
	// Hints speak of an array of counters only if it holds the fill.
	config := st.experiments[i].config
	config.ZeroCounters, config.Fill = false, interp.Fill{Kind: interp.FillConstant}
	probe := s.tryLate(st, config)
	tried := map[int]bool{}
	for _, hint := range probe.hints {
		isCounter := func(in interp.Input) bool { return in.Name == hint.Input && probe.isCounter(in) }
		if hint.Input != "" && !slices.ContainsFunc(probe.inputs, isCounter) || tried[hint.Edge] {
			continue
		}
		if len(tried) == maxHinted || !unmade() {
			return
		}
		tried[hint.Edge] = true
		hint.Value -= int64(len(st.groups) - 1) // The first for an edge is what the ticket was compared with.
		if hint.Value > 0 {
			s.tryLate(st, trial.Hinted(config, hint))
		}
	}
}

// tryLate keeps only the conflicts that are hand-offs, since any other may owe itself to the counters' start.
func (s *search) tryLate(st *study, config interp.Config) *experiment {
	e := s.try(st, config, true)
	for _, c := range e.conflicts {
		c.unfounded = !c.isHandOff()
	}
	return e
}

// chosen returns the taints of what the search, and not the user, has chosen.
func (s *search) chosen() (taint interp.Taint) {
	if s.options.Uniforms == nil {
		taint |= interp.FromInput
	}
	if s.options.BufferPattern == "" && s.options.BufferValue == nil {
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
		endless := l.whole && strings.HasPrefix(o.Reason, "this loop can never end")
		if endless {
			gap.Grade = Likely
		}
		if endless && t.Used&s.chosen() == 0 {
			s.gaps = append(s.gaps, gap)
		}
		s.stopped = cmp.Or(s.stopped, &gap)
	}
}
