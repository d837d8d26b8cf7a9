package crossing

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
)

// experiment is the runs of one layout with one set of inputs: forwards, and backwards if there are atomics.
type experiment struct {
	config interp.Config
	// ended is set if a run did. Only such runs add conflicts and accesses.
	ended     bool
	conflicts []*sighting
	made      map[spirv.Index]uint64 // as in a detector
	// inputs holds those that were read, and branched is what decided any branch.
	inputs   []interp.Input
	branched interp.Taint
	hints    []interp.Hint
	// roomy is set if the inputs are such as keep the ranges of buffers apart.
	roomy bool
}

// sighting is a conflict with what its run had.
type sighting struct {
	*conflict
	in *experiment
	// used is what decided anything in the run, and inputs names the chosen ones in the addresses.
	used   interp.Taint
	inputs []interp.Input
	// unfounded is set if it is no evidence, though it keeps its experiment from sparing the pair.
	unfounded bool
}

func (c *conflict) pair() pair { return pairOf(c.First.At, c.Second.At) }

func (e *experiment) find(key pair) *sighting {
	if i := slices.IndexFunc(e.conflicts, func(c *sighting) bool { return c.pair() == key }); i >= 0 {
		return e.conflicts[i]
	}
	return nil
}

// spares reports whether two workgroups made a pair of accesses, and they did not conflict.
func (e *experiment) spares(key pair) bool {
	a, b := e.made[key[0]], e.made[key[1]]
	return a != 0 && b != 0 && bits.OnesCount64(a|b) > 1 && e.find(key) == nil
}

// shared returns how many of the accesses several workgroups have made.
func (e *experiment) shared() (n int) {
	for _, groups := range e.made {
		if bits.OnesCount64(groups) > 1 {
			n++
		}
	}
	return n
}

func (e *experiment) isShared() bool { return e.shared() > 0 }

// withRoom returns an experiment's configuration with roomy values for the inputs that decided no branch.
func (e *experiment) withRoom(variant int) interp.Config {
	config := e.config
	config.Inputs = map[string]int64{}
	maps.Copy(config.Inputs, e.config.Inputs)
	for _, in := range e.inputs {
		if in.Taint&e.branched == 0 && !e.isCounter(in) {
			config.Inputs[in.Name] = trial.Roomy(in.Name, variant)
		}
	}
	return config
}

// withoutUnread returns an experiment's configuration, less the inputs that it did not read. A larger
// slice may take one of those for the length of a loop, and a roomy value would not let that end.
func (e *experiment) withoutUnread() interp.Config {
	config := e.config
	config.Inputs = map[string]int64{}
	for _, in := range e.inputs {
		config.Inputs[in.Name] = in.Value
	}
	return config
}

// isCounter reports whether an input was left to start at zero, as one in a buffer that is written is.
func (e *experiment) isCounter(in interp.Input) bool {
	_, named := e.config.Inputs[in.Name]
	return in.Value == 0 && !named
}

// conduct runs a layout. If the series has had the like before, nothing comes of it.
func (s *search) conduct(series *trial.Series, l layout, config interp.Config) *experiment {
	config.Workgroup, config.Others, config.SubgroupSize = l.groups[0], l.groups[1:], s.subgroupSize
	config.Steps, config.Backwards = 0, false
	e := &experiment{config: config, made: map[spirv.Index]uint64{}}
	series.Wanted = func() bool { return true }
	series.Watch = func(run *interp.Run) (interp.Observer, func(*trial.Trial)) {
		if s.atomics { // Their order can hide a race even if no result decides anything.
			run.Used |= interp.FromSchedule
		}
		d := newDetector(run, s.atomics)
		return d, func(t *trial.Trial) { s.record(e, l, d, t, s.replay(series, l, run, t)) }
	}
	if t := series.Try(config, 0); t != nil && s.atomics {
		config.Backwards = true
		series.Try(config, 0)
	}
	return e
}

// replay returns the settings that make a run again.
func (s *search) replay(series *trial.Series, l layout, run *interp.Run, t *trial.Trial) settings.Options {
	used := series.Replay(run, t.Config)
	used.Workgroup, used.Backwards = s.options.Workgroup, t.Config.Backwards
	if !s.dispatchGiven() {
		used.Dispatch = dispatchOf(l.groups)
	}
	return used
}

func (s *search) record(e *experiment, l layout, d *detector, t *trial.Trial, used settings.Options) {
	if e.inputs == nil {
		e.inputs, e.branched, e.hints = d.run.Inputs, d.run.Branched(), t.Hints
	}
	if !t.Finished {
		s.noteObstacles(l, t, used)
		return
	}
	e.ended, s.ended, s.tiles = true, true, s.tiles || d.tiles
	for at, groups := range d.made {
		e.made[at] |= groups
	}
	if d.capped != 0 {
		s.giveUp(d.capped, "too many accesses meet here to compare them all")
	}
	for _, key := range d.order {
		seen := &sighting{conflict: d.found[key], in: e, used: t.Used}
		seen.Used = used
		for _, in := range d.run.Inputs {
			if in.Taint&seen.where&interp.FromInput != 0 {
				seen.inputs = append(seen.inputs, in)
			}
		}
		// The order in which atomics lead from the one to the other says the most.
		switch known := e.find(key); {
		case known == nil:
			e.conflicts = append(e.conflicts, seen)
		case !known.isHandOff() && seen.isHandOff():
			*known = *seen
		}
	}
}
