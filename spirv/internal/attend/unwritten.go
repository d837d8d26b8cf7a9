package attend

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// sharedUse is how the module uses its variables in shared memory.
type sharedUse struct {
	read map[spirv.ID]bool
	// filled holds the first store to a computed element of each.
	filled map[spirv.ID]spirv.Inst
	warned map[spirv.ID]bool
	seen   map[program.FuncID]bool
}

func (p *planner) findSharedUse() {
	p.shared = sharedUse{map[spirv.ID]bool{}, map[spirv.ID]spirv.Inst{}, map[spirv.ID]bool{}, map[program.FuncID]bool{}}
	var accesses []memory.Access
	for in := range p.p.Range(p.p.Globals, spirv.Index(p.p.Len())) {
		accesses = p.facts.Memory().Append(accesses[:0], in)
		for _, a := range accesses {
			p.shared.read[a.Root] = p.shared.read[a.Root] || a.Mode.Is(memory.Read)
		}
		if variable := p.slotsWritten(in); variable != 0 && !p.shared.filled[variable].Exists() {
			p.shared.filled[variable] = in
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
func (p *planner) unwritten(r *region, guarded []span) (warnings []Remark) {
	if p.shared.read == nil {
		p.findSharedUse()
	}
	for i := 0; i < len(guarded); i++ {
		for in := range p.p.Range(guarded[i].first, guarded[i].end) {
			if in.Op() == grammar.OpFunctionCall {
				if callee := p.p.Func(view.Call(in).Callee()); !p.shared.seen[callee] {
					p.shared.seen[callee] = true
					guarded = append(guarded, span{p.p.Functions[callee].First, p.p.Functions[callee].End})
				}
			}
			variable := p.slotsWritten(in)
			if variable == 0 || !p.shared.read[variable] || p.shared.warned[variable] || p.isFilledBefore(r, variable) {
				continue
			}
			p.shared.warned[variable] = true
			message := "idle invocations leave their slots of " + p.p.VariableName(p.p.Def(variable)) +
				" unwritten, as before; if others read those, give them a value in the source"
			warnings = append(warnings, Remark{in, message})
		}
	}
	return warnings
}

func (p *planner) isFilledBefore(r *region, variable spirv.ID) bool {
	store := p.shared.filled[variable]
	at := p.placeOf(store)
	isAhead := r.function.first <= at && at <= r.first && !p.within(r, store)
	return isAhead || view.Variable(p.p.Def(variable)).Initializer().Exists()
}
