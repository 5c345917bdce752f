package fleet

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// UpdatedConfigMap is one that the plugin config-updater writes.
type UpdatedConfigMap struct {
	Name *tree.Node
	// Cluster is nil for one that the fleet lacks. ByKubeconfig is false only for the one that hook runs in.
	Cluster      *Cluster
	ByKubeconfig bool
	Namespace    string
}

// UpdatedConfigMaps lists what the plugin's settings name, whether or not it is on.
func (f *Fleet) UpdatedConfigMaps() (all []UpdatedConfigMap) {
	options := f.Plugins.Get("config_updater")
	for _, spec := range options.Get("maps").Each() {
		add := func(cluster string, namespaces ...*tree.Node) {
			// To config-updater, the default cluster is the one that hook runs in, and no namespace is Prow's.
			to := UpdatedConfigMap{Cluster: f.Cluster(cluster), ByKubeconfig: true}
			if cluster == prowapi.DefaultClusterAlias {
				to = UpdatedConfigMap{Cluster: f.Service()}
			}
			for _, namespace := range namespaces {
				to.Namespace = cmp.Or(namespace.Value(), f.ProwNamespace())
				for _, to.Name = range tree.NewList("", append(slices.Clone(spec.Get("partitioned_names").Each()), spec.Get("name"))...).Children {
					all = append(all, to)
				}
			}
		}
		clusters, groups := spec.Get("clusters").Each(), spec.Get("cluster_groups").Each()
		if len(clusters)+len(groups) == 0 {
			add(prowapi.DefaultClusterAlias, nil)
		}
		for _, cluster := range clusters {
			add(cluster.Key, cluster.Each()...)
		}
		for _, name := range groups {
			group := options.Get("cluster_groups", name.Text)
			for _, cluster := range group.Get("clusters").Each() {
				add(cluster.Text, group.Get("namespaces").Each()...)
			}
		}
	}
	return all
}

// HasNamespace reports whether a rendered cluster is sure to have a namespace. A role in any other could fail its sync.
func (f *Fleet) HasNamespace(cluster *Cluster, namespace string) bool {
	isProws := cluster.RunsProw() && namespace == f.ProwNamespace()
	isJobs := cluster.Autoscaled() && namespace == f.PodNamespace()
	return isProws || isJobs || namespace == corev1.NamespaceDefault || namespace == metav1.NamespaceSystem
}
