package races

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
)

// Route is one way in which the two instructions of a race met.
type Route struct {
	interp.Course
	// Bare is set if no barrier stood on it.
	Bare bool
	// Needs is the semantics that a barrier on it would have to have.
	Needs spirv.Semantics
}

// A pair may conflict at every step of a run, but the first few invocations show all its routes.
const (
	maxRoutes = 16
	maxTraces = 1 << 12
)

// itinerary is the routes of one pair in one run.
type itinerary struct {
	routes []Route
	traces int
}

// trace notes the route between two accesses that conflict.
func (d *detector) trace(key proof.Pair, a, b access, class spirv.Semantics) {
	known := d.itineraries[key]
	if known == nil {
		known = new(itinerary)
		d.itineraries[key] = known
	}
	if known.traces == maxTraces {
		return
	}
	known.traces++
	course, ok := d.tracer.Trace([2]*interp.Site{a.Site, b.Site}, [2]interp.Moment{a.moment, b.moment})
	same := func(r Route) bool { return r.Equal(course) }
	switch {
	case !ok:
	case course.AtOnce(): // No other route matters beside this one.
		known.routes, known.traces = []Route{{Course: course.Clone(), Bare: true}}, maxTraces
	case len(known.routes) < maxRoutes && !slices.ContainsFunc(known.routes, same):
		known.routes = append(known.routes, d.route(course, a, b, class))
	}
}

func (d *detector) route(course interp.Course, a, b access, class spirv.Semantics) Route {
	steps := d.run.Steps
	if a.epoch == b.epoch && d.run.Earlier(b.moment, a.moment) {
		a, b = b, a
	}
	v := d.explain(a, b, class)
	d.run.Steps = steps // Tracing must not change how far a run gets.
	return Route{Course: course.Clone(), Bare: v.Fault == NoBarrier, Needs: v.needs}
}

// collides reports whether two invocations have met in one execution of an instruction.
func (d *detector) collides(at spirv.Index) bool {
	known := d.itineraries[proof.PairOf(at, at)]
	return known != nil && len(known.routes) == 1 && known.routes[0].AtOnce()
}
