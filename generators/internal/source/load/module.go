package load

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"cuelang.org/go/mod/modfile"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// The formats of a workspace. It records its own in ModuleFile, so that a release that is too old
// says so instead of misreading it.
const (
	FirstFormat = 1
	// TeamsFormat enforces the trust boundary, and copies OWNERS files into generated/.
	TeamsFormat = 2
	// WholeProwFormat deploys what Prow's settings call for, and keeps the role for logs from jobs' own containers.
	WholeProwFormat = 3
	NewestFormat    = WholeProwFormat
)

// FindRoot returns the workspace that holds dir.
func FindRoot(dir string) (string, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for root := start; ; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, paths.ModuleFile)); err == nil {
			return filepath.EvalSymlinks(root)
		}
		if root == filepath.Dir(root) {
			return "", fmt.Errorf("%s is not in a workspace: no %s here or above; make one with `bowsprit init DIR`", start, paths.ModuleFile)
		}
	}
}

func readFormat(source Source) (int, error) {
	data, err := source.read(paths.ModuleFile)
	if err != nil {
		return 0, err
	}
	var findings diag.List
	module, err := modfile.ParseNonStrict(data, filepath.Join(source.Root, paths.ModuleFile))
	if err != nil {
		(&converter{root: source.Root, findings: &findings}).report(err, diag.Pos{File: paths.ModuleFile})
		return 0, findings
	}
	written, stated := module.Custom["bowsprit.dev"]["format"]
	if !stated {
		return FirstFormat, nil
	}
	format, _ := strconv.Atoi(fmt.Sprint(written)) // 0 for what is no number
	if format < FirstFormat || format > NewestFormat {
		findings.Errorf(diag.Pos{File: paths.ModuleFile}, "this workspace has format %v, and this bowsprit reads formats %d to %d; upgrade bowsprit", written, FirstFormat, NewestFormat)
		return 0, findings
	}
	return format, nil
}
