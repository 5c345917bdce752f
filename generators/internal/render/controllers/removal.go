package controllers

import (
	"bytes"
	_ "embed"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

//go:generate go tool -modfile=../../../../test/tools/controller-gen/go.mod controller-gen crd:omitToolVersion=true paths=../../../../controllers/api/v1alpha1 output:crd:dir=.
//go:generate mv bowsprit.dev_noderemovals.yaml noderemoval-crd.yaml

//go:embed noderemoval-crd.yaml
var nodeRemovalCRD []byte

// Removal returns a build cluster's removal controller, and the CRD of its requests.
func Removal(model *fleet.Fleet, cluster *fleet.Cluster) []encode.File {
	crd := func() ([]byte, error) {
		// After the header, some readers would take the separator for the end of an empty document.
		return append(encode.Header(cluster.Pos.File), bytes.TrimPrefix(nodeRemovalCRD, []byte("---\n"))...), nil
	}
	controller := func() ([]byte, error) { return removalManifests(model, cluster) }
	return []encode.File{
		{Path: encode.ClusterPath(cluster, "noderemoval-crd.yaml"), Encode: crd},
		{Path: encode.ClusterPath(cluster, names.Removal+".yaml"), Encode: controller},
	}
}

func removalManifests(model *fleet.Fleet, cluster *fleet.Cluster) ([]byte, error) {
	settings := cluster.Drain.Controller
	meta := controllerMeta(names.Removal, names.RemovalNamespace)
	policy, err := policyConfigMap(meta, encode.FromGo(cluster.Drain.Config))
	if err != nil {
		return nil, err
	}
	var objects []runtime.Object
	createdElsewhere := prow.CreatesNamespace(model, cluster, meta.Namespace) || model.PodNamespace() == meta.Namespace
	if !createdElsewhere {
		objects = append(objects, removalNamespace())
	}
	objects = append(objects, k8s.ServiceAccount(meta, cluster.RemovalIdentity()))
	objects = append(objects, removalRBAC(model, cluster, meta)...)
	objects = append(objects, placeholderClasses()...)
	objects = append(objects, policy, k8s.Deployment(meta, cluster.RemovalIdentity(), settings.Replicas, removalPod(model, cluster, meta)))
	return encode.Manifests(encode.Header(cluster.Pos.File), objects...)
}

// removalNamespace admits only unprivileged pods, since the controller may create any pod there.
func removalNamespace() *corev1.Namespace {
	return &corev1.Namespace{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"},
		ObjectMeta: metav1.ObjectMeta{Name: names.RemovalNamespace, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}},
	}
}

func placeholderClasses() []runtime.Object {
	kind := metav1.TypeMeta{APIVersion: "scheduling.k8s.io/v1", Kind: "PriorityClass"}
	return []runtime.Object{
		&schedulingv1.PriorityClass{
			TypeMeta: kind, ObjectMeta: metav1.ObjectMeta{Name: names.PlaceholderClass}, Value: drainplan.PlaceholderPriority,
			Description: "Holds room for pods that a node's removal will move. Any ordinary pod can take it.",
		},
		&schedulingv1.PriorityClass{
			TypeMeta: kind, ObjectMeta: metav1.ObjectMeta{Name: names.FirmPlaceholderClass}, Value: drainplan.FirmPlaceholderPriority,
			PreemptionPolicy: new(corev1.PreemptNever), Description: "Takes the next free room for a removal that has waited long. It evicts nothing.",
		},
	}
}

func removalRBAC(model *fleet.Fleet, cluster *fleet.Cluster, meta metav1.ObjectMeta) []runtime.Object {
	group := v1alpha1.GroupVersion.Group
	removals := k8s.Rule(group, "noderemovals", k8s.ReadVerbs+" create update patch delete")
	clusterWide := []rbacv1.PolicyRule{
		removals,
		k8s.Rule(group, "noderemovals/status", "update patch"),
		k8s.Rule("", "nodes", k8s.ReadVerbs+" patch"),
		k8s.Rule("", "pods", k8s.ReadVerbs),
		k8s.Rule("", "pods/eviction", "create"),
		k8s.Rule("events.k8s.io", "events", "create patch"),
	}
	forces := func(policy v1alpha1.DrainPolicy) bool { return policy.AtDeadline == v1alpha1.DeadlineForce }
	groups, pools := slices.Collect(maps.Values(cluster.Drain.Config.NodeGroups)), slices.Collect(maps.Values(cluster.Drain.Config.NodePools))
	if slices.ContainsFunc(slices.Concat(groups, pools), forces) {
		clusterWide = append(clusterWide, k8s.Rule("", "pods", "delete"))
	}
	if len(pools) > 0 {
		clusterWide = append(clusterWide, k8s.Rule("karpenter.sh", "nodepools", "list watch"), k8s.Rule("karpenter.sh", "nodeclaims", "list watch delete"))
	}
	local := k8s.WithLease(names.Removal, []rbacv1.PolicyRule{
		k8s.Rule("", "pods", "create delete deletecollection"),
		k8s.Rule("", "configmaps", "get create patch", names.StateConfigMap),
	})
	requester := []rbacv1.PolicyRule{removals, k8s.Rule("", "nodes pods", k8s.ReadVerbs), k8s.Rule("", "configmaps", "get", names.StateConfigMap)}
	account := k8s.AccountSubject(meta)
	return slices.Concat(
		k8s.Grant(controllerMeta(names.Removal, ""), clusterWide, account),
		k8s.Grant(meta, local, account),
		// It marks the jobs that are to be restarted.
		k8s.Grant(controllerMeta(names.Removal+"-jobs", model.PodNamespace()), []rbacv1.PolicyRule{k8s.Rule("", "pods", "patch")}, account),
		k8s.GrantToGroup(metav1.ObjectMeta{Name: names.RemovalRequester}, requester),
	)
}

func removalPod(model *fleet.Fleet, cluster *fleet.Cluster, meta metav1.ObjectMeta) corev1.PodSpec {
	settings := cluster.Drain.Controller
	b := controllerPod(model, cluster, meta, "removal")
	b.Container.Args = append(b.Container.Args, "--cluster="+cluster.EKSName)
	if url := cluster.Drain.QueueURL; url != "" {
		b.Container.Args = append(b.Container.Args, "--queue-url="+url)
	}
	if len(cluster.Drain.Config.NodePools) > 0 {
		b.Container.Args = append(b.Container.Args, "--karpenter")
	}
	b.Container.Resources = settings.Resources()
	// It may evict itself, and must then find a place even in a full cluster.
	b.PriorityClassName = "system-cluster-critical"
	b.NodeSelector = settings.NodeSelector
	b.Tolerations = settings.Tolerations
	return b.Build()
}
