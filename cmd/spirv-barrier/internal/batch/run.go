package batch

import (
	"cmp"
	"context"
	"iter"
	"sync"
	"time"
)

const (
	// leadPerJob is how many inputs each job may finish ahead of a slow one, and
	// leadPerInput how many parts of one. They are what bounds the memory of a run.
	leadPerJob   = 64
	leadPerInput = 64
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

// A Task is some of the work on one input.
type Task[T any] struct {
	Do func() T
	// Whole is set if the input has no other.
	Whole bool
}

// Whole returns the tasks of an input that has just one.
func Whole[T any](do func() T) iter.Seq[Task[T]] {
	return func(yield func(Task[T]) bool) { yield(Task[T]{do, true}) }
}

// Run calls work for each index below total, at most jobs at a time, and puts
// the results into sink in order. No work is under way when it returns.
func Run[T any](total, jobs int, work func(index int) T, sink Sink[T]) error {
	split := func(index int) iter.Seq[Task[T]] { return Whole(func() T { return work(index) }) }
	return RunUntil(context.Background(), total, jobs, split, func(T) {}, sink)
}

// RunUntil is Run for inputs that split into any number of tasks, which may run
// at once. It has a second step for what has lasting effects: commit follows
// each task, on the same goroutine.
//
// When ctx ends, it abandons the tasks, which may be slow or blocked, but waits
// for the calls of commit. Every result that was committed still reaches sink,
// in order but with gaps. The error is then the context's cause.
func RunUntil[T any](
	ctx context.Context, total, jobs int, split func(index int) iter.Seq[Task[T]], commit func(result T), sink Sink[T],
) error {
	if total == 1 && ctx.Done() == nil { // Waking another thread would take longer than most modules do.
		next, stop := iter.Pull(split(0))
		defer stop()
		first, more := next()
		if first.Whole {
			result := first.Do()
			commit(result)
			return sink.Put(result)
		}
		split = func(int) iter.Seq[Task[T]] { return resume(first, more, next) }
	}
	readers := min(jobs, total)
	lead := min(readers*leadPerJob, total)
	p := &pool[T]{
		split: split, commit: commit,
		queue: make(chan int, lead), slots: make([]chan part[T], lead), turns: make(chan struct{}, jobs),
	}
	for i := range p.slots {
		p.slots[i] = make(chan part[T], leadPerInput)
		p.queue <- i
	}
	running, end := context.WithCancel(ctx)
	for range readers {
		p.workers.Go(func() { p.serve(running) })
	}

	done, err := p.deliver(ctx, total, sink)
	end()
	close(p.queue)
	if ctx.Done() == nil {
		p.workers.Wait()
	}
	p.committing.Lock()
	defer p.committing.Unlock()
	if err != nil || done == total {
		return err
	}
	return cmp.Or(p.drain(done, sink), context.Cause(ctx))
}

// resume puts an item that has been pulled back in front of the rest.
func resume[T any](item T, more bool, next func() (T, bool)) iter.Seq[T] {
	return func(yield func(T) bool) {
		for more && yield(item) {
			item, more = next()
		}
	}
}

// A pool is what a run's goroutines share. Input i uses slot i%len(slots), and
// is queued only once the input before it has left that slot.
type pool[T any] struct {
	split  func(index int) iter.Seq[Task[T]]
	commit func(result T)
	queue  chan int
	slots  []chan part[T]
	// turns holds a value for each goroutine that is reading or working. One that waits for room in a slot has none.
	turns   chan struct{}
	workers sync.WaitGroup

	committing sync.RWMutex // Held for reading from a commit until its result can be had.
	awaited    chan T       // The result that deliver was waiting for when it ended.
}

// A part is a result to come, the end of an input, or both.
type part[T any] struct {
	result chan T
	last   bool
}

func (p *pool[T]) slot(index int) chan part[T] { return p.slots[index%len(p.slots)] }

func (p *pool[T]) serve(ctx context.Context) {
	for index := range p.queue {
		if ctx.Err() != nil {
			return
		}
		p.read(ctx, index)
	}
}

// read works on a whole input itself, and hands the tasks of any other on.
func (p *pool[T]) read(ctx context.Context, index int) {
	p.turns <- struct{}{}
	defer func() { <-p.turns }()
	for task := range p.split(index) {
		result := make(chan T, 1)
		if task.Whole {
			p.work(ctx, task, result, func() { p.slot(index) <- part[T]{result, true} })
			return
		}
		if !p.enqueue(ctx, index, part[T]{result: result}) {
			return
		}
		p.workers.Go(func() { // It takes over the turn.
			p.work(ctx, task, result, func() {})
			<-p.turns
		})
		p.turns <- struct{}{}
	}
	p.enqueue(ctx, index, part[T]{last: true})
}

// enqueue gives up the goroutine's turn while it waits for room, and reports whether the run goes on.
func (p *pool[T]) enqueue(ctx context.Context, index int, next part[T]) bool {
	<-p.turns
	select {
	case p.slot(index) <- next:
	case <-ctx.Done():
	}
	p.turns <- struct{}{}
	return ctx.Err() == nil
}

func (p *pool[T]) work(ctx context.Context, task Task[T], to chan<- T, announce func()) {
	result := task.Do()
	p.committing.RLock()
	defer p.committing.RUnlock()
	if ctx.Err() == nil {
		p.commit(result)
		to <- result
		announce()
	}
}

// deliver puts results into sink in order until ctx ends, and returns how many inputs it got through.
func (p *pool[T]) deliver(ctx context.Context, total int, sink Sink[T]) (done int, err error) {
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	var now part[T]
	for done < total && err == nil {
		slot := p.slot(done)
		if now.result != nil {
			slot = nil
		}
		select {
		case now = <-slot:
		case result := <-now.result:
			now.result, err = nil, sink.Put(result)
		case <-ticker.C:
			err = sink.Tick(done, total)
		case <-ctx.Done():
			p.awaited = now.result
			return done, nil
		}
		if now.last && now.result == nil {
			if next := done + len(p.slots); next < total && err == nil {
				p.queue <- next
			}
			now.last = false
			done++
		}
	}
	return done, err
}

// drain puts the results that are ready into sink, from the input at first on.
func (p *pool[T]) drain(first int, sink Sink[T]) error {
	results := []chan T{p.awaited}
	for index := first; index < first+len(p.slots); index++ {
		for range len(p.slot(index)) {
			results = append(results, (<-p.slot(index)).result)
		}
	}
	for _, result := range results {
		if len(result) == 0 {
			continue
		}
		if err := sink.Put(<-result); err != nil {
			return err
		}
	}
	return nil
}
