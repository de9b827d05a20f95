package process

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
)

// ErrInterrupted is the Err of a run that was ended because harness got a signal.
var ErrInterrupted = errors.New("it was interrupted")

// interrupted stays set once a signal has come. Catching it kept harness alive, but the
// sender may follow with SIGKILL, which would orphan any program started in between.
var interrupted atomic.Bool

// Interruptible returns a context that also ends if harness gets, or has had, a signal to
// stop. A program has its own process group, so that signal never reaches it.
func Interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	if interrupted.Load() {
		cancel(ErrInterrupted)
	}
	go func() {
		select {
		case <-signals:
			interrupted.Store(true)
			cancel(ErrInterrupted)
		case <-ctx.Done():
		}
	}()
	return ctx, func() { signal.Stop(signals); cancel(nil) }
}

// Interrupted reports whether a signal ended a context that comes from Interruptible.
func Interrupted(ctx context.Context) bool { return errors.Is(context.Cause(ctx), ErrInterrupted) }
