package pipeline

import (
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

// Workgroup says which invocation each lane is. Subgroups are taken to be runs
// of consecutive lanes, and all but the last to be full.
type Workgroup struct {
	Size [3]uint32
	// Quads is set if each four lanes are a square of invocations.
	// Otherwise the lanes are in the order of LocalInvocationIndex.
	Quads bool
}

// Workgroup returns an entry point's, and whether specialization could still
// change its size. That is 0 along an axis where it is not known.
func (pl *Pipeline) Workgroup(entry program.Entry) (w Workgroup, open bool) {
	if entry.Stage == grammar.ExecutionModelTessellationControl {
		return Workgroup{Size: [3]uint32{pl.p.OutputVertices(entry.Func), 1, 1}}, false
	}
	for axis, extent := range pl.Constants.WorkgroupSize(entry.Func) {
		w.Size[axis], open = extent.Size, open || extent.Open
	}
	w.Quads = pl.p.GroupsQuads(entry.Func) && w.Size[0]%2 == 0 && w.Size[1]%2 == 0
	return w, open
}

// Invocations returns how many it has, up to a number that is far too large for any.
func (w Workgroup) Invocations() int {
	const many = 1 << 20
	return int(min(uint64(min(w.Size[0], many))*uint64(min(w.Size[1], many))*uint64(min(w.Size[2], many)), many))
}

// LocalID returns a lane's LocalInvocationId.
func (w Workgroup) LocalID(lane int) [3]uint32 {
	i, width, height := uint32(lane), w.Size[0], w.Size[1]
	if !w.Quads {
		return [3]uint32{i % width, i / width % height, i / width / height}
	}
	quad := i % (width * height) / 4
	return [3]uint32{quad%(width/2)*2 + i%2, quad/(width/2)*2 + i/2%2, i / width / height}
}

// BuiltIn returns a lane's value of a built-in that depends on nothing but the lane and the sizes.
func (w Workgroup) BuiltIn(b grammar.BuiltIn, lane int, subgroupSize uint32) (value [4]uint32, ok bool) {
	id, inSubgroup := w.LocalID(lane), uint32(lane)%subgroupSize
	between := func(from, to uint32) (bits [4]uint32) {
		for i := from; i < to; i++ {
			bits[i/32] |= 1 << (i % 32)
		}
		return bits
	}
	switch b {
	case grammar.BuiltInLocalInvocationId:
		copy(value[:], id[:])
	case grammar.BuiltInLocalInvocationIndex, grammar.BuiltInInvocationId:
		value[0] = (id[2]*w.Size[1]+id[1])*w.Size[0] + id[0]
	case grammar.BuiltInWorkgroupSize:
		copy(value[:], w.Size[:])
	case grammar.BuiltInSubgroupSize:
		value[0] = subgroupSize
	case grammar.BuiltInNumSubgroups:
		value[0] = (uint32(w.Invocations()) + subgroupSize - 1) / subgroupSize
	case grammar.BuiltInSubgroupId:
		value[0] = uint32(lane) / subgroupSize
	case grammar.BuiltInSubgroupLocalInvocationId:
		value[0] = inSubgroup
	case grammar.BuiltInSubgroupEqMask:
		value = between(inSubgroup, inSubgroup+1)
	case grammar.BuiltInSubgroupGeMask:
		value = between(inSubgroup, subgroupSize)
	case grammar.BuiltInSubgroupGtMask:
		value = between(inSubgroup+1, subgroupSize)
	case grammar.BuiltInSubgroupLeMask:
		value = between(0, inSubgroup+1)
	case grammar.BuiltInSubgroupLtMask:
		value = between(0, inSubgroup)
	default:
		return value, false
	}
	return value, true
}

// OfSubgroups reports whether a built-in depends on the subgroup size.
func OfSubgroups(b grammar.BuiltIn) bool {
	switch b {
	case grammar.BuiltInSubgroupSize, grammar.BuiltInNumSubgroups, grammar.BuiltInSubgroupId,
		grammar.BuiltInSubgroupLocalInvocationId:
		return true
	}
	return grammar.BuiltInSubgroupEqMask <= b && b <= grammar.BuiltInSubgroupLtMask
}

// DeclaresOne reports whether an entry point says that its workgroups have one
// invocation, with no way to change that but to patch the module.
func (pl *Pipeline) DeclaresOne(entry program.Entry) bool {
	if pl.Options.LocalSize != [3]uint32{} {
		return false
	}
	for _, extent := range pl.Constants.WorkgroupSize(entry.Func) {
		if extent.Size != 1 || extent.Open || pl.p.Decorations(extent.From).Is(program.HasSpecID) {
			return false
		}
	}
	return true
}

// Narrows reports whether it is the settings that give a workgroup one invocation along some axis.
func (pl *Pipeline) Narrows() bool {
	for _, entry := range pl.p.Entries {
		for _, extent := range pl.Constants.WorkgroupSize(entry.Func) {
			given := pl.Options.LocalSize != [3]uint32{} || pl.p.Decorations(extent.From).Is(program.HasSpecID)
			if extent.Size == 1 && !extent.Open && given {
				return true
			}
		}
	}
	return false
}
