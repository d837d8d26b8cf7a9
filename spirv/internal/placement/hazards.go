package placement

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/plan"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/races"
)

// hazard is a pair of instructions that has raced, in the module or in a trial.
type hazard struct {
	pair     proof.Pair
	variable string
	routes   []*route
	// left says why it gets no barrier. One that would cut only some of its routes would not cure it.
	left error
	// racing is set if the last search for races found it.
	racing bool
}

var (
	errAtOnce    = errors.New("two invocations meet in the same instruction, so nothing can stand between them")
	errUpdate    = errors.New("several invocations read, change and write one word, which takes an atomic")
	errPrivate   = errors.New("under the Vulkan memory model no barrier orders a private access")
	errTwoArms   = errors.New("they are in two arms of one branch, so the program does not say which comes first")
	errNoRoute   = errors.New("they are nested too deeply to be followed")
	errNoPoint   = errors.New("no barrier can stand between them")
	errFarApart  = errors.New("they are too far apart for the search, which found no point for a barrier near either")
	errUnordered = errors.New("a barrier between them did not order them")
)

// learn searches a trial for races, and adds their routes. It reports whether any is new.
func (s *search) learn(t Trial) (news bool) {
	for _, h := range s.hazards {
		h.racing = false
	}
	for h, grown := range s.record(t, t.Facts.Races().Races) {
		h.racing = true
		if h.left == nil && !grown {
			h.left = errUnordered
		}
		news = news || h.left == nil
	}
	return news
}

// learnInStep adds the routes between the nearest accesses.
//
// An ordinary run lets one invocation get far ahead, and remembers its last few accesses.
// Where many barriers are missing, each trial would show only the last of them.
func (s *search) learnInStep(t Trial) {
	s.record(t, races.FindInStep(t.Facts.Inputs(), t.Facts.Pipeline()).Races)
}

// record adds the routes of some races of a trial, and says of the hazard of each whether it has grown.
func (s *search) record(t Trial, found []races.Race) (grown map[*hazard]bool) {
	grown = map[*hazard]bool{}
	s.updates.add(t, found)
	for _, race := range nearest(found) {
		pair := proof.PairOf(t.Origin(race.First.At), t.Origin(race.Second.At))
		// A barrier that only a trial shows to be too weak is for the passes to strengthen.
		weak := t.Facts != s.facts && race.Fault != races.NoBarrier && t.Origin(race.Barrier) != 0
		if pair[0] == 0 || weak {
			continue
		}
		h := s.hazardOf(pair, race.Variable)
		if s.updates.holds(pair) {
			h.left = errUpdate
		}
		grown[h] = false
		if h.left == nil {
			grown[h], h.left = s.addRoutes(h, race, t)
		}
	}
	for _, h := range s.hazards { // A trial's barrier hides the race that it shows to be an update.
		if s.updates.holds(h.pair) {
			h.left = errUpdate
		}
	}
	return grown
}

// Beyond a flood of races, each access keeps only so many.
const flood, racesPerAccess = 4096, 3

// nearest returns some races, less the distant ones if they are a flood. A barrier
// between near accesses tends to order those too, and the next trial shows any that it does not.
func nearest(found []races.Race) (kept []*races.Race) {
	for i := range found {
		kept = append(kept, &found[i])
	}
	if len(kept) <= flood {
		return kept
	}
	distance := func(r *races.Race) spirv.Index { return max(r.First.At-r.Second.At, r.Second.At-r.First.At) }
	slices.SortStableFunc(kept, func(a, b *races.Race) int { return cmp.Compare(distance(a), distance(b)) })
	counts := map[spirv.Index]int{}
	return slices.DeleteFunc(kept, func(r *races.Race) bool {
		counts[r.Second.At]++
		return counts[r.Second.At] > racesPerAccess
	})
}

func (s *search) hazardOf(pair proof.Pair, variable string) *hazard {
	if s.byPair[pair] == nil {
		s.byPair[pair] = &hazard{pair: pair, variable: variable}
		s.hazards = append(s.hazards, s.byPair[pair])
	}
	return s.byPair[pair]
}

// addRoutes reports whether any of a race's is new, or else why it is beyond cure.
func (s *search) addRoutes(h *hazard, race *races.Race, t Trial) (news bool, left error) {
	switch {
	case len(race.Routes) == 0:
		return false, errNoRoute
	case race.Routes[0].AtOnce():
		return false, errAtOnce
	case race.First.Private || race.Second.Private:
		return false, errPrivate
	}
	anyBare := slices.ContainsFunc(race.Routes, func(r races.Route) bool { return r.Bare })
	for _, r := range race.Routes {
		if anyBare && !r.Bare { // Strengthening may do for that one.
			continue
		}
		course, ok := s.originOf(r.Course, t)
		if !ok {
			return false, errNoRoute
		}
		if err := s.incurable(course, r.Needs); err != nil {
			return false, err
		}
		news = h.add(course, r.Needs) || news
	}
	return news, nil
}

func (s *search) incurable(course interp.Course, needs spirv.Semantics) error {
	switch barrier := s.weakest(needs); {
	case s.inTwoArms(course):
		return errTwoArms
	case !s.profile.Allows(barrier, plan.DialectOf(s.program).Form(barrier)):
		return fmt.Errorf("they need %v, which the %v profile lacks; see --profile native", barrier, s.profile)
	}
	return nil
}

// add reports whether a route is new, or needs more than was known.
func (h *hazard) add(course interp.Course, needs spirv.Semantics) bool {
	i := slices.IndexFunc(h.routes, func(r *route) bool { return r.Equal(course) })
	if i < 0 {
		h.routes = append(h.routes, &route{Course: course, hazard: h, needs: needs})
		return true
	}
	known := h.routes[i].needs
	h.routes[i].needs |= needs
	return h.routes[i].needs != known
}

// blocked returns why some route has no point left, or nil.
func (h *hazard) blocked() error {
	for _, r := range h.routes {
		switch {
		case slices.ContainsFunc(r.cuts, func(p *point) bool { return p.safety != barred }):
		case r.capped:
			return errFarApart
		case len(r.cuts) == 0:
			return errNoPoint
		default:
			return slices.MinFunc(r.cuts, func(a, b *point) int { return cmp.Compare(a.nesting, b.nesting) }).obstacle
		}
	}
	return nil
}

// left returns the reason for each race that stays.
func (s *search) left(otherwise error) map[proof.Pair]error {
	left := map[proof.Pair]error{}
	for _, h := range s.hazards {
		if h.left != nil || h.racing {
			left[h.pair] = cmp.Or(h.left, otherwise)
		}
	}
	return left
}
