package races

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/assume"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

const (
	// defaultSteps is about half a second's worth.
	defaultSteps = 50_000_000
	// runsPerModule is how many runs' worth of steps a whole module gets.
	runsPerModule = 4
	// maxSwitches is how many other values of specialization constants are tried.
	maxSwitches = 12
	// switchesWork is how much proving, in all, still leaves time for another.
	switchesWork = 4 * cheapWork
)

// finder gathers the results for a module.
type finder struct {
	uniform.Input
	diverges bool
	inStep   bool
	session  *proof.Session
	budget   trial.Budget
	result   Result
	races    map[proof.Pair]int // their places in result
	noted    map[interp.Obstacle]bool
}

// Find examines each entry point of a module that is sound and has no recursion.
// diverges says that a barrier may diverge, on which no proof can rest.
func Find(in uniform.Input, pl *pipeline.Pipeline, diverges bool) *Result {
	return newFinder(in, pl, diverges).find(pl)
}

// FindInStep is [Find] with the invocations kept in step. That is slower, but
// where there are too many races to keep, it shows those between the nearest accesses.
func FindInStep(in uniform.Input, pl *pipeline.Pipeline) *Result {
	f := newFinder(in, pl, false)
	f.inStep = true
	return f.find(pl)
}

func newFinder(in uniform.Input, pl *pipeline.Pipeline, diverges bool) *finder {
	return &finder{
		Input: in, diverges: diverges, session: proof.NewSession(in),
		budget: trial.NewBudget(runsPerModule, cmp.Or(pl.Options.Steps, defaultSteps)),
		races:  map[proof.Pair]int{}, noted: map[interp.Obstacle]bool{},
		result: Result{Divergences: map[spirv.Index]trial.Split{}},
	}
}

func (f *finder) find(pl *pipeline.Pipeline) *Result {
	in := f.Input
	for _, entry := range uniform.WorkgroupEntries(in.Program) {
		switch {
		case entry.Stage == grammar.ExecutionModelKernel:
			f.giveUp(entry.At, "a Kernel entry point cannot be run")
		case f.budget.Left <= 0:
			f.giveUp(entry.At, "the steps ran out before this entry point and those after it")
			return &f.result
		default:
			f.entry(slice.Shader{Program: in.Program, Graph: in.Graph, Memory: in.Memory(), Pipeline: pl, Entry: entry})
		}
	}
	return &f.result
}

func (f *finder) giveUp(at spirv.Index, reason string) {
	f.addGap(Gap{Obstacle: interp.Obstacle{At: at, Reason: reason}})
	f.result.Shared, f.result.Buffers = max(f.result.Shared, NotAnalyzed), max(f.result.Buffers, NotAnalyzed)
}

func (f *finder) addGap(gap Gap) {
	if !f.noted[gap.Obstacle] && len(f.noted) <= crowd {
		f.noted[gap.Obstacle], f.result.Gaps = true, append(f.result.Gaps, gap)
	}
}

// entry examines shared memory and then buffers, at the first size of workgroup that suits the shader.
func (f *finder) entry(shader slice.Shader) {
	sized, guessed := trial.Sized(shader)
	var shared, buffers *examination
	for _, shader.Pipeline = range sized {
		doubt := ""
		if guessed {
			doubt = "it depends on the workgroup size, which is a guess"
		}
		shared = f.examine(shader, proof.SharedClasses(shader.Entry), doubt, false)
		buffers = f.examine(shader, memory.DeviceMemory, doubt, shared.verdict() == Proved)
		if len(shared.gaps)+len(buffers.gaps) == 0 || f.budget.Left <= 0 {
			break
		}
	}
	f.result.Shared = max(f.result.Shared, f.conclude(shared))
	f.result.Buffers = max(f.result.Buffers, f.conclude(buffers))
}

// conclude adds an examination to the result, after a look at the other ways to specialize its shader.
func (f *finder) conclude(e *examination) Verdict {
	verdict := e.verdict()
	for _, gap := range e.gaps {
		f.addGap(gap)
	}
	f.result.Unproven = append(f.result.Unproven, e.unproven()...)
	for _, open := range e.unsettled() {
		f.result.Open = append(f.result.Open, open.Pair)
	}
	if len(e.prover.Sites) == 0 {
		return verdict
	}
	shader := e.shader
	shader.Slice = e.prover.Slice()
	if verdict == Proved {
		f.addConfiguration(shader)
	}
	list := trial.Switches
	if e.classes == memory.DeviceMemory { // A made-up stride makes nearly any two accesses meet.
		list = trial.SwitchesOfModes
	}
	switches := list(shader)
	work := e.work
	for i := 0; i < min(len(switches), maxSwitches) && f.budget.Left > 0 && work < switchesWork; i++ {
		shader.Pipeline = e.shader.Pipeline.Guess(switches[i].ID, switches[i].Value)
		other := f.examine(shader, e.classes, otherSpecialization, false)
		work += other.work
		if other.raced {
			verdict = Racy
		}
	}
	return verdict
}

// addConfiguration records the settings of a proof, and the values of the other constants that it looked at.
func (f *finder) addConfiguration(shader slice.Shader) {
	pl, to := shader.Pipeline, &f.result.ProvedFor
	if to.Flags() == nil {
		*to = pl.Applied.Clone()
	}
	size := pl.Constants.WorkgroupSize(shader.Entry.Func)
	for _, c := range pipeline.SpecConstants(f.Program) {
		sizes := slices.ContainsFunc(size[:], func(e fold.Extent) bool { return e.From == c.Def.Result() })
		value, shape := pl.Constants.Of(c.Def), pl.Constants.Types.OfValue(c.Def)
		_, inFact := pl.Facts.Domains[pipeline.SpecName(c.ID)]
		if _, bySubgroups := pl.Facts.Domains[assume.SubgroupSize]; inFact && bySubgroups {
			continue // It may have had another value for each size.
		}
		if inFact {
			obedient, _ := pl.Obeying(proof.SubgroupSizes(pl)[0])
			value.Bits = obedient.Constants.Of(c.Def).Bits
		}
		if value.Open && shape.Kind <= types.Boolean && (sizes || inFact || shader.Slice.Need(c.Def.Index()) == slice.All) {
			to.Spec = settings.With(to.Spec, strconv.FormatUint(uint64(c.ID), 10), pipeline.Read(value.Bits, shape))
		}
	}
}

// add keeps the gravest race of each pair of instructions, and reports whether that is this one.
func (f *finder) add(race Race) bool {
	key := race.pair()
	i, known := f.races[key]
	switch {
	case !known:
		f.races[key], f.result.Races = len(f.result.Races), append(f.result.Races, race)
	case gravity(race.Fault, race.Doubt) > gravity(f.result.Races[i].Fault, f.result.Races[i].Doubt):
		f.result.Races[i] = race
	default:
		return false
	}
	return true
}

// known returns the race of a pair, or nil.
func (f *finder) known(key proof.Pair) *Race {
	if i, found := f.races[key]; found {
		return &f.result.Races[i]
	}
	return nil
}
