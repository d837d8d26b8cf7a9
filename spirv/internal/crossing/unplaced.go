package crossing

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
)

// An axis is unplaced for a store if its id goes into the value, but has no say
// in where or whether it is stored, as with a sum over slices of the input that
// lacks an atomic. Neighbours along it meet whatever the inputs, and the shader
// would not read that id if it were meant to have one workgroup there.

// maxUnplaced is how many stores are looked into. Each takes two slices.
const maxUnplaced = 8

// unplacedAxes returns those of some stores, taken together.
func (sv *survey) unplacedAxes(stores map[spirv.Index]bool) axisSet {
	unplaced := sv.axes &^ sv.axesBehind(stores, slice.Place)
	if unplaced == 0 {
		return 0
	}
	return unplaced & sv.axesBehind(stores, slice.All)
}

// axesBehind returns those whose ids it takes to know so much of some accesses.
func (sv *survey) axesBehind(accesses map[spirv.Index]bool, need slice.Need) axisSet {
	wants := func(in spirv.Inst) slice.Need {
		if accesses[in.Index()] {
			return need
		}
		return slice.None
	}
	part := slice.Of(sv.Program, sv.Graph, sv.Memory(), sv.SSA(), slice.Criterion{Wants: wants, ThroughMemory: true})
	return axesRead(sv.Program, func(yield func(spirv.Inst) bool) {
		for in := range sv.instructions() {
			if part.Need(in.Index()) != slice.None && !yield(in) {
				return
			}
		}
	})
}

// isUnplaced reports whether a conflict is between the same store in two workgroups along an unplaced axis.
func (s *search) isUnplaced(st *study, c *sighting) bool {
	store := c.First.At
	if s.dispatchGiven() || !c.isCollision() || store != c.Second.At {
		return false
	}
	if _, known := s.unplaced[store]; !known && len(s.unplaced) < maxUnplaced {
		s.unplaced[store] = s.unplacedAxes(map[spirv.Index]bool{store: true})
	}
	return s.unplaced[store].has(st.axis)
}

// losesResults reports whether such a store to a variable has replaced one
// workgroup's own value by another's, or updates what the other has read.
func (s *search) losesResults(st *study, variable string) bool {
	updates := slices.ContainsFunc(st.survivors, func(c *sighting) bool { return c.Variable == variable && !c.bothWrite() })
	return slices.ContainsFunc(st.survivors, func(c *sighting) bool {
		return c.Variable == variable && (updates || c.what&interp.FromGroup != 0) && s.isUnplaced(st, c)
	})
}
