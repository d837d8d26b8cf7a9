// Package races finds missing and too-weak barriers by running one workgroup
// of each compute shader, with several sets of inputs.
//
// What it reports happened in a run, and comes with the inputs of that run.
// What it does not report may still happen with others.
package races

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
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
	// Doubt says why the race may do no harm, or not happen. It is empty if it is certain.
	Doubt string
	Used  settings.Options // the inputs that decided anything in the run
}

// Result is what all the runs found.
type Result struct {
	Races       []Race
	Divergences map[spirv.Index]trial.Split
	// Obstacles says where the search is incomplete.
	Obstacles []interp.Obstacle
}
