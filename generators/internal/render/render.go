// Package render turns a fleet into the contents of generated/. It reads and writes no files.
package render

import (
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/argocd"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/githubapp"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/monitoring"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/terraform"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
)

// Fleet returns every generated file, by its path under generated/.
func Fleet(model *fleet.Fleet) (output.Files, error) {
	files := prow.Files(model)
	if model.Service() != nil {
		files = append(files, prow.ConfigMapsKustomization(model))
	}
	for _, cluster := range model.Clusters {
		if cluster.Role != fleet.RoleExternal {
			files = append(files, clusterFiles(model, cluster)...)
		}
	}
	if model.Serves(fleet.Rehearse) {
		files = append(files, rehearsalPolicy(model))
	}
	files = append(files, monitoring.Files(model)...)
	if model.Delivery != nil {
		files = append(files, argocd.Files(model)...)
	}
	if model.AWS != nil && model.Home() != nil {
		files = append(files, terraform.Files(model)...)
	}
	if model.Installation != nil && model.Service() != nil && model.ProwURL() != "" {
		files = append(files, githubapp.File(model))
	}
	contents, err := parallel.Map(files, func(file encode.File) ([]byte, error) { return file.Encode() })
	if err != nil {
		return nil, err
	}
	rendered := output.Files{}
	for i, file := range files {
		rendered[file.Path] = contents[i]
	}
	return rendered, nil
}
