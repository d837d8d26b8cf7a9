package crossing

import "slices"

// layout is the workgroups of a run.
type layout struct {
	groups [][3]uint32
	// axis is the one along which they lie, unless the user gave the dispatch.
	axis int
	// whole is set if they are all of a dispatch that the user gave.
	whole bool
}

const (
	// ticketLine is how many run along x where atomics may hand out tickets or tiles.
	ticketLine = 4
	// A dispatch is run whole up to so many workgroups and invocations.
	maxGroups, maxInvocations = 64, 8192
)

// layouts returns those to run. Without a dispatch each lies along one axis: a
// shader may fold its ids into one number, and count on the host to keep them in range.
func (s *search) layouts() (all []layout) {
	size := s.options.Dispatch
	room := min(s.Room(), maxGroups, max(ticketLine, maxInvocations/s.Invocations()))
	if s.dispatchGiven() && float64(size[0])*float64(size[1])*float64(size[2]) <= float64(room) {
		return []layout{s.wholeDispatch()}
	}
	for axis, count := range size {
		length := 2
		if axis == 0 && s.atomics {
			length = ticketLine
		}
		read := s.axes.has(axis) || s.axes == 0 && axis == 0
		if count > 1 || count == 0 && read {
			all = append(all, s.line(axis, min(length, room)))
		}
	}
	if first := s.first(); size[0] > 1 && size[1] > 1 && first == [3]uint32{} && room > 2 {
		// The end of a row and the start of the next are neighbours in memory.
		all = append(all, layout{groups: [][3]uint32{first, {size[0] - 1, 0, 0}, {0, 1, 0}}})
	}
	return all
}

func (s *search) dispatchGiven() bool { return s.options.Dispatch != [3]uint32{} }

func (s *search) first() [3]uint32 {
	if s.options.Workgroup != nil {
		return *s.options.Workgroup
	}
	return [3]uint32{}
}

func (s *search) wholeDispatch() layout {
	size, l := s.options.Dispatch, layout{groups: [][3]uint32{s.first()}, whole: true}
	for i := range size[0] * size[1] * size[2] {
		if id := [3]uint32{i % size[0], i / size[0] % size[1], i / size[0] / size[1]}; id != s.first() {
			l.groups = append(l.groups, id)
		}
	}
	return l
}

// line returns the first workgroup and those after it along an axis, or before it where the dispatch ends.
func (s *search) line(axis, length int) layout {
	l := layout{groups: [][3]uint32{s.first()}, axis: axis}
	for _, step := range [...]int32{1, -1} {
		id := s.first()
		for len(l.groups) < length {
			id[axis] += uint32(step)
			if int32(id[axis]) < 0 || !s.options.Dispatches(id) {
				break
			}
			l.groups = append(l.groups, id)
		}
	}
	return l
}

// farthest returns the workgroup that a bounds check is likeliest to keep out.
func (l layout) farthest() [3]uint32 {
	return slices.MaxFunc(l.groups, func(a, b [3]uint32) int { return slices.Compare(a[:], b[:]) })
}

// dispatchOf returns the least that has some workgroups.
func dispatchOf(groups [][3]uint32) (size [3]uint32) {
	for _, id := range groups {
		for axis := range size {
			size[axis] = max(size[axis], id[axis]+1)
		}
	}
	return size
}
