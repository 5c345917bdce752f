package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
)

const (
	// The supervisor holds a lock on this file for as long as it lives. The kernel says who holds it,
	// so a stale process id is never signalled.
	lockFile = "supervisor.lock"
	logFile  = "supervisor.log"
	// What the supervisor writes to its report pipe when all is well. Anything else is an error.
	ready = "ready"
)

// up starts the supervisor in a session of its own, and returns when the lab is ready.
func up(dir, nodes string) error {
	if pid, err := supervisorPID(dir); err != nil {
		return err
	} else if pid != 0 {
		return fmt.Errorf("a lab is already up in %s: run `make lab-down` first", dir)
	}
	if err := reset(dir); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(dir, logFile))
	if err != nil {
		return err
	}
	report, reportWriter, err := os.Pipe()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, "-dir", dir, "-nodes", nodes, superviseCommand)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = log, log, []*os.File{reportWriter}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := errors.Join(cmd.Start(), reportWriter.Close(), log.Close()); err != nil {
		return err
	}

	// An interrupted start should leave nothing running.
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer context.AfterFunc(interrupted, func() { _ = cmd.Process.Signal(syscall.SIGTERM) })()

	if outcome, _ := io.ReadAll(report); string(outcome) != ready {
		_ = cmd.Wait()
		if len(outcome) == 0 {
			return fmt.Errorf("the supervisor died\n%s", process.Tail(log.Name()))
		}
		return errors.New(string(outcome))
	}
	fmt.Printf("export KUBECONFIG=%s\n", filepath.Join(dir, "kubeconfig"))
	return nil
}

// reset empties the folder of an earlier lab, and refuses any other folder that has files.
func reset(dir string) error {
	entries, _ := os.ReadDir(dir)
	if _, err := os.Stat(filepath.Join(dir, lockFile)); err != nil && len(entries) > 0 {
		return fmt.Errorf("%s is not empty and is not a lab's folder", dir)
	}
	return errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, lockFile), nil, 0o600))
}

// down ends the lab, if one is up. Its logs stay until the next up.
func down(dir string) error {
	for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		pid, err := supervisorPID(dir)
		if err != nil || pid == 0 {
			return err
		}
		if err := syscall.Kill(pid, sig); err != nil && !errors.Is(err, syscall.ESRCH) {
			return err
		}
		ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
		err = wait.For(ctx, "the supervisor to end", func() error {
			if pid, err := supervisorPID(dir); err != nil || pid == 0 {
				return err
			}
			return errors.New("it still runs")
		})
		cancel()
		if err == nil {
			return nil
		}
	}
	return errors.New("the supervisor does not end")
}

// supervisorPID returns 0 if no supervisor runs.
func supervisorPID(dir string) (int, error) {
	file, err := os.Open(filepath.Join(dir, lockFile))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK}
	if err := syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock); err != nil || lock.Type == syscall.F_UNLCK {
		return 0, err
	}
	return int(lock.Pid), nil
}
