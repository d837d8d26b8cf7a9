// Package misuse finds indexes beyond shared arrays, and reads of shared memory
// and local arrays that nothing has written.
//
// It proves nothing: all that it reports happened in a run. Short runs that
// compute only addresses scout for suspects, and values are followed only for those.
package misuse

import (
	"cmp"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/uniform"
)

// Certainty says how little it takes for a fault to happen.
type Certainty uint8

// The certainties, from the least.
const (
	// Possible: it took a guess, or does no harm that was seen.
	Possible Certainty = iota
	// Likely: nothing that was tried avoids it.
	Likely
	// Certain: ids, constants and the user's settings lead to it.
	Certain
)

// Fault is a misuse, with the run that showed it.
type Fault struct {
	interp.Misuse
	// Invocation makes the access, and User is the one to which its value matters.
	Invocation, User [3]uint32
	// Local is set if each invocation has its own copy of the variable.
	Local     bool
	Certainty Certainty
	// Doubt says why it is less than certain.
	Doubt string
	Used  settings.Options
	// WiderSubgroup, if not 0, is a size above the run's at which the same access did no harm.
	WiderSubgroup uint32
}

// Result is what runs have shown of a module.
type Result struct {
	// Faults holds the gravest of each kind for each variable.
	Faults []Fault
	// Gaps holds, for each entry point, the first thing that kept a whole stage of its runs from ending.
	Gaps []interp.Obstacle
}

// Lead is a run made elsewhere that met an index out of range or an unset value.
type Lead struct {
	// Origin is the access chain, or the variable.
	Origin spirv.Index
	Used   settings.Options
}

// Find runs each entry point of a module that is sound and has no recursion.
func Find(in uniform.Input, pl *pipeline.Pipeline, leads []Lead) *Result {
	result := new(Result)
	entries := uniform.WorkgroupEntries(in.Program)
	if len(entries) == 0 {
		return result
	}
	all := survey(in)
	steps := cmp.Or(pl.Options.Steps, defaultSteps)
	left := min(steps, 1<<58)
	for _, entry := range entries {
		if entry.Stage == grammar.ExecutionModelKernel || len(all.accesses)+len(all.untraced) == 0 || left <= 0 {
			continue
		}
		shader := slice.Shader{Program: in.Program, Graph: in.Graph, Memory: in.Memory(), Pipeline: pl, Entry: entry}
		sized, guessed := trial.Sized(shader)
		shader.Pipeline = sized[0]
		s := &search{variables: all, shader: shader, sizeIsGuess: guessed, steps: steps, leads: leads}
		s.run()
		if len(s.gaps) > 0 {
			result.Gaps = append(result.Gaps, s.gaps[0])
		}
		for _, fault := range s.faults() {
			result.add(fault)
		}
		left -= s.spent
	}
	return result
}

func (r *Result) add(fault Fault) {
	i := slices.IndexFunc(r.Faults, func(other Fault) bool { return kindOf(other.Misuse) == kindOf(fault.Misuse) })
	switch {
	case i < 0:
		r.Faults = append(r.Faults, fault)
	case fault.Certainty > r.Faults[i].Certainty:
		r.Faults[i] = fault
	}
}

// kind is what the misuses have in common that get one finding.
type kind struct {
	variable         spirv.Index
	overruns, writes bool
}

func kindOf(m interp.Misuse) kind { return kind{m.Variable, m.Overrun != nil, m.Write} }

// VariableOf returns the one that an instruction is or points into, or 0.
func VariableOf(in uniform.Input, origin spirv.Index) spirv.Index {
	def := in.Program.Inst(origin)
	if _, _, isPointer := program.Pointee(def); !isPointer {
		return 0
	}
	root := in.Memory().Variable(def)
	if in.Memory().Overlaid(root) {
		root = in.Memory().Object(root)
	}
	return in.Program.Def(root).Index()
}
