package importer

import (
	"errors"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"sigs.k8s.io/prow/pkg/repoowners"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// ownersFile is an OWNERS file of the source.
type ownersFile struct {
	// path is as the user would name it, and key as the record does.
	path, key string
	data      []byte
	// filters give some files of its folder other owners than the rest.
	filters []*regexp.Regexp
}

// readOwners finds the OWNERS files, and the folder that they are kept below.
func (im *importer) readOwners() error {
	if im.Jobs == "" {
		return nil
	}
	top := filepath.Clean(im.Jobs)
	var names []string
	err := filepath.WalkDir(top+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, syscall.ENOTDIR):
			top = filepath.Dir(top)
			return nil
		case err != nil:
			return err
		case entry.IsDir() && filepath.Clean(name) != top && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.Name() == paths.Owners && !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	anchor := anchorOf(top)
	for dir := top; ; dir = filepath.Join(dir, "..") {
		isPartOfTree := anchor != top
		if name := filepath.Join(dir, paths.Owners); isPartOfTree && exists(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if dir == anchor {
			break
		}
	}
	im.anchor = im.keyOf(anchor)
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		im.owners = append(im.owners, &ownersFile{name, im.keyOf(name), data, filtersIn(data)})
	}
	return nil
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// above yields the folders above one, up to the root of its git repository or of the file system.
func above(dir string) iter.Seq2[string, string] {
	return func(yield func(dir, base string) bool) {
		absolute, _ := filepath.Abs(dir) // The working directory is known: it led to the root.
		for !exists(filepath.Join(dir, ".git")) && filepath.Dir(absolute) != absolute {
			dir, absolute = filepath.Join(dir, ".."), filepath.Dir(absolute)
			if !yield(dir, filepath.Base(absolute)) {
				return
			}
		}
	}
}

// anchorOf lets a tree of jobs be imported a folder at a time, each to where the whole would put it.
func anchorOf(top string) string {
	for dir, base := range above(top) {
		if base == paths.Jobs && exists(filepath.Join(dir, paths.Owners)) {
			return dir
		}
	}
	return top
}

// filtersIn passes over what Prow could not read either.
func filtersIn(data []byte) (filters []*regexp.Regexp) {
	full, _ := repoowners.LoadFullConfig(data)
	for _, pattern := range slices.Sorted(maps.Keys(full.Filters)) {
		if filter, err := regexp.Compile(pattern); err == nil {
			filters = append(filters, filter)
		}
	}
	return filters
}

// audience lists the filters that match a file of the source. Two files of a folder with one audience have the same owners.
func (im *importer) audience(key string) (matching string) {
	for _, owners := range im.owners {
		dir := path.Dir(owners.key)
		for _, filter := range owners.filters {
			if paths.Within(key, dir) && filter.MatchString(strings.TrimPrefix(key, dir+"/")) {
				matching += dir + "\n" + filter.String() + "\n"
			}
		}
	}
	return matching
}

// keepsOwnersAs reports whether a file would have the same owners under another name in its folder.
func (im *importer) keepsOwnersAs(s *source, name string) bool {
	return im.Layout != ByFolder || im.audience(s.key) == im.audience(path.Join(path.Dir(s.key), name+".cue"))
}

// warnOfOwnersLeft names what decides who approves the source's jobs, and does not come along.
func (im *importer) warnOfOwnersLeft() {
	if im.Layout == ByRepo {
		im.findings.Warnf(diag.Pos{File: im.owners[0].path}, "this layout keeps none of the source's %s, so its jobs lose their approvers; --update --layout %s keeps them",
			diag.Count(len(im.owners), paths.Owners+" file"), ByFolder)
		return
	}
	var left []string
	for dir := range above(filepath.Join(im.root, im.anchor)) {
		for _, name := range []string{paths.Owners, "OWNERS_ALIASES"} {
			if exists(filepath.Join(dir, name)) && !exists(filepath.Join(im.root, name)) {
				left = append(left, im.keyOf(filepath.Join(dir, name)))
			}
		}
	}
	if left != nil {
		im.findings.Warnf(diag.Pos{File: left[0]}, "the jobs' owners also come from %s, above what is imported; put the same in %s and OWNERS_ALIASES at the workspace's root",
			strings.Join(left, ", "), paths.Owners)
	}
}
