// Package divergence reaches a verdict on each instruction that a whole
// workgroup has to reach together, in three steps of rising cost:
//
//  1. The dependency graph of package uniform accuses it, or clears it.
//  2. The values of package lanes may still prove it uniform (prove.go).
//  3. Runs try to split the workgroup at it (confirm.go).
package divergence

import (
	"cmp"
	"maps"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// Proof is what holds of some instructions for all inputs.
type Proof struct {
	// Result has the verdicts and their trails.
	*uniform.Result
	// ByValues is set if it took values to clear any of them.
	ByValues bool
	// GaveUp says why values were not followed to the end, if they were not.
	GaveUp *lanes.Failure

	in       uniform.Input
	pipeline *pipeline.Pipeline
	// slice is what the accused depend on, and steady the reads of shared memory in it that no write races with.
	slice         *slice.Slice
	steady        []spirv.Index
	walks         map[program.Entry]*lanes.Result // the first of each
	usesSubgroups bool
	work          int64         // of the walks so far
	cleared       []spirv.Index // by the graph alone
}

// The budget of all the walks of a proof. Its floor is about 25 ms.
const (
	workFloor          = 3 << 20
	workPerInstruction = 128
	maxTrips           = 64
)

// Prove asks whether all invocations reach some instructions of a sound module, which are in order.
func Prove(in uniform.Input, pl *pipeline.Pipeline, sites []spirv.Index) *Proof {
	p := &Proof{Result: uniform.Analyze(in, uniform.Reached, sites), in: in, pipeline: pl}
	p.cleared = p.sitesWith(uniform.Uniform)
	accused := p.sitesWith(uniform.Divergent, uniform.Unproven)
	if accused == nil || in.Program.Has(grammar.CapabilityLinkage) {
		return p
	}
	p.slice = slice.Of(in.Program, in.Graph, in.Memory(), in.SSA(), slice.Criterion{Wants: reaching(accused)})
	p.steady, p.walks = p.Broadcasts, map[program.Entry]*lanes.Result{}
	apart, failure := p.walk(pl, accused)
	p.GaveUp = failure
	p.in.Together = map[spirv.Index]bool{}
	for _, branch := range in.Graph.Branches() {
		if p.slice.Need(branch) == slice.All && apart[branch] == 0 {
			p.in.Together[branch] = true
		}
	}
	limits := make([]uniform.Verdict, len(sites))
	for i, at := range sites {
		limits[i] = p.Verdicts[i]
		if limits[i] != uniform.NotAnalyzed {
			limits[i] = min(limits[i], verdictOf(apart[at]))
		}
		p.ByValues = p.ByValues || limits[i] < p.Verdicts[i]
	}
	if slices.Max(limits) != uniform.Uniform { // The trails must not lead through a branch that is innocent.
		p.Result = uniform.Analyze(p.in, uniform.Reached, sites)
	}
	p.Limit(limits)
	return p
}

// Reconverged asks [uniform.Reconverged] of the same instructions, knowing
// which branches part nobody. What a subgroup operation gives itself depends on
// reconvergence, so with one of those no value counts.
func (p *Proof) Reconverged() *uniform.Result {
	in := p.in
	if p.usesSubgroups {
		in.Together = nil
	}
	return uniform.Analyze(in, uniform.Reconverged, p.Sites)
}

// Regrouped asks [uniform.Regrouped] of the instructions that took no values to prove uniform.
func (p *Proof) Regrouped() *uniform.Result {
	return uniform.Analyze(p.in, uniform.Regrouped, p.cleared)
}

func (p *Proof) sitesWith(verdicts ...uniform.Verdict) (sites []spirv.Index) {
	for i, verdict := range p.Verdicts {
		if slices.Contains(verdicts, verdict) {
			sites = append(sites, p.Sites[i])
		}
	}
	return sites
}

func reaching(sites []spirv.Index) func(spirv.Inst) slice.Need {
	wanted := make(map[spirv.Index]bool, len(sites))
	for _, at := range sites {
		wanted[at] = true
	}
	return func(in spirv.Inst) slice.Need {
		if wanted[in.Index()] {
			return slice.Reach
		}
		return slice.None
	}
}

func verdictOf(apart symbolic.Spread) uniform.Verdict {
	switch {
	case apart&symbolic.Varying != 0:
		return uniform.Divergent
	case apart != 0:
		return uniform.Unproven
	}
	return uniform.Uniform
}

// splits holds how invocations may be apart at each instruction.
type splits map[spirv.Index]symbolic.Spread

func (s splits) add(other splits) {
	for at, kinds := range other {
		s[at] |= kinds
	}
}

// shaders lists the entry points that run any of a slice.
func (p *Proof) shaders(pl *pipeline.Pipeline, of *slice.Slice) (all []slice.Shader) {
	for _, entry := range uniform.WorkgroupEntries(p.in.Program) {
		if of.Enters(entry.Func) {
			all = append(all, slice.Shader{
				Program: p.in.Program, Graph: p.in.Graph, Memory: p.in.Memory(), Pipeline: pl, Entry: entry, Slice: of,
			})
		}
	}
	return all
}

func (p *Proof) config(shader slice.Shader) lanes.Config {
	changing := func(read spirv.Inst, a memory.Access) lanes.Change {
		if _, steady := slices.BinarySearch(p.steady, read.Index()); steady || a.Mode.Is(memory.ReadOnly) {
			return lanes.Settled
		}
		return lanes.Changing
	}
	return lanes.Config{Shader: shader, Changes: changing, MaxTrips: maxTrips}
}

// walk goes through every entry point, for any values of the constants that
// are not given. Where a walk fails, all that its entry point reaches stays apart.
func (p *Proof) walk(pl *pipeline.Pipeline, accused []spirv.Index) (all splits, first *lanes.Failure) {
	all = splits{}
	prog := p.in.Program
	budget := int64(workFloor + workPerInstruction*prog.Len())
	defer func(start int64) { p.work += start - budget }(budget)
	failed := make([]uint8, len(prog.Functions))
	for _, shader := range p.shaders(pl, p.slice) {
		apart, failure := p.walkEntry(shader, accused, &budget)
		if failure != nil {
			first, failed[shader.Entry.Func] = cmp.Or(first, failure), 1
		}
		all.add(apart)
	}
	if first == nil {
		return all, nil
	}
	program.SpreadDown(prog, failed)
	for _, at := range slices.Concat(accused, p.in.Graph.Branches()) {
		if failed[prog.FuncAt(at)] != 0 {
			all[at] = symbolic.Varying
		}
	}
	return all, first
}

func (p *Proof) walkEntry(shader slice.Shader, accused []spirv.Index, budget *int64) (splits, *lanes.Failure) {
	if *budget <= 0 {
		return nil, &lanes.Failure{At: shader.Entry.At, Reason: "the analysis used up its budget"}
	}
	config := p.config(shader)
	config.AnySpecialization, config.SubgroupSize, config.Budget = true, shader.Pipeline.Options.SubgroupSize, *budget/2
	result, failure := lanes.Walk(config)
	*budget -= result.Work
	if failure != nil && failure.Exhausted { // The last resort gets more than the attempt to unroll.
		config.MaxTrips, config.Budget = 1, 3*config.Budget
		result, failure = lanes.Walk(config)
		*budget -= result.Work
	}
	if failure != nil {
		return nil, failure
	}
	if len(p.walks) < maxSwitches {
		p.walks[shader.Entry] = cmp.Or(p.walks[shader.Entry], result)
	}
	p.usesSubgroups = p.usesSubgroups || result.UsesSubgroups
	if _, sized := config.Sized(); sized && result.UsesSubgroups && config.SubgroupSize == 0 {
		return bySubgroupSize(config, result.Apart, accused, budget), nil
	}
	return result.Apart, nil
}

// bySubgroupSize improves on a walk for any subgroup size, with one for each.
func bySubgroupSize(config lanes.Config, forAny splits, accused []spirv.Index, budget *int64) splits {
	forEach := splits{}
	hopeful := func(at spirv.Index) bool { return forAny[at] != 0 && forEach[at] == 0 }
	for _, size := range pipeline.AllSubgroupSizes() {
		*budget -= int64(len(accused))
		if !slices.ContainsFunc(accused, hopeful) {
			return forAny
		}
		config.SubgroupSize, config.Budget = size, *budget
		result, failure := lanes.Walk(config)
		*budget -= result.Work
		if failure == nil {
			forEach.add(result.Apart)
		} else if !failure.Vacuous {
			return forAny
		}
	}
	forAny = maps.Clone(forAny)
	maps.DeleteFunc(forAny, func(at spirv.Index, _ symbolic.Spread) bool { return forEach[at] == 0 })
	return forAny
}
