package output

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// CodeOwners is the first place where GitHub looks for that file. It reads only the first that it finds.
const CodeOwners = ".github/CODEOWNERS"

var otherCodeOwners = []string{"CODEOWNERS", "docs/CODEOWNERS"}

// CompareOwners is Compare for the files that name owners, whose paths start at root. They stand
// among people's own files, so it refuses to displace one.
func CompareOwners(root string, want Files) (Changes, error) {
	var c Changes
	var findings diag.List
	names := slices.Concat(want.Paths(), ownersOnDisk(root))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		switch info, err := os.Lstat(filepath.Join(root, name)); {
		case errors.Is(err, fs.ErrNotExist):
			c.Added = append(c.Added, name)
		case err != nil:
			findings.Errorf(diag.Pos{File: name}, "this cannot be written: %v; move what is in the way of %s/", errors.Unwrap(err), path.Dir(name))
		case info.Mode().IsRegular():
			data, err := os.ReadFile(filepath.Join(root, name))
			if err != nil {
				return c, err
			}
			c.classify(name, data, want)
		case want[name] != nil:
			c.displaced = append(c.displaced, name)
		}
	}
	for _, name := range c.displaced {
		findings.Errorf(diag.Pos{File: name}, "this is not generated, and the owners under jobs/ would replace it; remove it, or remove those owners")
	}
	for _, name := range otherCodeOwners {
		if _, err := os.Lstat(filepath.Join(root, name)); err == nil && want[CodeOwners] != nil {
			findings.Errorf(diag.Pos{File: name}, "GitHub would ignore this once the owners under jobs/ are in %s; remove it, or remove those owners", CodeOwners)
		}
	}
	if findings != nil {
		return Changes{}, findings
	}
	return c, nil
}

// WriteOwners makes the changes that CompareOwners found. The caller holds the Lock.
func WriteOwners(root string, files Files, changes Changes) error {
	return WriteEach(root, changes.fresh(files), changes.Removed)
}

// ownersOnDisk finds the files that may be ours, and stale.
func ownersOnDisk(root string) (names []string) {
	for _, top := range []string{CodeOwners, paths.Owners, paths.Jobs, path.Join(Dir, paths.ProwJobs)} {
		// What cannot be read holds nothing to remove.
		_ = fs.WalkDir(os.DirFS(root), top, func(name string, _ fs.DirEntry, err error) error {
			if err == nil && (name == CodeOwners || path.Base(name) == paths.Owners) {
				names = append(names, name)
			}
			return nil
		})
	}
	return names
}
