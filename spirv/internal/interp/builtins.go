package interp

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
)

// builtIn is an Input variable that each invocation gets its own value of.
type builtIn struct {
	grammar.BuiltIn
	first register
	n     int64
}

// setBuiltIns fills in those of an invocation. Any other stays unknown.
func (r *Run) setBuiltIns(inv *invocation) {
	size, index := r.config.SubgroupSize, uint32(inv.index)
	id, group, lane := r.LocalID(inv.index), r.config.Workgroup, index%size
	below := func(n uint32) (bits [4]uint32) {
		for i := range min(n, size) {
			bits[i/32] |= 1 << (i % 32)
		}
		return bits
	}
	between := func(from, to uint32) (bits [4]uint32) {
		for i, word := range below(to) {
			bits[i] = word &^ below(from)[i]
		}
		return bits
	}
	for _, b := range r.builtIns {
		var value [4]uint32
		taint := FromID | FromSubgroup
		switch b.BuiltIn {
		case grammar.BuiltInLocalInvocationId:
			value, taint = [4]uint32{id[0], id[1], id[2]}, FromID
		case grammar.BuiltInLocalInvocationIndex:
			value[0], taint = index, FromID
		case grammar.BuiltInGlobalInvocationId:
			value = [4]uint32{group[0]*r.Size[0] + id[0], group[1]*r.Size[1] + id[1], group[2]*r.Size[2] + id[2]}
			taint = FromID | FromGroup
		case grammar.BuiltInWorkgroupId:
			value, taint = [4]uint32{group[0], group[1], group[2]}, FromGroup
		case grammar.BuiltInNumWorkgroups:
			value, taint = [4]uint32{group[0] + 1, group[1] + 1, group[2] + 1}, FromGroup
		case grammar.BuiltInWorkgroupSize:
			value, taint = [4]uint32{r.Size[0], r.Size[1], r.Size[2]}, 0
		case grammar.BuiltInDrawIndex, grammar.BuiltInViewIndex, grammar.BuiltInDeviceIndex:
			taint = 0
		case grammar.BuiltInSubgroupSize:
			value[0], taint = size, FromSubgroup
		case grammar.BuiltInNumSubgroups:
			value[0], taint = (uint32(r.Invocations())+size-1)/size, FromSubgroup
		case grammar.BuiltInSubgroupId:
			value[0] = index / size
		case grammar.BuiltInSubgroupLocalInvocationId:
			value[0] = lane
		case grammar.BuiltInSubgroupEqMask:
			value = between(lane, lane+1)
		case grammar.BuiltInSubgroupGeMask:
			value = between(lane, size)
		case grammar.BuiltInSubgroupGtMask:
			value = between(lane+1, size)
		case grammar.BuiltInSubgroupLeMask:
			value = below(lane + 1)
		case grammar.BuiltInSubgroupLtMask:
			value = below(lane)
		default:
			continue
		}
		for i := range min(b.n, 4) {
			inv.regs[int64(b.first)+i] = slot{bits: uint64(value[i]), taint: taint}
		}
	}
}
