package interp

import (
	"math/bits"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
)

// group is one workgroup of a run.
type group struct {
	id          [3]uint32
	invocations []invocation
	subgroups   [][]invocation // in the order of their turns
	arrivals    int64          // at split barriers
}

// Room returns how many workgroups fit in one run.
func (s *Shader) Room() int {
	return max(1, maxSlots/2/(s.Invocations()*len(s.template)))
}

func (r *Run) formGroups() {
	ids := append([][3]uint32{r.config.Workgroup}, r.config.Others...)
	for i, id := range ids {
		g := group{id: id, invocations: r.invocations[i*r.Invocations():][:r.Invocations()]}
		g.subgroups = slices.Collect(slices.Chunk(g.invocations, r.SubgroupSize()))
		if r.config.Backwards {
			slices.Reverse(g.subgroups)
		}
		r.groups = append(r.groups, g)
	}
}

// separateSharedMemory gives each workgroup but the first objects of its own for what only a workgroup shares.
func (r *Run) separateSharedMemory() {
	for _, g := range r.groups[1:] {
		copies := map[*object]*object{}
		for _, v := range r.commonVariables {
			if v.class&memory.DeviceMemory != 0 || v.class == 0 {
				continue
			}
			if copies[v.object] == nil {
				copies[v.object] = new(*v.object)
				r.addObject(0, copies[v.object])
			}
			for i := range g.invocations {
				g.invocations[i].regs[v.register].bits = uint64(copies[v.object].base())
			}
			r.Steps += int64(len(g.invocations))
		}
	}
	delete(r.extraAt, 0)
}

// commonVariable is one that invocations share, and the register with its address.
type commonVariable struct {
	*object
	register
}

// Count returns how many invocations there are in all the workgroups.
func (r *Run) Count() int { return len(r.invocations) }

// Group returns the place of an invocation's workgroup in the run.
func (r *Run) Group(invocation int) int {
	if len(r.groups) == 1 {
		return 0
	}
	return invocation / r.Invocations()
}

// WorkgroupID returns that of an invocation.
func (r *Run) WorkgroupID(invocation int) [3]uint32 { return r.groups[r.Group(invocation)].id }

// Lane returns an invocation's number within its workgroup, which LocalID takes.
func (r *Run) Lane(invocation int) int { return r.invocations[invocation].index }

// Subgroup returns a number that only the invocations of one subgroup share.
func (r *Run) Subgroup(invocation int) int {
	lane := r.Lane(invocation)
	return invocation - lane + lane>>bits.TrailingZeros32(r.config.SubgroupSize)
}

// Between returns the narrowest scope that holds two invocations.
func (r *Run) Between(a, b int) spirv.Scope {
	switch {
	case a == b:
		return spirv.Invocation
	case r.Subgroup(a) == r.Subgroup(b):
		return spirv.Subgroup
	case r.Group(a) == r.Group(b):
		return spirv.Workgroup
	}
	return spirv.QueueFamily
}

// dispatch returns the number of workgroups along each axis.
func (r *Run) dispatch() (size [3]uint32) {
	if given := r.pipeline.Options.Dispatch; given != size {
		return given
	}
	for _, g := range r.groups {
		for axis, id := range g.id {
			size[axis] = max(size[axis], id+1)
		}
	}
	return size
}

// isWhole reports whether the run has every workgroup of a dispatch that the user gave.
func (r *Run) isWhole() bool {
	size := r.pipeline.Options.Dispatch
	return float64(size[0])*float64(size[1])*float64(size[2]) == float64(len(r.groups))
}
