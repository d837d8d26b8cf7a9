package main

import (
	"os"
	"runtime/debug"
	"sync"

	"github.com/spirv-barrier/spirv-barrier/spirv"
)

// A collector paces garbage collection by the largest input so far. Small
// modules leave nothing but garbage, so collecting seldom saves a fifth of the
// time. A large one's tables hold few pointers, so collecting often costs
// little and keeps the peak within sixteen times the file.
type collector struct {
	mutex       sync.Mutex
	percent     int
	runs, limit int64
}

const smallModule = 256 << 10

// longList is where the list of inputs outweighs a small module's garbage.
const longList = 20_000

func (c *collector) expect(inputs int, m *spirv.Module) {
	inputSize := m.Inst(spirv.Index(m.Len() - 1)).Offset() // Near enough.
	if inputs == 1 && inputSize <= smallModule && c.runs == 0 {
		return // One small module is done before any collection.
	}
	percent := 300
	if inputSize > smallModule || inputs > longList {
		percent = 35
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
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
