// Package interp runs one workgroup of a compute shader, or a few, to see which
// memory their invocations touch and at which barriers they meet.
//
// An entry point is compiled to a list of operations on flat registers, one
// for each scalar. Shaders have no recursion, so every value and private
// variable has a fixed place. Memory that invocations share is sparse.
//
// Every scalar carries a [Taint]. What is not modelled is Unknown, never a
// guess, and a run says where an unknown value would have decided something.
package interp

import (
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/arena"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
)

// Taint says what a value was computed from.
type Taint uint32

// The taints. Each bit from firstInput up stands for one [Input].
const (
	Unknown      Taint = 1 << iota
	FromID             // which invocation this is
	FromGroup          // which workgroup this is, or how many there are
	FromSubgroup       // the subgroup size
	FromSpec           // a specialization constant that is not pinned
	FromGiven          // an input that the user gave
	FromOthers         // an atomic that another workgroup may get to first
	FromSchedule       // who went first
	FromBuffer         // the fill of buffers and images
	Guarded            // it was set under a condition that depends on what was Chosen
	outside            // of an Unknown pointer: it lies beyond any buffer or image, so an access is dropped
	stray              // of an Unknown pointer: it lies beyond an array, so a read is of no use
	firstInput

	FromInput = ^(firstInput - 1)
	misses    = outside | stray
	// Chosen is what comes from outside the module, so that another dispatch may never have it.
	Chosen = FromBuffer | FromInput | FromGiven | Guarded
)

// slot is one scalar. Integers are zero-extended, and floats are their bits.
type slot struct {
	bits   uint64
	taint  Taint
	origin spirv.Index // the instruction that made it Unknown, or a mark
}

func unknown(origin spirv.Index) slot { return slot{taint: Unknown, origin: origin} }

// with adds what another value was computed from.
func (s slot) with(other slot) slot {
	return slot{s.bits, s.taint | other.taint, max(s.origin, other.origin)}
}

// Config is everything that a run takes from outside the module.
type Config struct {
	SubgroupSize uint32
	// Workgroup is the one that runs, and Others those beside it, at most [Shader.Room] in all.
	// Unless the user gives the dispatch, it ends with the last of them.
	Workgroup [3]uint32
	Others    [][3]uint32
	// ZeroCounters has the buffers and images that atomics use start at zero, whatever Fill is.
	ZeroCounters bool
	// Uniforms is the value of each [Input] that Inputs does not name.
	Uniforms int64
	Inputs   map[string]int64
	Fill     Fill
	// Backwards lets the last invocation go first, so that another wins each atomic.
	// With ZeroCounters, each atomic also ends a turn.
	Backwards bool
	// Contents, if set, gives the buffer at a binding of set 0, or for -1 the
	// push constants, in place of all the above.
	Contents map[int][]uint32

	// Steps bounds the run. A step is about one instruction of one invocation.
	Steps int64
	// Enough, if not 0, ends the run after fewer steps unless it has done
	// something that Familiar lacks, or is about to.
	Enough   int64
	Familiar Coverage
	// Partings marks the branches at which invocations part, and goes on past a divergent barrier.
	Partings bool
	// Reuse is a run that is no longer needed, whose storage this one may take over.
	Reuse *Run
}

// Fill is what the arrays of buffers hold at the start, and images.
type Fill struct {
	Kind  FillKind
	Value int64 // for FillRandom, a seed
}

// FillKind is a pattern of numbers.
type FillKind uint8

// The patterns.
const (
	FillIndex  FillKind = iota // 0, 1, 2 and so on
	FillRandom                 // below the workgroup's size, and the same for one seed
	FillConstant
	FillHalf // Value in half of the scalars, and in the others 0, or 1 if Value is 0
	FillFew  // likewise, in the first few
)

// Observer is told of what invocations do together. They are numbered through all the workgroups of a run.
type Observer interface {
	// Access is called for each cell of shared memory that is read or written.
	Access(a *Access)
	// Sync is called for each invocation that runs a fence or a barrier.
	// Invocations that meet get the same instance, and so do both halves of a split barrier.
	Sync(invocation int, s *Sync, instance int32)
	// Met is called when the whole of the run's first workgroup has passed a barrier.
	Met(s *Sync)
}

// Unobserved is the [Observer] of a run that is only about control flow.
type Unobserved struct{}

// Access does nothing.
func (Unobserved) Access(*Access) {}

// Sync does nothing.
func (Unobserved) Sync(int, *Sync, int32) {}

// Met does nothing.
func (Unobserved) Met(*Sync) {}

// Access is one invocation's access to one cell.
type Access struct {
	*Site
	Invocation int
	Class      spirv.Semantics
	Address    Address
	// Shadow is the observer's to use, for this cell.
	Shadow *[2]arena.Ref
	// Moment orders the access among those of other invocations; see [Run.Earlier].
	Moment Moment
	// Where is the taint of the address, and Why that of the control flow.
	Where, Why Taint
	// Value is what is written, and What its taint.
	Value uint32
	What  Taint
	// Order is an atomic's semantics. Modifies is set for the write of one that has just read the cell.
	Order    spirv.Semantics
	Modifies bool
}

// Sync is a barrier or a fence.
type Sync struct {
	At spirv.Index
	order.Sync
	Half Half
}

// Half says which of a split barrier's a [Sync] is.
type Half uint8

// The halves.
const (
	Whole Half = iota
	Arrival
	Wait
)

// Obstacle is something that a run could not follow.
type Obstacle struct {
	At     spirv.Index
	Reason string
	// Origin is the instruction whose value is missing, or 0.
	Origin spirv.Index
	// Avoidable is set if other inputs might not meet it.
	Avoidable bool
	// Alone is set if it is a wait for a workgroup that may only be missing from the run.
	Alone bool
	// Endless is set if it is a wait that nobody is left to end.
	Endless bool
	// Limit is set if the run used up its steps or its memory.
	Limit bool
}

func (o *Obstacle) Error() string { return o.Reason }

// Divergence is a workgroup barrier that one invocation reached without another.
type Divergence struct {
	Arrives, Missing int
	// Elsewhere is the barrier at which Missing waits instead, or 0 if it has ended.
	Elsewhere spirv.Index
}
