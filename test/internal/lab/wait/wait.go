// Package wait polls for conditions.
package wait

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A long wait is checked less often. A hundred tests that each ask ten times a second starve what they wait for.
const shortestInterval, longestInterval = 100 * time.Millisecond, 500 * time.Millisecond

// For calls check until it returns nil or a Final error. When ctx ends first, the error says
// what was awaited and why it had not yet happened.
func For(ctx context.Context, what string, check func() error) error {
	var last error
	began := time.Now()
	for {
		err := check()
		if err == nil {
			return nil
		}
		if IsFinal(err) {
			return fmt.Errorf("waiting for %s: %w", what, err)
		}
		// A check cut short by the deadline knows less than the one before it.
		if ctx.Err() == nil || last == nil {
			last = err
		}
		if !Tick(ctx, min(max(shortestInterval, time.Since(began)/20), longestInterval)) {
			return fmt.Errorf("waiting for %s: %w: %w", what, context.Cause(ctx), last)
		}
	}
}

// Final marks an error that waiting will not cure.
func Final(err error) error { return finalError{err} }

// IsFinal reports whether an error has that mark.
func IsFinal(err error) bool {
	_, final := errors.AsType[finalError](err)
	return final
}

type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

// Tick paces a loop. It returns true after d, or false as soon as ctx ends.
func Tick(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
