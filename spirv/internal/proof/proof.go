// Package proof shows that no two invocations of a workgroup race, for all inputs.
//
// Package lanes walks the shader and names each two accesses that no barrier
// separates. This package shows that they touch different bytes, or else that
// only one invocation makes both. What it cannot show stays [Open], with the
// lanes and the conditions that a run would need in order to make them meet.
//
// Beyond what lanes does, it takes for granted that different bindings do not
// overlap unless they are declared Aliased, and that no barrier diverges.
package proof

import (
	"cmp"
	"maps"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/lanes"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/order"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/pipeline"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/view"
)

// Pair is two instructions, the lower first. They may be the same.
type Pair [2]spirv.Index

// PairOf returns that of two instructions.
func PairOf(a, b spirv.Index) Pair { return Pair{min(a, b), max(a, b)} }

// Compare orders two pairs.
func (p Pair) Compare(other Pair) int { return slices.Compare(p[:], other[:]) }

// SharedClasses returns those of the memory that only an entry point's workgroup can see.
func SharedClasses(entry program.Entry) spirv.Semantics {
	if entry.Stage == grammar.ExecutionModelTessellationControl {
		return spirv.OutputMemory
	}
	return spirv.WorkgroupMemory
}

// SubgroupSizes returns those for which a proof has to hold: the one that is
// given, or else those that GPUs have, the commonest first.
func SubgroupSizes(pl *pipeline.Pipeline) []uint32 {
	if size := pl.Options.SubgroupSize; size != 0 {
		return []uint32{size}
	}
	return []uint32{32, 64, 4, 16, 8, 128}
}

// Request says under what to prove.
type Request struct {
	Shader       slice.Shader // less its slice
	SubgroupSize uint32
	// SharedIsSteady is set once shared memory is known to have no race.
	SharedIsSteady bool
	// Separating asks for [Result.Separated].
	Separating bool
	// Absent holds barriers that are to count as not there.
	Absent map[spirv.Index]bool
}

// Result is what holds of one entry point in one configuration.
type Result struct {
	// Walk has the symbols in which the samples are written.
	Walk *lanes.Result
	// Failure is set if the walk did not get to its end. The rest then says nothing.
	Failure *lanes.Failure
	Open    []*Open
	// Separated holds, for each barrier, the pairs that may meet but for that one.
	Separated map[spirv.Index][]Pair
}

// Find returns a pair if it is open, or else nil.
func (r *Result) Find(key Pair) *Open {
	i, found := slices.BinarySearchFunc(r.Open, key, func(open *Open, key Pair) int { return open.Compare(key) })
	if !found || r.Failure != nil {
		return nil
	}
	return r.Open[i]
}

// Open is a pair that could not be shown apart.
type Open struct {
	Pair
	// Variable is the zero Inst for memory that has only an address.
	Variable spirv.Inst
	// Inputs lists those on which it depends whether the two meet. OnData is set
	// if that depends on what is in memory, or on something that was not followed.
	Inputs []string
	OnData bool
	// OnCounts is set if that is only what the invocations have counted: ranks, ballots, and tickets from one counter.
	OnCounts bool
	// Overruns is set if it is a single write that some lane makes beyond its array.
	Overruns bool
	// Fact, unless it says nothing, would keep the two apart. If Partly is set, that is only some of the time.
	Fact    Fact
	Partly  bool
	Samples []Sample

	// anyTrip is set once a meeting has been looked at that stands for every trip of a loop.
	anyTrip bool
}

// Sample is one place in the walk at which an open pair may meet.
type Sample struct {
	Accesses [2]*lanes.Access
	Lanes    [2]int
	// Offsets holds their addresses within the variable. They are not defined for a texel.
	Offsets [2]symbolic.Value
	Via     *lanes.Detour
}

const (
	// MaxSamples is the most that a pair has.
	MaxSamples = 3
	// maxOpen is more open pairs than are worth telling apart.
	maxOpen = 4096
	// Loops are unrolled far, and if that is too dear, then hardly at all.
	manyTrips, fewTrips = 256, 2
)

// Prove walks an entry point.
func (p *Prover) Prove(request Request) *Result {
	budget := min(p.session.each, p.session.budget)
	unrolled, rough := budget*2/3, budget/3
	if p.classes&memory.DeviceMemory != 0 { // Their addresses seldom depend on a count that unrolling would settle.
		unrolled, rough = budget/6, budget/6
	}
	for !p.tooDearToUnroll {
		switch result := p.walk(request, manyTrips, unrolled); {
		case result.Failure == nil || result.Failure.Vacuous:
			return result
		case p.walked != p.plainSlice: // What counting needs may be to blame.
			p.walked, p.counting = p.plainSlice, lanes.Counting{}
		case result.Failure.Exhausted:
			p.tooDearToUnroll = true
		default:
			return result
		}
	}
	return p.walk(request, fewTrips, rough)
}

func (p *Prover) walk(request Request, trips int, budget int64) *Result {
	w := p.newWatcher(request, budget)
	result := w.walk(trips, w.countingFor(true))
	if slices.ContainsFunc(slices.Collect(maps.Keys(w.trusted)), result.Walk.Void) {
		w = p.newWatcher(request, budget)
		result = w.walk(trips, w.countingFor(false))
	}
	return result
}

func (p *Prover) newWatcher(request Request, budget int64) *watcher {
	return &watcher{
		Prover: p, Request: request, budget: budget,
		result: &Result{Separated: map[spirv.Index][]Pair{}},
		open:   map[Pair]*Open{}, separated: map[separation]bool{},
		sides: map[*lanes.Access]*side{}, sorted: map[sorting][]item{}, trusted: map[*lanes.Ticket]bool{},
	}
}

func (w *watcher) walk(trips int, counting *lanes.Counting) *Result {
	config := lanes.Config{
		Shader: w.Shader, SubgroupSize: w.SubgroupSize, Changes: w.changes,
		Watcher: w, Separating: w.Separating, Counting: counting, MaxTrips: trips, Budget: w.budget,
	}
	config.Slice = w.walked
	if _, sized := config.Sized(); !sized {
		const reason = "the workgroup's size is not known, or is too large"
		return &Result{Failure: &lanes.Failure{At: w.Shader.Entry.At, Reason: reason}}
	}
	r := w.result
	r.Walk, r.Failure = lanes.Walk(config)
	w.session.budget -= r.Walk.Work
	if r.Failure == nil && len(r.Open) > maxOpen {
		r.Failure = &lanes.Failure{At: w.Shader.Entry.At, Reason: "too many accesses may meet"}
	}
	slices.SortFunc(r.Open, func(a, b *Open) int { return a.Compare(b.Pair) })
	return r
}

// watcher is the state of one walk.
type watcher struct {
	*Prover
	Request
	*lanes.Result
	budget int64
	result *Result

	open      map[Pair]*Open
	separated map[separation]bool
	sides     map[*lanes.Access]*side
	sorted    map[sorting][]item
	// trusted holds the tickets by which two accesses have been told apart.
	trusted map[*lanes.Ticket]bool
}

type separation struct {
	Pair
	barrier spirv.Index
}

// Start implements [lanes.Watcher].
func (w *watcher) Start(walk *lanes.Result) { w.Result = walk }

// Orders implements [lanes.Watcher].
func (w *watcher) Orders(in spirv.Inst) order.Sync {
	if w.Absent[in.Index()] {
		return order.Sync{Fence: true}
	}
	s := order.Read(in)
	if w.Shader.Entry.Stage == grammar.ExecutionModelTessellationControl {
		return order.InPatch(w.Shader.Program, s)
	}
	return s
}

func (w *watcher) changes(read spirv.Inst, a memory.Access) lanes.Change {
	shared := a.Classes&memory.DeviceMemory == 0
	switch {
	case !w.session.mayBeWritten(read, a):
		return lanes.Constant
	case !shared || a.Mode.Is(memory.Atomic):
		return lanes.Changing
	case a.Classes&^w.classes == 0:
		// If it changed during the read, that would be the first race, and is found.
		return lanes.Watched
	case w.SharedIsSteady:
		return lanes.Settled
	}
	return lanes.Changing
}

// Made implements [lanes.Watcher].
func (w *watcher) Made(a *lanes.Access) {
	if !a.Mode.Is(memory.Write) {
		return
	}
	if s := w.side(a); s.overruns() {
		lane := s.beyond.First()
		w.addSample(s, s, [2]int{lane, lane}, nil).Overruns = true
	}
}

// Meet implements [lanes.Watcher].
func (w *watcher) Meet(pair lanes.Pair) {
	a, b := pair.Earlier, pair.Later
	key := separation{PairOf(a.At, b.At), pair.Barrier}
	switch open := w.open[key.Pair]; {
	case w.isAtomic(a.At, spirv.Workgroup) && w.isAtomic(b.At, spirv.Workgroup), len(w.open) > maxOpen, w.separated[key]:
		return
	case pair.Barrier == 0 && open != nil && len(open.Samples) >= MaxSamples && !mayRefine(open, a, b):
		return
	}
	x, y := w.side(a), w.side(b)
	if !x.object.mayBe(y.object) {
		return
	}
	if pair.Barrier != 0 { // Without the barrier nothing would be known of them.
		pair.Ordered = nil
	}
	met, may := w.mayMeet(x, y, pair.Ordered)
	if may && pair.Via != nil {
		met, may = w.mayMeetVia(x, y, pair)
	}
	switch {
	case !may:
	case pair.Barrier != 0:
		w.separate(key)
	default:
		w.describe(w.addSample(x, y, met, pair.Via), x, y)
	}
}

func (w *watcher) separate(key separation) {
	for _, barrier := range w.Barriers(key.barrier) {
		w.Work += 16
		if one := (separation{key.Pair, barrier}); !w.separated[one] {
			w.separated[one] = true
			w.result.Separated[barrier] = append(w.result.Separated[barrier], key.Pair)
		}
	}
	w.separated[key] = true
}

// isAtomic reports whether an access is so for all in some scope. It goes by
// the instruction, since the mode of one that is not understood has every bit.
func (w *watcher) isAtomic(at spirv.Index, among spirv.Scope) bool {
	in := w.Shader.Program.Inst(at)
	if in.Op().Class() != grammar.ClassAtomic {
		return false
	}
	scope := w.Shader.Pipeline.Constants.Of(view.Atomic(in).Scope())
	return scope.Unknown == 0 && order.Includes(spirv.Scope(scope.Bits), among)
}

func (w *watcher) addSample(x, y *side, met [2]int, via *lanes.Detour) *Open {
	key := PairOf(x.At, y.At)
	open := w.open[key]
	if open == nil {
		open = &Open{Pair: key, Variable: cmp.Or(x.Pointer.Variable, y.Pointer.Variable)}
		w.open[key], w.result.Open = open, append(w.result.Open, open)
	}
	if len(open.Samples) < MaxSamples {
		sample := Sample{[2]*lanes.Access{x.Access, y.Access}, met, [2]symbolic.Value{x.offset, y.offset}, via}
		open.Samples = append(open.Samples, sample)
	}
	return open
}
