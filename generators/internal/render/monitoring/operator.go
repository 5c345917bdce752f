package monitoring

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

type podMonitor struct {
	Selector  metav1.LabelSelector `json:"selector"`
	Endpoints []endpoint           `json:"podMetricsEndpoints"`
}

type endpoint struct {
	Port string `json:"port"`
}

// Manifests has a cluster's programs scraped, and their alerts loaded.
func Manifests(model *fleet.Fleet, cluster *fleet.Cluster) []encode.File {
	var documents []*tree.Node
	watch := func(subject, namespace, label, value string, alerts []alert) {
		meta := metav1.ObjectMeta{Name: "bowsprit-" + subject, Namespace: namespace, Labels: model.Monitoring.Labels, Annotations: k8s.MayLackItsCRD}
		kind := func(name string) metav1.TypeMeta {
			return metav1.TypeMeta{APIVersion: "monitoring.coreos.com/v1", Kind: name}
		}
		pods := podMonitor{metav1.LabelSelector{MatchLabels: map[string]string{"app.kubernetes.io/" + label: value}}, []endpoint{{"metrics"}}}
		documents = append(documents,
			encode.FromGo(k8s.Custom[podMonitor]{TypeMeta: kind("PodMonitor"), ObjectMeta: meta, Spec: pods}),
			encode.FromGo(k8s.Custom[rules]{TypeMeta: kind("PrometheusRule"), ObjectMeta: meta, Spec: rules{[]group{groupOf(subject, alerts)}}}))
	}
	if cluster.RunsProw() && model.Installation != nil {
		watch("prow", model.ProwNamespace(), "part-of", "prow", prowAlerts(model))
	}
	if cluster.RunsProw() && model.Revival != nil {
		watch("revival", model.ProwNamespace(), "name", names.Revival, revivalAlerts)
	}
	if cluster.Autoscaled() {
		watch("removal", names.RemovalNamespace, "name", names.Removal, removalAlerts)
	}
	if documents == nil {
		return nil
	}
	return []encode.File{encode.YAML(encode.ClusterPath(cluster, "monitoring.yaml"), encode.Header(paths.Prow+"/"), documents...)}
}
