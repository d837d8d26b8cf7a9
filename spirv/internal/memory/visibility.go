package memory

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/syncrules"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Visibility is what the Vulkan memory model lets a barrier do for an access.
type Visibility struct {
	// Private is set if no barrier orders it.
	Private bool
	// Scope is the widest within which it needs no barrier to be made available
	// or visible. Before that model, a Coherent decoration widens it to the device.
	Scope spirv.Scope
}

// Coherent reports whether that takes in the workgroup.
func (v Visibility) Coherent() bool { return order.Includes(v.Scope, spirv.Workgroup) }

// VisibilityOf reads an access's memory or image operands.
func VisibilityOf(p *program.Program, in spirv.Inst) Visibility {
	if in.Op().Class() == grammar.ClassAtomic {
		return Visibility{Scope: spirv.Device}
	}
	if !p.VulkanModel() {
		return Visibility{Scope: spirv.Workgroup}
	}
	// A copy within common memory has operands for each side, and is only as good as the worse.
	sides := 1
	isCopy := in.Op() == grammar.OpCopyMemory || in.Op() == grammar.OpCopyMemorySized
	if isCopy && !SpaceOf(view.Copy(in).Target()).PerInvocation() && !SpaceOf(view.Copy(in).Source()).PerInvocation() {
		sides = 2
	}
	var masks, shared, scopes int
	narrowest := spirv.Device
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	for o := range in.Operands() {
		count(&masks, o.Kind == grammar.KindMemoryAccess || o.Kind == grammar.KindImageOperands)
		switch o.Kind {
		case grammar.KindMemoryAccess:
			count(&shared, grammar.MemoryAccess(o.Word)&grammar.MemoryAccessNonPrivatePointer != 0)
		case grammar.KindImageOperands:
			count(&shared, grammar.ImageOperands(o.Word)&grammar.ImageOperandsNonPrivateTexel != 0)
		case grammar.KindIdScope:
			scope, _ := syncrules.Value(in.Def(o.Arg))
			scopes++
			if !order.Includes(spirv.Scope(scope), narrowest) {
				narrowest = spirv.Scope(scope)
			}
		}
	}
	if scopes < sides {
		narrowest = spirv.Invocation
	}
	return Visibility{Private: shared < max(min(masks, sides), 1), Scope: narrowest}
}
