package proof

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// Remover tells which barriers shared memory can do without.
//
// A shader with no race on it, and no atomic, reads the same values whatever
// the schedule. If it still has no race with a barrier gone, then every
// schedule that the barrier allowed is still possible, so it reads those values still.
type Remover struct {
	prover   *Prover
	requests []Request // one for each entry point
	absent   map[spirv.Index]bool
	// needed holds the barriers that are known to separate something.
	needed map[spirv.Index]bool
}

// NewRemover returns nil unless shared memory is proved for every way in which the module can be run.
// The caller answers for no barrier being divergent.
func NewRemover(in uniform.Input, pl *pipeline.Pipeline) *Remover {
	r := &Remover{
		prover: NewSession(in).Prover(spirv.WorkgroupMemory),
		absent: map[spirv.Index]bool{}, needed: map[spirv.Index]bool{},
	}
	if len(r.prover.Sites) == 0 || in.Program.Has(grammar.CapabilityLinkage) || r.communicates() || r.leftOpen(pl) {
		return nil
	}
	for _, entry := range in.Program.Entries {
		// A workgroup of one is likely to be patched to more.
		group, open := pl.Workgroup(entry)
		if entry.Stage != grammar.ExecutionModelGLCompute || open || group.Invocations() <= 1 {
			return nil
		}
		shader := slice.Shader{Program: in.Program, Graph: in.Graph, Memory: in.Memory(), Pipeline: pl, Entry: entry}
		request := Request{Shader: shader, SubgroupSize: SubgroupSizes(pl)[0], Absent: r.absent}
		r.requests = append(r.requests, request)
		request.Separating = true
		result := r.prover.Prove(request)
		if !holdsAnywhere(result) {
			return nil
		}
		for barrier := range result.Separated {
			r.needed[barrier] = true
		}
	}
	return r
}

// holdsAnywhere leaves out a proof that rests on how a driver lays out subgroups, or on a branch that a wrapping sum would take.
func holdsAnywhere(result *Result) bool {
	return result.Failure == nil && result.Open == nil && !result.Walk.UsesSubgroups && !result.Walk.Cancelled
}

// communicates reports whether shared memory has an atomic or volatile access.
// Those do not race, but what they read depends on the barriers between them.
func (r *Remover) communicates() bool {
	in := r.prover.session.in
	signals := func(a memory.Access) bool { return a.Mode.Is(memory.Atomic) || a.Mode.Is(memory.Volatile) }
	return slices.ContainsFunc(r.prover.Sites, func(at spirv.Index) bool {
		return slices.ContainsFunc(in.Memory().AppendOwn(nil, in.Program.Inst(at)), signals)
	})
}

// leftOpen reports whether a specialization constant that was not given shapes a type, or is one that the proof or a fact looks at.
func (r *Remover) leftOpen(pl *pipeline.Pipeline) bool {
	p := r.prover.session.in.Program
	for _, c := range pipeline.SpecConstants(p) {
		if _, inFact := pl.Facts.Domains[pipeline.SpecName(c.ID)]; inFact && pl.Constants.Of(c.Def).Open {
			return true
		}
	}
	for in := range p.Range(0, p.Globals) {
		if r.prover.slice.Need(in.Index()) != slice.None && pl.Constants.Of(in).Open {
			return true
		}
		for o := range in.Operands() {
			shapes := in.Op().Class() == grammar.ClassTypeDeclaration && o.Kind == grammar.KindIdRef
			if shapes && pl.Constants.Of(in.Def(o.Arg)).Open {
				return true
			}
		}
	}
	return false
}

// Needs reports whether a barrier is known to be needed, which spares a proof.
func (r *Remover) Needs(barrier program.Site) bool { return r.needed[barrier.At] }

// Remove reports whether the proof holds without a barrier and those removed before. If so, it counts as gone.
func (r *Remover) Remove(barrier program.Site) bool {
	r.absent[barrier.At] = true
	for _, request := range r.requests {
		if !holdsAnywhere(r.prover.Prove(request)) {
			delete(r.absent, barrier.At)
			return false
		}
	}
	return true
}
