package job

import (
	"slices"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Containers returns a job's first container, which is the job itself, and then the others of every kind.
func Containers(job *tree.Node) []*tree.Node {
	return slices.Concat([]*tree.Node{job}, job.Get("extraContainers").Each(), job.Get("spec", "initContainers").Each())
}

// Images returns the fields of a job that name an image.
func Images(job *tree.Node) []*tree.Node {
	var images []*tree.Node
	for _, container := range Containers(job) {
		if image := container.Get("image"); image != nil {
			images = append(images, image)
		}
	}
	return append(images, job.Get("decoration_config", "utility_images").Each()...)
}
