// Package uniform decides whether all invocations of a workgroup reach an
// instruction together.
//
// It builds one dependency graph, backwards from the instructions in question
// and only as far as they need. A node is a part of a value, a version of a
// part of a variable, or "who gets here" at some point of the control flow.
// Searching forwards from the nodes that differ between invocations then gives
// the verdicts, and the search's path is the explanation.
//
//   - control.go follows the structured constructs, not post-dominators:
//     reconvergence is promised at a merge block, and only if nobody escapes.
//   - values.go follows operands, keeping fields and components apart.
//   - holder.go sees through a choice between composites that agree on a part.
//   - sources.go says what differs: built-ins, atomics, writable memory.
//   - locals.go follows Function and Private variables, as package ssa has them.
//   - calls.go links arguments and results through summaries, so that each
//     call is judged by its own arguments.
//   - broadcast.go clears loads of shared memory that no write can race with.
//   - wgsl.go and wgsl_sources.go put WGSL's coarser rules in the place of some of those.
//
// The work is bounded by a multiple of the module's size. What it does not get
// to is NotAnalyzed.
package uniform

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/ssa"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
)

// Verdict says how far uniformity is shown. A later one outranks an earlier.
type Verdict uint8

// The verdicts.
const (
	Uniform Verdict = iota
	// Unproven: it depends on memory that may change while it is being read.
	Unproven
	NotAnalyzed
	// Divergent: it depends on which invocation is running.
	Divergent
	// Exempt: it need not be reached together. No analysis gives this verdict.
	Exempt
)

func (v Verdict) String() string {
	return [...]string{"uniform", "unproven", "not-analyzed", "divergent", "exempt"}[v]
}

// Question is what to ask of each instruction.
type Question uint8

// The questions.
const (
	// Reached asks whether all invocations reach it, equally often.
	Reached Question = iota
	// Reconverged asks the same but trusts only the reconvergence that core
	// SPIR-V promises: none at a continue target, and none after a call.
	Reconverged
	// Regrouped is Reconverged, but trusts a call of a function that has no barrier.
	Regrouped
	// Branches asks whether all take the same side of a branch or switch.
	Branches
)

// Input is a sound module and its other analyses.
type Input struct {
	Program   *program.Program
	Graph     *cfg.Graph
	Constants *fold.Constants
	// These are called only if the answer depends on memory, or on variables.
	Memory func() *memory.Table
	SSA    func() *ssa.Form
	// Together holds the branches at which invocations are known never to part.
	Together map[spirv.Index]bool
	// WGSL judges by the rules of that language instead of by fact. What they
	// reject is Divergent, nothing is Unproven, and Constants play no part.
	WGSL bool
	// Naga adds to WGSL what that translator loses: it reads built-ins from
	// private copies, and overlooks NonWritable on the members of a Block.
	Naga bool
}

// Result holds the answer for each instruction that was asked about.
type Result struct {
	Sites    []spirv.Index
	Verdicts []Verdict
	// Broadcasts lists the loads of shared memory that are uniform thanks to
	// the barriers around them, and that some answer rests on.
	Broadcasts []spirv.Index

	b        *builder
	roots    []nodeID
	searches [Divergent + 1]*search
}

// At returns the verdict on an instruction, if the sites are in module order.
func (r *Result) At(at spirv.Index) Verdict {
	i, asked := slices.BinarySearch(r.Sites, at)
	if !asked {
		return NotAnalyzed
	}
	return r.Verdicts[i]
}

// ClearedByGraph reports whether any instruction is uniform, and it took more than a glance to see that.
func (r *Result) ClearedByGraph() bool { return r.b != nil && slices.Contains(r.Verdicts, Uniform) }

// Limit lowers each verdict to one that something else has shown.
func (r *Result) Limit(verdicts []Verdict) {
	for i, verdict := range verdicts {
		r.Verdicts[i] = min(r.Verdicts[i], verdict)
	}
}

// Analyze answers a question for sites, which are instructions in blocks.
func Analyze(in Input, question Question, sites []spirv.Index) *Result {
	r := &Result{Sites: sites, Verdicts: make([]Verdict, len(sites))}
	if len(sites) == 0 || question == Reached && unconditional(in, sites) {
		return r
	}
	b := newBuilder(in, question)
	r.b, r.roots = b, make([]nodeID, len(sites))
	blind := b.edgesHidden()
	for i, at := range sites {
		switch site := b.p.Inst(at); {
		case blind:
			r.roots[i] = b.unknown()
		case !b.runs(site) || b.spread(site) == 0:
		case question == Branches:
			r.roots[i] = b.value(site.Def(0), memory.Whole)
		default:
			r.roots[i] = b.site(site)
		}
	}
	b.expandAll()
	r.Broadcasts = b.judgeSharedLoads()
	if len(b.sources) == 0 {
		return r
	}
	b.summarise()
	for verdict := Unproven; verdict <= Divergent; verdict++ {
		s := b.search(verdict)
		for i, root := range r.roots {
			if s.reached(root) {
				r.Verdicts[i], r.searches[verdict] = verdict, s
			}
		}
	}
	return r
}

// unconditional reports whether no graph is needed, as in many shaders: each
// site is outside all constructs of a function that nothing calls and that
// nobody leaves early. The sites are in module order.
func unconditional(in Input, sites []spirv.Index) bool {
	p, g, checked := in.Program, in.Graph, program.NoFunc
	for _, at := range sites {
		block := &g.Blocks[g.BlockOf(p.Inst(at))]
		if block.Construct != cfg.NoConstruct || len(p.Unknown) > 0 {
			return false
		}
		if block.Func == checked {
			continue
		}
		checked = block.Func
		f := g.Functions[checked]
		if !f.Structured || len(p.Functions[checked].Callers) > 0 {
			return false
		}
		for id := f.Entry; id < f.End; id++ {
			if len(g.Succs(id)) == 0 && g.Blocks[id].Construct != cfg.NoConstruct {
				return false
			}
		}
	}
	return true
}

// Rendezvous lists the instructions that a whole workgroup has to reach
// together, in the functions where there are workgroups.
// Without constants, it leaves out those on cooperative matrices.
func Rendezvous(p *program.Program, constants *fold.Constants) []spirv.Index {
	var sites []spirv.Index
	add := func(in spirv.Inst, f program.FuncID) {
		scope, known := syncrules.Value(in.Def(0))
		narrow := in.Op().Class() == grammar.ClassBarrier && known &&
			(spirv.Scope(scope) == spirv.Subgroup || spirv.Scope(scope) == spirv.Invocation)
		if !narrow && InWorkgroups(p, f) {
			sites = append(sites, in.Index())
		}
	}
	for _, site := range p.Rendezvous {
		add(p.Inst(site.At), site.Func)
	}
	if constants == nil || !memory.HasWorkgroupMatrices(p, constants) {
		return sites
	}
	for in := range p.Range(p.Globals, spirv.Index(p.Len())) {
		if memory.Gathers(constants, in) {
			add(in, p.FuncAt(in.Index()))
		}
	}
	slices.Sort(sites)
	return slices.Compact(sites)
}

// WorkgroupEntries lists the entry points of the stages that have workgroups, one for each function and stage.
func WorkgroupEntries(p *program.Program) (entries []program.Entry) {
	listed := map[program.Entry]bool{}
	for _, entry := range p.Entries {
		key := program.Entry{Func: entry.Func, Stage: entry.Stage}
		hasWorkgroups := syncrules.HasWorkgroups(entry.Stage) || entry.Stage == grammar.ExecutionModelKernel
		if entry.Func != program.NoFunc && hasWorkgroups && !listed[key] {
			listed[key], entries = true, append(entries, entry)
		}
	}
	return entries
}

// InWorkgroups reports whether a function may run in a stage that has workgroups.
func InWorkgroups(p *program.Program, f program.FuncID) bool {
	for _, stage := range p.Stages(f) {
		if syncrules.HasWorkgroups(stage) || stage == grammar.ExecutionModelKernel {
			return true
		}
	}
	return f != program.NoFunc && p.Has(grammar.CapabilityLinkage)
}
