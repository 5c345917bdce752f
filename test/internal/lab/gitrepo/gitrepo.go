// Package gitrepo keeps the local git repositories that Argo CD follows.
package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
)

// Branch is the branch that a new repository is on.
const Branch = "main"

// Repo is a repository with a work tree.
type Repo struct {
	Dir string
	// alias is a link to Dir, or "".
	alias string
}

// Init makes a repository with one empty commit in dir, which must be absolute.
func Init(ctx context.Context, dir string) (*Repo, error) {
	r := &Repo{Dir: dir}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if _, err := r.Git(ctx, "init", "--initial-branch="+Branch); err != nil {
		return nil, err
	}
	// In the repository, so that a user without a git identity can commit too.
	for key, value := range map[string]string{"user.name": "Lab", "user.email": "lab@example.invalid"} {
		if _, err := r.Git(ctx, "config", key, value); err != nil {
			return nil, err
		}
	}
	_, err := r.Commit(ctx, "Start")
	return r, err
}

// URL is what an Application's repoURL should be.
func (r *Repo) URL() string { return "file://" + cmp.Or(r.alias, r.Dir) }

// Alias makes a link to the repository, by which URL names it from then on.
func (r *Repo) Alias(path string) error {
	r.alias = path
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.Symlink(r.Dir, path))
}

// Blob returns a file as a commit has it.
func (r *Repo) Blob(ctx context.Context, commit, path string) ([]byte, error) {
	return r.command(ctx, "cat-file", "blob", commit+":"+path).Output()
}

// Write puts a file in the work tree.
func (r *Repo) Write(path string, data []byte) error {
	path = filepath.Join(r.Dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// Commit commits the whole work tree, changed or not, and returns the revision.
func (r *Repo) Commit(ctx context.Context, message string) (string, error) {
	if _, err := r.Git(ctx, "add", "--all"); err != nil {
		return "", err
	}
	if _, err := r.Git(ctx, "commit", "--allow-empty", "--message", message); err != nil {
		return "", err
	}
	return r.Head(ctx)
}

// Head returns the current revision.
func (r *Repo) Head(ctx context.Context) (string, error) { return r.Git(ctx, "rev-parse", "HEAD") }

func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	// Background maintenance would outlive the lab.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = process.Environment(filepath.Join(r.Dir, ".git"), nil)
	return cmd
}

// Git runs git in the repository, without the user's configuration, and returns its output.
func (r *Repo) Git(ctx context.Context, args ...string) (string, error) {
	output, err := r.command(ctx, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("git %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output)), nil
}
