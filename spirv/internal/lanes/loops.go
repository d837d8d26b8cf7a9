package lanes

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

// maxUncertainTrips is how far a loop is unrolled that may also end before its known bound.
const maxUncertainTrips = 16

// loop walks one from its header, and leaves those who exit waiting beyond it.
func (w *walker) loop(header cfg.BlockID, s *state) {
	if w.depth >= maxDepth {
		w.fail(w.Graph.Blocks[header].Label, "calls and loops are nested too deeply")
		return
	}
	w.depth++
	outer := w.frame.decided
	doubling := false
	for trips := 1; s != nil; trips++ {
		before, stamps := s.snapshot(), w.stamps
		w.frame.decided = false
		if s = w.trip(header, s); s == nil {
			break
		}
		limit := w.MaxTrips
		if s.guards.countUnknown() > before.guards.countUnknown() {
			limit = min(limit, maxUncertainTrips)
		}
		decided := w.frame.decided
		if !decided && trips < limit {
			doubling = w.hasDoubled(before, s) && (doubling || w.doublesAgain(header, s))
		}
		if trips >= limit || !decided && !doubling {
			w.remainingTrips(header, before, s, stamps)
			break
		}
	}
	w.depth--
	w.frame.decided = outer
}

// trip walks a loop's body once, and returns those who go round again, or nil.
func (w *walker) trip(header cfg.BlockID, s *state) *state {
	w.Work += int64(stateWork + len(s.slots.chunks))
	w.block(header, s)
	w.blocks(w.frame.position[header]+1, w.frame.position[w.Graph.Blocks[header].Merge])
	if again := w.take(header); w.failure == nil {
		return again
	}
	return nil
}

// remainingTrips stands for all trips after one that led from before to after.
//
// It guesses what the variables are at the start of any trip, and weakens the
// guess until a trip from there leads back into it. That trip then stands for
// every one, by induction. A second is walked so that its accesses meet those
// of the first: the next trip if each passes a barrier, and otherwise any.
func (w *walker) remainingTrips(header cfg.BlockID, before, after *state, stampsBefore stamp) {
	guess := w.newInvariant(header, before, after)
	guess.stamps = stampsBefore
	guess.rewritesMore() // The guess stands for that trip too.
	defer after.drop()   // Until then it stands for those who are in other trips.
	exits := w.markExits(header)
	var again *state
	var strays []*episode
	for settled := false; !settled; {
		exits.undo()
		start := guess.start(after, before.guards)
		start.pending = w.probe()
		w.muted++
		again = w.trip(header, start)
		w.muted--
		settled = again == nil || guess.covers(again)
		if again != nil && guess.rewritesMore() {
			settled = false
		}
		if again != nil && again.apart()&^after.apart() != 0 {
			strays = append(strays, after.stray(again.apart())...)
			settled = false
		}
		if again != nil && !after.blurred && (again.blurred || again.mask != after.mask) {
			after.blurred, settled = true, false // Some may have left on an earlier trip.
		}
		if !settled {
			again.drop()
		}
	}
	if w.muted > 0 {
		w.settled[loopVisit{header, w.frame.path}] = guess.guesses
	} else {
		clear(w.settled)
	}
	together := after.apart() == 0
	switch {
	case again == nil || !together || w.Watcher != nil && again.pending.hasProbe():
		w.anyOtherTrip(header, guess, after, again, exits)
	case w.Watcher != nil:
		exits.undo()
		if last := w.trip(header, again); last != nil {
			last.drop()
		}
	}
	guess.anotherTrip()
	for _, e := range strays {
		(&state{episodes: [levels]*episode{e}}).drop()
	}
}

// anyOtherTrip walks a trip that has nothing to do with the one that ended in again.
func (w *walker) anyOtherTrip(header cfg.BlockID, guess *invariant, after, again *state, exits exitMark) {
	start := guess.start(after, after.guards)
	if again != nil {
		start.pending = w.joinPending(start, again.withoutProbe(), 0, symbolic.Value{})
		again.drop()
	}
	// Invocations that leave on different trips have to be seen as different.
	if after.apart() == 0 {
		exits.undo()
	} else {
		exits.each(func(s *state) { s.withoutProbe() })
	}
	if last := w.trip(header, start); last != nil {
		last.drop()
	}
}

// stray makes a state apart from others, by splits that are yet to be walked.
// It returns the new episodes, each of which has one state too many.
func (s *state) stray(kinds symbolic.Spread) (opened []*episode) {
	for level := range s.episodes {
		if kinds>>level&1 != 0 && s.episodes[level].current() == nil {
			s.episodes[level] = &episode{states: 2}
			opened = append(opened, s.episodes[level])
		}
	}
	return opened
}

// exitMark is how many had left a loop, by each way, at some time.
type exitMark struct {
	w                       *walker
	merge                   cfg.BlockID
	broken, returned, ended int
}

func (w *walker) markExits(header cfg.BlockID) exitMark {
	merge := w.Graph.Blocks[header].Merge
	return exitMark{w, merge, len(w.waiting[merge]), len(w.frame.returned), len(w.ended)}
}

// each visits those who have left since.
func (m exitMark) each(visit func(*state)) {
	for _, s := range slices.Concat(m.w.waiting[m.merge][m.broken:], m.w.frame.returned[m.returned:], m.w.ended[m.ended:]) {
		visit(s)
	}
}

// undo forgets them.
func (m exitMark) undo() {
	m.each((*state).drop)
	w := m.w
	w.waiting[m.merge], w.frame.returned, w.ended = w.waiting[m.merge][:m.broken], w.frame.returned[:m.returned], w.ended[:m.ended]
}
