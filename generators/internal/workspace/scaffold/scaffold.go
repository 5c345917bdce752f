// Package scaffold holds the files of a new workspace.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/schemas"
)

//go:embed all:_workspace
var template embed.FS

const (
	// schemasDir is where CUE looks for the import "bowsprit.dev/schemas".
	schemasDir = "cue.mod/gen/bowsprit.dev/schemas"
	samplesDir = "jobs/example"
)

// ShardsFile holds the number of job shards.
const ShardsFile = paths.Prow + "/shards.cue"

// replaceable are the files that import may replace.
var replaceable = []string{paths.Prow + "/config.cue", paths.Prow + "/plugins.cue", ShardsFile}

// Options describe a new workspace.
type Options struct {
	SampleJobs bool
	// Source is where its workflows get Bowsprit, if not from where this program came.
	Source string
	// Site is nil for a workspace with placeholders.
	Site *Site
}

// Create writes a new workspace into dir, which may hold other things, such as a git repository. It returns
// what is left to set, if anything is.
func Create(dir string, options Options) (advice string, err error) {
	// An earlier try may have been killed.
	if _, err := output.Undo(dir); err != nil {
		return "", err
	}
	files := output.Files{}
	workspace, err := fs.Sub(template, "_workspace")
	if err != nil {
		return "", err
	}
	if err := errors.Join(collect(workspace, "", files), collect(schemas.Files, schemasDir, files)); err != nil {
		return "", err
	}
	files[ShardsFile] = WithJobShards(paths.Prow, 1)
	if _, err := os.Lstat(filepath.Join(dir, paths.ModuleFile)); err == nil {
		return "", fmt.Errorf("%s is a workspace already", dir)
	}
	if options.Site != nil {
		if err := options.Site.fill(files); err != nil {
			return "", err
		}
	}
	for _, name := range files.Paths() {
		_, err := os.Lstat(filepath.Join(dir, name))
		switch exists := err == nil; {
		case !options.SampleJobs && strings.HasPrefix(name, samplesDir+"/"), exists && path.Ext(name) != ".cue":
			delete(files, name)
		case exists:
			return "", fmt.Errorf("%s exists, and init overwrites nothing; move it or choose another folder", filepath.Join(dir, name))
		case slices.Contains(replaceable, name):
			files[name] = Stamp(files[name])
		}
	}
	advice = setSource(files, options.Source)
	_, err = output.Transact(dir, files)
	return advice, err
}

// RefreshSchemas brings a workspace's copy of the schemas, if it has one, up to this release, so
// that editors and the cue tool accept what bowsprit accepts.
func RefreshSchemas(root string) (refreshed bool, err error) {
	files, err := OutdatedSchemas(root)
	if len(files) == 0 {
		return false, err
	}
	return true, output.WriteEach(root, files, nil)
}

// OutdatedSchemas returns this release's text for each file that differs in a workspace's copy of the schemas.
func OutdatedSchemas(root string) (output.Files, error) {
	if _, err := os.Stat(filepath.Join(root, schemasDir)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	files := output.Files{}
	if err := collect(schemas.Files, schemasDir, files); err != nil {
		return nil, err
	}
	for name, data := range files {
		present, _ := os.ReadFile(filepath.Join(root, name)) // A missing file differs.
		if bytes.Equal(bytes.ReplaceAll(present, []byte("\r\n"), []byte("\n")), data) {
			delete(files, name)
		}
	}
	return files, nil
}

func collect(from fs.FS, to string, files output.Files) error {
	return fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path.Join(to, name)], err = fs.ReadFile(from, name)
		}
		return err
	})
}

// Sample returns the text that Create gives a file, or nil.
func Sample(name string) []byte {
	text, _ := template.ReadFile(path.Join("_workspace", name))
	return text
}
