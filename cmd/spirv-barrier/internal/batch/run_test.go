package batch

import (
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

type recorder struct {
	got []int
	err error
}

func (r *recorder) Put(i int) error     { r.got = append(r.got, i); return r.err }
func (r *recorder) Tick(_, _ int) error { return nil }

func TestSlowInputKeepsOrderAndBoundsTheLead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const total, jobs = 1000, 4
		var started atomic.Int64
		var sink recorder
		err := Run(total, jobs, func(i int) int {
			started.Add(1)
			if i == 0 {
				time.Sleep(time.Second)
				if got := started.Load(); got != jobs*leadPerJob {
					t.Errorf("%d inputs started while the first was at work, want %d", got, jobs*leadPerJob)
				}
			}
			return i
		}, &sink)
		if err != nil || len(sink.got) != total || !slices.IsSorted(sink.got) {
			t.Errorf("Run = %v, with results %v", err, sink.got)
		}
	})
}

func TestSinkErrorEndsTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var started, finished atomic.Int64
		sink := recorder{err: errors.New("disk full")}
		err := Run(1000, 2, func(i int) int {
			started.Add(1)
			time.Sleep(time.Millisecond)
			finished.Add(1)
			return i
		}, &sink)
		if !errors.Is(err, sink.err) || started.Load() > 4 || started.Load() != finished.Load() {
			t.Errorf("Run = %v, after starting %d and finishing %d", err, started.Load(), finished.Load())
		}
	})
}
