package gitrev

import (
	"os"
	"path/filepath"
	"slices"
)

// workspaceEntries are what a new workspace has at its top. The folder may hold other things, which are not ours to commit.
var workspaceEntries = []string{".gitattributes", ".github", ".gitignore", "Makefile", "README.md", "clusters", "cue.mod", "generated", "jobs", "prow"}

// Begin makes a new workspace a repository, with one commit on main. It leaves alone one that is a repository already.
func Begin(root, message string) (committed bool, _ error) {
	if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
		return false, nil
	}
	b := &Base{root: root}
	for _, args := range [][]string{{"init", "--initial-branch=main"}, slices.Concat([]string{"add", "--"}, workspaceEntries), {"commit", "--message", message}} {
		if _, err := b.git(nil, args...); err != nil {
			return false, err
		}
	}
	return true, nil
}
