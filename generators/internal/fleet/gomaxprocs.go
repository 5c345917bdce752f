package fleet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// GOMAXPROCS is the variable that tells Go how many cores to use.
const GOMAXPROCS = "GOMAXPROCS"

// followCPULimits needs every preset: Prow refuses a job that sets a variable which one of its presets sets.
func (b *builder) followCPULimits() {
	for _, job := range b.fleet.Jobs {
		job.Written = job.Fields
		cluster, own := b.fleet.Cluster(job.Cluster()), job.Fields.Get("setGOMAXPROCS")
		if cluster == nil || job.YAML != nil {
			continue
		}
		byCluster := own == nil && cluster.SetGOMAXPROCS
		if !own.True() && !byCluster {
			continue
		}
		labels := map[string]string{}
		for _, label := range job.Fields.Get("labels").Each() {
			labels[label.Key] = label.Text
		}
		if slices.ContainsFunc(b.fleet.PresetsFor(labels), func(p *Preset) bool {
			return slices.ContainsFunc(p.ProwForm.Get("env").Each(), func(v *tree.Node) bool { return v.Get("name").Value() == GOMAXPROCS })
		}) {
			continue
		}
		job.Fields = withGOMAXPROCS(job.Fields, cluster.Pos)
		if extras := job.Fields.Get("extraContainers").Without(); extras != nil {
			for i, extra := range extras.Children {
				extras.Children[i] = withGOMAXPROCS(extra, cluster.Pos)
			}
			job.Fields.Set(extras)
		}
	}
}

// withGOMAXPROCS returns a copy of a container.
func withGOMAXPROCS(container *tree.Node, at diag.Pos) *tree.Node {
	container = container.Without()
	limit, err := resource.ParseQuantity(strings.TrimSpace(cmp.Or(container.Get("resources", "limits", "cpu"), container.Get("size", "cpu")).Value()))
	if err == nil && limit.Sign() > 0 && container.Get("env", GOMAXPROCS) == nil {
		env := tree.NewMap("env", container.Get("env").Each()...)
		env.Set(&tree.Node{Kind: tree.String, Key: GOMAXPROCS, Text: strconv.FormatInt(limit.Value(), 10), Pos: at})
		container.Set(env)
	}
	return container
}
