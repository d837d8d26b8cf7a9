package rewrite

import "github.com/spirv-barrier/spirv-barrier/spirv/barrier"

// pass is a row of the table. It reads one immutable module through the plan
// and changes the plan's draft. The comment on each of the plan's steps says
// why its changes are sound.
type pass struct {
	name string // users see it in reports: never rename it
	when func(Options) bool
	run  func(*barrier.Plan, Options)
}

// passes is in the order in which they run. Repairs come first, so that the
// others see what a barrier was meant to do. Conform comes last, since it also
// records what is left outside the profile.
var passes = []pass{
	{
		"repair", always,
		func(p *barrier.Plan, _ Options) { p.Repair() },
	},
	{
		// The native profile has fences. There, only promotion is a reason to be rid of them.
		"fuse", func(o Options) bool { return o.Profile != barrier.Native || o.Promote },
		func(p *barrier.Plan, _ Options) { p.Fuse() },
	},
	{
		"fix-races", func(o Options) bool { return o.FixRaces },
		func(p *barrier.Plan, o Options) { p.FixRaces(o.Run) },
	},
	{
		"prune", func(o Options) bool { return o.Prune },
		func(p *barrier.Plan, _ Options) { p.Prune() },
	},
	{
		"promote", func(o Options) bool { return o.Promote },
		func(p *barrier.Plan, _ Options) { p.Promote() },
	},
	{
		"conform", always,
		func(p *barrier.Plan, o Options) { p.Conform(o.AllowWeaken) },
	},
}

func always(Options) bool { return true }
