package main

import (
	"os"
	"runtime/debug"
	"sync"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// A collector paces garbage collection by the largest input so far. Small
// modules leave nothing but garbage, so collecting seldom saves up to half of
// the time. A large one's tables hold few pointers, so collecting often costs
// little and keeps the peak within sixteen times the file.
type collector struct {
	mutex       sync.Mutex
	percent     int
	runs, limit int64
}

const smallModule = 256 << 10

const (
	// slack is about how much garbage may gather, besides a share of what is live.
	slack = 16 << 20
	// leastLive is what Go's collector takes to be live, however little is.
	leastLive = 4 << 20
	// What stays live for each byte of a module, and for each name in the list of inputs.
	livePerByte, livePerInput = 12, 400
	// manyInputs is how many small modules it takes to fill the slack.
	manyInputs = 32
)

// pace returns the GOGC for a run.
func pace(inputs, inputSize int) int {
	const least = 35
	live := max(leastLive, livePerByte*int64(inputSize)+livePerInput*int64(inputs))
	return max(least, int(100*slack/live))
}

func (c *collector) expect(inputs int, m *spirv.Module) {
	inputSize := m.Inst(spirv.Index(m.Len() - 1)).Offset() // Near enough.
	if inputs == 1 && inputSize <= smallModule && c.runs == 0 {
		return // One small module is done before any collection.
	}
	percent := pace(inputs, inputSize)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.percent == 0 && inputs >= manyInputs {
		defer useHugePages(slack)
	}
	if c.percent == 0 || percent < c.percent {
		c.percent = percent
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(percent)
		}
	}
	if limit := c.runs * (runMemory + 16*int64(inputSize)); limit > c.limit && os.Getenv("GOMEMLIMIT") == "" {
		c.limit = limit
		debug.SetMemoryLimit(limit)
	}
}

// runMemory is where the collector starts to work hard for a module that is
// being run. A run itself holds little more than half of that.
const runMemory = 192 << 20

// allowRuns says how many modules may be running at once.
func (c *collector) allowRuns(n int) { c.runs = int64(n) }
