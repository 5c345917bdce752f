package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Draft is a workspace while it is edited. Nothing reaches the disk before Write.
type Draft struct {
	root string
	// settled has the new text of each changed file, and nil for one that is removed.
	settled output.Files
	// opened are the files that are being changed now, and listed the names in each folder that was opened.
	opened map[string]*source
	listed map[string][]string
	// newImages has what ReplaceImages has put in place of each image.
	newImages map[string]string
	links     links
}

// NewDraft starts from the files on disk.
func NewDraft(root string) *Draft {
	return &Draft{
		root: root, settled: output.Files{}, opened: map[string]*source{}, listed: map[string][]string{}, newImages: map[string]string{},
		links: findLinks(root),
	}
}

// Read returns a file without the changes made since the last call of Source, or nil if there is none.
func (d *Draft) Read(name string) ([]byte, error) {
	if data, changed := d.settled[name]; changed {
		return data, nil
	}
	return d.onDisk(name)
}

func (d *Draft) onDisk(name string) ([]byte, error) {
	data, err := os.ReadFile(filepath.Join(d.root, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Put replaces a whole file. Nil removes it.
func (d *Draft) Put(name string, data []byte) {
	reached := d.links.namesOf(name)
	if _, isLink := d.links[name]; isLink && data == nil {
		reached = []string{name}
	}
	for _, name := range reached {
		d.settled[name] = data
		delete(d.opened, name)
		delete(d.listed, path.Dir(name))
	}
}

// Append declares fields at the end of a file, which it makes if need be.
func (d *Draft) Append(name string, fields ...*tree.Node) error {
	s, err := d.openOrCreate(name)
	for _, field := range fields {
		if err == nil {
			s.insert(len(s.text), "\n"+cuetext.Fields(field))
		}
	}
	return err
}

func (d *Draft) open(name string) (*source, error) {
	if s := d.opened[name]; s != nil {
		return s, nil
	}
	data, err := d.Read(name)
	if err != nil {
		return nil, err
	} else if data == nil {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	s, err := parseSource(name, data)
	if err == nil {
		d.opened[name] = s
	}
	return s, err
}

// openOrCreate gives a new file the package and line ends of its neighbours.
func (d *Draft) openOrCreate(name string) (*source, error) {
	if s, err := d.open(name); !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	packageName, crlf, err := d.style(path.Dir(name))
	if err != nil {
		return nil, err
	}
	d.Put(name, []byte("package "+packageName+"\n"))
	s, err := d.open(name)
	if err == nil {
		s.crlf = crlf
	}
	return s, err
}

// Package returns the package that a new file in a folder must join.
func (d *Draft) Package(dir string) (string, error) {
	name, _, err := d.style(dir)
	return name, err
}

func (d *Draft) style(dir string) (packageName string, crlf bool, err error) {
	for above := range paths.Upwards(dir) {
		names, err := d.CUEFiles(above)
		if err != nil {
			return "", false, err
		}
		if len(names) > 0 {
			neighbour, err := d.open(names[0])
			if err != nil {
				return "", false, err
			}
			return neighbour.syntax.PackageName(), neighbour.crlf, nil
		}
		packageName = above
	}
	return packageName, false, nil
}

// CUEFiles lists the files that CUE reads in a folder.
func (d *Draft) CUEFiles(dir string) ([]string, error) {
	if names, known := d.listed[dir]; known {
		return names, nil
	}
	entries, err := os.ReadDir(filepath.Join(d.root, dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	exists := map[string]bool{}
	for _, entry := range entries {
		exists[path.Join(dir, entry.Name())] = !entry.IsDir()
	}
	for name, data := range d.settled {
		if strings.HasPrefix(name, dir) && path.Dir(name) == dir {
			exists[name] = data != nil
		}
	}
	d.listed[dir] = slices.DeleteFunc(slices.Sorted(maps.Keys(exists)), func(name string) bool {
		return !exists[name] || path.Ext(name) != ".cue" || strings.IndexAny(path.Base(name), "_.") == 0
	})
	return d.listed[dir], nil
}

func (d *Draft) folder(dir string) (files []*source, _ error) {
	names, err := d.CUEFiles(dir)
	for _, name := range names {
		s, err := d.open(name)
		if err != nil {
			return nil, err
		}
		files = append(files, s)
	}
	return files, err
}

// settle makes the changes so far, so that further ones start from the new text.
func (d *Draft) settle() {
	// Of two changes to a file that has two names, the first stands. The proof shows whether it serves both.
	for _, name := range slices.Sorted(maps.Keys(d.opened)) {
		if s := d.opened[name]; s != nil && s.isChanged() {
			d.Put(name, s.result())
		}
	}
}

// Source is the workspace as if the changes so far were written.
func (d *Draft) Source() load.Source {
	d.settle()
	return load.Source{Root: d.root, Overlay: maps.Clone(d.settled)}
}

func (d *Draft) build() (*workspace.Built, error) {
	edited, err := workspace.Build(d.Source())
	if refused, ok := errors.AsType[diag.List](err); ok {
		return nil, fmt.Errorf("these jobs cannot be edited safely, as the workspace's CUE would refuse the change; make it by hand: %w", refused.WithoutWarnings())
	}
	return edited, err
}

// Write returns the paths that it wrote or removed. It leaves alone a file that would stay the same.
func (d *Draft) Write() (changed []string, _ error) {
	d.settle()
	return output.Transact(d.root, d.settled)
}
