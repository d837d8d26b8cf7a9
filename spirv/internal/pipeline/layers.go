package pipeline

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/x448/float16"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// Combine returns settings in which the later ones beat the earlier, under
// whichever names they set a constant or an input of this module. Facts add up.
// The pipeline is nil for a module that cannot say what its names stand for.
func (pl *Pipeline) Combine(earlier, later settings.Options) settings.Options {
	all := earlier.Clone()
	if pl != nil {
		pl.dropAliases(&all, later)
	}
	for key, value := range later.Spec {
		all.Spec = settings.With(all.Spec, key, value)
		delete(all.SpecFloat, key)
	}
	for key, value := range later.SpecFloat {
		all.SpecFloat = settings.With(all.SpecFloat, key, value)
		delete(all.Spec, key)
	}
	for name, value := range later.Inputs {
		all.Inputs = settings.With(all.Inputs, name, value)
	}
	all.Assume = append(all.Assume, later.Assume...)
	all.LocalSize = cmp.Or(later.LocalSize, all.LocalSize)
	all.Dispatch = cmp.Or(later.Dispatch, all.Dispatch)
	all.SubgroupSize = cmp.Or(later.SubgroupSize, all.SubgroupSize)
	all.MaxShared = cmp.Or(later.MaxShared, all.MaxShared)
	all.Workgroup = cmp.Or(later.Workgroup, all.Workgroup)
	all.Uniforms = cmp.Or(later.Uniforms, all.Uniforms)
	all.Steps = cmp.Or(later.Steps, all.Steps)
	all.Backwards = all.Backwards || later.Backwards
	if later.HasFill() {
		all.BufferPattern, all.BufferValue = later.BufferPattern, later.BufferValue
	}
	return all
}

// dropAliases takes out what other settings also set.
func (pl *Pipeline) dropAliases(from *settings.Options, other settings.Options) {
	byName, ids := pl.specConstantsByName(), map[uint32]bool{}
	for _, key := range other.SpecKeys() {
		for _, c := range byName[key] {
			ids[c.ID] = true
		}
	}
	for _, key := range from.SpecKeys() {
		if slices.ContainsFunc(byName[key], func(c SpecConstant) bool { return ids[c.ID] }) {
			delete(from.Spec, key)
			delete(from.SpecFloat, key)
		}
	}
	inputs := map[string]bool{}
	for name := range other.Inputs {
		input, found := pl.Find(name)
		inputs[input.Name] = found
	}
	maps.DeleteFunc(from.Inputs, func(name string, _ int64) bool {
		input, _ := pl.Find(name)
		return inputs[input.Name]
	})
}

// Exactly returns the settings that give some constants these bits, and leave all others at their defaults.
func (pl *Pipeline) Exactly(bits map[uint32]uint64) settings.Options {
	opts := settings.Options{Spec: map[string]int64{}, SpecFloat: map[string]float64{}}
	seen := map[uint32]uint64{}
	var split []string
	for _, c := range SpecConstants(pl.p) {
		value, given := bits[c.ID]
		if !given {
			value = pl.Constants.Of(c.Def).Bits
		}
		key := strconv.FormatUint(uint64(c.ID), 10)
		switch shape := pl.Constants.Types.OfValue(c.Def); {
		case shape.Kind == types.Boolean:
			opts.Spec[key] = int64(min(value, 1))
		case shape.Kind == types.Integer:
			opts.Spec[key] = Read(value, shape)
		case !math.IsNaN(ReadFloat(value, shape)):
			opts.SpecFloat[key] = ReadFloat(value, shape)
		}
		if other, twice := seen[c.ID]; twice && other != value {
			split = append(split, key)
		}
		seen[c.ID] = value
	}
	// One value cannot stand for two constants with one id and different defaults.
	for _, key := range split {
		delete(opts.Spec, key)
		delete(opts.SpecFloat, key)
	}
	return opts
}

// ReadFloat returns the number that some bits are in a type of float, or NaN if that is no usual one.
func ReadFloat(bits uint64, s *types.Shape) float64 {
	if s.Kind != types.Float {
		return math.NaN()
	}
	switch s.Bits {
	case 16:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case 32:
		return float64(math.Float32frombits(uint32(bits)))
	case 64:
		return math.Float64frombits(bits)
	}
	return math.NaN()
}
