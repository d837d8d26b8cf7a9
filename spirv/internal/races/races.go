// Package races finds missing and too-weak barriers within a workgroup.
//
// It asks package proof first, and runs a shader only for the pairs of accesses
// that stay open. A race that it reports happened in a run, and comes with the
// inputs of that run.
package races

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/handoff"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/settings"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
)

// Fault is what is wrong between two conflicting accesses.
type Fault uint8

// The faults. All but NoBarrier are those of a barrier that stands between them.
const (
	NoBarrier Fault = iota
	// PrivateAccess: under the Vulkan memory model, an access that no barrier orders.
	PrivateAccess
	// SubgroupOnly: the barrier waits only for a subgroup.
	SubgroupOnly
	NarrowScope
	MissingClass
	// NoAcquire: the memory is released at or before the barrier, but not acquired after it.
	NoAcquire
	NoRelease
	NotAvailable
	NotVisible
)

// Side is one of two conflicting accesses.
type Side struct {
	At            spirv.Index
	Invocation    [3]uint32
	Write, Atomic bool
	// Private is set if no barrier orders it, under the Vulkan memory model.
	Private bool
	// Collides is set if, in the same run, two invocations met in one execution of it.
	Collides bool
}

// Race is a pair of instructions that conflict.
type Race struct {
	// First comes before Second in the order of the program.
	First, Second     Side
	Variable, Element string
	Class             spirv.Semantics
	Fault             Fault
	// Barrier is the one at fault, and Needs the semantics that it would have
	// to have, with a scope of Workgroup.
	Barrier spirv.Index
	Needs   spirv.Semantics
	// Alike holds other barriers that fail the same two instructions in the same way.
	Alike []spirv.Index
	// Routes holds the first few ways in which the run had them meet.
	Routes []Route
	// HandOff, unless it is zero, says what the atomics lack that seem meant to order them.
	HandOff handoff.Fault
	// Doubt says why the race may do no harm, or not happen. It is empty if it is certain.
	Doubt string
	Used  settings.Options // the inputs that decided anything in the run

	// firm is set if it counts as certain whatever inputs it took to get there.
	firm bool
}

// Verdict says how far some memory is known to be free of races. A later one outranks an earlier.
type Verdict uint8

// The verdicts.
const (
	Proved Verdict = iota
	// Tested: some pairs are open, and runs that got to their ends did not make them meet.
	Tested
	NotAnalyzed
	Racy
)

func (v Verdict) String() string { return [...]string{"proved", "tested", "not-analyzed", "racy"}[v] }

// Gap is where the search is incomplete.
type Gap struct {
	interp.Obstacle
	Used settings.Options // what the run that met it had chosen, if one did
}

// Unproven sums up the open pairs on one variable for which no race was seen.
type Unproven struct {
	// Pair is one of them, and Variable the zero Inst for memory that has only an address.
	Pair     proof.Pair
	Variable spirv.Inst
	Pairs    int
	// Inputs, OnData and Overruns are those of [proof.Open], for any of them.
	Inputs           []string
	OnData, Overruns bool
	// Facts would settle so many of them.
	Facts   []proof.Fact
	Settled int
	// Reached is set if runs have made every access. If not, Pair has one that none has.
	Reached bool
	// Failure, if set, says why there is no proof at all. Pair is then where it stopped.
	Failure string
}

// Result is what is known of a module.
type Result struct {
	// Shared is the verdict on workgroup memory and a patch's outputs, and Buffers that on buffers and images.
	Shared, Buffers Verdict
	// ProvedFor holds the settings and the values of constants that the proofs are for.
	ProvedFor settings.Options
	Races     []Race
	// Incoherent, if set, is a hand-off on a buffer or an image that is right but for Coherent.
	Incoherent  *Race
	Unproven    []Unproven
	Gaps        []Gap
	Divergences map[spirv.Index]trial.Split
	// Open holds the pairs that are neither proved apart nor seen to race.
	Open []proof.Pair
}
