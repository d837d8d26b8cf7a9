package plan

import (
	"fmt"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
)

// Options turns on the passes that do not always run.
type Options struct {
	Prune, Promote, AllowWeaken, FixRaces bool
}

// pass is a row of the table. The comment on each says why its changes are sound.
type pass struct {
	name string // users see it in reports: never rename it
	when func(*Plan, Options) bool
	run  func(*Plan, Options)
}

// passes is in the order in which they run. Repairs come first, so that the
// others see what a barrier was meant to do. Conform comes last, since it also
// records what is left outside the profile.
var passes = []pass{
	{
		name: "repair",
		when: always,
		run:  func(p *Plan, _ Options) { p.Repair() },
	},
	{
		name: "fuse",
		// The native profile has fences. There, only promotion is a reason to be rid of them.
		when: func(p *Plan, o Options) bool { return p.profile != Native || o.Promote },
		run:  func(p *Plan, _ Options) { p.Fuse() },
	},
	{
		name: "fix-races",
		when: func(_ *Plan, o Options) bool { return o.FixRaces },
		run:  func(p *Plan, _ Options) { p.FixRaces(settings.Options{}) },
	},
	{
		name: "prune",
		when: func(_ *Plan, o Options) bool { return o.Prune },
		run:  func(p *Plan, _ Options) { p.Prune() },
	},
	{
		name: "promote",
		when: func(_ *Plan, o Options) bool { return o.Promote },
		run:  func(p *Plan, _ Options) { p.Promote() },
	},
	{
		name: "conform",
		when: always,
		run:  func(p *Plan, o Options) { p.Conform(o.AllowWeaken) },
	},
}

func always(*Plan, Options) bool { return true }

// maxRounds is far more than real shaders take, which is two or three.
const maxRounds = 32

// Settle runs the passes in rounds, since one change can make way for another,
// and returns the plan of the round that had nothing to do.
//
// After any other round, apply makes its changes and returns the facts of the
// new module, or nil if they cancel out. Without apply the rounds go on with
// the one draft, which is how check learns what rewrite would do.
func (p *Plan) Settle(opts Options, apply func(*Plan) (*facts.Cache, error)) (*Plan, error) {
	for range maxRounds {
		if !p.round(opts) {
			return p, nil
		}
		if apply == nil {
			continue
		}
		next, err := apply(p)
		if next == nil || err != nil {
			return p, err
		}
		p = New(next, p.profile, p.record)
	}
	return p, fmt.Errorf("the barriers were still changing after %d rounds", maxRounds)
}

// round runs each pass once, and reports whether any decided anything.
func (p *Plan) round(opts Options) bool {
	before := p.decisions
	p.weakens = p.profile == WGSL && opts.AllowWeaken
	for _, pass := range passes {
		if pass.when(p, opts) {
			p.pass = pass.name
			pass.run(p, opts)
		}
	}
	p.pass = ""
	return p.decisions > before
}
