package races

import (
	"cmp"
	"maps"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

const (
	// defaultSteps is about half a second's worth.
	defaultSteps = 50_000_000
	// runsPerModule is how many runs' worth of steps a whole module gets.
	runsPerModule = 4
	// maxSwitches is how many other values of specialization constants are tried.
	maxSwitches = 8
	// patience is how many steps a further run gets to show that it goes anywhere new.
	patience = 1 << 20
)

// finder gathers the results of a module's runs.
type finder struct {
	budget trial.Budget
	result Result
	races  map[pair]int // their places in result
	noted  map[interp.Obstacle]bool
}

// Find runs each entry point of a module that is sound and has no recursion.
func Find(in uniform.Input, pl *pipeline.Pipeline) *Result {
	f := &finder{
		budget: trial.NewBudget(runsPerModule, cmp.Or(pl.Options.Steps, defaultSteps)),
		races:  map[pair]int{}, noted: map[interp.Obstacle]bool{},
		result: Result{Divergences: map[spirv.Index]trial.Split{}},
	}
	for _, entry := range uniform.WorkgroupEntries(in.Program) {
		switch {
		case entry.Stage == grammar.ExecutionModelKernel:
			f.note(interp.Obstacle{At: entry.At, Reason: "a " + entry.Stage.String() + " entry point cannot be run"})
		case f.budget.Left <= 0:
			f.note(interp.Obstacle{At: entry.At, Reason: "the steps ran out before this entry point and those after it"})
			return &f.result
		default:
			f.entry(slice.Shader{Program: in.Program, Graph: in.Graph, Memory: in.Memory(), Pipeline: pl, Entry: entry})
		}
	}
	return &f.result
}

func (f *finder) note(o interp.Obstacle) {
	if !f.noted[o] && len(f.noted) <= crowd {
		f.noted[o], f.result.Obstacles = true, append(f.result.Obstacles, o)
	}
}

// entry searches with each choice of specialization constants until one gives a complete run.
func (f *finder) entry(shader slice.Shader) {
	var s *search
	sized, guessed := trial.Sized(shader)
	for _, shader.Pipeline = range sized {
		if s = f.prepare(shader); s == nil {
			return
		}
		if guessed {
			s.guess = "it depends on the workgroup size, which is a guess"
		}
		if s.explore(); s.Complete != nil || f.budget.Left <= 0 {
			break
		}
	}
	if s.Complete != nil && s.undecided&interp.FromSpec != 0 {
		switches := trial.Switches(shader)
		for _, other := range switches[:min(len(switches), maxSwitches)] {
			shader.Pipeline = s.Source.Pipeline.Guess(other.ID, other.Value)
			if other := f.prepare(shader); other != nil {
				other.guess = "it depends on a specialization constant"
				other.explore()
				other.reportObstacles()
				maps.Copy(s.reached, other.reached)
			}
		}
	}
	s.reportGaps()
}

func (f *finder) prepare(shader slice.Shader) *search {
	series, obstacle := trial.New(shader, &f.budget)
	if obstacle != nil {
		f.note(*obstacle)
		return nil
	}
	s := &search{
		finder: f, Series: series, seen: map[*trial.Trial]sight{},
		reached: map[spirv.Index]bool{}, seenWith: map[pair]interp.Config{}, collisions: map[spirv.Index]*Race{},
	}
	series.Wanted, series.Watch = func() bool { return true }, s.watch
	return s
}

// search is the runs of one entry point.
type search struct {
	*finder
	*trial.Series
	guess string // the doubt that the specialization casts on a race

	seen map[*trial.Trial]sight
	// seenWith holds the run that gave each race of the result.
	seenWith map[pair]interp.Config
	// collisions holds the scatters that have collided with themselves in every
	// run, and nil for those that have been cleared.
	collisions map[spirv.Index]*Race
	cramped    []Race // seen with small inputs, between strided accesses

	reached   map[spirv.Index]bool
	undecided interp.Taint
	diverged  bool
}

// sight is what the detector saw in a run.
type sight struct {
	pairs   map[pair]bool // that conflicted
	strided map[spirv.Index]bool
}

func (s *search) watch(run *interp.Run) (interp.Observer, func(*trial.Trial)) {
	d := newDetector(run)
	return d, func(t *trial.Trial) {
		s.collect(run, d, t.Config)
		maps.Copy(s.reached, run.Reached)
		s.undecided |= run.Undecided(s.Taken)
		s.seen[t] = sight{setOf(d.order), d.strided}
	}
}

// explore runs the usual inputs, and then follows hints towards the edges that they miss.
func (s *search) explore() {
	sizes := s.Source.Pipeline.SubgroupSizes(32, 4, 64)
	for _, size := range sizes {
		for _, config := range s.Usual() {
			config.SubgroupSize = size
			s.Try(config, patience)
		}
	}
	// What a hint has opened up may race only at another subgroup size.
	s.FollowHints(func(config interp.Config) (all []interp.Config) {
		for _, config.SubgroupSize = range sizes {
			all = append(all, config)
		}
		return all
	})
	s.compareRuns()
}

func setOf(pairs []pair) map[pair]bool {
	set := make(map[pair]bool, len(pairs))
	for _, p := range pairs {
		set[p] = true
	}
	return set
}
