package batch

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// leadPerJob is how many results each job may finish ahead of a slow input.
	// It is what bounds the memory of a run.
	leadPerJob   = 64
	tickInterval = 100 * time.Millisecond
)

// A Sink receives a run's results, on the goroutine that called Run. An error
// from either method ends the run.
type Sink[T any] interface {
	// Put takes the next result in input order.
	Put(result T) error
	// Tick is called several times a second, even while one input takes long.
	Tick(done, total int) error
}

// Run calls work for each index below total, at most jobs at a time, and puts
// the results into sink in order. No work is under way when it returns.
func Run[T any](total, jobs int, work func(index int) T, sink Sink[T]) error {
	if total == 1 { // Waking another thread would take longer than most modules do.
		return sink.Put(work(0))
	}
	jobs = min(jobs, total)
	lead := min(jobs*leadPerJob, total)

	// Input i uses slot i%lead, and is queued only once input i-lead has left
	// that slot. So no send below can block.
	queue := make(chan int, lead)
	slots := make([]chan T, lead)
	for i := range slots {
		slots[i] = make(chan T, 1)
		queue <- i
	}
	var ended atomic.Bool
	var workers sync.WaitGroup
	for range jobs {
		workers.Go(func() {
			for i := range queue {
				if ended.Load() {
					return
				}
				slots[i%lead] <- work(i)
			}
		})
	}
	defer func() {
		ended.Store(true)
		close(queue)
		workers.Wait()
	}()

	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for done := 0; done < total; {
		select {
		case result := <-slots[done%lead]:
			if err := sink.Put(result); err != nil {
				return err
			}
			if next := done + lead; next < total {
				queue <- next
			}
			done++
		case <-ticker.C:
			if err := sink.Tick(done, total); err != nil {
				return err
			}
		}
	}
	return nil
}
