package divergence

import (
	"cmp"
	"maps"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// Result is a proof, with what runs have made of the instructions that it leaves divergent.
type Result struct {
	*Proof
	Witnesses map[spirv.Index]trial.Split
	// Facts holds those that would prove an instruction with a witness uniform, as --assume takes them.
	Facts map[spirv.Index][]string
	// Doubted holds the instructions whose suspect branches the runs have
	// taken more than one way, and always all together.
	Doubted map[spirv.Index]bool
	// NeverParted holds those branches, among others.
	NeverParted map[spirv.Index]bool
	Tried       Tried
}

// Verdict returns the last word on an instruction.
func (r *Result) Verdict(at spirv.Index) uniform.Verdict {
	if r.Doubted[at] {
		return uniform.Unproven
	}
	return r.At(at)
}

// VerdictOfSite is [Result.Verdict] for Sites[i], without the search.
func (r *Result) VerdictOfSite(i int) uniform.Verdict {
	if r.Doubted[r.Sites[i]] {
		return uniform.Unproven
	}
	return r.Verdicts[i]
}

const (
	// runSteps is the most that one run takes. A module gets twice that, less what
	// the proof took: about 40 ms in all.
	runSteps       = 9 << 17
	maxSwitches    = 8
	samplingRounds = 3
)

// confirmer is the state of [Proof.Confirm].
type confirmer struct {
	*Result
	accused []spirv.Index
	budget  trial.Budget
	// parted holds the branches that have split a workgroup, or that nothing says will not.
	parted map[spirv.Index]bool
	// forks holds the walk that the last runs were aimed by.
	forks *lanes.Result
	// inconclusive is set if an entry point has had no complete run, so that those of others clear nothing.
	inconclusive bool
	seeds        uint64 // how many have been used
}

// Confirm tries to split the workgroup at each instruction that is left divergent.
func (p *Proof) Confirm() *Result {
	r := &Result{Proof: p}
	accused := p.sitesWith(uniform.Divergent)
	if accused == nil || p.slice == nil {
		return r
	}
	r.Witnesses, r.NeverParted = map[spirv.Index]trial.Split{}, map[spirv.Index]bool{}
	c := &confirmer{Result: r, accused: accused, parted: map[spirv.Index]bool{}}
	c.budget = trial.NewBudget(2, cmp.Or(p.pipeline.Options.Steps, runSteps))
	c.budget.Charge(min(p.work, trial.Work(c.budget.Left/2)))
	wantsAccused := reaching(accused)
	wants := func(in spirv.Inst) slice.Need {
		if in.Op() == grammar.OpControlBarrier { // What comes through shared memory takes them all.
			return slice.Reach
		}
		return wantsAccused(in)
	}
	in := p.in
	run := slice.Of(in.Program, in.Graph, in.Memory(), in.SSA(), slice.Criterion{Wants: wants, ThroughMemory: true})
	for _, shader := range p.shaders(p.pipeline, run) {
		c.shader(shader)
	}
	c.doubt()
	c.suggestFacts()
	return r
}

func (c *confirmer) wanted() bool {
	return len(c.Witnesses) < len(c.accused) && c.budget.Left > 0
}

// shader runs one entry point: as it is specialized, then with each switch the
// other way, and with what is left of the budget at random.
func (c *confirmer) shader(shader slice.Shader) {
	if shader.Entry.Stage == grammar.ExecutionModelKernel || !c.wanted() {
		c.inconclusive = true
		return
	}
	sized, _ := trial.Sized(shader)
	complete := false
	for _, shader.Pipeline = range sized {
		complete = c.specialization(shader, (*attempt).explore)
		if complete {
			break
		}
	}
	c.inconclusive = c.inconclusive || !complete
	c.budget.Left -= int64(c.in.Program.Len()) // for the searches through it below
	base := shader
	others := func(switches []trial.Switch, try func(*attempt, uint32)) {
		for _, s := range switches[:min(len(switches), maxSwitches)] {
			shader.Pipeline = base.Pipeline.Guess(s.ID, s.Value)
			c.specialization(shader, try)
		}
	}
	for _, shader.Pipeline = range c.enabling(base) {
		if len(c.NeverParted) == 0 {
			c.specialization(shader, (*attempt).explore)
		}
	}
	others(append(trial.Resizings(base), trial.Switches(base)...), (*attempt).explore)
	nudges := trial.Nudges(base)
	for range samplingRounds {
		c.specialization(base, (*attempt).sample)
		others(nudges, (*attempt).sample)
	}
}

// enabling returns the pipelines whose constants lead to an accused instruction
// and along its trail, if no run has got there yet. Defaults often turn all that off.
func (c *confirmer) enabling(shader slice.Shader) (all []*pipeline.Pipeline) {
	walk := c.walks[shader.Entry]
	if walk == nil || len(c.NeverParted) > 0 || !c.wanted() {
		return nil
	}
	for _, site := range c.accused[:min(len(c.accused), maxSwitches)] {
		arrival := walk.Arrivals[site]
		if arrival == nil {
			continue
		}
		var goal trial.Goal
		goal.Reach(arrival.Guards, arrival.Mask.First())
		number, _ := slices.BinarySearch(c.Sites, site)
		for _, branch := range c.Trail(number).Branches {
			if forks := walk.Forks[branch]; forks != nil {
				goal.Reach(forks[0].Guards, forks[0].MayHold.First())
			}
		}
		found := trial.Specialize(&c.budget, shader, walk, goal)
		same := func(pl *pipeline.Pipeline) bool {
			return maps.Equal(pl.Constants.Specialization(), found.Constants.Specialization())
		}
		if !same(shader.Pipeline) && !slices.ContainsFunc(all, same) {
			all = append(all, found)
		}
	}
	return all
}

// specialization runs a shader at each subgroup size that matters, and reports whether any run got to its end.
func (c *confirmer) specialization(shader slice.Shader, try func(a *attempt, subgroupSize uint32)) (complete bool) {
	var runs *attempt
	pl := shader.Pipeline
	for _, size := range pl.SubgroupSizes(32, 4, 64) {
		obedient, ok := pl.Obeying(size)
		if !ok || !c.wanted() {
			continue
		}
		switch {
		case runs == nil || obedient != runs.Source.Pipeline:
			shader.Pipeline = obedient
			runs = c.start(shader)
		case !runs.usedSubgroups():
			return complete
		}
		if runs == nil {
			return false
		}
		try(runs, size)
		complete = complete || runs.Complete != nil || runs.innocent
	}
	return complete
}

// assuming returns the graph's verdicts on the accused, if the branches that have never parted anybody cannot.
func (c *confirmer) assuming() *uniform.Result {
	maps.DeleteFunc(c.NeverParted, func(branch spirv.Index, _ bool) bool { return c.parted[branch] })
	in := c.in
	in.Together = maps.Clone(c.NeverParted)
	maps.Copy(in.Together, c.in.Together)
	return uniform.Analyze(in, uniform.Reached, c.accused)
}

// doubt finds the instructions that only those branches accuse.
func (c *confirmer) doubt() {
	if len(c.Witnesses) == len(c.accused) || len(c.NeverParted) == 0 || c.inconclusive {
		return
	}
	c.Doubted = map[spirv.Index]bool{}
	for i, verdict := range c.assuming().Verdicts {
		if _, shown := c.Witnesses[c.accused[i]]; !shown && verdict != uniform.Divergent {
			c.Doubted[c.accused[i]] = true
		}
	}
}
