// Package prow renders Prow's settings, its jobs, the ConfigMaps that deliver them, and Prow itself.
package prow

import (
	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
)

// Files returns Prow's settings, its presets and its jobs.
func Files(model *fleet.Fleet) []encode.File {
	files := []encode.File{
		encode.YAML(paths.ProwConfig, settingsHeader(model.Config, model.WrittenConfig), effectiveConfig(model)),
		encode.YAML(paths.ProwPlugins, settingsHeader(model.Plugins, model.WrittenPlugins), effectivePlugins(model)),
		presetsFile(model),
	}
	return append(files, jobFiles(model)...)
}
