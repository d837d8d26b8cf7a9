package misuse

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
)

// defaultSteps is that of --steps.
const defaultSteps = 50_000_000

// The shares of those steps after which each stage starts no more runs, and that one of its runs may take.
const (
	scoutingShare, scoutShare     = 80, 25
	followingShare, followerShare = 16, 2
	// laterShare is for a scout after the first has ended. Large inputs mostly add trips that show nothing new.
	laterShare = 160
	// hintsShare is for the runs that only try for branches not yet taken.
	hintsShare = 250
)

// search is the runs of one entry point.
type search struct {
	*variables
	shader       slice.Shader
	sizeIsGuess  bool
	leads        []Lead
	steps, spent int64
	outcomes     []*outcome
	isolated     int // how many misuses have had a run of their own
	gaps         []interp.Obstacle
}

// attempt is the inputs of a run.
type attempt struct {
	interp.Config
	// number tells it from the others of a search.
	number int
	// plausible is set if it is a usual one, and not aimed at anything.
	plausible bool
	// ragged is set if it is for a workgroup at the end of the given dispatch.
	ragged bool
}

// outcome is what a run showed.
type outcome struct {
	attempt
	watch    *interp.Watch
	slice    *slice.Slice
	misuses  []interp.Misuse
	reached  map[spirv.Index][]bool
	finished bool
	// used is what decided any branch or address, and branched any branch.
	used, branched interp.Taint
	replay         settings.Options
}

// stage is the runs of one slice.
type stage struct {
	*trial.Series
	search *search
	// current is what is being run, or nil if the series has chosen that.
	current *attempt
}

func (s *search) run() {
	if len(s.shared) > 0 {
		s.scout(&interp.Watch{Variables: s.shared}, s.slice(s.accessesTo(s.shared), barriers))
	}
	if len(s.local) > 0 {
		sites := s.accessesTo(s.local)
		part := s.slice(sites, func(spirv.Inst) slice.Need { return slice.None })
		solitary := !s.communicates(part)
		if !solitary {
			part = s.slice(sites, barriers)
		}
		s.scout(&interp.Watch{Variables: s.local, FewLanes: solitary}, part)
	}
	s.follow()
}

func barriers(in spirv.Inst) slice.Need {
	if in.Op().Class() == grammar.ClassBarrier {
		return slice.Reach
	}
	return slice.None
}

// effects wants all that leaves the workgroup.
func effects(in spirv.Inst) slice.Need {
	if interp.Published(in).Exists() {
		return slice.All
	}
	return barriers(in)
}

// newStage returns nil if the slice cannot be run.
func (s *search) newStage(watch *interp.Watch, part *slice.Slice, share, runShare int64) *stage {
	source := s.shader
	source.Slice = part
	shader, err := interp.CompileWatched(source, watch)
	s.spent += shader.Cost
	if obstacle, failed := errors.AsType[*interp.Obstacle](err); failed {
		s.gaps = append(s.gaps, *obstacle)
		return nil
	}
	// A short limit from the user is meant for one run, and is not shared out.
	const least = 1 << 16
	budget := &trial.Budget{Left: max(s.steps/share, least), PerRun: max(s.steps/runShare, min(s.steps, least))}
	st := &stage{Series: &trial.Series{Shader: shader, Source: source, Budget: budget}, search: s}
	st.Wanted = func() bool { return true }
	st.Watch = func(run *interp.Run) (interp.Observer, func(*trial.Trial)) {
		return run.Lookout, func(t *trial.Trial) { st.record(watch, run, t) }
	}
	return st
}

func (st *stage) record(watch *interp.Watch, run *interp.Run, t *trial.Trial) {
	s := st.search
	o := &outcome{
		attempt: attempt{Config: t.Config, number: -1 - len(s.outcomes)},
		watch:   watch, slice: st.Source.Slice, misuses: run.Lookout.Misuses(), reached: run.Lookout.Reached(),
		finished: run.Finished, used: run.Used, branched: run.Branched(),
	}
	if st.current != nil {
		o.attempt = *st.current
		o.Workgroup = t.Config.Workgroup // The settings may have chosen another.
	}
	if o.misuses != nil {
		o.replay = st.Replay(run, t.Config)
	}
	s.outcomes = append(s.outcomes, o)
	s.spent += run.Steps
}

// noteLimit records a gap if a limit has ended a run of the stage, and none has finished.
func (st *stage) noteLimit() {
	if st.Longest > 0 {
		return
	}
	for _, t := range st.Trials {
		if i := slices.IndexFunc(t.Obstacles, func(o interp.Obstacle) bool { return o.Limit }); i >= 0 {
			st.search.gaps = append(st.search.gaps, t.Obstacles[i])
			return
		}
	}
}

func (st *stage) try(a attempt) {
	st.current = &a
	a.Steps, a.ZeroCounters = 0, true
	st.Try(a.Config, 0)
	st.current = nil
}

// usual returns the plausible inputs: at the commonest subgroup size, and then the first two at the next.
func (st *stage) usual() (all []attempt) {
	n := int64(st.Invocations())
	configs := []interp.Config{
		{Uniforms: trial.Small, Fill: interp.Fill{Kind: interp.FillIndex}},
		{Uniforms: n, Fill: interp.Fill{Kind: interp.FillRandom}},
		{Uniforms: 1, Fill: interp.Fill{Kind: interp.FillConstant, Value: 1}},
		{Uniforms: n + 1, Fill: interp.Fill{Kind: interp.FillRandom}},
		{Uniforms: 4 * n, Fill: interp.Fill{Kind: interp.FillConstant}},
		{Uniforms: 4 * n, Fill: interp.Fill{Kind: interp.FillIndex}, Workgroup: [3]uint32{1, min(st.Size[1]-1, 1), 0}},
	}
	for _, size := range st.Source.Pipeline.SubgroupSizes(32, 64) {
		for _, config := range configs {
			config.SubgroupSize = size
			all = append(all, attempt{Config: config, number: len(all), plausible: true})
		}
		configs = configs[:2]
	}
	for _, id := range lastWorkgroups(st.Source.Pipeline.Options.Dispatch) {
		for _, a := range all[:min(len(all), 2)] {
			a.Workgroup, a.number, a.ragged = id, len(all), true
			all = append(all, a)
		}
	}
	return all
}

// lastWorkgroups returns the last of a dispatch along each axis, and along all at once. The data may end within them.
func lastWorkgroups(dispatch [3]uint32) (all [][3]uint32) {
	var corner [3]uint32
	for axis, count := range dispatch {
		if count > 1 {
			var id [3]uint32
			id[axis], corner[axis] = count-1, count-1
			all = append(all, id)
		}
	}
	if len(all) > 1 {
		all = append(all, corner)
	}
	return all
}

// scout looks for suspects: with the usual inputs, with those that take new branches, and with those of the leads.
func (s *search) scout(watch *interp.Watch, part *slice.Slice) {
	st := s.newStage(watch, part, scoutingShare, scoutShare)
	if st == nil {
		return
	}
	defer st.noteLimit()
	usual, perRun := st.usual(), st.Budget.PerRun
	if len(usual) == 0 {
		return
	}
	steps, tooLarge := s.steps, int64(math.MaxInt64)
	if watch.FewLanes {
		steps /= 4
	}
	for _, a := range usual {
		if a.Uniforms >= tooLarge {
			continue
		}
		if a.ragged && a.Uniforms == trial.Small {
			st.Budget.Left = max(st.Budget.Left, 1)
		}
		left := st.Budget.Left
		st.try(a)
		if left-st.Budget.Left >= st.Budget.PerRun {
			tooLarge = a.Uniforms
		}
		if st.Longest > 0 {
			st.Budget.PerRun = min(perRun, max(steps/laterShare, st.Longest*3/2))
		}
	}
	floor := st.Budget.Left - steps/hintsShare
	st.Wanted = func() bool { return st.Budget.Left > max(floor, 0) }
	st.Budget.PerRun = min(perRun, max(steps/hintsShare, st.Longest*3/2))
	st.FollowHints(func(interp.Config) []interp.Config { return nil })

	st.Wanted, st.Budget.PerRun = func() bool { return true }, perRun
	for i, lead := range s.leads {
		if watch.Variables[VariableOf(s.Input, lead.Origin)] {
			st.Budget.Left = max(st.Budget.Left, 1)
			st.try(attempt{Config: configOf(lead.Used, usual[0].SubgroupSize), number: len(usual) + i})
		}
	}
}

// follow runs for values, with the inputs under which a read was a misuse.
func (s *search) follow() {
	suspects, attempts := set{}, []attempt(nil)
	for _, o := range s.outcomes {
		for _, m := range o.misuses {
			if m.Write {
				continue
			}
			suspects[m.Variable] = true
			if !slices.ContainsFunc(attempts, func(a attempt) bool { return a.number == o.number }) {
				attempts = append(attempts, o.attempt)
			}
		}
	}
	if len(suspects) == 0 {
		return
	}
	watch := &interp.Watch{Variables: suspects, Follows: true}
	st := s.newStage(watch, s.slice(s.accessesTo(suspects), effects), followingShare, followerShare)
	if st == nil {
		return
	}
	defer st.noteLimit()
	// Inputs that the scout had no need to tell apart may still decide whether a value matters.
	attempts = slices.DeleteFunc(append(attempts, st.usual()...), s.clears)
	isLarge := func(a attempt) int { return int(fold.Truth(a.Uniforms > trial.Small)) }
	slices.SortStableFunc(attempts, func(a, b attempt) int { return isLarge(a) - isLarge(b) })
	perRun, extended := st.Budget.PerRun, false
	for _, a := range attempts {
		st.try(a)
		if st.Longest > 0 {
			st.Budget.PerRun = min(perRun, max(s.steps/followingShare, 2*st.Longest))
		}
		// Once there is something to report, its severity is worth two more runs.
		if !extended && slices.ContainsFunc(s.outcomes[len(s.outcomes)-1].misuses, isHarmful) {
			st.Budget.Left, extended = max(st.Budget.Left, 0)+st.Budget.PerRun, true
		}
	}
}

// clears reports whether some inputs have been scouted, and have shown nothing.
func (s *search) clears(a attempt) bool {
	scouted := false
	for _, o := range s.outcomes {
		if o.number == a.number && o.misuses != nil {
			return false
		}
		scouted = scouted || o.number == a.number && slices.ContainsFunc(s.outcomes, func(other *outcome) bool {
			return other.watch == o.watch && other.misuses != nil
		})
	}
	return scouted
}

// configOf returns the run that some flags replay.
func configOf(used settings.Options, subgroupSize uint32) interp.Config {
	config := interp.Config{
		SubgroupSize: cmp.Or(used.SubgroupSize, subgroupSize), Workgroup: *cmp.Or(used.Workgroup, new([3]uint32)),
		Uniforms: *cmp.Or(used.Uniforms, new(int64(trial.Small))), Inputs: used.Inputs, Backwards: used.Backwards,
	}
	if used.HasFill() {
		config.Fill = trial.FillOf(&used)
	}
	return config
}
