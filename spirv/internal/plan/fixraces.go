package plan

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/races"
)

// FixRaces strengthens each barrier that a run shows to be too weak, by no
// more than that run needs. It adds no barrier.
//
// It is sound because the new barrier covers the old. One that comes to wait
// for the whole workgroup must also meet the conditions of [Plan.Promote].
func (p *Plan) FixRaces(opts races.Options) {
	f := p.facts
	if f.Analyzable() != nil || len(p.drafts) == 0 {
		return
	}
	for _, race := range f.Races(opts).Races {
		if race.Fault == races.NoBarrier || race.Fault == races.PrivateAccess {
			continue
		}
		for _, at := range append([]spirv.Index{race.Barrier}, race.Alike...) {
			if d, to := p.cure(race, at); d != nil {
				p.change(d, to, "a run shows a race on "+race.Variable+" across it")
			}
		}
	}
}

// cure returns a barrier that a race crosses and what it should be, or nil if it must stay.
func (p *Plan) cure(race races.Race, at spirv.Index) (*draft, order.Sync) {
	d := p.draftAt(at)
	if d == nil || d.removed || p.understood(d.Sync) != nil {
		return nil, order.Sync{}
	}
	to := d.Join(order.Sync{Memory: spirv.Workgroup, Semantics: race.Needs})
	// A subgroup barrier that parts two invocations of one subgroup may stay one.
	if race.Fault == races.SubgroupOnly {
		if d.promotable() && p.promotion(d) != nil {
			return nil, order.Sync{}
		}
		to = promoted(to)
	}
	if d.Covers(to) || len(p.violations(d, to)) > 0 {
		return nil, order.Sync{}
	}
	return d, to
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
