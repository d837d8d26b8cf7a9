package placement

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// choice is a point with its part in one round.
type choice struct {
	*point
	cuts []*demand // all that it lies on
	gain int       // how many of those nothing cuts yet

	chosen bool
	serves []*route // those that rely on it
	needs  spirv.Semantics
}

// demand is a route with its part in one round.
type demand struct {
	*route
	options []*choice
	best    *point // by [cost]
	end     position
	cutBy   int // how many of its options are chosen
}

// cost orders points by what matters more than the number of barriers.
func cost(a, b *point) int {
	return cmp.Or(cmp.Compare(a.safety, b.safety), cmp.Compare(a.loops, b.loops))
}

// preference orders the options of a route, the best first.
func preference(a, b *choice) int {
	return cmp.Or(
		cost(a.point, b.point),
		cmp.Compare(b.gain, a.gain),
		cmp.Compare(b.openPairs, a.openPairs),
		compareBools(b.fenced, a.fenced),
		cmp.Compare(a.nesting, b.nesting),
	)
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// cover chooses points that cut every route of the curable races, and returns them in module order.
//
// The routes that force a dear point go first, since others may get it for
// free. Among equals the one that ends first does, and takes the point that cuts
// the most. That is the fewest in straight code, and within one of it around a loop.
func (s *search) cover() []*choice {
	demands := s.demands()
	slices.SortStableFunc(demands, func(a, b *demand) int {
		return cmp.Or(cost(b.best, a.best), cmp.Compare(a.end, b.end))
	})
	var chosen []*choice
	for _, d := range demands {
		if d.cutBy == 0 {
			c := slices.MinFunc(d.options, preference)
			c.take()
			chosen = append(chosen, c)
		}
	}
	chosen = slices.DeleteFunc(chosen, (*choice).dropIfNeedless)
	shareOut(demands)
	slices.SortFunc(chosen, func(a, b *choice) int { return cmp.Compare(a.at, b.at) })
	return chosen
}

// demands returns the routes of the races that points can still be found for.
func (s *search) demands() (demands []*demand) {
	s.findCuts()
	choices := make([]choice, len(s.foundBy))
	for _, h := range s.hazards {
		if h.left = cmp.Or(h.left, h.blocked()); h.left != nil {
			continue
		}
		for _, r := range h.routes {
			d := &demand{route: r, best: slices.MinFunc(r.cuts, cost), end: s.position(r.To[0])}
			d.options = make([]*choice, 0, len(r.cuts))
			for _, p := range r.cuts {
				if p.safety == barred {
					continue
				}
				c := &choices[p.id]
				c.point = p
				c.cuts = append(c.cuts, d)
				c.gain++
				d.options = append(d.options, c)
			}
			demands = append(demands, d)
		}
	}
	return demands
}

// findCuts walks the routes that are new, and judges the points that are.
func (s *search) findCuts() {
	var fresh []*route
	for _, h := range s.hazards {
		for _, r := range h.routes {
			if h.left == nil && !r.walked {
				fresh = append(fresh, r)
			}
		}
	}
	var points []*point
	listed := map[pointID]bool{}
	for _, r := range fresh {
		r.walked = true
		r.cuts, r.capped = s.cutsOf(r.Course, s.allowance(len(fresh)))
		for _, p := range r.cuts {
			if p.safety == unjudged && !listed[p.id] {
				listed[p.id] = true
				points = append(points, p)
			}
		}
	}
	s.judge(points)
}

func (c *choice) take() {
	c.chosen = true
	for _, d := range c.cuts {
		d.cutBy++
		if d.cutBy > 1 {
			continue
		}
		for _, option := range d.options {
			option.gain--
		}
	}
}

// dropIfNeedless gives a point up if others cut all its routes, and reports that.
func (c *choice) dropIfNeedless() bool {
	if slices.ContainsFunc(c.cuts, func(d *demand) bool { return d.cutBy == 1 }) {
		return false
	}
	c.chosen = false
	for _, d := range c.cuts {
		d.cutBy--
	}
	return true
}

// shareOut gives each route to one barrier. Those with a choice come last, and
// go where their semantics are needed already, so that no barrier is stronger than it must be.
func shareOut(demands []*demand) {
	slices.SortStableFunc(demands, func(a, b *demand) int { return cmp.Compare(a.cutBy, b.cutBy) })
	for _, d := range demands {
		var server *choice
		for _, c := range d.options {
			if c.chosen && (server == nil || d.needs&^c.needs == 0) {
				server = c
			}
		}
		server.needs |= d.needs
		server.serves = append(server.serves, d.route)
	}
}

// bar rules a point out, and with it those on its routes that are just as
// unsure. They tend to fail for the same reason, and would each take a trial.
func (c *choice) bar(obstacle error) {
	alike := c.safety
	for _, r := range c.serves {
		for _, p := range r.cuts {
			if p == c.point || p.safety == alike && alike >= doubtful && p.loops >= c.loops {
				p.safety, p.obstacle = barred, obstacle
			}
		}
	}
}
