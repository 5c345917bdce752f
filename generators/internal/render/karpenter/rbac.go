package karpenter

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
)

// roles grant what the chart's do. Its role karpenter-admin, which lets every admin delete pools, is left out.
func roles(k *fleet.Karpenter, account rbacv1.Subject) []runtime.Object {
	core := []rbacv1.PolicyRule{
		k8s.Rule("karpenter.sh", "nodepools nodepools/status nodeoverlays/status", k8s.ReadVerbs+" update patch"),
		k8s.Rule("karpenter.sh", "nodeoverlays", k8s.ReadVerbs),
		k8s.Rule("karpenter.sh", "nodeclaims nodeclaims/status", k8s.ReadVerbs+" create update patch delete"),
		k8s.Rule("autoscaling.x-k8s.io", "capacitybuffers", k8s.ReadVerbs),
		k8s.Rule("autoscaling.x-k8s.io", "capacitybuffers/status", k8s.ReadVerbs+" update patch"),
		k8s.Rule("", "namespaces persistentvolumeclaims persistentvolumes podtemplates replicationcontrollers", k8s.ReadVerbs),
		k8s.Rule("apps", "daemonsets deployments replicasets statefulsets", k8s.ReadVerbs),
		k8s.Rule("autoscaling.k8s.io", "verticalpodautoscalers", k8s.ReadVerbs),
		k8s.Rule("policy", "poddisruptionbudgets", k8s.ReadVerbs),
		k8s.Rule("resource.k8s.io", "deviceclasses resourceclaims resourceslices", k8s.ReadVerbs),
		k8s.Rule("storage.k8s.io", "csinodes storageclasses volumeattachments", k8s.ReadVerbs),
		k8s.Rule("", "events", k8s.ReadVerbs+" create patch"),
		k8s.Rule("", "nodes", k8s.ReadVerbs+" update patch delete"),
		k8s.Rule("", "pods", k8s.ReadVerbs+" delete"),
		k8s.Rule("", "pods/eviction", "create"),
	}
	if k.Settings.Get("featureGates", "podDeletionCostManagement").True() {
		core = append(core, k8s.Rule("", "pods", "patch"))
	}
	classes := []rbacv1.PolicyRule{
		k8s.Rule(k.ProviderGroup(), "ec2nodeclasses", k8s.ReadVerbs+" update patch"),
		k8s.Rule(k.ProviderGroup(), "ec2nodeclasses/status", "update patch"),
	}
	lease := []rbacv1.PolicyRule{
		k8s.Rule("coordination.k8s.io", "leases", "get watch create"),
		k8s.Rule("coordination.k8s.io", "leases", "update patch", Program+"-leader-election"),
	}
	dns := []rbacv1.PolicyRule{k8s.Rule("", "services", "get", "kube-dns")}
	return slices.Concat(
		k8s.Grant(objectMeta(Program+"-core", ""), core, account),
		k8s.Grant(objectMeta(Program, ""), classes, account),
		k8s.Grant(objectMeta(Program, metav1.NamespaceSystem), lease, account),
		k8s.Grant(objectMeta(Program+"-dns", metav1.NamespaceSystem), dns, account))
}
