package edit

import (
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// links maps each symbolic link to the file that it leads to. Folders share a file in this way,
// so a change under one name must be proved under all.
type links map[string]string

// findLinks passes over what cannot be read, which loading the workspace reports.
func findLinks(root string) links {
	found := links{}
	for _, top := range load.Folders {
		_ = fs.WalkDir(os.DirFS(root), top, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type()&fs.ModeSymlink != 0 {
				if target, err := output.LinkTarget(root, name); err == nil {
					found[name] = target
				}
			}
			return nil
		})
	}
	return found
}

// namesOf returns every name of a file within the workspace.
func (l links) namesOf(name string) (names []string) {
	if target, isLink := l[name]; isLink {
		name = target
	}
	if fs.ValidPath(name) {
		names = append(names, name)
	}
	for link, target := range l {
		if target == name {
			names = append(names, link)
		}
	}
	return names
}

// explain points out the changed links, as the likely reason why a proof failed.
func (l links) explain(changed output.Files) (findings diag.List) {
	for _, link := range slices.Sorted(maps.Keys(l)) {
		if changed[link] != nil {
			findings.Errorf(diag.Pos{File: link}, "this is a link to %s, so an edit to it reaches every folder that has that file", l[link])
		}
	}
	return findings
}
