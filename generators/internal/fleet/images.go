package fleet

import (
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/version"
)

// SettingsImages returns the fields in prow/ that name an image, such as those of Prow's utilities.
func (f *Fleet) SettingsImages() (images []*tree.Node) {
	for _, settings := range []*tree.Node{f.WrittenConfig, f.WrittenPlugins} {
		settings.Walk(func(n *tree.Node) {
			if n.Key == "utility_images" {
				images = append(images, n.Children...)
			} else if n.Key == "image" && n.Kind == tree.String {
				images = append(images, n)
			}
		})
	}
	return append(images, &tree.Node{Kind: tree.String, Key: "controllerImage", Text: f.ControllerImage, Pos: diag.Pos{File: paths.Prow}})
}

// UnpublishedImage warns if a controller would run from the default image, which cannot be pulled.
func (f *Fleet) UnpublishedImage() (findings diag.List) {
	var at diag.Pos
	if i := slices.IndexFunc(f.Clusters, (*Cluster).Autoscaled); f.Revival != nil {
		at = f.Revival.Pos
	} else if i >= 0 {
		at = f.Clusters[i].Pos
	}
	if at.File != "" && f.ControllerImage == version.ControllerImage {
		findings.About(diag.Subject{}).ByRule(ImagePublished).Warnf(at, "controllerImage",
			"the controllers' default image is not published, so their pods cannot start; in Bowsprit's source run `make publish REPOSITORY=...`, and set controllerImage in prow/")
	}
	return findings
}
