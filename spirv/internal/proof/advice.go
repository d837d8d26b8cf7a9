package proof

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// Fact says that one sum of inputs is at least another plus a margin. The zero Fact says nothing.
type Fact struct {
	More, Less string
	Margin     int64
}

// String writes it as --assume takes it.
func (f Fact) String() string {
	margin := strconv.FormatInt(f.Margin, 10)
	switch {
	case f.Less == "":
		return f.More + ">=" + margin
	case f.Margin == 0:
		return f.More + ">=" + f.Less
	case f.Margin > 0:
		margin = "+" + margin
	}
	return f.More + ">=" + f.Less + margin
}

// Join returns a fact that implies two, if they differ only in their margins.
func (f Fact) Join(other Fact) (Fact, bool) {
	same := f.More == other.More && f.Less == other.Less
	f.Margin = max(f.Margin, other.Margin)
	return f, same
}

// describe adds to an open pair why one of its samples is open.
func (w *watcher) describe(open *Open, x, y *side) {
	if !sameOrigin(x, y) {
		open.OnData, open.OnCounts = true, false
		return
	}
	open.OnCounts = (open.OnCounts || len(open.Samples) == 1) && w.differByCounts(x, y)
	causes := []symbolic.Value{x.MatrixStride, y.MatrixStride}
	for symbol := range w.differences(x, y) {
		causes = append(causes, w.Of(symbol))
	}
	for _, cause := range causes {
		for leaf := range w.Leaves(cause) {
			switch name := leaf.Source.Name; {
			case leaf.Source.Kind == symbolic.Opaque, leaf.Source.Kind == symbolic.Input && w.isFloat(name):
				open.OnData = true
			case leaf.Source.Kind == symbolic.Input && !slices.Contains(open.Inputs, name):
				open.Inputs = append(open.Inputs, name)
			}
		}
	}
	if open.Inputs == nil || !x.offset.Defined() || x.Matrix != nil || y.Matrix != nil {
		return
	}
	fact, anyTrip := w.factFor(x, y), countsTrips(x.Access) && countsTrips(y.Access)
	switch joined, same := open.Fact.Join(fact); {
	case same:
		open.Fact = joined
	case len(open.Samples) == 1, anyTrip && !open.anyTrip && fact != Fact{}:
		open.Fact, open.Partly = fact, false
	case !open.anyTrip:
		open.Partly = true
	}
	open.anyTrip = open.anyTrip || anyTrip
}

// isFloat reports whether an input is one. No setting can settle what depends on that.
func (w *watcher) isFloat(name string) bool {
	input, found := w.Shader.Pipeline.Find(name)
	return found && input.Shape.IsFloat()
}

// mayRefine reports whether a pair's fact has come of a loop's first trips, and two accesses stand for all.
func mayRefine(open *Open, a, b *lanes.Access) bool {
	return open.Fact != Fact{} && !open.anyTrip && countsTrips(a) && countsTrips(b)
}

func countsTrips(a *lanes.Access) bool {
	isTrips := func(term symbolic.Term) bool { return term.Source.Kind == symbolic.Trips }
	return slices.ContainsFunc(a.Pointer.Steps, func(step lanes.Step) bool { return slices.ContainsFunc(step.Value.Terms(), isTrips) })
}

// factFor returns one that would keep two accesses apart: that a stride is at
// least as long as a row, or that what is written lies above the other.
func (w *watcher) factFor(x, y *side) Fact {
	if g, ok := w.rowsOf(x.offset, y.offset); ok {
		gaps := []gap{gapOf(g.rows[0], g.rows[1], 1, 1), gapOf(g.columns[0], g.columns[1], x.size, y.size)}
		if _, may := w.findLanes(gaps, x.mask, y.mask, nil); may {
			return Fact{}
		}
		first := w.factToClear(x, y, w.Add(g.columns[0], g.width), g.columns[1], y.size)
		second := w.factToClear(y, x, w.Add(g.columns[1], g.width), g.columns[0], x.size)
		if both, same := first.Join(second); same {
			return both
		}
		return Fact{}
	}
	if !x.Mode.Is(memory.Write) {
		x, y = y, x
	}
	return cmp.Or(w.factToClear(x, y, x.offset, y.offset, y.size), w.factToClear(y, x, y.offset, x.offset, x.size))
}

// factToClear returns one under which [watcher.clears] would hold.
func (w *watcher) factToClear(above, below *side, high, low symbolic.Value, distance int64) Fact {
	for high, low := range w.weakenings(above, below, high, low) {
		var inputs []symbolic.Term
		unit := int64(0)
		for term := range remainder(high, low) {
			if input := w.Inputs[term.Source.Name]; input.Integer && input.Symbol() == term.Symbol {
				inputs, unit = append(inputs, term), symbolic.GCD(unit, term.Factor)
				high = w.Sub(high, w.Scale(w.Truncate(w.Of(term.Symbol), 64), term.Factor))
			}
		}
		rest := gapOf(high, low, 1, 1)
		least := w.span(&rest, above.mask, below.mask).Low
		fact := Fact{More: sum(inputs, unit), Less: sum(inputs, -unit)}
		if fact.More != "" && least > -maxMargin {
			fact.Margin = -symbolic.FloorDiv(least-distance, unit)
			return fact
		}
	}
	return Fact{}
}

// maxMargin is more bytes than a workgroup's accesses span, if anything is known of them.
const maxMargin = 1 << 24

// sum writes the terms that are positive multiples of a unit.
func sum(terms []symbolic.Term, unit int64) string {
	var parts []string
	for _, term := range terms {
		switch factor := term.Factor / unit; {
		case factor == 1:
			parts = append(parts, term.Source.Name)
		case factor > 1:
			parts = append(parts, strconv.FormatInt(factor, 10)+"*"+term.Source.Name)
		}
	}
	return strings.Join(parts, "+")
}
