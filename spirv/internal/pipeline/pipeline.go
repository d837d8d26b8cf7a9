// Package pipeline applies what the user has said to one module: it finds the
// constants and the inputs that the settings name.
package pipeline

import (
	"maps"
	"slices"
	"strconv"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
)

// Pipeline is a sound module under some settings. A setting that names nothing
// in it is passed over, as it may be meant for another.
type Pipeline struct {
	Options   settings.Options
	Constants *fold.Constants
	// Pinned holds the values of inputs, by [Input.Name].
	Pinned map[string]int64
	// Applied holds the settings that name something in the module.
	Applied settings.Options

	p      *program.Program
	inputs *catalogue
}

// New applies settings to a module.
func New(p *program.Program, opts settings.Options) *Pipeline {
	pl := &Pipeline{Options: opts, p: p, Pinned: map[string]int64{}}
	pl.Applied.SubgroupSize = opts.SubgroupSize
	pl.Constants = fold.New(p, pl.specialize())
	for _, name := range slices.Sorted(maps.Keys(opts.Inputs)) {
		if input, found := pl.Find(name); found {
			pl.Pinned[input.Name] = opts.Inputs[name]
			pl.Applied.Inputs = settings.With(pl.Applied.Inputs, name, opts.Inputs[name])
		}
	}
	return pl
}

// SpecConstant is a constant that the application can set.
type SpecConstant struct {
	Def  spirv.Inst
	ID   uint32
	Name string // may be empty
}

// SpecConstants lists a module's. Several may have one id.
func SpecConstants(p *program.Program) (all []SpecConstant) {
	for in := range p.Range(0, p.Globals) {
		switch in.Op() {
		case grammar.OpSpecConstant, grammar.OpSpecConstantTrue, grammar.OpSpecConstantFalse:
			if d := p.Decorations(in.Result()); d.Is(program.HasSpecID) {
				all = append(all, SpecConstant{in, d.SpecID, p.Name(in.Result())})
			}
		}
	}
	return all
}

func (pl *Pipeline) specialize() fold.Specialization {
	keys := pl.Options.SpecKeys()
	if len(keys) == 0 {
		return nil
	}
	ids := map[string][]uint32{}
	for _, c := range SpecConstants(pl.p) {
		ids[c.Name] = append(ids[c.Name], c.ID)
		ids[strconv.FormatUint(uint64(c.ID), 10)] = []uint32{c.ID}
	}
	spec := fold.Specialization{}
	for _, key := range keys {
		for _, id := range ids[key] {
			if value, ok := pl.Options.Spec[key]; ok {
				spec[id] = fold.Number{Int: uint64(value), Float: float64(value)}
				pl.Applied.Spec = settings.With(pl.Applied.Spec, key, value)
			} else {
				float := pl.Options.SpecFloat[key]
				spec[id] = fold.Number{Int: uint64(int64(float)), Float: float}
				pl.Applied.SpecFloat = settings.With(pl.Applied.SpecFloat, key, float)
			}
		}
	}
	return spec
}
