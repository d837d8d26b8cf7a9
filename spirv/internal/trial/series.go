// Package trial chooses the inputs of runs: a few usual ones, those that meet
// some conditions, and those that earlier runs hint at. All obey the user's settings.
package trial

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
)

// Budget is the steps that some runs share.
type Budget struct {
	// Left is what they have left, and PerRun the most that one may take.
	Left, PerRun int64
	// Solving is how many of them may still go into solving for inputs.
	Solving int64
	// spare is the last run, whose registers the next can take over.
	spare *interp.Run
}

// NewBudget returns one for some runs' worth of steps.
func NewBudget(runs, perRun int64) Budget {
	perRun = min(perRun, 1<<58)
	return Budget{Left: runs * perRun, PerRun: perRun, Solving: min(runs*perRun/6, 1<<21)}
}

// workPerStep is how much of a walk's work takes as long as a step of a run.
const workPerStep = 3

// Work returns the budget for a walk that takes as long as some steps.
func Work(steps int64) int64 { return min(steps, 1<<58) * workPerStep }

// Charge takes a walk's work out of the budget.
func (b *Budget) Charge(work int64) { b.Left -= work / workPerStep }

// Watch starts to observe a run. It returns what to call when that is over.
type Watch func(*interp.Run) (observer interp.Observer, done func(*Trial))

// Series is the runs of one shader under one specialization.
type Series struct {
	*interp.Shader
	Source slice.Shader
	Budget *Budget
	Watch  Watch
	// Wanted says whether further runs are of any use.
	Wanted func() bool
	// Parting is [interp.Config.Partings] for every run, none of which is then cut off early.
	Parting bool
	// HandOffs starts counters and flags at zero, and gives a workgroup that waits for others their company.
	HandOffs bool

	Trials []*Trial
	// Taken holds the marks of any run, and Complete those of the runs that
	// met no obstacle. It is nil until there is one.
	Taken, Complete interp.Coverage
	// Longest is the steps of the longest run that ended.
	Longest int64
	// CutShort is set if a run did not get to its end, and Capped if a limit kept inputs from being tried.
	CutShort, Capped bool

	waits   bool // a workgroup has waited for another
	endless bool // a run has used up its steps
	hinted  int  // how many of the trials have had their hints followed
}

// Trial is a run, less its memory.
type Trial struct {
	Config    interp.Config
	Steps     int64
	Taken     interp.Coverage
	Used      interp.Taint
	Obstacles []interp.Obstacle
	// Finished is set if every invocation ended, and met no obstacle.
	Finished bool
	// Hints suggests inputs for the edges that no run had taken by then.
	Hints []interp.Hint
}

// New compiles a shader for a series.
func New(source slice.Shader, budget *Budget) (*Series, *interp.Obstacle) {
	shader, err := interp.Compile(source)
	budget.Left -= shader.Cost
	if obstacle, failed := errors.AsType[*interp.Obstacle](err); failed {
		return nil, obstacle
	}
	return &Series{Shader: shader, Source: source, Budget: budget}, nil
}

// Try runs a configuration, unless an earlier run differs from it only in what
// made no difference. A run that goes nowhere new after patience steps is cut
// off; with 0 it is not.
func (s *Series) Try(config interp.Config, patience int64) *Trial {
	config, allowed := s.obey(config)
	if !allowed || !s.Wanted() || slices.ContainsFunc(s.Trials, func(t *Trial) bool { return t.StandsFor(config) }) {
		return nil
	}
	if s.Budget.Left <= 0 && s.Trials != nil {
		s.CutShort, s.Capped = true, true
		return nil
	}
	config.Steps, config.Partings = cmp.Or(config.Steps, s.Budget.PerRun), s.Parting
	config.Enough, config.Familiar = 0, nil
	switch {
	case s.Complete != nil && patience != 0 && !s.Parting:
		config.Enough, config.Familiar = max(patience, 2*s.Longest), s.Complete
	case s.Complete == nil && s.endless: // other inputs are likely to spin as well
		config.Enough, config.Familiar = config.Steps/16, s.Taken
	}
	reusing := config
	reusing.Reuse, s.Budget.spare = s.Budget.spare, nil
	run := s.Start(reusing)
	observer, done := s.Watch(run)
	run.Go(observer)
	if s.HandOffs && config.Others == nil && slices.ContainsFunc(run.Obstacles, isAlone) && s.company(config) != nil {
		s.Budget.Left -= run.Steps
		s.waits, s.Budget.spare = true, run
		return s.Try(config, patience)
	}
	t := s.record(run, config)
	done(t)
	s.Budget.spare = run
	return t
}

func isAlone(o interp.Obstacle) bool { return o.Alone }

// maxCompany bounds the workgroups of a run in which one waits for others.
const maxCompany = 16

// company returns those that a workgroup may be waiting for: the rest of a small
// dispatch, or else the first few along x, which usually go ahead.
func (s *Series) company(config interp.Config) (others [][3]uint32) {
	size := s.Source.Pipeline.Options.Dispatch
	if size == [3]uint32{} {
		size = [3]uint32{max(config.Workgroup[0]+1, 2), config.Workgroup[1] + 1, config.Workgroup[2] + 1}
	}
	room := min(s.Room(), maxCompany)
	for i := uint64(0); len(others) < room-1 && i/uint64(size[0])/uint64(size[1]) < uint64(size[2]); i++ {
		row := i / uint64(size[0])
		id := [3]uint32{uint32(i % uint64(size[0])), uint32(row % uint64(size[1])), uint32(row / uint64(size[1]))}
		if id != config.Workgroup {
			others = append(others, id)
		}
	}
	return others
}

func (s *Series) record(run *interp.Run, config interp.Config) *Trial {
	if s.Subgroups {
		run.Used |= interp.FromSubgroup
	}
	t := &Trial{
		Config: config, Steps: run.Steps, Taken: run.Taken, Used: run.Used, Obstacles: run.Obstacles,
		Finished: run.Finished && len(run.Obstacles) == 0,
	}
	s.Trials = append(s.Trials, t)
	s.Budget.Left -= run.Steps
	s.endless = s.endless || run.Steps >= s.Budget.PerRun
	s.CutShort = s.CutShort || !run.Finished
	s.Taken = s.Taken.Add(run.Taken)
	if t.Finished {
		s.Longest = max(s.Longest, run.Steps)
	}
	if t.Finished || len(run.Obstacles) == 0 && run.Cut && s.Complete != nil {
		s.Complete = s.Complete.Add(run.Taken)
	}
	var all bool
	t.Hints, all = run.Hints(s.Taken)
	s.Capped = s.Capped || !all
	return t
}

// StandsFor reports whether a run with some configuration would go as this one did.
func (t *Trial) StandsFor(config interp.Config) bool {
	goesFurther := t.Steps >= t.Config.Steps && config.Steps > t.Config.Steps
	return !goesFurther && Alike(t.Config, config, t.Used)
}

// Alike reports whether two configurations agree on all that some taints stand for.
func Alike(a, b interp.Config, used interp.Taint) bool {
	return slices.Equal(a.Others, b.Others) && a.ZeroCounters == b.ZeroCounters &&
		(used&interp.FromSubgroup == 0 || a.SubgroupSize == b.SubgroupSize) &&
		(used&interp.FromGroup == 0 || a.Workgroup == b.Workgroup) &&
		(used&interp.FromBuffer == 0 || a.Fill == b.Fill) &&
		(used&interp.FromSchedule == 0 || a.Backwards == b.Backwards) &&
		(used&interp.FromInput == 0 || a.Uniforms == b.Uniforms && maps.Equal(a.Inputs, b.Inputs))
}
