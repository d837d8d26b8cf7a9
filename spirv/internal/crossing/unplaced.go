package crossing

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
)

// An axis is unplaced for a store if its id picks the data that go into the value,
// but has no say in where or whether that is stored, as with a sum over slices that
// lacks an atomic. Neighbours along it meet whatever the inputs, and the shader
// would not pick by that id if it were meant to have one workgroup there.

// maxUnplaced is how many stores are looked into. Each takes three slices.
const maxUnplaced = 8

// unplacedAxes returns those of some stores, taken together.
func (sv *survey) unplacedAxes(stores map[spirv.Index]bool) axisSet {
	unplaced := sv.axes &^ sv.axesIn(sv.behind(stores, slice.Place), allAxes)
	if unplaced == 0 {
		return 0
	}
	values, reads := sv.behind(stores, slice.All), map[spirv.Index]bool{}
	for in := range sv.instructions() {
		if values.Need(in.Index()) == slice.All && !stores[in.Index()] && sv.readsDevice(in) {
			reads[in.Index()] = true
		}
	}
	// A whole vector of ids is often passed where the dispatch has fewer axes.
	return unplaced & sv.axesIn(sv.behind(reads, slice.All), xAxis)
}

func (sv *survey) readsDevice(in spirv.Inst) bool {
	onDevice := func(a memory.Access) bool { return a.Classes&memory.DeviceMemory != 0 }
	touches := in.Op().Class() == grammar.ClassImage || slices.ContainsFunc(sv.Memory().AppendOwn(nil, in), onDevice)
	return touches && in.Op().HasResult()
}

// behind returns what it takes to know so much of some instructions.
func (sv *survey) behind(instructions map[spirv.Index]bool, need slice.Need) *slice.Slice {
	wants := func(in spirv.Inst) slice.Need {
		if instructions[in.Index()] {
			return need
		}
		return slice.None
	}
	return slice.Of(sv.Program, sv.Graph, sv.Memory(), sv.SSA(), slice.Criterion{Wants: wants, ThroughMemory: true})
}

func (sv *survey) axesIn(part *slice.Slice, ofWhole axisSet) axisSet {
	return axesRead(sv.Program, ofWhole, func(yield func(spirv.Inst) bool) {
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
	reads := func(c *sighting) bool { return c.Variable == variable && !c.bothWrite() }
	updates := slices.ContainsFunc(st.survivors, reads)
	return slices.ContainsFunc(st.survivors, func(c *sighting) bool {
		return c.Variable == variable && (updates || c.what&interp.FromGroup != 0) && s.isUnplaced(st, c)
	})
}
