package yamlsource

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	gitignore "github.com/denormal/go-gitignore"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// FindJobFiles lists the files that Prow would read under root, in Prow's order. Prow's own walk
// cannot be used, because it expands each file before any limit can be applied.
func FindJobFiles(root string, findings *diag.List) ([]string, error) {
	info, err := os.Stat(root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such file or folder", root)
	} else if err != nil || !info.IsDir() {
		return []string{root}, err
	}
	absolute, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	ignore, err := gitignore.NewRepositoryWithFile(absolute, config.ProwIgnoreFileName)
	if err != nil {
		return nil, fmt.Errorf("reading %s in %s: %w", config.ProwIgnoreFileName, root, err)
	}
	var files []string
	err = fs.WalkDir(os.DirFS(root), ".", func(relative string, entry fs.DirEntry, err error) error {
		name := filepath.Join(root, relative)
		extension := filepath.Ext(relative)
		switch {
		case err != nil:
			return fmt.Errorf("in %s: %w", root, err)
		case entry.IsDir() && relative != "." && strings.HasPrefix(entry.Name(), ".."):
			return fs.SkipDir
		case entry.IsDir(), strings.HasPrefix(entry.Name(), ".."), !IsYAML(strings.ToLower(extension)):
		case !IsYAML(extension):
			findings.Warnf(diag.Pos{File: name}, "Prow reads only .yaml and .yml in lower case, so this file is not read")
		default:
			if match := ignore.Match(filepath.Join(absolute, relative)); match == nil || !match.Ignore() {
				files = append(files, name)
			}
		}
		return nil
	})
	return files, err
}

// IsYAML reports whether Prow reads files with the extension.
func IsYAML(extension string) bool { return extension == ".yaml" || extension == ".yml" }
