package autoscaler

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// priorities has the expander "priority" try the spot groups first. It goes by the names that AWS has for them.
func priorities(cluster *fleet.Cluster, flags flagValues) *corev1.ConfigMap {
	text := "20:\n"
	for _, name := range slices.Sorted(maps.Keys(cluster.NodeGroups)) {
		if group := cluster.NodeGroups[name]; group.IsSpot() {
			// EKS names a managed group's eks-NAME-UUID, and Terraform's name_prefix adds digits.
			text += fmt.Sprintf("- '^(eks-)?%s(-[0-9a-f]{8}[0-9a-f-]*)?$'\n", regexp.QuoteMeta(name))
		}
	}
	meta := objectMeta(flags.value("namespace", metav1.NamespaceSystem))
	meta.Name = names.AutoscalerPriorities
	return &corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: meta, Data: map[string]string{"priorities": text + "10:\n- '.*'\n"},
	}
}
