// Package interrupt ends the process on a signal, but not in the middle of a change to the workspace.
package interrupt

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
)

var (
	held    sync.Mutex
	scratch = map[string]bool{}
	undoes  []func()
)

// ExitOnSignal must be called by main. Importing Prow installs a handler that swallows signals, so
// the default of dying cannot be relied on.
func ExitOnSignal() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		received := <-signals
		held.Lock() // for good
		for dir := range scratch {
			_ = os.RemoveAll(dir)
		}
		for _, undo := range undoes {
			undo()
		}
		number, _ := received.(syscall.Signal)
		os.Exit(128 + int(number))
	}()
}

// Hold puts off the exit until release is called.
func Hold() (release func()) {
	held.Lock()
	return held.Unlock
}

// AtSignal has undo called before an exit on a signal.
func AtSignal(undo func()) {
	defer Hold()()
	undoes = append(undoes, undo)
}

// Scratch has a folder removed on a signal, until the returned function removes it.
func Scratch(dir string) (remove func() error) {
	defer Hold()()
	scratch[dir] = true
	return func() error {
		defer Hold()()
		delete(scratch, dir)
		return os.RemoveAll(dir)
	}
}
