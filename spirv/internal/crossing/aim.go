package crossing

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
)

// walkWork is about 5 ms of a walk's.
const walkWork = 1 << 19

// guide learns from a walk what conditions lie on the way to each access.
type guide struct {
	*survey
	walk *lanes.Result
	// accesses holds the first that each site makes, and listed those sites.
	accesses []*lanes.Access
	listed   map[spirv.Index]bool
}

// newGuide returns nil if the walk does not get to an access.
func (s *search) newGuide() *guide {
	g := &guide{survey: s.survey, listed: map[spirv.Index]bool{}}
	changes := func(_ spirv.Inst, a memory.Access) lanes.Change {
		if a.Classes&^memory.DeviceMemory != 0 || s.mayBeWritten(a) {
			return lanes.Settled
		}
		return lanes.Constant
	}
	// What a walk has seen before it gives up serves as well for an aim.
	g.walk, _ = lanes.Walk(lanes.Config{
		Shader: s.Source, SubgroupSize: s.subgroupSize, Changes: changes, Watcher: g, MaxTrips: 2, Budget: walkWork,
	})
	if len(g.accesses) == 0 {
		return nil
	}
	return g
}

// Start implements [lanes.Watcher], as do the next five.
func (*guide) Start(*lanes.Result) {}

func (g *guide) Needs(in spirv.Inst, a memory.Access) spirv.Semantics {
	if !g.sites[in.Index()] || g.listed[in.Index()] {
		return 0
	}
	return a.Classes & memory.DeviceMemory
}

func (*guide) AllNeeds() spirv.Semantics { return memory.DeviceMemory }

func (*guide) Orders(in spirv.Inst) order.Sync { return order.Read(in) }

func (*guide) Meet(lanes.Pair) {}

func (g *guide) Made(a *lanes.Access) {
	if !g.listed[a.At] {
		g.listed[a.At], g.accesses = true, append(g.accesses, a)
	}
}

// aim returns roomy inputs with which the farthest workgroup of a layout makes an access, and for a read a write too.
// An input that decides a branch is taken for a size, and starts at the number of workgroups, which it may well be.
func (g *guide) aim(budget *trial.Budget, l layout, target *lanes.Access, variant int) interp.Config {
	targets := []*lanes.Access{target}
	writesIt := func(a *lanes.Access) bool { return a.Mode.Is(memory.Write) && a.Root == target.Root }
	if i := slices.IndexFunc(g.accesses, writesIt); i >= 0 && !writesIt(target) {
		targets = append(targets, g.accesses[i])
	}
	goal := trial.Goal{Workgroup: new(l.farthest())}
	goal.Start = func(name string) int64 {
		if g.walk.Compared(name) {
			return int64(len(l.groups))
		}
		return trial.Roomy(name, variant)
	}
	for _, a := range targets {
		goal.Reach(a.Guards, a.Mask.First())
	}
	few := goal
	for _, a := range targets { // The more lanes take part, the more a run shows.
		goal.Reach(a.Guards, a.Mask.Last())
	}
	config, outcome := trial.Solve(budget, g.walk, goal)
	if outcome == trial.Missed {
		config, _ = trial.Solve(budget, g.walk, few)
	}
	config.Uniforms = int64(len(l.groups))
	return config
}
