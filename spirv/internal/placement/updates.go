package placement

import (
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/proof"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/races"
)

// updates finds the reads and writes by which several invocations change one word at once.
//
// A barrier between the two would have all but one of the changes lost every time. It is not
// asked how the write depends on the read: one that races with itself is beyond cure anyway.
//
// It gathers from all runs: the writes of `if (x == 0) x = 1` may meet only behind a trial's barrier.
type updates struct {
	readsFirst map[proof.Pair]spirv.Index // the write of each race in which a read comes first
	colliding  map[spirv.Index]bool
}

func newUpdates() updates {
	return updates{map[proof.Pair]spirv.Index{}, map[spirv.Index]bool{}}
}

// add learns from the races of a trial.
func (u updates) add(t Trial, found []races.Race) {
	for _, race := range found {
		read, write := race.First, race.Second
		if read.Write {
			read, write = write, read
		}
		if write.Write && write.Collides {
			u.colliding[t.Origin(write.At)] = true
		}
		readsFirst := func(r races.Route) bool { return r.Loop == 0 && last(r.From) == read.At }
		if !read.Write && slices.ContainsFunc(race.Routes, readsFirst) {
			u.readsFirst[proof.PairOf(t.Origin(read.At), t.Origin(write.At))] = t.Origin(write.At)
		}
	}
}

// holds reports whether a pair is the read and the write of an update.
func (u updates) holds(pair proof.Pair) bool {
	write := u.readsFirst[pair]
	return write != 0 && u.colliding[write]
}
