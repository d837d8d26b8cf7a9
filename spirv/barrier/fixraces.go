package barrier

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/races"
)

// FixRaces strengthens each barrier that a run shows to be too weak, by no
// more than that run needs. It adds no barrier.
//
// It is sound because the new barrier covers the old. One that comes to wait
// for the whole workgroup must also meet the conditions of [Plan.Promote].
func (p *Plan) FixRaces(opts RunOptions) {
	f := p.analysis.facts()
	if f.Analyzable() != nil || len(p.drafts) == 0 {
		return
	}
	for _, race := range f.Races(races.Options(opts)).Races {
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
func (p *Plan) cure(race races.Race, at spirv.Index) (*draft, Sync) {
	i, ok := slices.BinarySearchFunc(p.drafts, at, func(d draft, at spirv.Index) int { return cmp.Compare(d.At, at) })
	if !ok || p.drafts[i].removed || p.understood(p.drafts[i].Sync) != nil {
		return nil, Sync{}
	}
	d := &p.drafts[i]
	to := d.join(Sync{Memory: spirv.Workgroup, Semantics: race.Needs})
	// A subgroup barrier that parts two invocations of one subgroup may stay one.
	if race.Fault == races.SubgroupOnly {
		if d.promotable() && p.promotion(d) != nil {
			return nil, Sync{}
		}
		to = promoted(to)
	}
	if d.Covers(to) || len(p.violations(d, to)) > 0 {
		return nil, Sync{}
	}
	return d, to
}

// Strengthened returns the weakest workgroup barrier that covers s and has
// some semantics too, as this module would write it: in the profile, where
// that has one. The zero Sync covers nothing.
func (a *Analysis) Strengthened(s Sync, semantics spirv.Semantics, profile Profile) Sync {
	to := promoted(s.join(Sync{Memory: spirv.Workgroup, Semantics: semantics}))
	d := a.dialect()
	for f := WorkgroupForm; f <= StorageWorkgroupForm && profile == Portable; f++ {
		form := f.sync(d.device)
		if form.Semantics |= to.Semantics & d.extra; form.Covers(to) {
			return form
		}
	}
	return to
}
