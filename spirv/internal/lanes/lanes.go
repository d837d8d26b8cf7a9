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
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/arena"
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
	slice.Shader
	// SubgroupSize is 0 for any.
	SubgroupSize uint32
	// AnySpecialization lets the constants that were not given have any value, and not just their defaults.
	AnySpecialization bool
	// Changes says what may be happening to the memory behind a read of anything but a read-only variable.
	Changes func(read spirv.Inst, a memory.Access) Change
	// Watcher, if set, is told which accesses no barrier separates. The walk
	// then takes for granted that all invocations reach a barrier if any does.
	Watcher Watcher
	// Separating also tells it of those that one barrier alone separates.
	Separating bool
	// Counting, if set, fills [Result.Ranks] and [Result.Tickets].
	Counting *Counting
	// MaxTrips is how far a loop is unrolled, and Budget bounds [symbolic.Algebra.Work].
	MaxTrips int
	Budget   int64
}

// Change is what may be happening to memory while it is read.
type Change uint8

// The changes, from least to most.
const (
	// Constant memory is never written.
	Constant Change = iota
	// Watched memory is at rest during a read, and the slice has all its writes and all barriers.
	Watched
	// Settled memory is at rest during a read, but may be different at the next.
	Settled
	// Changing memory may give two invocations different values.
	Changing
)

// Result is what a walk saw.
type Result struct {
	*symbolic.Algebra
	// Apart holds each instruction of the slice for [slice.Reach] that was
	// reached, with the kinds of split that kept invocations from reaching it
	// together. It holds each branch too, with those that keep them from leaving it together.
	Apart map[spirv.Index]symbolic.Spread
	// Forks holds the first few times that each branch may part invocations.
	Forks map[spirv.Index][]Fork
	// Arrivals holds the first time that they come to each of the others apart.
	Arrivals map[spirv.Index]*Arrival
	// UsesSubgroups is set if another subgroup size could give another result.
	UsesSubgroups bool
	// Inputs holds the value of each that was read, by its name.
	Inputs map[string]Input
	// Facts holds the user's, as conditions.
	Facts []symbolic.Value
	// Ranks and Tickets say what the symbols stand for that come of [Counting].
	Ranks   map[*symbolic.Symbol]*Tally
	Tickets map[*symbolic.Symbol]*Ticket

	// lowered holds the variables with a counter that an atomic may make less.
	lowered map[spirv.ID]bool
	// choices holds the sets of barriers that negative indexes stand for.
	choices [][]spirv.Index
	// conditions holds those of the branches that Compared has not yet looked into.
	conditions []symbolic.Value
	under      map[*symbolic.Symbol]bool
	compared   map[string]bool
}

// Compared reports whether any branch depends on an input, other than by where a load reads.
func (r *Result) Compared(input string) bool {
	if r.under == nil {
		r.under, r.compared = map[*symbolic.Symbol]bool{}, map[string]bool{}
	}
	done := func(s *symbolic.Symbol) bool { return r.under[s] || s.Op.Code == grammar.OpLoad }
	for _, condition := range r.conditions {
		r.Visit(condition, done, func(s *symbolic.Symbol) { r.under[s], r.compared[s.Source.Name] = true, true })
	}
	r.conditions = nil
	return r.compared[input]
}

// Input is a number that the application supplies.
type Input struct {
	symbolic.Value
	// Integer is set for an integer or a boolean in memory, which a run can be given.
	Integer bool
}

// Fork is a condition, with those who come to it.
type Fork struct {
	Condition symbolic.Value
	Guards    *Guard
	// MayHold and MayFail hold the lanes in which it may be true, and false.
	MayHold, MayFail symbolic.Mask
}

// Arrival is the lanes that may come to an instruction, with the conditions on the way.
type Arrival struct {
	Mask   symbolic.Mask
	Guards *Guard
}

// Failure says why a walk could not be finished.
type Failure struct {
	At     spirv.Index
	Reason string
	// Exhausted is set if it ran out of budget.
	Exhausted bool
	// Vacuous is set if the user's facts rule the configuration out.
	Vacuous bool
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
	w.Work += int64(w.Program.Globals)
	w.setGlobals(start)
	w.setBoards(start)
	w.assumeFacts()
	if returned := w.function(config.Entry.Func, start, 0); returned != nil {
		w.ended = append(w.ended, returned)
	}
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
	values   arena.Table[spirv.Index, []symbolic.Value]
	pointers map[spirv.Index]*Pointer
	// What depends on the way there is in a state's slots instead.
	slots      map[spirv.Index]span
	slotOwners []spirv.Index
	functions  map[program.FuncID]*function

	waiting map[cfg.BlockID][]*state
	// held holds the states that stand for nobody, and only keep others apart up to a block.
	held  map[cfg.BlockID][]*state
	frame *frame
	ended []*state // those who have left the shader from inside a call
	depth int
	// muted counts the trips around this one whose accesses are only being collected.
	muted int
	// settled holds the invariants of the loops in those trips.
	settled map[loopVisit]map[int32]*guess
	// eithers holds the stand-in for each two barriers that have been joined.
	eithers  map[[2]spirv.Index]spirv.Index
	accesses int32
	// versions tells apart the reads of writable memory that a write or a barrier stands between.
	version  uint64
	builtIns map[grammar.BuiltIn][]symbolic.Value
	defining map[string]bool
	// places holds the first input that was read under each name, and namesakes the values of the others.
	places    map[string]inputPlace
	namesakes map[inputPlace]symbolic.Value
	failure   *Failure

	counts
	boards []*board
	stamps stamp // the latest
}

func newWalker(config Config) *walker {
	w := &walker{
		Config: config, shapes: config.Pipeline.Constants.Types,
		pointers: map[spirv.Index]*Pointer{},
		slots:    map[spirv.Index]span{}, functions: map[program.FuncID]*function{}, waiting: map[cfg.BlockID][]*state{},
		builtIns: map[grammar.BuiltIn][]symbolic.Value{}, defining: map[string]bool{}, eithers: map[[2]spirv.Index]spirv.Index{},
		held: map[cfg.BlockID][]*state{}, settled: map[loopVisit]map[int32]*guess{},
		places: map[string]inputPlace{}, namesakes: map[inputPlace]symbolic.Value{},
	}
	w.group, w.sized = config.Sized()
	lanes := 1
	if w.sized {
		lanes = w.group.Invocations()
	}
	w.Result = &Result{
		Algebra: symbolic.New(lanes, cmp.Or(int(config.SubgroupSize), lanes)),
		Apart:   map[spirv.Index]symbolic.Spread{}, Forks: map[spirv.Index][]Fork{},
		Arrivals: map[spirv.Index]*Arrival{}, Inputs: map[string]Input{},
	}
	if config.Counting != nil {
		w.counts, w.lowered = newCounts(), map[spirv.ID]bool{}
		w.Ranks, w.Tickets = map[*symbolic.Symbol]*Tally{}, map[*symbolic.Symbol]*Ticket{}
	}
	if config.Watcher != nil {
		config.Watcher.Start(w.Result)
	}
	return w
}

// arrive records who comes to an instruction.
func (w *walker) arrive(s *state, at spirv.Index) {
	apart := s.apart() &^ inexact
	w.Apart[at] |= apart
	if apart != 0 && w.Arrivals[at] == nil {
		w.Arrivals[at] = &Arrival{s.mask, s.guards}
	}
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
