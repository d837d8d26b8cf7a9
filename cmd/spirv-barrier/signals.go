package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// cancelOnSignal returns a context that a signal ends, in place of the process.
// Its cause is then the status that shells give to a death by that signal.
//
// It is for commands that write files. Later signals change nothing, because
// timeout sends two, and the second must not cut the report short.
func cancelOnSignal(parent context.Context) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	received := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // As under nohup.
			signal.Notify(received, s)
		}
	}
	go func() {
		select {
		case s := <-received:
			number, _ := s.(syscall.Signal)
			cancel(status(128 + int(number)))
		case <-ctx.Done():
		}
	}()
	return ctx, func() {
		signal.Stop(received)
		cancel(nil)
	}
}
