// Package lanes works out what values are across a workgroup, for all inputs.
//
// It walks an entry point once for all its invocations, into calls, with the
// values of package symbolic and a mask of the lanes that may be there. A
// condition that is known splits the mask; one that is not sends the whole mask
// both ways. A loop is unrolled while its exit is known, and otherwise summed
// up by what holds on every trip.
//
// It takes for granted that indexes stay in bounds, that sums of sizes and ids
// do not wrap, that loops end, that invocations meet again after a continue or
// a call, and that subgroups are as [pipeline.Workgroup] says.
package lanes

import (
	"cmp"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/types"
)

// Config says what to walk.
type Config struct {
	Program *program.Program
	Graph   *cfg.Graph
	Memory  *memory.Table
	// Slice is what to look at. The rest of the module is skipped.
	Slice    *slice.Slice
	Pipeline *pipeline.Pipeline
	Entry    program.Entry
	// SubgroupSize is 0 for any.
	SubgroupSize uint32
	// AnySpecialization lets the constants that were not given have any value, and not just their defaults.
	AnySpecialization bool
	// Changing returns among whom a read of writable memory may differ although its address does not.
	Changing func(read spirv.Inst, a memory.Access) symbolic.Spread
	// Watcher, if set, is told which accesses no barrier separates.
	Watcher Watcher
	// Separating also tells it of those that one barrier alone separates.
	Separating bool
	// MaxTrips is how far a loop is unrolled, and Budget bounds [symbolic.Algebra.Work].
	MaxTrips int
	Budget   int64
}

// Result is what a walk saw.
type Result struct {
	*symbolic.Algebra
	// Apart holds each instruction of the slice for [slice.Reach] that was
	// reached, with the kinds of split that kept invocations from reaching it together.
	Apart map[spirv.Index]symbolic.Spread
	// Splits holds each branch that was reached, with how it may split those who are there.
	Splits map[spirv.Index]symbolic.Spread
	// UsesSubgroups is set if another subgroup size could give another result.
	UsesSubgroups bool
	// Inputs holds the value of each that was read, by its name.
	Inputs map[string]symbolic.Value
	// Facts holds the user's, as conditions.
	Facts []symbolic.Value
}

// Failure says why a walk could not be finished.
type Failure struct {
	At     spirv.Index
	Reason string
	// Exhausted is set if it ran out of budget.
	Exhausted bool
}

func (f *Failure) Error() string { return f.Reason }

// Sized returns an entry point's workgroup, and whether a walk can tell its invocations apart.
func (c *Config) Sized() (pipeline.Workgroup, bool) {
	group, open := c.Pipeline.Workgroup(c.Entry)
	n := group.Invocations()
	return group, n > 0 && n <= symbolic.MaxLanes && (!open || !c.AnySpecialization)
}

// Walk goes through an entry point of a sound module without recursion. If
// its invocations cannot be told apart, one lane stands for any of them. The
// result is there even with a failure, but says nothing except for its Work.
func Walk(config Config) (*Result, *Failure) {
	w := newWalker(config)
	start := &state{mask: w.Everyone}
	w.setGlobals(start)
	w.assumeFacts()
	w.function(config.Entry.Func, start)
	w.merge(w.ended) // Those who ended early may still race with those who went on.
	return w.Result, w.failure
}

// walker is the state of one walk.
type walker struct {
	*Result
	Config
	group  pipeline.Workgroup
	sized  bool
	shapes *types.Table

	// What each instruction last gave. There is no recursion, so one place for each will do.
	values   map[spirv.Index][]symbolic.Value
	pointers map[spirv.Index]*Pointer
	// What depends on the way there is in a state's slots instead.
	slots      map[spirv.Index]span
	slotOwners []spirv.Index
	functions  map[program.FuncID]*function

	waiting map[cfg.BlockID][]*state
	frame   *frame
	ended   []*state // those who have left the shader from inside a call
	depth   int
	// muted counts the trips around this one whose accesses are only being collected.
	muted    int
	accesses int32
	// versions tells apart the reads of writable memory that a write or a barrier stands between.
	version  uint64
	builtIns map[grammar.BuiltIn][]symbolic.Value
	defining map[string]bool
	failure  *Failure
}

func newWalker(config Config) *walker {
	w := &walker{
		Config: config, shapes: config.Pipeline.Constants.Types,
		values: map[spirv.Index][]symbolic.Value{}, pointers: map[spirv.Index]*Pointer{},
		slots: map[spirv.Index]span{}, functions: map[program.FuncID]*function{}, waiting: map[cfg.BlockID][]*state{},
		builtIns: map[grammar.BuiltIn][]symbolic.Value{}, defining: map[string]bool{},
	}
	w.group, w.sized = config.Sized()
	lanes := 1
	if w.sized {
		lanes = w.group.Invocations()
	}
	w.Result = &Result{
		Algebra: symbolic.New(lanes, cmp.Or(int(config.SubgroupSize), lanes)),
		Apart:   map[spirv.Index]symbolic.Spread{}, Splits: map[spirv.Index]symbolic.Spread{},
		Inputs: map[string]symbolic.Value{},
	}
	if config.Watcher != nil {
		config.Watcher.Start(w.Result)
	}
	return w
}

func (w *walker) fail(at spirv.Index, reason string) {
	if w.failure == nil {
		w.failure = &Failure{At: at, Reason: reason}
	}
}

// spend reports whether the walk can go on.
func (w *walker) spend(at spirv.Index, work int) bool {
	w.Work += int64(work)
	if w.Work > w.Budget && w.failure == nil {
		w.failure = &Failure{At: at, Reason: "the analysis used up its budget", Exhausted: true}
	}
	return w.failure == nil
}
