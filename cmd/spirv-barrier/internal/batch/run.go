package batch

import (
	"cmp"
	"context"
	"sync"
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
	return RunUntil(context.Background(), total, jobs, work, func(int, T) {}, sink)
}

// RunUntil is Run that ctx can end, with a second step for what has lasting
// effects: commit follows each call of work, on the same goroutine.
//
// When ctx ends, it abandons the calls of work, which may be slow or blocked,
// but waits for those of commit. Every result that was committed still reaches
// sink, in order but with gaps. The error is then the context's cause.
func RunUntil[T any](
	ctx context.Context, total, jobs int, work func(index int) T, commit func(index int, result T), sink Sink[T],
) error {
	if total == 1 && ctx.Done() == nil { // Waking another thread would take longer than most modules do.
		result := work(0)
		commit(0, result)
		return sink.Put(result)
	}
	jobs = min(jobs, total)
	lead := min(jobs*leadPerJob, total)
	p := &pool[T]{work: work, commit: commit, queue: make(chan int, lead), slots: make([]chan T, lead)}
	for i := range p.slots {
		p.slots[i] = make(chan T, 1)
		p.queue <- i
	}
	running, end := context.WithCancel(ctx)
	var workers sync.WaitGroup
	for range jobs {
		workers.Go(func() { p.serve(running) })
	}

	done, err := p.deliver(ctx, total, sink)
	end()
	close(p.queue)
	if ctx.Done() == nil {
		workers.Wait()
	}
	p.committing.Lock()
	defer p.committing.Unlock()
	if err != nil || done == total {
		return err
	}
	return cmp.Or(p.drain(done, sink), context.Cause(ctx))
}

// A pool is what a run's goroutines share. Input i uses slot i%len(slots), and
// is queued only once the input before it has left that slot. So no send can block.
type pool[T any] struct {
	work   func(index int) T
	commit func(index int, result T)
	queue  chan int
	slots  []chan T

	committing sync.RWMutex // Held for reading from a commit until its result is in its slot.
}

func (p *pool[T]) slot(index int) chan T { return p.slots[index%len(p.slots)] }

func (p *pool[T]) serve(ctx context.Context) {
	for index := range p.queue {
		if ctx.Err() != nil {
			return
		}
		result := p.work(index)
		p.committing.RLock()
		if ctx.Err() == nil {
			p.commit(index, result)
			p.slot(index) <- result
		}
		p.committing.RUnlock()
	}
}

// deliver puts results into sink in order until ctx ends, and returns how many.
func (p *pool[T]) deliver(ctx context.Context, total int, sink Sink[T]) (done int, err error) {
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for done < total && err == nil {
		select {
		case result := <-p.slot(done):
			err = sink.Put(result)
			if next := done + len(p.slots); next < total && err == nil {
				p.queue <- next
			}
			done++
		case <-ticker.C:
			err = sink.Tick(done, total)
		case <-ctx.Done():
			return done, nil
		}
	}
	return done, err
}

// drain puts the results that are ready into sink, from the input at first on.
func (p *pool[T]) drain(first int, sink Sink[T]) error {
	for index := first; index < first+len(p.slots); index++ {
		if len(p.slot(index)) == 0 {
			continue
		}
		if err := sink.Put(<-p.slot(index)); err != nil {
			return err
		}
	}
	return nil
}
