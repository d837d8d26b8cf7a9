package proof

import (
	"cmp"
	"slices"
	"sort"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// item is a lane, with what it has of a value.
type item struct {
	key  int64
	lane int
}

type sorting struct {
	lanes   symbolic.Value
	mask    symbolic.Mask
	modulus int64
}

// sortedBy returns some lanes in the order of a known value less a base, or of
// the remainder of that. Values that differ only by a constant share the list.
func (w *watcher) sortedBy(v symbolic.Value, mask symbolic.Mask, modulus int64) (items []item, base int64) {
	base = v.Offset(0)
	key := sorting{w.Sub(v, symbolic.Constant(uint64(base), v.Width)), mask, modulus}
	w.Work += 16
	if items, known := w.sorted[key]; known {
		return items, base
	}
	items = make([]item, 0, mask.Count())
	for lane := range mask.All() {
		items = append(items, item{residue(v.Offset(lane)-base, modulus), lane})
	}
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(a.key, b.key) })
	w.Work += 8 * int64(len(items))
	w.sorted[key] = items
	return items, base
}

func residue(n, modulus int64) int64 {
	if modulus == 0 {
		return n
	}
	return n - symbolic.FloorDiv(n, modulus)*modulus
}

// search looks for two lanes that every gap lets meet.
type search struct {
	*watcher
	gaps []gap
	// ordered holds the second lanes for which a first one of the same subgroup is no race.
	ordered *symbolic.Mask
	// best is a pair, if found. One across subgroups ends the search.
	best         [2]int
	found, ended bool
	patience     int
}

// findLanes returns a lane of each set that may meet the other, in different subgroups if it soon finds such.
func (w *watcher) findLanes(gaps []gap, xs, ys symbolic.Mask, ordered *symbolic.Mask) (met [2]int, may bool) {
	if xs.Empty() || ys.Empty() {
		return met, false
	}
	s := search{watcher: w, ordered: ordered, patience: 4 * w.Lanes}
	for i := range gaps {
		g := &gaps[i]
		span := w.span(g, xs, ys)
		switch {
		case span.Low >= g.ySize || span.High <= -g.xSize:
			return met, false
		case g.selective() && (s.gaps == nil || g.unit == 0 && s.gaps[0].unit != 0 || !s.gaps[0].selective()):
			s.gaps = slices.Insert(s.gaps, 0, *g)
		case g.selective() || g.unit != 0:
			s.gaps = append(s.gaps, *g)
		}
		_, constant := g.x.Constant()
		_, alsoConstant := g.y.Constant()
		if constant && alsoConstant && !g.allows(g.x.Offset(0)-g.y.Offset(0)) {
			return met, false
		}
	}
	if s.gaps != nil && s.gaps[0].selective() {
		s.byWindows(xs, ys)
	} else {
		s.byAllPairs(xs, ys)
	}
	return s.best, s.found
}

func (s *search) byAllPairs(xs, ys symbolic.Mask) {
	for x := range xs.All() {
		for y := range ys.All() {
			if s.try(x, y); s.ended {
				return
			}
		}
	}
}

// byWindows tries only the lanes that the first gap lets come near each other.
func (s *search) byWindows(xs, ys symbolic.Mask) {
	g := &s.gaps[0]
	items, base := s.sortedBy(g.y, ys, g.unit)
	window := func(x int, low, high int64) {
		i := sort.Search(len(items), func(i int) bool { return items[i].key >= low })
		for ; i < len(items) && items[i].key <= high && !s.ended; i++ {
			s.try(x, items[i].lane)
		}
	}
	s.Work += 2 * int64(xs.Count())
	for x := range xs.All() {
		at := residue(g.x.Offset(x)-base, g.unit)
		low, high := at-g.ySize+1, at+g.xSize-1
		window(x, low, high)
		if g.unit != 0 { // The window may go round the end.
			window(x, low+g.unit, high+g.unit)
			window(x, low-g.unit, high-g.unit)
		}
		if s.ended {
			return
		}
	}
}

func (s *search) try(x, y int) {
	s.Work++
	s.patience--
	together := x/s.Subgroup == y/s.Subgroup
	if s.Work > s.budget { // The walk is about to fail.
		s.found, s.ended = true, true
	}
	if x == y || together && s.ordered != nil && s.ordered.Has(y) {
		return
	}
	for i := range s.gaps {
		if g := &s.gaps[i]; !g.allows(g.x.Offset(x) - g.y.Offset(y)) {
			return
		}
	}
	if !s.found || !together {
		s.best, s.found = [2]int{x, y}, true
	}
	s.ended = s.ended || !together || s.patience < 0
}
