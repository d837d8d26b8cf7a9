package barrier

import (
	"strconv"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
)

// RunOptions is what the user knows of a pipeline, and the inputs of the runs
// that look for races. The zero value says nothing. Each field is the typed
// form of a name that [RunOptions.Set] takes:
//
//	Spec          map[string]int64    spec, by an id in decimal or a name
//	SpecFloat     map[string]float64  spec, likewise
//	LocalSize     [3]uint32           local-size
//	Dispatch      [3]uint32           dispatch
//	SubgroupSize  uint32              subgroup-size
//	Inputs        map[string]int64    input
//	Assume        []string            assume
//	MaxShared     int64               max-shared
//	Workgroup     *[3]uint32          workgroup
//	Uniforms      *int64              uniforms
//	BufferPattern string              buffers: index, random, half or few
//	BufferValue   *int64              buffers: the number
//	Backwards     bool                schedule
//	Steps         int64               steps
type RunOptions settings.Options

// Set takes one setting, by the name and the value of its flag. It changes
// nothing if the setting is wrong, or contradicts another.
//
//	spec           ID=VALUE    a specialization constant
//	local-size     X[,Y[,Z]]   the workgroup's size, whatever the module says
//	dispatch       X[,Y[,Z]]   the number of workgroups
//	subgroup-size  N           a power of two up to 128
//	input          NAME=N      a push constant or another uniform scalar
//	assume         EXPR        a fact about those, in C's syntax
//	max-shared     N           the limit on shared memory, in bytes and without a unit
//	workgroup      X[,Y[,Z]]   which workgroup runs
//	uniforms       N           the scalars that a run is not given by name
//	buffers        FILL        index, random, N, half:N or few:N
//	schedule       ORDER       forwards or backwards
//	steps          N           the most that one run may take
func (o *RunOptions) Set(name, value string) error {
	return (*settings.Options)(o).Set(name, value)
}

// Flags returns the command's flag for each thing that is set, as "--name=value".
func (o *RunOptions) Flags() []string { return (*settings.Options)(o).Flags() }

// With returns the analysis of the same module under some settings, in place of
// any that a has. The two share what settings do not change. Options that say
// nothing give a itself.
func (a *Analysis) With(opts RunOptions) *Analysis {
	return (*Analysis)(a.facts().With(settings.Options(opts)))
}

// Combine returns one set of settings for several. A later one beats an earlier,
// under whichever name it sets a constant or an input of the module. Facts add up.
func (a *Analysis) Combine(layers ...RunOptions) RunOptions {
	var all settings.Options
	var names *pipeline.Pipeline
	for _, layer := range layers {
		if len(all.Spec)+len(all.SpecFloat)+len(all.Inputs) > 0 && a.facts().Analyzable() == nil {
			names = a.facts().Pipeline()
		}
		all = names.Combine(all, settings.Options(layer))
	}
	return RunOptions(all)
}

// Specialization returns the settings of a pipeline that gives some constants
// these bits, by their ids, and leaves all others as the analysis has them.
func (a *Analysis) Specialization(bits map[uint32]uint64) RunOptions {
	if a.facts().Analyzable() != nil {
		return RunOptions{}
	}
	return RunOptions(a.facts().Pipeline().Exactly(bits))
}

// Options returns the settings that [Analysis.With] gave it.
func (a *Analysis) Options() RunOptions { return RunOptions(a.facts().Settings().Clone()) }

// Applied returns those of the analysis's settings that name something in its module.
func (a *Analysis) Applied() RunOptions {
	if a.facts().Analyzable() != nil {
		return RunOptions{}
	}
	return RunOptions(a.facts().Pipeline().Applied.Clone())
}

// Unsuited returns why the analysis's settings cannot hold of its module, or
// nil. If they cannot, it goes on without any.
func (a *Analysis) Unsuited() error {
	if given := a.facts().Settings(); given.Flags() == nil || a.facts().Analyzable() != nil {
		return nil
	}
	return a.facts().Pipeline().Err
}

// ReliedOn returns the settings on which what has been proved of the module so
// far may rest. It says nothing if the proofs hold whatever the settings.
func (a *Analysis) ReliedOn() RunOptions { return RunOptions(a.facts().ReliedOn().Clone()) }

// Setting is something in a module that the user can set.
type Setting struct {
	Flag string // "spec" or "input"
	Name string // by which the flag takes it
}

// Settings lists a module's. A specialization constant is there by its id, and by its name if it has one.
func (a *Analysis) Settings() (all []Setting) {
	if a.facts().Analyzable() != nil {
		return nil
	}
	for _, c := range pipeline.SpecConstants(a.facts().Program()) {
		all = append(all, Setting{"spec", strconv.FormatUint(uint64(c.ID), 10)})
		if c.Name != "" {
			all = append(all, Setting{"spec", c.Name})
		}
	}
	for _, input := range a.facts().Pipeline().Inputs() {
		all = append(all, Setting{"input", input.Name})
	}
	return all
}
