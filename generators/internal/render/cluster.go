package render

import (
	"maps"
	"path"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/addons"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/autoscaler"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/aws"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/controllers"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/karpenter"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/monitoring"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
)

func clusterFiles(model *fleet.Fleet, cluster *fleet.Cluster) []encode.File {
	var manifests []encode.File
	if cluster.RunsAutoscaler() {
		manifests = append(manifests, autoscaler.Manifests(cluster))
	}
	if cluster.UsesKarpenter() {
		manifests = append(manifests, karpenter.Files(model, cluster)...)
	}
	if cluster.Autoscaled() {
		manifests = append(manifests, jobAccessManifests(model, cluster))
		manifests = append(manifests, controllers.Removal(model, cluster)...)
	}
	if model.Installation != nil && cluster.RunsProw() {
		manifests = append(manifests, prow.Installation(model, cluster)...)
	}
	if model.Revival != nil && cluster.RunsProw() {
		manifests = append(manifests, controllers.Revival(model, cluster))
	}
	if len(model.DeliveredSecrets(cluster)) > 0 {
		manifests = append(manifests, addons.ExternalSecrets(model, cluster))
	}
	if model.Monitoring != nil {
		manifests = append(manifests, monitoring.Manifests(model, cluster)...)
	}
	return slices.Concat(aws.Files(model, cluster), manifests, []encode.File{clusterKustomization(cluster, manifests)})
}

func clusterKustomization(cluster *fleet.Cluster, manifests []encode.File) encode.File {
	return encode.File{Path: encode.ClusterPath(cluster, paths.Kustomization), Encode: func() ([]byte, error) {
		kustomization := k8s.Kustomization{TypeMeta: k8s.KustomizationType}
		for _, manifest := range manifests {
			kustomization.Resources = append(kustomization.Resources, path.Base(manifest.Path))
		}
		if cluster.RunsProw() {
			kustomization.Resources = append(kustomization.Resources, "../../"+paths.ProwOutput)
		}
		if cluster.Customized {
			kustomization.Components = []string{path.Join("../../..", paths.Clusters, cluster.Name)}
		}
		// Patches run after components, so this one also reaches what the user adds.
		annotations := map[string]string{k8s.WaveAnnotation: k8s.WaveFoundation}
		maps.Copy(annotations, k8s.NeverPruned)
		guard, err := encode.FromGo(metav1.PartialObjectMetadata{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Any"}, ObjectMeta: metav1.ObjectMeta{Name: "any", Annotations: annotations},
		}).YAML()
		if err != nil {
			return nil, err
		}
		kustomization.Patches = []k8s.Patch{{Target: metav1.TypeMeta{Kind: "Namespace|CustomResourceDefinition"}, Patch: string(guard)}}
		return encode.Documents(encode.Header(cluster.Pos.File), encode.FromGo(kustomization))
	}}
}

// HasConfigMap reports whether we render a ConfigMap for a cluster, or would with another count of shards.
func HasConfigMap(model *fleet.Fleet, cluster *fleet.Cluster, namespace, name string) bool {
	return prow.HasConfigMap(model, cluster, namespace, name) || controllers.HasConfigMap(model, cluster, namespace, name)
}
