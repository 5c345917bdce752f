// Package prowloader runs Prow's own loaders over rendered files, and traces what they refuse back
// to the user's CUE.
package prowloader

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/sirupsen/logrus"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/interrupt"
	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

func init() {
	// Prow logs as it loads, in a form meant for its servers.
	logrus.SetOutput(io.Discard)
}

// Keep says how much of what Prow loaded the caller needs. The jobs take much memory.
type Keep int

// The choices.
const (
	KeepSettings Keep = iota // and presets
	KeepJobs
)

// Verify loads the files as Prow will. The config is of use only if there are no errors.
func Verify(fleet *fleet.Fleet, files output.Files, keep Keep) (loaded *config.Config, findings diag.List, err error) {
	dir, err := os.MkdirTemp("", "bowsprit-")
	if err != nil {
		return nil, nil, err
	}
	remove := interrupt.Scratch(dir)
	defer func() { err = errors.Join(err, remove()) }()
	presets := prow.PresetsPath(fleet)
	if err := output.WriteScratch(dir, output.Files{paths.ProwConfig: files[paths.ProwConfig], presets: files[presets]}); err != nil {
		return nil, nil, err
	}
	pluginFindings := make(chan diag.List, 1)
	go func() { pluginFindings <- CheckPlugins(fleet.Plugins) }()

	loaded, err = loadAll(fleet, files, dir, keep)
	if refused, ok := errors.AsType[refusal](err); ok {
		// The loader stops at its first complaint and gives no lines, so ask again a piece at a time.
		findings = trace(fleet, filepath.Join(dir, paths.ProwConfig), filepath.Join(dir, presets))
		err = nil
		if findings.Errors() == 0 && !fleet.Partial {
			findings.Errorf(diag.Pos{}, "Prow refuses the generated files: %s", strings.ReplaceAll(firstLine(refused), dir, output.Dir))
		}
	}
	return loaded, append(findings, <-pluginFindings...), err
}

// LoadFolders has Prow load folders of job files as they are on disk, named from root, with the settings.
func LoadFolders(root string, settings []byte, folders ...string) (loaded *config.Config, err error) {
	dir, err := os.MkdirTemp("", "bowsprit-")
	if err != nil {
		return nil, err
	}
	remove := interrupt.Scratch(dir)
	defer func() { err = errors.Join(err, remove()) }()
	if err := output.WriteScratch(dir, output.Files{paths.ProwConfig: settings}); err != nil {
		return nil, err
	}
	shorten := strings.NewReplacer(dir, output.Dir, root+"/", "")
	var absolute []string
	for _, folder := range folders {
		// Prow's walk would not enter a link.
		target, err := filepath.EvalSymlinks(filepath.Join(root, folder))
		if err != nil {
			return nil, errors.New(shorten.Replace(err.Error()))
		}
		absolute = append(absolute, target)
	}
	if loaded, err = config.Load(filepath.Join(dir, paths.ProwConfig), absolute, nil, ""); err != nil {
		return nil, errors.New(shorten.Replace(firstLine(err)))
	}
	return loaded, nil
}

// recoverLoader, when deferred, turns a panic into an error.
func recoverLoader(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("it makes Prow's loader panic: %v", cause)
	}
}

// firstLine leaves out the stack that follows when Prow recovers from a panic.
func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\ngoroutine ")
	return line
}
