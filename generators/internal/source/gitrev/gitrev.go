// Package gitrev reads a workspace as a commit has it. For that it asks git only for objects, so the working
// tree and the index stay as they are.
package gitrev

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
)

// Base is a commit of the repository that holds a workspace.
type Base struct {
	// Commit is the whole id.
	Commit string
	root   string
	// prefix leads from the top of the repository to the workspace, and is empty or ends in a slash.
	prefix string
}

// Open finds the commit that ref names, in the repository around the workspace at root.
func Open(root, ref string) (*Base, error) {
	b := &Base{root: root}
	prefix, err := b.git(nil, "rev-parse", "--show-prefix")
	if err != nil {
		return nil, fmt.Errorf("diff needs git, and a workspace that is in a git repository: %w", err)
	}
	// In two steps, since a ref such as :/text would take in the suffix.
	id, err := b.git(nil, "rev-parse", "--verify", "--quiet", "--end-of-options", ref)
	if err == nil {
		id, err = b.git(nil, "rev-parse", "--verify", "--quiet", strings.TrimSpace(string(id))+"^{commit}")
	}
	if err != nil || bytes.HasPrefix(id, []byte("^")) {
		return nil, fmt.Errorf("%q is not a commit of this repository; check the name, or fetch it if the clone is shallow", ref)
	}
	b.Commit, b.prefix = strings.TrimSpace(string(id)), strings.TrimSuffix(string(prefix), "\n")
	return b, nil
}

// MessagesSince returns the messages of the commits that HEAD has and the base lacks.
func (b *Base) MessagesSince() (string, error) {
	messages, err := b.git(nil, "rev-list", "--format=%B", b.Commit+"..HEAD", "--")
	return string(messages), err
}

// Changed lists the files in these folders that the working tree has otherwise than the base.
func (b *Base) Changed(dirs ...string) ([]string, error) {
	names, err := b.git(nil, append([]string{"--no-optional-locks", "diff", "--name-only", "--relative", "-z", b.Commit, "--"}, dirs...)...)
	return strings.FieldsFunc(string(names), func(r rune) bool { return r == 0 }), err
}

func (b *Base) git(input io.Reader, args ...string) ([]byte, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin = b.root, input
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}
