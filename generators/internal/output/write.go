package output

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/interrupt"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
)

// scratchDir is in the workspace because a rename cannot cross file systems.
const scratchDir = ".bowsprit"

// Lock waits until no other command is writing to the workspace.
func Lock(root string) (unlock func(), err error) {
	lock := flock.New(filepath.Join(root, "cue.mod"), flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("locking the workspace: %w", err)
	}
	return func() { _ = lock.Unlock() }, nil // exiting unlocks too
}

// Write makes generated/ hold the files. It builds the new tree aside and swaps it in with one
// system call, so a reader, or a crash, meets the old tree or the new. The caller holds the Lock.
func Write(root string, files Files) (Changes, diag.List, error) {
	staging := filepath.Join(root, scratchDir, "staging")
	if err := os.RemoveAll(staging); err != nil {
		return Changes{}, nil, err
	}
	removeStaging := interrupt.Scratch(staging)
	defer func() {
		_ = removeStaging()                  // or the next run does
		_ = os.Remove(filepath.Dir(staging)) // fails if it holds backups
	}()
	changes, err := Compare(root, files)
	if err != nil || changes.None() {
		return changes, nil, err
	}
	warnings, err := backUp(root, changes.displaced)
	if err != nil {
		return changes, warnings, err
	}
	fresh := changes.fresh(files)
	if err := WriteScratch(staging, fresh); err != nil {
		return changes, warnings, err
	}
	target := filepath.Join(root, Dir)
	if err := swap(staging, target, changes); err == nil {
		return changes, warnings, nil
	}
	// Network and container file systems may lack links or the swap.
	return changes, warnings, WriteEach(target, fresh, changes.Removed)
}

func swap(staging, target string, changes Changes) error {
	defer interrupt.Hold()()
	resolved, err := filepath.EvalSymlinks(target)
	if err != nil {
		return os.Rename(staging, target)
	}
	if err := carryOver(resolved, staging, changes); err != nil {
		return err
	}
	return exchange(staging, resolved)
}

func backUp(root string, names []string) (diag.List, error) {
	var warnings diag.List
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(root, Dir, name))
		if err != nil {
			return warnings, err
		}
		backup := freeBackupName(root, name)
		if err := WriteScratch(root, Files{backup: data}); err != nil {
			return warnings, err
		}
		warnings.Warnf(diag.Pos{File: path.Join(Dir, name)}, "this was not a generated file; what it held is kept in %s", backup)
	}
	return warnings, nil
}

// freeBackupName numbers a backup if there is an earlier one.
func freeBackupName(root, name string) string {
	first := path.Join(scratchDir, "replaced", name)
	backup := first
	for n := 2; ; n++ {
		if _, err := os.Lstat(filepath.Join(root, backup)); err != nil {
			return backup
		}
		backup = fmt.Sprintf("%s.%d", first, n)
	}
}

// carryOver links what stays into the new tree, so that it keeps its times and modes.
func carryOver(from, to string, changes Changes) error {
	for _, name := range slices.Concat(changes.unchanged, changes.Foreign) {
		if err := os.MkdirAll(filepath.Join(to, path.Dir(name)), 0o777); err != nil {
			return err
		}
		if err := os.Link(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	for _, dir := range changes.emptyDirs {
		if err := os.MkdirAll(filepath.Join(to, dir), 0o777); err != nil {
			return err
		}
	}
	return fs.WalkDir(os.DirFS(to), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if old, err := os.Stat(filepath.Join(from, name)); err == nil {
			return os.Chmod(filepath.Join(to, name), old.Mode())
		}
		return nil
	})
}

// WriteScratch writes files into a folder that nobody else reads yet.
func WriteScratch(dir string, files Files) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	_, err := parallel.Map(slices.Collect(slices.Chunk(files.Paths(), filesAtOnce)), func(names []string) (struct{}, error) {
		for _, name := range names {
			if err := writeFile(filepath.Join(dir, name), files[name]); err != nil {
				return struct{}{}, err
			}
		}
		return struct{}{}, nil
	})
	return err
}

const filesAtOnce = 400

func writeFile(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o666)
}
