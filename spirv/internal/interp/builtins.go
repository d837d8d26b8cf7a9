package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
)

// builtIn is an Input variable that each invocation gets its own value of.
type builtIn struct {
	grammar.BuiltIn
	first register
	n     int64
}

// setBuiltIns fills in those of an invocation. Any other stays unknown.
func (r *Run) setBuiltIns(inv *invocation) {
	for _, b := range r.builtIns {
		value, taint, known := r.builtIn(b.BuiltIn, inv)
		for i := int64(0); known && i < min(b.n, 4); i++ {
			inv.regs[int64(b.first)+i] = slot{bits: uint64(value[i]), taint: taint}
		}
	}
}

func (r *Run) builtIn(b grammar.BuiltIn, inv *invocation) (value [4]uint32, taint Taint, known bool) {
	group, invocation := r.WorkgroupID(inv.number), inv.index
	switch b {
	case grammar.BuiltInGlobalInvocationId:
		for axis, id := range r.LocalID(invocation) {
			value[axis] = group[axis]*r.Size[axis] + id
		}
		return value, FromID | FromGroup, true
	case grammar.BuiltInWorkgroupId, grammar.BuiltInPrimitiveId:
		return [4]uint32{group[0], group[1], group[2]}, FromGroup, true
	case grammar.BuiltInNumWorkgroups:
		size := r.dispatch()
		return [4]uint32{size[0], size[1], size[2]}, FromGroup, true
	case grammar.BuiltInDrawIndex, grammar.BuiltInViewIndex, grammar.BuiltInDeviceIndex:
		return value, 0, true
	case grammar.BuiltInPatchVertices:
		return [4]uint32{r.Size[0]}, Guarded, true
	case grammar.BuiltInWorkgroupSize, grammar.BuiltInSubgroupSize, grammar.BuiltInNumSubgroups:
	default:
		taint = FromID
	}
	if pipeline.OfSubgroups(b) {
		taint |= FromSubgroup
	}
	value, known = r.BuiltIn(b, invocation, r.config.SubgroupSize)
	return value, taint, known
}
