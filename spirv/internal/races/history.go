package races

import (
	"math/bits"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
)

// event is a fence or a barrier in one invocation's log.
type event struct {
	*interp.Sync
	// instance is the barrier's, or for a fence that of the last barrier anywhere.
	instance int32
}

// eventBytes is what an event takes, with the room that its log and the indexes grow into.
const eventBytes = 32

const classes = 4

func classNumber(class spirv.Semantics) int {
	return (bits.TrailingZeros32(uint32(class)) - 6) / 2 // bits 6, 8, 11 and 12
}

var allClasses = [classes]spirv.Semantics{spirv.UniformMemory, spirv.WorkgroupMemory, spirv.ImageMemory, spirv.OutputMemory}

// history is the fences and barriers of a run so far.
type history struct {
	run     *interp.Run
	logs    [][]event // by invocation
	indexes map[filter][]index
	epoch   int32
	// settled holds, by class, the epoch that began with the last barrier that
	// orders all of the class. It spares most accesses a look at the logs.
	settled [classes]int32
	// uneven holds the classes for which a fence, a subgroup barrier or an atomic may
	// order one invocation's access and not another's.
	uneven spirv.Semantics
}

func newHistory(run *interp.Run) history {
	n := run.Invocations()
	h := history{run: run, logs: make([][]event, n), indexes: map[filter][]index{}}
	var fenced, unsettled spirv.Semantics
	for _, s := range run.Syncs {
		switch {
		case s.Gathers(spirv.Workgroup):
			unsettled |= ^run.Settles(s)
		case s.Gathers(spirv.Subgroup):
			h.uneven = ^spirv.Semantics(0)
		default:
			fenced |= s.Semantics.Classes()
		}
	}
	h.uneven |= fenced & unsettled
	if run.Orders || run.HandsOff && fenced != 0 {
		h.uneven = ^spirv.Semantics(0)
	}
	return h
}

func (h *history) clock(invocation int) int32 { return int32(len(h.logs[invocation])) }

func (h *history) add(invocation int, s *interp.Sync, instance int32) {
	h.logs[invocation] = append(h.logs[invocation], event{s, instance})
	h.run.Bytes += eventBytes
}

// Met implements [interp.Observer].
func (h *history) Met(s *interp.Sync) {
	h.epoch++
	settles := h.run.Settles(s)
	for i, class := range allClasses {
		if settles&class != 0 {
			h.settled[i] = h.epoch
		}
	}
}

// filter picks events: those that wait for a scope, or that release or acquire
// a class within it, with some Make bits.
type filter struct {
	does        action
	scope       spirv.Scope
	class, make spirv.Semantics
}

type action uint32

const (
	waits action = iota
	releases
	acquires
)

func (f filter) picks(e event) bool {
	switch {
	case f.does == waits:
		return e.Gathers(f.scope)
	case e.Semantics&f.make != f.make:
		return false
	case f.does == releases:
		return e.Releases(f.scope)&f.class != 0
	}
	return e.Acquires(f.scope)&f.class != 0
}

// index holds the places of the events that a filter picks from the start of one log.
type index struct {
	places  []int32
	scanned int32
}

// between returns the places, from first up to end, of an invocation's events
// that a filter picks. Each event is looked at once, however often it is asked for.
func (h *history) between(invocation int32, f filter, first, end int32) []int32 {
	byInvocation := h.indexes[f]
	if byInvocation == nil {
		byInvocation = make([]index, len(h.logs))
		h.indexes[f] = byInvocation
	}
	x := &byInvocation[invocation]
	for ; x.scanned < end; x.scanned++ {
		if f.picks(h.logs[invocation][x.scanned]) {
			x.places = append(x.places, x.scanned)
		}
	}
	from, _ := slices.BinarySearch(x.places, first)
	to, _ := slices.BinarySearch(x.places, end)
	return x.places[from:max(from, to)]
}
