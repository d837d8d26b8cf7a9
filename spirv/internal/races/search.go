package races

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

const (
	// defaultSteps is about half a second's worth.
	defaultSteps = 50_000_000
	// runsPerModule is how many runs' worth of steps a whole module gets.
	runsPerModule = 4
	// maxHinted is how many runs an entry point gets to reach what the usual inputs do not.
	maxHinted = 48
	// maxFlipped is how many boolean specialization constants, and how many inputs, are tried as flags.
	maxFlipped = 8
	// small is the largest of the usual inputs that owe nothing to the workgroup's size.
	small = 2
	// enough is how many steps a further run gets to show that it goes anywhere new.
	enough = 1 << 20
)

var subgroupSizes = [...]uint32{32, 4, 64}

// finder gathers the results of a module's runs.
type finder struct {
	uniform.Input
	opts     settings.Options
	pipeline *pipeline.Pipeline
	steps    int64 // that are left
	result   Result
	races    map[pair]int // their places in result
	noted    map[interp.Obstacle]bool
	last     *interp.Run
}

// Find runs each entry point of a module that is sound and has no recursion.
func Find(in uniform.Input, pl *pipeline.Pipeline) *Result {
	opts := pl.Options
	opts.Steps = min(cmp.Or(opts.Steps, defaultSteps), 1<<60)
	f := &finder{
		Input: in, opts: opts, pipeline: pl,
		steps: runsPerModule * opts.Steps, races: map[pair]int{}, noted: map[interp.Obstacle]bool{},
		result: Result{Divergences: map[spirv.Index]Divergence{}},
	}
	done := map[program.FuncID]bool{}
	for _, entry := range in.Program.Entries {
		switch {
		case entry.Func == program.NoFunc || done[entry.Func] || !uniform.InWorkgroups(in.Program, entry.Func):
		case entry.Stage == grammar.ExecutionModelKernel || entry.Stage == grammar.ExecutionModelTessellationControl:
			f.note(interp.Obstacle{At: entry.At, Reason: "a " + entry.Stage.String() + " entry point cannot be run"})
		case f.steps <= 0:
			f.note(interp.Obstacle{At: entry.At, Reason: "the steps ran out before this entry point and those after it"})
			return &f.result
		default:
			done[entry.Func] = true
			f.entry(entry)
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
func (f *finder) entry(entry program.Entry) {
	var s *search
	for _, spec := range f.specChoices(entry) {
		var obstacle *interp.Obstacle
		if s, obstacle = f.prepare(entry, spec); obstacle != nil {
			f.note(*obstacle)
			return
		}
		if len(spec) > len(f.Constants.Specialization()) {
			s.guess = "it depends on the workgroup size, which is a guess"
		}
		if s.explore(); s.complete != nil || f.steps <= 0 {
			break
		}
	}
	if s.complete != nil && s.undecided&interp.FromSpec != 0 {
		s.flipSwitches(entry)
	}
	s.reportGaps()
}

func (f *finder) prepare(entry program.Entry, spec fold.Specialization) (*search, *interp.Obstacle) {
	shader, err := interp.Compile(f.Program, f.Graph, f.Memory(), fold.New(f.Program, spec), entry)
	f.steps -= shader.Cost
	if obstacle, ok := errors.AsType[*interp.Obstacle](err); ok {
		return nil, obstacle
	}
	return &search{
		finder: f, shader: shader, spec: spec,
		reached: map[spirv.Index]bool{}, seenWith: map[pair]interp.Config{}, collisions: map[spirv.Index]*Race{},
	}, nil
}

// flipSwitches searches again with each boolean specialization constant the
// other way. It leaves numbers alone, as they usually have to suit each other.
func (s *search) flipSwitches(entry program.Entry) {
	left := maxFlipped
	for _, c := range pipeline.SpecConstants(s.Program) {
		if _, pinned := s.spec[c.ID]; pinned || c.Def.Op() == grammar.OpSpecConstant {
			continue
		}
		if left == 0 || s.steps <= 0 {
			s.capped = true
			return
		}
		left--
		value := guess(1 - s.Constants.Of(c.Def).Bits)
		other, obstacle := s.prepare(entry, settings.With(s.spec, c.ID, value))
		if obstacle != nil {
			s.note(*obstacle)
			continue
		}
		other.guess = "it depends on a specialization constant"
		other.explore()
		other.reportObstacles()
		maps.Copy(s.reached, other.reached)
	}
}

// specChoices returns the specialization constants to try. The defaults do,
// except that a workgroup size is often left at 1 for the application to set,
// and a single invocation races with nobody.
func (f *finder) specChoices(entry program.Entry) []fold.Specialization {
	given := f.Constants.Specialization()
	var open []uint32
	for _, extent := range f.Constants.WorkgroupSize(entry.Func) {
		if extent.Size > 1 {
			return []fold.Specialization{given}
		}
		if d := f.Program.Decorations(extent.From); extent.Open && d.Is(program.HasSpecID) {
			open = append(open, d.SpecID)
		}
	}
	if open == nil {
		return []fold.Specialization{given}
	}
	sizes := []uint64{64, 16, 4}
	// The source may declare the same constant again, with the default that it means.
	for _, c := range pipeline.SpecConstants(f.Program) {
		if size := f.Constants.Of(c.Def).Bits; c.ID == open[0] && size > 1 {
			sizes = []uint64{size}
		}
	}
	var choices []fold.Specialization
	for _, size := range sizes {
		choices = append(choices, settings.With(given, open[0], guess(size)))
	}
	return choices
}

func guess(n uint64) fold.Number { return fold.Number{Int: n, Float: float64(n), Guessed: true} }

// search is the runs of one entry point.
type search struct {
	*finder
	shader *interp.Shader
	spec   fold.Specialization
	guess  string // the doubt that spec casts on a race

	// seenWith holds the run that gave each race of the result.
	seenWith map[pair]interp.Config
	// collisions holds the scatters that have collided with themselves in every
	// run, and nil for those that have been cleared.
	collisions map[spirv.Index]*Race
	cramped    []Race // seen with small inputs, between strided accesses
	endless    bool   // a run has used up its steps

	trials []trial
	// taken holds the edges of any run, and complete those of the runs that
	// met no obstacle. It is nil until there is one.
	taken, complete interp.Coverage
	reached         map[spirv.Index]bool
	undecided       interp.Taint
	diverged        bool
	// cutShort is set if a run did not get to its end, and capped if a limit kept inputs from being tried.
	cutShort, capped bool
}

// trial is a run, less its memory.
type trial struct {
	config    interp.Config
	steps     int64
	taken     interp.Coverage
	used      interp.Taint
	hints     []interp.Hint
	obstacles []interp.Obstacle
	finished  bool
	pairs     map[pair]bool // that conflicted
	strided   map[spirv.Index]bool
}

// explore runs the usual inputs, and then follows hints towards the edges that they miss.
func (s *search) explore() {
	// Small uniforms first, as that run is the likeliest to end. One more than
	// the workgroup's size then leaves a ragged edge, and the last is roomy.
	n := int64(s.shader.Invocations())
	usual := []interp.Config{
		{Uniforms: small, Fill: interp.Fill{Kind: interp.FillIndex}},
		{Uniforms: n + 1, Fill: interp.Fill{Kind: interp.FillRandom}},
		{Uniforms: 4 * n, Fill: interp.Fill{Kind: interp.FillConstant}, Workgroup: [3]uint32{1, min(s.shader.Size[1]-1, 1), 0}},
		{Uniforms: 1, Fill: interp.Fill{Kind: interp.FillConstant, Value: 1}},
	}
	for _, size := range subgroupSizes {
		for _, config := range usual {
			config.SubgroupSize = size
			s.try(config, enough)
		}
	}
	for i, left := 0, maxHinted; i < len(s.trials); i++ {
		from := s.trials[i]
		for _, hint := range from.hints {
			if s.complete != nil && s.complete[hint.Edge] || s.complete == nil && s.taken[hint.Edge] {
				continue
			}
			if left == 0 {
				s.capped = true
				break
			}
			config := from.config
			if hint.Input == "" {
				config.Fill = interp.Fill{Kind: interp.FillConstant, Value: hint.Value}
			} else {
				config.Inputs = settings.With(config.Inputs, hint.Input, hint.Value)
			}
			if s.try(config, 2*from.steps) {
				left--
				// What the hint has opened up may race only at another subgroup size.
				for _, config.SubgroupSize = range subgroupSizes {
					if s.taken[hint.Edge] {
						s.try(config, 2*from.steps)
					}
				}
			}
		}
	}
	s.setAllBits()
	s.compareRuns()
}

// setAllBits tries for the edges that are left, in case they test a bit of an
// input. If it is a size instead, the run is short and its obstacles mean nothing.
func (s *search) setAllBits() {
	tried := map[string]bool{"": true}
	for _, from := range s.trials {
		for _, hint := range from.hints {
			if !from.finished || s.taken[hint.Edge] || tried[hint.Input] {
				continue
			}
			if len(tried) > maxFlipped {
				s.capped = true
				return
			}
			tried[hint.Input] = true
			config := from.config
			config.Inputs, config.Steps = settings.With(config.Inputs, hint.Input, math.MaxInt32), min(2*from.steps, s.opts.Steps)
			if s.try(config, config.Steps) {
				s.trials[len(s.trials)-1].obstacles = nil
			}
		}
	}
}

// try runs a configuration, unless an earlier run differs from it only in what made no difference.
func (s *search) try(config interp.Config, enough int64) (ran bool) {
	config = s.pin(config)
	if slices.ContainsFunc(s.trials, func(t trial) bool { return alike(t.config, config, t.used) }) {
		return false
	}
	if s.steps <= 0 && s.trials != nil {
		s.cutShort, s.capped = true, true
		return false
	}
	if config.Steps = cmp.Or(config.Steps, s.opts.Steps); s.complete != nil {
		config.Enough, config.Familiar = enough, s.complete
	} else if s.endless { // other inputs are likely to spin as well
		config.Enough, config.Familiar = config.Steps/16, s.taken
	}
	reusing := config
	reusing.Reuse, s.last = s.last, nil
	run := s.shader.Start(reusing)
	d := newDetector(run)
	run.Go(d)
	s.steps, s.endless = s.steps-run.Steps, s.endless || run.Steps >= s.opts.Steps
	if s.shader.Subgroups {
		run.Used |= interp.FromSubgroup
	}
	s.collect(run, d, config)
	s.last, s.cutShort = run, s.cutShort || !run.Finished

	s.taken = s.taken.Add(run.Taken)
	if len(run.Obstacles) == 0 && (run.Finished || run.Cut && s.complete != nil) {
		s.complete = s.complete.Add(run.Taken)
	}
	maps.Copy(s.reached, run.Reached)
	s.undecided |= run.Undecided(s.taken)
	hints, all := run.Hints(s.taken)
	s.capped = s.capped || !all
	s.trials = append(s.trials, trial{
		config: config, steps: run.Steps, taken: run.Taken, used: run.Used, hints: hints, obstacles: run.Obstacles,
		finished: run.Finished && len(run.Obstacles) == 0, pairs: setOf(d.order), strided: d.strided,
	})
	return true
}

func setOf(pairs []pair) map[pair]bool {
	set := make(map[pair]bool, len(pairs))
	for _, p := range pairs {
		set[p] = true
	}
	return set
}

func alike(a, b interp.Config, used interp.Taint) bool {
	return (used&interp.FromSubgroup == 0 || a.SubgroupSize == b.SubgroupSize) &&
		(used&interp.FromGroup == 0 || a.Workgroup == b.Workgroup) &&
		(used&interp.FromBuffer == 0 || a.Fill == b.Fill) &&
		(used&interp.FromInput == 0 || a.Uniforms == b.Uniforms && maps.Equal(a.Inputs, b.Inputs))
}

// pin overrides a configuration with what the user has fixed.
func (f *finder) pin(c interp.Config) interp.Config {
	o := &f.opts
	c.SubgroupSize = cmp.Or(o.SubgroupSize, c.SubgroupSize)
	if o.Workgroup != nil {
		c.Workgroup = *o.Workgroup
	}
	if o.Uniforms != nil {
		c.Uniforms, c.Inputs = *o.Uniforms, nil
	}
	if kind := slices.Index(patterns[:], o.BufferPattern); kind >= 0 {
		c.Fill = interp.Fill{Kind: interp.FillKind(kind)}
	} else if o.BufferValue != nil {
		c.Fill = interp.Fill{Kind: interp.FillConstant, Value: *o.BufferValue}
	}
	for name, value := range f.pipeline.Pinned {
		c.Inputs = settings.With(c.Inputs, name, value)
	}
	return c
}

var patterns = [...]string{interp.FillIndex: settings.IndexPattern, interp.FillRandom: settings.RandomPattern}
