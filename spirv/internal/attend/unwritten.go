package attend

import (
	"iter"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// sharedUse is how the module uses its variables in shared memory.
type sharedUse struct {
	read map[spirv.ID]bool
	// settled holds those that are filled ahead of a region, or that have had their warning.
	settled map[spirv.ID]bool
	seen    map[program.FuncID]bool
}

func (p *planner) findSharedUse() {
	p.shared = sharedUse{map[spirv.ID]bool{}, map[spirv.ID]bool{}, map[program.FuncID]bool{}}
	var accesses []memory.Access
	for in := range p.p.Range(p.p.Globals, spirv.Index(p.p.Len())) {
		accesses = p.facts.Memory().Append(accesses[:0], in)
		for _, a := range accesses {
			p.shared.read[a.Root] = p.shared.read[a.Root] || a.Mode.Is(memory.Read)
		}
	}
	var ahead []span
	for _, f := range p.functions {
		for at := f.first; f.regions != nil && !f.flagged && at <= f.regions[0].first; at++ {
			if block := p.block(at); at < f.regions[0].first || block.Continue == cfg.NoBlock {
				ahead = append(ahead, span{block.Label, block.Last})
			}
		}
	}
	// A loop may fill an array, but a store under a selection is seldom for all of it.
	unconditional := func(in spirv.Inst) bool {
		c := p.g.Constructs[p.g.Blocks[p.g.BlockOf(in)].Construct]
		return c.Kind != cfg.Selection
	}
	for in := range p.reachedFrom(ahead, unconditional) {
		p.shared.settled[p.slotsWritten(in)] = true
	}
	clear(p.shared.seen)
}

// reachedFrom iterates over the instructions that count in some spans, and in
// the functions that those call, unless it has been through them before.
func (p *planner) reachedFrom(spans []span, counts func(spirv.Inst) bool) iter.Seq[spirv.Inst] {
	return func(yield func(spirv.Inst) bool) {
		for i := 0; i < len(spans); i++ {
			for in := range p.p.Range(spans[i].first, spans[i].end) {
				if !counts(in) {
					continue
				}
				if callee := p.p.Func(view.Call(in).Callee()); in.Op() == grammar.OpFunctionCall && !p.shared.seen[callee] {
					p.shared.seen[callee] = true
					spans = append(spans, span{p.p.Functions[callee].First, p.p.Functions[callee].End})
				}
				if !yield(in) {
					return
				}
			}
		}
	}
}

// slotsWritten returns the shared variable of which an instruction stores a computed element, or 0.
func (p *planner) slotsWritten(in spirv.Inst) spirv.ID {
	if in.Op() != grammar.OpStore {
		return 0
	}
	pointer := view.Store(in).Pointer()
	if class, _ := program.ClassOf(pointer); class != grammar.StorageClassWorkgroup || p.fixedGlobal(pointer) {
		return 0
	}
	return p.facts.Memory().Variable(pointer)
}

// unwritten warns of the shared arrays that only guarded code fills. An idle
// invocation leaves its slots as it always did, and no neutral value is made up for them.
func (p *planner) unwritten(guarded []span) (warnings []Remark) {
	if p.shared.read == nil {
		p.findSharedUse()
	}
	for in := range p.reachedFrom(guarded, spirv.Inst.Exists) {
		id := p.slotsWritten(in)
		variable := p.p.Def(id)
		if id == 0 || !p.shared.read[id] || p.shared.settled[id] || view.Variable(variable).Initializer().Exists() {
			continue
		}
		p.shared.settled[id] = true
		message := "idle invocations leave their slots of " + p.p.VariableName(variable) +
			" unwritten, as before; if others read those, give them a value in the source"
		warnings = append(warnings, Remark{in, message})
	}
	return warnings
}
