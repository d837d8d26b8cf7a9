package main

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/batch"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/project"
	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/report"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
	"github.com/spirv-barrier/spirv-barrier/spirv/load"
)

// A unit is one module in one variant, which gets one report.
type unit struct {
	index  int // of its input
	member load.Member
	// alone is set if its input has no other.
	alone bool
	// uses holds the settings of each use that it stands for: one, unless the command takes each module once.
	uses []project.Variant
	policy
	// disagrees is set if its uses have different profiles or environments.
	disagrees bool
	// analysis is nil if the module is malformed.
	analysis *barrier.Analysis
	file     *report.File
	// output is where rewrite puts it.
	output output
	// save, if set, replaces files. A signal then ends the run only when all that was saved is reported.
	save func()
}

func (u *unit) module() project.Module {
	return project.Module{Path: u.file.Path, Member: u.file.Member, Variable: u.member.Variable}
}

// units iterates over those of an input.
func (r runner) units(index int) iter.Seq[*unit] {
	return func(yield func(*unit) bool) {
		input := r.inputs[index]
		_, common := r.project.Variants(project.Module{Path: input.Path})
		seen := map[string]bool{}
		for member := range input.Members(r.choose(common).env, r.maxSize) {
			if input.Included && errors.Is(member.Err, load.ErrNoModules) || r.onceEach && seen[member.Name] {
				continue
			}
			if member.Pipeline != nil {
				seen[member.Name] = true
			}
			all := r.uses(input, member)
			for _, uses := range all {
				u := &unit{
					index: index, member: member, alone: member.Name == "" && len(all) == 1,
					uses: uses,
					file: &report.File{Path: input.Path, Member: member.Name, Variant: uses[0].Name},
				}
				u.policy, u.disagrees = r.agree(uses)
				if !yield(u) {
					return
				}
			}
		}
	}
}

// uses returns the settings for each unit of a member. Those of the first use name the unit.
func (r runner) uses(input batch.Input, member load.Member) (all [][]project.Variant) {
	variants, common := r.project.Variants(project.Module{Path: input.Path, Member: member.Name, Variable: member.Variable})
	plain := project.Variant{Layers: common}
	switch {
	case r.onceEach:
		return [][]project.Variant{append([]project.Variant{plain}, variants...)}
	case member.Pipeline != nil: // The archive knows its variants.
		plain.Name = member.Pipeline.Hash
	case member.Err == nil:
		for _, variant := range variants {
			all = append(all, []project.Variant{variant})
		}
	}
	if all == nil {
		return [][]project.Variant{{plain}}
	}
	return all
}

// agree returns the policy of some uses, of which the first has only what applies to all.
func (s settings) agree(uses []project.Variant) (shared policy, disagree bool) {
	shared = s.choose(uses[0].Layers)
	for i, use := range uses[1:] {
		own := s.choose(use.Layers)
		disagree = disagree || i > 0 && (own.profile != shared.profile || own.env != shared.env)
		shared.profile, shared.env = own.profile, own.env
	}
	return shared, disagree
}

// choose applies some tables of the project file, but for what a flag has said.
func (s settings) choose(layers []*project.Settings) policy {
	c := s.policy
	for _, layer := range layers {
		if layer.Profile != nil && !s.given.profile {
			c.profile = *layer.Profile
		}
		if layer.Env != nil && !s.given.env {
			c.env = *layer.Env
		}
		if layer.Races != nil && !s.given.races {
			c.races = *layer.Races
		}
		c.disable = append(slices.Clip(c.disable), layer.Disable...)
	}
	return c
}

// runOptions returns what holds of every use that a unit stands for.
func (r runner) runOptions(u *unit, plain *barrier.Analysis) barrier.RunOptions {
	combine := func(use project.Variant) barrier.RunOptions { return r.combine(use.Layers, u.member.Pipeline, plain) }
	if len(u.uses) == 1 {
		return combine(u.uses[0])
	}
	options := combine(u.uses[1])
	for _, use := range u.uses[2:] {
		options = agreed(options, combine(use))
	}
	return options
}

// combine puts together some tables, what an archive has recorded, if anything, and the flags.
func (r runner) combine(tables []*project.Settings, recorded *load.Pipeline, plain *barrier.Analysis) barrier.RunOptions {
	if tables == nil && recorded == nil {
		return r.settings.run
	}
	var layers []barrier.RunOptions
	backwards := false
	for _, table := range tables {
		layer := table.Run
		if recorded != nil && r.onceEach { // Each of the archive's pipelines may beat these.
			layer.Spec, layer.SpecFloat, layer.SubgroupSize = nil, nil, 0
		}
		if table.Scheduled {
			backwards = layer.Backwards
		}
		layers = append(layers, layer)
	}
	if recorded != nil && !r.onceEach {
		exact := plain.Specialization(recorded.Spec)
		exact.SubgroupSize = recorded.SubgroupSize
		layers = append(layers, exact)
	}
	options := plain.Combine(append(layers, r.settings.run)...)
	options.Backwards = r.settings.run.Backwards || backwards && !r.given.schedule
	return options
}

// agreed returns what two sets of settings both say.
func agreed(a, b barrier.RunOptions) barrier.RunOptions {
	both := barrier.RunOptions{
		Spec: common(a.Spec, b.Spec), SpecFloat: common(a.SpecFloat, b.SpecFloat), Inputs: common(a.Inputs, b.Inputs),
		Assume: slices.DeleteFunc(slices.Clone(a.Assume), func(fact string) bool { return !slices.Contains(b.Assume, fact) }),
		// These only steer runs, so any will do.
		Workgroup: a.Workgroup, Uniforms: a.Uniforms, BufferPattern: a.BufferPattern, BufferValue: a.BufferValue,
		Backwards: a.Backwards, Steps: cmp.Or(a.Steps, b.Steps),
	}
	both.MaxShared = max(a.MaxShared, b.MaxShared) // No proof rests on it.
	if a.LocalSize == b.LocalSize {
		both.LocalSize = a.LocalSize
	}
	if a.Dispatch == b.Dispatch {
		both.Dispatch = a.Dispatch
	}
	if a.SubgroupSize == b.SubgroupSize {
		both.SubgroupSize = a.SubgroupSize
	}
	return both
}

func common[V comparable](a, b map[string]V) map[string]V {
	both := maps.Clone(a)
	maps.DeleteFunc(both, func(key string, value V) bool {
		other, found := b[key]
		return !found || other != value
	})
	return both
}
