package addons

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// ExternalSecrets has the operator copy each of a cluster's secrets. Every field of one becomes a key.
func ExternalSecrets(model *fleet.Fleet, cluster *fleet.Cluster) encode.File {
	const storeKind = "ClusterSecretStore"
	object := func(kind, namespace, name string, spec ...*tree.Node) *tree.Node {
		document := encode.FromGo(metav1.PartialObjectMetadata{
			TypeMeta:   metav1.TypeMeta{APIVersion: "external-secrets.io/v1", Kind: kind},
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Annotations: k8s.MayLackItsCRD},
		})
		document.Set(tree.NewMap("spec", spec...))
		return document
	}
	store, namespaces := cmp.Or(model.ExternalSecrets.Store, "bowsprit"), tree.NewList("namespaces")
	var documents []*tree.Node
	for _, secret := range model.DeliveredSecrets(cluster) {
		// The CRD's defaults are written out, since in a list Argo CD would take them for drift.
		extract := tree.NewMap("extract", tree.NewString("key", secret.Remote),
			tree.NewString("conversionStrategy", "Default"), tree.NewString("decodingStrategy", "None"), tree.NewString("metadataPolicy", "None"))
		documents = append(documents, object("ExternalSecret", secret.Namespace, secret.Name,
			tree.NewString("refreshInterval", "5m0s"),
			tree.NewMap("secretStoreRef", tree.NewString("kind", storeKind), tree.NewString("name", store)),
			tree.NewList("dataFrom", tree.NewMap("", extract))))
		if !slices.ContainsFunc(namespaces.Children, func(n *tree.Node) bool { return n.Text == secret.Namespace }) {
			namespaces.Children = append(namespaces.Children, tree.NewString("", secret.Namespace))
		}
	}
	if model.InstallsExternalSecrets(cluster) {
		documents = append(documents, object(storeKind, "", store,
			tree.NewList("conditions", tree.NewMap("", namespaces)),
			tree.NewMap("provider", tree.NewMap("aws", tree.NewString("service", "SecretsManager"), tree.NewString("region", cluster.Region)))))
	}
	return encode.YAML(encode.ClusterPath(cluster, "external-secrets.yaml"), encode.Header(cluster.Pos.File, paths.Prow+"/"), documents...)
}
