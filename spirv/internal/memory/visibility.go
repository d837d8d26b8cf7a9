package memory

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
)

// Visibility is what the Vulkan memory model lets a barrier do for an access.
type Visibility struct {
	// Private is set if no barrier orders it.
	Private bool
	// Coherent is set if it needs no barrier to be made available or visible
	// to the workgroup, and CoherentInSubgroup likewise.
	Coherent, CoherentInSubgroup bool
}

// VisibilityOf reads an access's memory or image operands.
func VisibilityOf(p *program.Program, in spirv.Inst) Visibility {
	if in.Op().Class() == grammar.ClassAtomic || !p.VulkanModel() {
		return Visibility{Coherent: true, CoherentInSubgroup: true}
	}
	v := Visibility{Private: true}
	for o := range in.Operands() {
		switch o.Kind {
		case grammar.KindMemoryAccess:
			v.Private = v.Private && grammar.MemoryAccess(o.Word)&grammar.MemoryAccessNonPrivatePointer == 0
		case grammar.KindImageOperands:
			v.Private = grammar.ImageOperands(o.Word)&grammar.ImageOperandsNonPrivateTexel == 0
		case grammar.KindIdScope:
			scope, _ := syncrules.Value(in.Def(o.Arg))
			v.CoherentInSubgroup = order.Includes(spirv.Scope(scope), spirv.Subgroup)
			v.Coherent = order.Includes(spirv.Scope(scope), spirv.Workgroup)
		}
	}
	return v
}
