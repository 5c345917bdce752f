package operator

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/bowsprit-ci/bowsprit/internal/offline"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
)

//go:embed all:_patch
var patch embed.FS

// CopyExample puts the checkout's example fleet in dir, without what is generated from it.
func CopyExample(dir string) error {
	root, err := lab.Root()
	if err != nil {
		return err
	}
	for _, name := range []string{"cue.mod", "schemas", "jobs", "clusters", "prow"} {
		err = errors.Join(err, os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(root, name))))
	}
	for _, name := range []string{".gitignore", ".gitattributes"} {
		data, readErr := os.ReadFile(filepath.Join(root, name))
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return err
}

// applyPatch writes the files of _patch over the example's.
func applyPatch(l *lab.Lab) error {
	values := strings.NewReplacer("LAB_DIR", l.Dir, "PROW_COMMIT", l.ProwCommit)
	return fs.WalkDir(patch, "_patch", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := patch.ReadFile(path)
		if err != nil {
			return err
		}
		return l.Repo.Write(strings.TrimPrefix(path, "_patch/"), []byte(values.Replace(string(data))))
	})
}

// binary brings bin/bowsprit up to date, so that a plain `go test` never runs an old one.
var binary = sync.OnceValues(func() (string, error) {
	root, err := lab.Root()
	if err != nil {
		return "", err
	}
	path := filepath.Join(root, "bin", "bowsprit")
	build := exec.Command("go", "build", "-o", path, "./generators/cmd/bowsprit")
	build.Dir, build.Env = root, append(os.Environ(), offline.Env...)
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building bowsprit: %w\n%s", err, output)
	}
	_, err = os.Stat(path) // Ties go test's cached results to the binary.
	return path, err
})

// Command prepares the real command, for a test that wants its streams and exit code. dir is also its home.
func Command(ctx context.Context, dir string, args ...string) (*exec.Cmd, error) {
	path, err := binary()
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Env = dir, process.Environment(dir, offline.Env)
	return cmd, err
}

// Bowsprit runs the real command in dir, with a home of its own.
func Bowsprit(ctx context.Context, dir string, args ...string) error {
	home, err := os.MkdirTemp("", "bowsprit-home-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home) }()
	cmd, err := Command(ctx, home, args...)
	if err != nil {
		return err
	}
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("bowsprit %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return nil
}

// Publish generates in the lab's repository, commits and tells Argo CD. It returns the revision.
func Publish(ctx context.Context, l *lab.Lab, message string) (string, error) {
	if err := Bowsprit(ctx, l.Repo.Dir, "generate"); err != nil {
		return "", err
	}
	return l.Push(ctx, message)
}
