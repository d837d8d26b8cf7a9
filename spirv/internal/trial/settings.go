package trial

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/assume"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
)

var patterns = [...]string{
	interp.FillIndex: settings.IndexPattern, interp.FillRandom: settings.RandomPattern, interp.FillConstant: "",
	interp.FillHalf: settings.HalfPattern, interp.FillFew: settings.FewPattern,
}

// FillOf returns the fill of settings that have one.
func FillOf(o *settings.Options) interp.Fill {
	kind := interp.FillKind(slices.Index(patterns[:], o.BufferPattern))
	return interp.Fill{Kind: kind, Value: *cmp.Or(o.BufferValue, new(int64))}
}

// obey brings a configuration into line with the user's settings, unless it finds no way to.
func (s *Series) obey(c interp.Config) (obedient interp.Config, ok bool) {
	pl := s.Source.Pipeline
	o := &pl.Options
	c.Backwards = c.Backwards || o.Backwards
	c.Workgroup = *cmp.Or(o.Workgroup, &c.Workgroup)
	for axis, count := range o.Dispatch {
		c.Workgroup[axis] = min(c.Workgroup[axis], count-1) // Without a dispatch, that wraps to no limit.
	}
	c.ZeroCounters = c.ZeroCounters || s.HandOffs
	if s.waits && c.Others == nil {
		c.Others = s.company(c)
	}
	if o.Uniforms != nil {
		c.Uniforms, c.Inputs = *o.Uniforms, nil
	}
	if o.HasFill() {
		c.Fill = FillOf(o)
	}
	if len(pl.Facts.All) == 0 {
		return c, true
	}
	wanted := func(name string) int64 {
		if value, named := c.Inputs[name]; named {
			return value
		}
		return c.Uniforms
	}
	fixed := settings.With(pl.SpecValues(), assume.SubgroupSize, int64(c.SubgroupSize))
	values, ok := pl.Facts.Obey(wanted, fixed)
	maps.DeleteFunc(values, func(name string, _ int64) bool {
		_, isFixed := fixed[name]
		return isFixed
	})
	inputs := map[string]int64{}
	maps.Copy(inputs, c.Inputs)
	maps.Copy(inputs, values)
	c.Inputs = inputs
	return c, ok
}

// maxNamed is how many inputs are clearer by name than by their common value.
const maxNamed = 6

// Replay returns the settings that make a run again: the user's, and those of its inputs that decided anything.
func (s *Series) Replay(run *interp.Run, config interp.Config) settings.Options {
	pl := s.Source.Pipeline
	o := settings.Options{
		Spec: map[string]int64{}, SpecFloat: map[string]float64{}, Inputs: map[string]int64{},
		LocalSize: pl.Options.LocalSize, Dispatch: pl.Options.Dispatch,
		Assume: pl.Applied.Assume, Steps: pl.Options.Steps,
		Backwards: config.Backwards && run.Used&interp.FromSchedule != 0,
	}
	for id, value := range pl.Constants.Specialization() {
		key := strconv.FormatUint(uint64(id), 10)
		if float64(int64(value.Int)) == value.Float {
			o.Spec[key] = int64(value.Int)
		} else {
			o.SpecFloat[key] = value.Float
		}
	}
	if run.Used&interp.FromSubgroup != 0 {
		o.SubgroupSize = config.SubgroupSize
	}
	if run.Used&interp.FromGroup != 0 && config.Workgroup != [3]uint32{} { // the first is run first anyway
		o.Workgroup = &config.Workgroup
	}
	if fill := config.Fill; run.Used&interp.FromBuffer != 0 {
		o.BufferPattern = patterns[fill.Kind]
		if fill.Kind >= interp.FillConstant || fill.Value != 0 {
			o.BufferValue = &fill.Value
		}
	}
	unused := func(in interp.Input) bool { return run.Used&in.Taint == 0 }
	inputs := slices.DeleteFunc(slices.Clone(run.Inputs), unused)
	if len(inputs) > maxNamed {
		o.Uniforms = &config.Uniforms
	}
	for _, in := range inputs {
		if in.Value != config.Uniforms || in.Taint == interp.FromGiven || o.Uniforms == nil {
			o.Inputs[in.Name] = in.Value
		}
	}
	return o
}

// Split is an instruction that a run saw only some invocations reach.
type Split struct {
	Arrives, Missing [3]uint32
	Elsewhere        spirv.Index // where Missing waits, or 0 if it has ended
	Used             settings.Options
}

// Splits returns those of a run.
func (s *Series) Splits(run *interp.Run, config interp.Config) map[spirv.Index]Split {
	if len(run.Divergences) == 0 {
		return nil
	}
	all, used := map[spirv.Index]Split{}, s.Replay(run, config)
	for at, d := range run.Divergences {
		all[at] = Split{s.LocalID(d.Arrives), s.LocalID(d.Missing), d.Elsewhere, used}
	}
	return all
}
