package plan

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/conflict"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/divergence"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// Prune removes the barriers, and then the storage classes, that order nothing.
//
// It is sound because [conflict.Finder] errs towards conflicts, and because a
// change is made only after it has been checked with every other change of its
// batch in place. So two barriers never each rely on the other.
func (p *Plan) Prune() {
	f := p.facts
	if p.openCL || len(p.drafts) == 0 || f.Analyzable() != nil {
		return
	}
	pr := pruner{Plan: p, barriers: make([]conflict.Barrier, len(p.drafts)), uniformity: f.Uniformity()}
	for i := range p.drafts {
		pr.barriers[i] = pr.describe(&p.drafts[i])
	}
	pr.finder = conflict.New(f.Inputs(), pr.barriers)

	// Whole barriers go first: a narrower barrier makes its neighbours needed.
	pr.settle(func(b conflict.Barrier, need conflict.Need) conflict.Barrier {
		b.Absent = need == conflict.Need{}
		return b
	})
	pr.settle(func(b conflict.Barrier, need conflict.Need) conflict.Barrier {
		if need.Classes != 0 {
			b.Classes = need.Classes
		}
		return b
	})

	pr.decideAll()
	pr.byIndexes()
}

// decideAll turns what has been settled into decisions.
func (pr *pruner) decideAll() {
	p := pr.Plan
	for i, b := range pr.barriers {
		d := &p.drafts[i]
		dropped := d.Semantics.Classes() &^ b.Classes
		switch {
		case d.removed:
		case b.Absent:
			p.remove(d, "it alone separates no two accesses that may conflict")
		case dropped != 0 && pr.prunable(d):
			to := d.Sync
			to.Semantics &^= dropped | order.IgnoredBits
			to.Memory = to.Normal().Memory
			p.change(d, to, "it alone separates no two accesses to "+dropped.String()+" that may conflict")
		}
	}
}

// maxByIndexes is the most barriers that are worth a proof each.
const maxByIndexes = 64

// byIndexes removes the barriers that are there only for accesses to shared
// memory which never meet. [proof.Remover] says why that is sound, and
// [conflict.Finder] that nothing else needs them. The proof reads the module,
// so this waits for a round in which the draft is still the same as that.
func (pr *pruner) byIndexes() {
	doubted := func(at spirv.Index) bool { return pr.uniformity.At(at) != uniform.Uniform }
	// In WGSL, a write to one component of a vector may touch them all.
	if pr.profile == WGSL || pr.decisions > 0 || slices.ContainsFunc(pr.uniformity.Sites, doubted) {
		return
	}
	var candidates []int
	needs := pr.finder.Needs(pr.barriers)
	for i := range pr.drafts {
		if needs[i].OnlyShared && pr.prunable(&pr.drafts[i]) {
			candidates = append(candidates, i)
		}
	}
	if candidates == nil {
		return
	}
	remover := proof.NewRemover(pr.facts.Inputs(), pr.facts.Pipeline())
	if remover == nil {
		return
	}
	candidates = slices.DeleteFunc(candidates, func(i int) bool { return remover.Needs(pr.drafts[i].Site) })
	if len(candidates) > maxByIndexes {
		return
	}
	for _, i := range candidates {
		if d := &pr.drafts[i]; needs[i].OnlyShared && remover.Remove(d.Site) {
			pr.remove(d, "the accesses that it alone separates are proved never to meet")
			pr.facts.Rely()
			pr.barriers[i].Absent = true
			needs = pr.finder.Needs(pr.barriers)
		}
	}
}

// describe counts the classes that a barrier is only meant to order as reasons
// to keep it, but never lets it stand in for another.
func (pr *pruner) describe(d *draft) conflict.Barrier {
	classes := d.Semantics.Classes() | pr.meant(d).Semantics.Classes()&spirv.WorkgroupMemory
	both := d.Releases(spirv.Workgroup) & d.Acquires(spirv.Workgroup)
	return conflict.Barrier{
		At:       d.At,
		Absent:   d.removed,
		Fence:    d.Fence,
		Classes:  classes,
		Make:     d.Semantics & order.MakeBits,
		Waits:    d.WaitsFor(spirv.Workgroup) && !pr.divergent(d),
		Complete: pr.understood(d.Sync) == nil && both == classes,
		Reach:    reach(d.Memory),
	}
}

// reach ranks a memory scope by how far beyond the workgroup it goes.
func reach(scope spirv.Scope) int {
	return slices.Index([]spirv.Scope{spirv.QueueFamily, spirv.Device, spirv.CrossDevice}, scope) + 1
}

type pruner struct {
	*Plan
	finder     *conflict.Finder
	uniformity *divergence.Proof
	barriers   []conflict.Barrier // as decided so far
}

// divergent reports whether only some invocations may reach d. That is
// undefined, but where it works d orders accesses that no path through it joins.
func (pr *pruner) divergent(d *draft) bool {
	return pr.uniformity.At(d.At) == uniform.Divergent
}

// prunable leaves out tessellation control, whose barrier orders outputs
// whatever it says, and code that no entry point is known to run.
func (pr *pruner) prunable(d *draft) bool {
	stages := pr.program.Stages(d.Func)
	return !d.removed && pr.understood(d.Sync) == nil && len(stages) > 0 && !pr.divergent(d) &&
		!slices.Contains(stages, grammar.ExecutionModelTessellationControl) && len(pr.violations(d, d.Sync)) == 0
}

// settle weakens barriers until none is left that could be weakened alone.
//
// Taking them strictly one by one would take a pass over the module for each.
// So each round takes every few of the candidates at once, and keeps those
// changes that still hold with all the others made. A round that keeps none
// spaces the next one out further, down to a single candidate, which must hold.
func (pr *pruner) settle(weaken func(conflict.Barrier, conflict.Need) conflict.Barrier) {
	var candidates []int32
	for i := range pr.drafts {
		if pr.prunable(&pr.drafts[i]) && !pr.barriers[i].Absent {
			candidates = append(candidates, int32(i))
		}
	}
	const minStride = 4
	for stride := minStride; ; {
		// The other barriers only get weaker, so what is needed now stays needed.
		// The exception, a barrier beside a fence that goes, is left to the next plan.
		needs := pr.finder.Needs(pr.barriers)
		candidates = slices.DeleteFunc(candidates, func(i int32) bool {
			return pr.barriers[i].Absent || weaken(pr.barriers[i], needs[i]) == pr.barriers[i]
		})
		if len(candidates) == 0 {
			return
		}
		trial := slices.Clone(pr.barriers)
		for batch := range slices.Chunk(candidates, stride) {
			trial[batch[0]] = weaken(trial[batch[0]], needs[batch[0]])
		}
		kept := 0
		needs = pr.finder.NeedsAmong(pr.barriers, trial)
		for batch := range slices.Chunk(candidates, stride) {
			if i := batch[0]; weaken(pr.barriers[i], needs[i]) == trial[i] {
				pr.barriers[i] = trial[i]
				kept++
			}
		}
		switch {
		case kept > 0:
			stride = max(minStride, stride/2)
		case stride < len(candidates):
			stride *= 4
		default:
			return
		}
	}
}
