// Package pipeline applies what the user has said to one module: it finds the
// constants and the inputs that the settings name.
package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/assume"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// Pipeline is a sound module under some settings. A setting that names nothing
// in it is passed over, as it may be meant for another.
type Pipeline struct {
	Options   settings.Options
	Constants *fold.Constants
	// Pinned holds the values of inputs, by [Input.Name].
	Pinned map[string]int64
	// Facts has those that apply. They name inputs by [Input.Name] and constants by [SpecName].
	Facts *assume.Facts
	// Applied holds the settings that name something in the module.
	Applied settings.Options
	// Err says why the settings do not suit the module. The pipeline then has none.
	Err error

	p      *program.Program
	inputs *catalogue
}

// New applies settings to a module.
func New(p *program.Program, opts settings.Options) *Pipeline {
	pl := &Pipeline{Options: opts, p: p, Pinned: map[string]int64{}, Facts: new(assume.Facts)}
	if err := pl.apply(); err != nil {
		pl = New(p, settings.Options{})
		pl.Err = err
	}
	return pl
}

func (pl *Pipeline) apply() error {
	opts := &pl.Options
	if err := opts.Check(); err != nil {
		return err
	}
	pl.Applied.SubgroupSize, pl.Applied.LocalSize = opts.SubgroupSize, opts.LocalSize
	pl.Applied.Dispatch = opts.Dispatch
	spec, err := pl.specialize()
	if err != nil {
		return err
	}
	pl.Constants = fold.New(pl.p, spec)
	if opts.LocalSize != [3]uint32{} {
		if pl.Constants, err = pl.Constants.Resized(opts.LocalSize); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(opts.Inputs)) {
		for _, input := range pl.findAll(name) {
			if err := pl.pin(input, opts.Inputs[name]); err != nil {
				return err
			}
			pl.Applied.Inputs = settings.With(pl.Applied.Inputs, name, opts.Inputs[name])
		}
	}
	return pl.assume()
}

func (pl *Pipeline) pin(input Input, value int64) error {
	bits := input.Shape.Bits
	if input.Shape.Kind == types.Integer && bits < 64 && (value>>bits > 0 || value>>(bits-1) < -1) {
		return fmt.Errorf("--input gives %d to %s, which has only %d bits", value, input.Name, bits)
	}
	if other, twice := pl.Pinned[input.Name]; twice && other != value {
		return fmt.Errorf("--input gives %s both %d and %d", input.Name, other, value)
	}
	pl.Pinned[input.Name] = value
	return nil
}

// With returns the pipeline with other constants.
func (pl *Pipeline) With(constants *fold.Constants) *Pipeline {
	other := *pl
	other.Constants = constants
	return &other
}

// Guess returns the pipeline with a value for a specialization constant that the user did not give.
func (pl *Pipeline) Guess(id uint32, value uint64) *Pipeline {
	guess := fold.Number{Int: value, Float: float64(int64(value)), Guessed: true}
	return pl.With(pl.Constants.With(settings.With(pl.Constants.Specialization(), id, guess)))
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

// SpecName is the name by which a fact speaks of a constant.
func SpecName(id uint32) string { return "spec[" + strconv.FormatUint(uint64(id), 10) + "]" }

// specConstantsByName finds them by their names and by their ids in decimal.
func (pl *Pipeline) specConstantsByName() map[string][]SpecConstant {
	byName := map[string][]SpecConstant{}
	for _, c := range SpecConstants(pl.p) {
		byName[c.Name] = append(byName[c.Name], c)
		byName[strconv.FormatUint(uint64(c.ID), 10)] = []SpecConstant{c}
		byName[SpecName(c.ID)] = []SpecConstant{c}
	}
	return byName
}

func (pl *Pipeline) specialize() (fold.Specialization, error) {
	keys := pl.Options.SpecKeys()
	if len(keys) == 0 {
		return nil, nil
	}
	byName, spec := pl.specConstantsByName(), fold.Specialization{}
	for _, key := range keys {
		integer, isInteger := pl.Options.Spec[key]
		value := fold.Number{Int: uint64(integer), Float: float64(integer)}
		if float := pl.Options.SpecFloat[key]; !isInteger {
			value = fold.Number{Int: uint64(int64(float)), Float: float}
		}
		for _, c := range byName[key] {
			if !isInteger && value.Float != float64(int64(value.Int)) && c.Def.Type().Op() != grammar.OpTypeFloat {
				return nil, fmt.Errorf("--spec gives %g to constant %d, which is no float", value.Float, c.ID)
			}
			if other, twice := spec[c.ID]; twice && other != value {
				return nil, fmt.Errorf("--spec gives constant %d both %g and %g", c.ID, other.Float, value.Float)
			}
			spec[c.ID] = value
			if isInteger {
				pl.Applied.Spec = settings.With(pl.Applied.Spec, key, integer)
			} else {
				pl.Applied.SpecFloat = settings.With(pl.Applied.SpecFloat, key, value.Float)
			}
		}
	}
	return spec, nil
}
