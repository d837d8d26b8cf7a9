// Package crossing finds races between workgroups, on buffers and images.
//
// It runs a few workgroups side by side (layouts.go), with inputs that let them
// all reach their accesses (aim.go), and watches for conflicts that no hand-off
// orders (detector.go). Made-up inputs make nearly any two accesses meet, so it
// then tries to make each conflict go away (challenge.go), and grades those that
// stay (grade.go). It proves nothing.
package crossing

import (
	"cmp"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/handoff"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// Grade says how much a race or a gap should alarm.
type Grade uint8

// The grades, in rising order.
const (
	// Possible: it is harmless, or takes a dispatch that the host may never make.
	Possible Grade = iota
	// Likely: it happened with all the plausible inputs that were tried.
	Likely
	// Certain: it happens under the user's settings, or for every input.
	Certain
)

// Side is one of two conflicting accesses.
type Side struct {
	At                    spirv.Index
	Workgroup, Invocation [3]uint32
	Write, Atomic         bool
}

// Race is a pair of instructions by which two workgroups conflict.
type Race struct {
	// First ran before Second.
	First, Second     Side
	Variable, Element string
	Class             spirv.Semantics
	// HandOff, unless it is zero, says what the atomics lack that seem meant to order them.
	HandOff handoff.Fault
	Grade   Grade
	// Doubt says why it is less than Certain.
	Doubt string
	Used  settings.Options // what replays the run
}

// Gap is where the search is incomplete. It is Likely for a loop that a whole dispatch never leaves.
type Gap struct {
	interp.Obstacle
	Grade Grade
	Used  settings.Options
}

// Result is what runs have shown of a module.
type Result struct {
	Races []Race
	Gaps  []Gap
}

const (
	// defaultSteps is what --steps stands at. A run here gets a share of it.
	defaultSteps = 50_000_000
	// A module's search takes up no further entry point after so many, or after so many runs' worth of steps.
	maxEntries, runsPerModule = 16, 2
)

// Find examines each compute, task and mesh entry point of a module that is sound and has no recursion.
func Find(in uniform.Input, pl *pipeline.Pipeline) *Result {
	result, searched, steps := new(Result), 0, int64(0)
	for _, entry := range uniform.WorkgroupEntries(in.Program) {
		if entry.Stage == grammar.ExecutionModelKernel || entry.Stage == grammar.ExecutionModelTessellationControl {
			continue
		}
		if searched == maxEntries || steps/runsPerModule > cmp.Or(pl.Options.Steps, defaultSteps) {
			const reason = "the search ran out before this entry point and those after it"
			result.addGap(Gap{Obstacle: interp.Obstacle{At: entry.At, Reason: reason}})
			break
		}
		searched++
		shader := slice.Shader{Program: in.Program, Graph: in.Graph, Memory: in.Memory(), Pipeline: pl, Entry: entry}
		steps += result.examine(in, shader)
	}
	return result
}

// examine searches one entry point, at the first size of workgroup that can be run, and returns the steps it took.
func (r *Result) examine(in uniform.Input, shader slice.Shader) (steps int64) {
	sv := surveyOf(in, shader)
	if !sv.mayConflict(shader.Pipeline.Options.Dispatch) {
		return 0
	}
	subgroupSizes := shader.Pipeline.SubgroupSizes(32)
	if len(subgroupSizes) == 0 {
		return 0 // The search within a workgroup says so.
	}
	shader.Slice = sv.slice(nil)
	sized, guessed := trial.Sized(shader)
	var s *search
	for _, pl := range sized {
		shader.Pipeline, _ = pl.Obeying(subgroupSizes[0])
		s = newSearch(sv, shader, subgroupSizes[0], guessed)
		s.explore()
		steps += runsPerSearch*s.budget.PerRun - s.budget.Left
		if s.ended || s.budget.Left <= 0 {
			break
		}
	}
	for _, race := range s.races() {
		r.addRace(race)
	}
	for _, gap := range s.gaps {
		r.addGap(gap)
	}
	return steps
}

// addRace keeps the gravest for each pair of instructions.
func (r *Result) addRace(race Race) {
	for i, known := range r.Races {
		if pairOf(known.First.At, known.Second.At) == pairOf(race.First.At, race.Second.At) {
			if race.Grade > known.Grade {
				r.Races[i] = race
			}
			return
		}
	}
	r.Races = append(r.Races, race)
}

// addGap keeps one for each reason.
func (r *Result) addGap(gap Gap) {
	for _, known := range r.Gaps {
		if known.Reason == gap.Reason && known.Grade >= gap.Grade {
			return
		}
	}
	r.Gaps = append(r.Gaps, gap)
}

// pair is two instructions, the lower first. They may be the same.
type pair [2]spirv.Index

func pairOf(a, b spirv.Index) pair { return pair{min(a, b), max(a, b)} }
