package batch

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"sync"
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

func TestAnInterruptReportsExactlyWhatWasCommitted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const total, jobs, blocked, last = 1000, 2, 200, 300 // The slots wrap around between the last two.
		interrupted := errors.New("interrupted")
		ctx, interrupt := context.WithCancelCause(t.Context())
		unblock := make(chan struct{})
		work := func(i int) int {
			if i == blocked {
				<-unblock
			}
			return i
		}
		var mutex sync.Mutex
		var committed []int
		commit := func(i int) {
			if i == last {
				interrupt(interrupted)
				runtime.Gosched()
			}
			mutex.Lock()
			defer mutex.Unlock()
			committed = append(committed, i)
		}
		var sink recorder
		split := func(i int) iter.Seq[Task[int]] { return Whole(func() int { return work(i) }) }
		err := RunUntil(ctx, total, jobs, split, commit, &sink)
		close(unblock)
		synctest.Wait()
		slices.Sort(committed)
		if !errors.Is(err, interrupted) || !slices.Equal(sink.got, committed) || !slices.Contains(committed, last) ||
			slices.Contains(committed, blocked) {
			t.Errorf("RunUntil = %v, having committed %v and reported %v", err, committed, sink.got)
		}
	})
}

func TestPartsOfInputsRunAtOnceAndArriveInOrder(t *testing.T) {
	for _, total := range []int{1, 7} {
		synctest.Test(t, func(t *testing.T) {
			const jobs, parts = 3, 200
			var running, most atomic.Int32
			split := func(input int) iter.Seq[Task[int]] {
				return func(yield func(Task[int]) bool) {
					for i := 0; i < parts*(1-input%2); i++ { // Every other input has none.
						do := func() int {
							most.Store(max(most.Load(), running.Add(1)))
							defer running.Add(-1)
							time.Sleep(time.Duration(1+i%7) * time.Millisecond)
							return input*parts + i
						}
						if !yield(Task[int]{Do: do}) {
							return
						}
					}
				}
			}
			var sink recorder
			err := RunUntil(context.Background(), total, jobs, split, func(int) {}, &sink)
			if err != nil || len(sink.got) != (total+1)/2*parts || !slices.IsSorted(sink.got) || most.Load() != jobs {
				t.Errorf("RunUntil = %v, with %d results and %d tasks at once", err, len(sink.got), most.Load())
			}
		})
	}
}
