package main

import (
	"os"
	"runtime/debug"
	"sync"
)

// A collector paces garbage collection by the largest input so far. Small
// modules leave nothing but garbage, so collecting seldom saves a fifth of the
// time. A large one's tables hold few pointers, so collecting often costs
// little and keeps the peak within sixteen times the file.
type collector struct {
	mutex   sync.Mutex
	percent int
}

const smallModule = 256 << 10

// longList is where the list of inputs outweighs a small module's garbage.
const longList = 20_000

func (c *collector) expect(inputs, inputSize int) {
	percent := 300
	if inputSize > smallModule || inputs > longList {
		percent = 35
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.percent == 0 || percent < c.percent {
		if c.percent = percent; os.Getenv("GOGC") == "" {
			debug.SetGCPercent(percent)
		}
	}
}
