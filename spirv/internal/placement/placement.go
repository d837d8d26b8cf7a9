// Package placement decides where missing barriers go.
//
// A race comes with the routes by which a run had its two accesses meet. A
// barrier that the whole workgroup passes on such a route orders them as the
// program has them, so the task is to cut every route with few points.
//
//   - points.go finds where a barrier can stand, and routes.go which of those points cut a route.
//   - safety.go says whether the workgroup can wait at a point.
//   - cover.go chooses among them, and thin.go drops what the proof can do without.
//   - hazards.go keeps the races, and tells those that no barrier can cure.
//     arms.go and updates.go each know one kind of those.
//   - origins.go takes a route back from a trial to the module.
//
// A run does not show every race, so each choice is tried, and made again from
// the start with the routes that the trial adds.
package placement

import (
	"errors"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/plan"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
)

// Barrier is one to be inserted.
type Barrier struct {
	// Before is the instruction that it stands ahead of.
	Before spirv.Index
	Sync   order.Sync
	// Splits is set if a varying branch has to be split around it.
	Splits bool
	// Orders holds the races that it is there for.
	Orders []Race
	// Capped is set if, for each of them, the search looked at only some of the points that would do.
	Capped bool
}

// Race is two accesses, in the order of the program.
type Race struct {
	First, Second spirv.Index
	Variable      string
}

// Trial is the module with some barriers inserted.
type Trial struct {
	Facts *facts.Cache
	// Origin returns the instruction that one of the trial's came from, or 0 for a new one.
	Origin func(spirv.Index) spirv.Index
}

// added returns the barriers that are new, in order.
func (t Trial) added() (added []spirv.Index) {
	for _, site := range t.Facts.Program().Barriers {
		if t.Origin(site.At) == 0 {
			added = append(added, site.At)
		}
	}
	return added
}

// behind returns the origin of the instruction that a new barrier stands ahead of.
func (t Trial) behind(barrier spirv.Index) spirv.Index {
	at := barrier + 1
	for t.Origin(at) == 0 { // The function's end is not new.
		at++
	}
	return t.Origin(at)
}

// Try inserts barriers, which are in module order, into the module as it first was.
type Try func([]Barrier) (Trial, error)

// Result is the barriers to insert, and why each race is left that they do not cure.
type Result struct {
	Barriers []Barrier
	Left     map[proof.Pair]error
}

const (
	// maxRuns bounds the trials that are searched for races. Real shaders take one or two.
	maxRuns = 6
	// maxFailures bounds those that are dropped ahead of that search.
	maxFailures = 6
	// maxSuspects bounds the splits that are tried alone, to learn which of them cannot be made.
	maxSuspects = 8
)

var errCapped = errors.New("the search used up its trials")

// search is the state of [Find].
type search struct {
	*layout
	facts   *facts.Cache
	profile plan.Profile
	try     Try

	hazards []*hazard // in the order of their discovery
	byPair  map[proof.Pair]*hazard
	updates updates
}

// Find returns the barriers that cure the races of a module, which must be [facts.Cache.Analyzable].
//
// Inserting them is sound because a barrier only takes schedules away, as long
// as the workgroup can wait at it. That is proved of each, in the module that has them all.
func Find(f *facts.Cache, profile plan.Profile, try Try) Result {
	if len(f.Races().Races) == 0 {
		return Result{}
	}
	s := &search{layout: newLayout(f), facts: f, profile: profile, try: try, byPair: map[proof.Pair]*hazard{}}
	s.updates = newUpdates()
	s.learn(Trial{f, func(at spirv.Index) spirv.Index { return at }})
	s.weighOpenPairs(f.Races().Open)
	var accepted []Barrier
	var tried Trial // with those
	for runs, failures := 0, 0; runs < maxRuns && failures < maxFailures; {
		chosen := s.cover()
		barriers := s.describe(chosen)
		if len(barriers) == 0 || slices.EqualFunc(barriers, accepted, sameBarrier) {
			return Result{s.thin(barriers, tried), s.left(errUnordered)}
		}
		trial, err := s.attempt(chosen, barriers)
		if err != nil {
			failures++
			continue
		}
		runs++
		accepted, tried = barriers, trial
		if s.learn(trial) {
			s.learnInStep(trial)
		}
	}
	return Result{accepted, s.left(errCapped)}
}

func sameBarrier(a, b Barrier) bool { return a.Before == b.Before && a.Sync == b.Sync }

func (s *search) describe(chosen []*choice) []Barrier {
	barriers := make([]Barrier, len(chosen))
	for i, c := range chosen {
		b := Barrier{Before: c.at, Sync: s.weakest(c.needs), Splits: c.safety == guarded, Capped: true}
		listed := map[*hazard]bool{}
		for _, r := range c.serves {
			b.Capped = b.Capped && r.capped
			if !listed[r.hazard] {
				listed[r.hazard] = true
				b.Orders = append(b.Orders, Race{last(r.From), last(r.To), r.hazard.variable})
			}
		}
		barriers[i] = b
	}
	return barriers
}

func last(chain []spirv.Index) spirv.Index { return chain[len(chain)-1] }

// weakest returns the weakest barrier with some semantics, in the profile if that has one.
func (s *search) weakest(needs spirv.Semantics) order.Sync {
	return plan.DialectOf(s.program).Strengthened(order.Sync{}, needs, s.profile)
}

// attempt makes a trial and proves that the workgroup can wait at its new
// barriers. If that fails, it bars some of the points, so that the next choice differs.
func (s *search) attempt(chosen []*choice, barriers []Barrier) (Trial, error) {
	trial, err := s.try(barriers)
	if err != nil {
		s.blameSplits(chosen, barriers, err)
		return trial, err
	}
	obstacles := obstaclesIn(trial)
	if len(obstacles) == 0 {
		return trial, nil
	}
	blamed := false
	for _, c := range chosen {
		if obstacle := obstacles[c.at]; obstacle != nil {
			c.bar(obstacle)
			blamed = true
		}
	}
	if !blamed { // A split has moved what stood behind the barrier.
		s.blameSplits(chosen, barriers, errUnproved)
	}
	return trial, errUnproved
}

// blameSplits bars the splits that fail alone, or else all of them, or else every point.
func (s *search) blameSplits(chosen []*choice, barriers []Barrier, err error) {
	var suspects []int
	for i, b := range barriers {
		if b.Splits {
			suspects = append(suspects, i)
		}
	}
	if len(suspects) == 0 {
		for _, c := range chosen {
			c.bar(err)
		}
		return
	}
	blamed := false
	if len(suspects) > 1 && len(suspects) <= maxSuspects {
		for _, i := range suspects {
			if _, err := s.try(barriers[i : i+1]); err != nil {
				chosen[i].bar(err)
				blamed = true
			}
		}
	}
	if blamed {
		return
	}
	for _, i := range suspects {
		chosen[i].bar(err)
	}
}
