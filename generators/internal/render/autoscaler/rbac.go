package autoscaler

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

var bufferFlags = []string{"capacity-buffer-controller-enabled", "capacity-buffer-pod-injection-enabled"}

// optionalRules are needed only when a flag turns their feature on.
var optionalRules = []struct {
	flags []string
	// since is the first minor version that needs them.
	since int
	rules []rbacv1.PolicyRule
}{
	{flags: []string{"enable-provisioning-requests"}, rules: []rbacv1.PolicyRule{
		k8s.Rule("autoscaling.x-k8s.io", "provisioningrequests provisioningrequests/status", k8s.ReadVerbs+" update patch"),
		k8s.Rule("", "podtemplates", k8s.ReadVerbs),
	}},
	{flags: bufferFlags, rules: []rbacv1.PolicyRule{
		k8s.Rule("autoscaling.x-k8s.io", "capacitybuffers capacitybuffers/status", k8s.ReadVerbs+" update patch"),
		k8s.Rule("", "podtemplates", k8s.ReadVerbs+" create update"),
		k8s.Rule("", "resourcequotas", k8s.ReadVerbs),
		k8s.Rule("apps", "deployments", k8s.ReadVerbs),
	}},
	{flags: bufferFlags, since: 36, rules: []rbacv1.PolicyRule{k8s.Rule("", "pods", "create")}},
	{flags: []string{"capacity-quotas-enabled"}, rules: []rbacv1.PolicyRule{
		k8s.Rule("autoscaling.x-k8s.io", "capacityquotas capacityquotas/status", k8s.ReadVerbs+" update patch"),
	}},
}

func roles(flags flagValues, minor int) []runtime.Object {
	clusterWide := []rbacv1.PolicyRule{
		// The autoscaler embeds the scheduler, and so reads all that the scheduler reads.
		k8s.Rule("", "namespaces nodes persistentvolumeclaims persistentvolumes pods replicationcontrollers services", k8s.ReadVerbs),
		k8s.Rule("apps", "daemonsets replicasets statefulsets", k8s.ReadVerbs),
		k8s.Rule("batch", "jobs", k8s.ReadVerbs),
		k8s.Rule("policy", "poddisruptionbudgets", k8s.ReadVerbs),
		k8s.Rule("storage.k8s.io", "csidrivers csinodes csistoragecapacities storageclasses volumeattachments", k8s.ReadVerbs),
		k8s.Rule("resource.k8s.io", "deviceclasses resourceclaims resourceslices", k8s.ReadVerbs),
		k8s.Rule("", "nodes pods/status", "update"),
		k8s.Rule("", "pods/eviction", "create"),
		k8s.Rule("", "events", "create patch"),
	}
	for _, optional := range optionalRules {
		isOn := slices.ContainsFunc(optional.flags, func(flag string) bool { return flags.value(flag, "") == "true" })
		if isOn && minor >= optional.since {
			clusterWide = append(clusterWide, optional.rules...)
		}
	}
	// The status and the lease live in the namespace that the flag names. A create cannot be limited by name.
	local := []rbacv1.PolicyRule{
		k8s.Rule("", "configmaps", k8s.ReadVerbs+" create"),
		k8s.Rule("", "configmaps", "update delete", flags.value("status-config-map-name", "cluster-autoscaler-status")),
		k8s.Rule("coordination.k8s.io", "leases", "create"),
		k8s.Rule("coordination.k8s.io", "leases", "get update", flags.value("leader-elect-resource-name", names.Autoscaler)),
	}
	account := k8s.AccountSubject(objectMeta(metav1.NamespaceSystem))
	return slices.Concat(
		k8s.Grant(objectMeta(""), clusterWide, account),
		k8s.Grant(objectMeta(flags.value("namespace", metav1.NamespaceSystem)), local, account))
}
