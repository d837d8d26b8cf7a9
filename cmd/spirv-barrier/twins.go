package main

import (
	"fmt"
	"hash/maphash"
	"sync"

	"github.com/spirv-barrier/spirv-barrier/cmd/spirv-barrier/internal/report"
)

// twins lets identical modules with the same settings share one analysis. It is safe for concurrent use.
type twins struct {
	seeds [2]maphash.Seed
	mutex sync.Mutex
	known map[twinKey]*twin
	// weight is about how many findings and barriers it holds.
	weight int
}

// twinKey has 128 bits of a hash whose seeds no input can know.
type twinKey struct {
	hashes   [2]uint64
	settings string
}

type twin struct {
	once sync.Once
	report.Result
}

const (
	// maxTwinWeight keeps what is held to about 20 MB. Beyond it, modules are analysed again.
	maxTwinWeight = 60_000
	twinWeight    = 2
)

func newTwins() *twins {
	return &twins{seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}, known: map[twinKey]*twin{}}
}

// examine gives a unit the result of its twin, or else does the work.
func (t *twins) examine(u *unit, work func(*unit)) {
	words, options := u.member.Module.Encode(), u.analysis.Options()
	key := twinKey{
		hashes:   [2]uint64{maphash.Bytes(t.seeds[0], words), maphash.Bytes(t.seeds[1], words)},
		settings: fmt.Sprintf("%d %s %t %q %q", u.profile, u.env, u.races, u.disable, options.Flags()),
	}
	first := t.find(key)
	first.once.Do(func() {
		work(u)
		first.Result = u.file.Result
		t.weigh(key, len(first.Findings)+len(first.Barriers)+len(first.Tunables)+len(first.Shared))
	})
	u.file.Result = first.Result
}

func (t *twins) find(key twinKey) *twin {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.known[key] == nil {
		t.known[key] = new(twin)
	}
	return t.known[key]
}

// weigh forgets a result for which there is no room.
func (t *twins) weigh(key twinKey, items int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.weight+twinWeight+items > maxTwinWeight {
		delete(t.known, key)
	} else {
		t.weight += twinWeight + items
	}
}
