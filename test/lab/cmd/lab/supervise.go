package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

const (
	superviseCommand = "supervise"
	startTimeout     = 10 * time.Minute
	reportFD         = 3
)

// supervise is the detached process. It runs the lab until it is signalled.
func supervise(dir, nodes string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	syscall.CloseOnExec(reportFD) // Or the lab's processes would hold the pipe open.
	report := os.NewFile(reportFD, "report")

	lock, err := os.OpenFile(filepath.Join(dir, lockFile), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if err := syscall.FcntlFlock(lock.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK}); err != nil {
		return fmt.Errorf("another supervisor runs in %s: %w", dir, err)
	}

	l, err := start(ctx, dir, nodes)
	if err != nil {
		_, _ = fmt.Fprint(report, err)
		return err
	}
	defer l.Stop()
	_, _ = fmt.Fprint(report, ready)
	_ = report.Close()
	follow(ctx, l)
	return nil
}

// start does everything that `lab up` waits for.
func start(ctx context.Context, dir, nodes string) (*lab.Lab, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	clusters, err := operator.ExampleClusters()
	if err != nil {
		return nil, err
	}
	install := operator.InstallExample
	if nodes == karpenter {
		clusters, install = operator.KarpenterClusters(), operator.InstallWithKarpenter
	}
	l, err := lab.Start(ctx, lab.Options{Dir: dir, Clusters: clusters})
	if err != nil {
		return nil, err
	}
	if err := install(ctx, l); err != nil {
		l.Stop()
		return nil, err
	}
	return l, nil
}

// follow plays the push webhook, so that a commit in the lab's repository is synced at once.
func follow(ctx context.Context, l *lab.Lab) {
	var seen string
	for wait.Tick(ctx, time.Second) {
		head, err := l.Repo.Head(ctx)
		if err == nil && head != seen {
			// An Application that failed to render has no revision to be behind with.
			seen, err = head, l.ArgoCD.Refresh(ctx)
		} else if err == nil {
			_, err = l.ArgoCD.CatchUp(ctx, l.Repo.URL(), head)
		}
		if err != nil && ctx.Err() == nil {
			log.Print(err)
		}
	}
}
