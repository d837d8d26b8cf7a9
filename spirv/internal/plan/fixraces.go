package plan

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/races"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
)

// FixRaces strengthens each barrier that a run shows to be too weak, by no
// more than that run needs. It adds no barrier.
//
// It is sound because the new barrier covers the old. One that comes to wait
// for the whole workgroup must also meet the conditions of [Plan.Promote].
func (p *Plan) FixRaces(opts settings.Options) {
	f := p.facts.With(opts)
	if f.Analyzable() != nil || len(p.drafts) == 0 {
		return
	}
	for _, race := range f.Races().Races {
		if race.Fault == races.NoBarrier || race.Fault == races.PrivateAccess {
			continue
		}
		for _, at := range append([]spirv.Index{race.Barrier}, race.Alike...) {
			d := p.draftAt(at)
			if to, ok := p.cure(d, race); ok {
				p.change(d, to, "a run shows a race on "+race.Variable+" across it")
			}
		}
	}
}

// cure returns what a barrier that a race crosses should be, unless it must stay.
func (p *Plan) cure(d *draft, race races.Race) (to order.Sync, ok bool) {
	if d == nil || d.removed || p.understood(d.Sync) != nil {
		return to, false
	}
	needs := order.Sync{Memory: spirv.Workgroup, Semantics: race.Needs}
	to = p.meant(d).Join(needs)
	// A subgroup barrier that parts two invocations of one subgroup may stay one.
	if race.Fault == races.SubgroupOnly && d.promotable() {
		var err error
		if to, err = p.promotion(d, to); err != nil {
			return to, false
		}
	}
	return to, !d.Covers(to) && len(p.violations(d, to)) == 0
}

// Strengthened returns the weakest workgroup barrier that covers s and has
// some semantics too, as this module would write it: in the profile, where
// that has one. The zero order.Sync covers nothing.
func (d Dialect) Strengthened(s order.Sync, semantics spirv.Semantics, profile Profile) order.Sync {
	to := promoted(s.Join(order.Sync{Memory: spirv.Workgroup, Semantics: semantics}))
	if profile == Portable {
		to, _ = d.weakestCover(to)
	}
	return to
}
