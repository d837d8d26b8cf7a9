package divergence

import (
	"cmp"
	"maps"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// attempt is the runs of one shader under one specialization.
type attempt struct {
	*confirmer
	*trial.Series
	subgroupSize uint32
	// walk has the conditions on the way to the accused. It is nil if they could not be worked out.
	walk *lanes.Result
	// suspects holds the branches that the trails lead through, each with one of the instructions behind it.
	suspects map[spirv.Index]spirv.Index
	// innocent is set if all invocations are proved to stay together under this specialization.
	innocent bool
	// near holds the configurations that the last run suggests for those.
	near []interp.Config
}

const (
	// maxRounds is how often the trails are asked for the next suspects.
	maxRounds = 3
	// maxNear is how many of a run's suggestions are tried.
	maxNear    = 12
	randomRuns = 32
)

func (c *confirmer) start(shader slice.Shader) *attempt {
	series, obstacle := trial.New(shader, &c.budget)
	if obstacle != nil {
		return nil
	}
	a := &attempt{confirmer: c, Series: series}
	series.Wanted, series.Watch, series.Parting = c.wanted, a.watch, true
	return a
}

func (a *attempt) watch(run *interp.Run) (interp.Observer, func(*trial.Trial)) {
	return interp.Unobserved{}, func(t *trial.Trial) {
		a.Tried.add(run, t)
		for at, split := range a.Splits(run, t.Config) {
			_, known := a.Witnesses[at]
			if _, accused := slices.BinarySearch(a.accused, at); accused && !known {
				a.Witnesses[at] = split
			}
		}
		a.near = nil
		for _, hint := range a.hints(run) {
			a.near = append(a.near, trial.Hinted(t.Config, hint))
		}
	}
}

// hints returns a run's best for the suspects. Those for the buffers come
// first, as aiming cannot see to them, and among them those for an edge that is not yet taken.
func (a *attempt) hints(run *interp.Run) []interp.Hint {
	all := run.HintsAt(func(branch spirv.Index) bool { return a.suspects[branch] != 0 })
	rank := func(h interp.Hint) uint64 { return fold.Truth(a.Taken[h.Edge]) + 2*fold.Truth(h.Input != "") }
	slices.SortStableFunc(all, func(x, y interp.Hint) int { return cmp.Compare(rank(x), rank(y)) })
	seen := map[interp.Hint]bool{}
	all = slices.DeleteFunc(all, func(h interp.Hint) bool {
		h.Edge = 0
		again := seen[h]
		seen[h] = true
		return again
	})
	return all[:min(len(all), maxNear)]
}

func (a *attempt) usedSubgroups() bool {
	used := func(t *trial.Trial) bool { return t.Used&interp.FromSubgroup != 0 }
	return a.walk != nil && a.walk.UsesSubgroups || slices.ContainsFunc(a.Trials, used)
}

// explore tries what is likeliest to tell first, since a large shader gets only a few runs.
func (a *attempt) explore(subgroupSize uint32) {
	a.subgroupSize, a.suspects = subgroupSize, map[spirv.Index]spirv.Index{}
	a.findConditions()
	if a.walk != nil && len(a.walk.Arrivals) == 0 {
		a.innocent = true
		return
	}
	trails := a.Proof.Result
	for range maxRounds {
		fresh := a.addSuspects(trails)
		if fresh == nil || !a.wanted() {
			break
		}
		for _, branch := range fresh {
			a.aimAt(branch, a.suspects[branch], a.tryAround)
		}
		a.notePartings()
		trails = a.assuming()
	}
	for _, config := range a.Usual() {
		config.SubgroupSize = subgroupSize
		a.tryAround(config)
	}
	a.aimAtAll()
	a.notePartings()
	if a.wanted() && slices.Contains(a.assuming().Verdicts, uniform.Divergent) {
		a.FollowHints(uneven)
		a.notePartings()
	}
	if len(a.Witnesses) > 0 && a.forks == nil {
		a.forks = a.walk
	}
}

// aimAtAll parts invocations at the other branches too, since values differ where those do.
func (a *attempt) aimAtAll() {
	if a.walk == nil {
		return
	}
	branches := slices.Sorted(maps.Keys(a.walk.Forks))
	for _, site := range a.accused[:min(len(a.accused), maxNear)] {
		for _, branch := range branches {
			a.aimAt(branch, site, a.tryMixed)
		}
	}
}

// tryMixed runs a configuration with a few fillings of the buffers.
func (a *attempt) tryMixed(config interp.Config) {
	for seed := range int64(3) {
		config.Fill = interp.Fill{Kind: interp.FillRandom, Value: seed}
		a.Try(config, 0)
	}
}

// sample runs small random inputs.
func (a *attempt) sample(subgroupSize uint32) {
	for range randomRuns {
		a.seeds++
		config := a.Random(a.seeds)
		config.SubgroupSize = subgroupSize
		a.Try(config, 0)
	}
	a.notePartings()
}

func (a *attempt) findConditions() {
	config := a.config(a.Source)
	config.Slice, config.SubgroupSize, config.Budget = a.slice, a.subgroupSize, trial.Work(a.budget.Left/4)
	a.walk = nil
	if _, sized := config.Sized(); !sized || !a.wanted() {
		return
	}
	walk, failure := lanes.Walk(config)
	a.budget.Charge(walk.Work)
	if failure == nil {
		a.walk = walk
	}
}

// addSuspects returns those of some trails that are new.
func (a *attempt) addSuspects(trails *uniform.Result) (fresh []spirv.Index) {
	const maxTrails = 64
	for i, left := 0, maxTrails; i < len(trails.Sites) && left > 0; i++ {
		site := trails.Sites[i]
		if _, shown := a.Witnesses[site]; shown || trails.Verdicts[i] != uniform.Divergent {
			continue
		}
		left--
		for _, branch := range trails.Trail(i).Branches {
			if a.suspects[branch] == 0 {
				a.suspects[branch], fresh = site, append(fresh, branch)
			}
		}
	}
	return fresh
}

func (a *attempt) notePartings() {
	never, did := a.Partings(a.Taken)
	for _, branch := range never {
		a.NeverParted[branch] = true
	}
	for _, branch := range did {
		a.parted[branch] = true
	}
}

// tryAround runs a configuration, and then those that bring the suspects' conditions to their edge.
func (a *attempt) tryAround(config interp.Config) {
	if a.Try(config, 0) == nil {
		return
	}
	tries := append(uneven(config), a.near...)
	for _, other := range tries {
		if a.Try(other, 0) == nil {
			continue
		}
		for _, mixed := range uneven(other) {
			a.Try(mixed, 0)
		}
	}
}

// uneven returns the configurations like one whose buffers hold one value, but in which only some scalars do.
func uneven(config interp.Config) []interp.Config {
	if config.Fill.Kind != interp.FillConstant {
		return nil
	}
	half, few := config, config
	half.Fill.Kind, few.Fill.Kind = interp.FillHalf, interp.FillFew
	return []interp.Config{half, few}
}

// aimAt runs inputs that take two lanes to a branch, send them different ways, and take one on to a site.
func (a *attempt) aimAt(branch, site spirv.Index, try func(interp.Config)) {
	if a.walk == nil || a.walk.Arrivals[site] == nil || a.budget.Solving <= 0 {
		return
	}
	for _, fork := range a.walk.Forks[branch] {
		for _, goal := range a.goals(fork, a.walk.Arrivals[site]) {
			if _, shown := a.Witnesses[site]; shown || !a.wanted() {
				return
			}
			config, outcome := trial.Solve(&a.budget, a.walk, goal)
			if outcome == trial.Missed {
				continue
			}
			config.SubgroupSize = a.subgroupSize
			before := len(a.Trials)
			try(config)
			// Such inputs should part the two, unless a run with them has ended without that.
			ran := len(a.Trials) > before
			if outcome == trial.Exactly && (ran && !a.Trials[before].Finished || !ran && !a.wanted()) {
				a.parted[branch] = true
			}
			break
		}
	}
}

func (a *attempt) goals(fork lanes.Fork, arrival *lanes.Arrival) (all []trial.Goal) {
	for _, pair := range lanePairs(fork) {
		for _, arriving := range pair {
			if !arrival.Mask.Has(arriving) {
				continue
			}
			goal := trial.Goal{Negatives: true, Wishes: []trial.Wish{
				{Lane: pair[0], Condition: fork.Condition}, {Lane: pair[1], Condition: a.walk.Not(fork.Condition)},
			}}
			goal.Reach(fork.Guards, pair[0])
			goal.Reach(fork.Guards, pair[1])
			goal.Reach(arrival.Guards, arriving)
			all = append(all, goal)
		}
	}
	return all
}

// lanePairs lists a few for which a condition may be true in the first and false in the second.
func lanePairs(fork lanes.Fork) (pairs [][2]int) {
	holds, fails := slices.Collect(fork.MayHold.All()), slices.Collect(fork.MayFail.All())
	first, last := func(of []int) int { return of[0] }, func(of []int) int { return of[len(of)-1] }
	second := func(of []int) int { return of[min(1, len(of)-1)] }
	for _, pair := range [][2]int{
		{first(holds), last(fails)}, {last(holds), first(fails)}, {first(holds), second(fails)}, {second(holds), first(fails)},
	} {
		if pair[0] != pair[1] && !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
