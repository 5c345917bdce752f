package controllers

import (
	"cmp"
	"slices"
	"strconv"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

const webhookPort = 9443

// RevivalAccess is what the controller may do on a build cluster.
func RevivalAccess(model *fleet.Fleet, cluster *fleet.Cluster) []runtime.Object {
	if model.Revival == nil {
		return nil
	}
	if _, watched := model.Revival.Config.Clusters[cluster.Name]; !watched {
		return nil
	}
	group := names.AccessGroup("revival")
	return slices.Concat(
		k8s.GrantToGroup(metav1.ObjectMeta{Name: group, Namespace: model.PodNamespace()}, k8s.JobPodRules("delete patch")),
		// Only the Node shows why Karpenter has deleted a pod.
		k8s.GrantToGroup(metav1.ObjectMeta{Name: group}, []rbacv1.PolicyRule{k8s.Rule("", "nodes", k8s.ReadVerbs)}),
	)
}

// Revival returns the revival controller and its gate, for the service cluster.
func Revival(model *fleet.Fleet, cluster *fleet.Cluster) encode.File {
	return encode.File{Path: encode.ClusterPath(cluster, names.Revival+".yaml"), Encode: func() ([]byte, error) {
		settings := model.Revival.Controller
		meta := controllerMeta(names.Revival, model.ProwNamespace())
		policy, err := policyConfigMap(meta, encode.FromGo(model.Revival.Config))
		if err != nil {
			return nil, err
		}
		replicas := k8s.Deployment(meta, settings.Replicas, revivalPod(model, cluster, meta))
		replicas.Spec.Template.Labels = FirstDoor.selector(meta)
		return encode.Manifests(encode.Header(paths.Clusters+"/", model.Revival.Pos.File), slices.Concat(
			[]runtime.Object{k8s.ServiceAccount(meta, cmp.Or(settings.RoleARN, ptr.Deref(model.Installation, fleet.Installation{}).RoleARN))},
			revivalRBAC(meta),
			[]runtime.Object{
				policy,
				FirstDoor.service(meta), SecondDoor.service(meta),
				replicas,
				&policyv1.PodDisruptionBudget{
					TypeMeta: metav1.TypeMeta{APIVersion: "policy/v1", Kind: "PodDisruptionBudget"}, ObjectMeta: meta,
					Spec: policyv1.PodDisruptionBudgetSpec{
						MaxUnavailable: new(intstr.FromInt32(1)), Selector: &metav1.LabelSelector{MatchLabels: meta.Labels},
						UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
					},
				},
				revivalWebhook(meta),
			},
		)...)
	}}
}

func revivalRBAC(meta metav1.ObjectMeta) []runtime.Object {
	// A create cannot be limited by name.
	local := k8s.WithLease(names.Revival, append(k8s.ProwJobRules(k8s.ReadVerbs+" patch"), k8s.Rule("", "secrets", "create"), k8s.Rule("", "secrets", "get update", names.Revival)))
	local = append(local, k8s.Rule("", "pods", "list patch")) // The leader moves a replica to the second door.
	clusterWide := []rbacv1.PolicyRule{k8s.Rule(admissionv1.GroupName, "validatingwebhookconfigurations", "get update", names.Revival)}
	account := k8s.AccountSubject(meta)
	return slices.Concat(k8s.Grant(meta, local, account), k8s.Grant(controllerMeta(names.Revival, ""), clusterWide, account))
}

func revivalPod(model *fleet.Fleet, cluster *fleet.Cluster, meta metav1.ObjectMeta) corev1.PodSpec {
	settings := model.Revival.Controller
	b := controllerPod(model, cluster, meta, "revival")
	b.Mount("kubeconfigs", "/etc/kubeconfigs", k8s.FromSecret(settings.KubeconfigSecret),
		"--kubeconfig-dir=/etc/kubeconfigs", "--pod-namespace="+model.PodNamespace(), "--webhook-address=:"+strconv.Itoa(webhookPort))
	for _, arg := range settings.Args {
		b.Container.Args = append(b.Container.Args, k8s.AsText(arg))
	}
	b.Container.Ports = append(b.Container.Ports, corev1.ContainerPort{Name: "webhook", ContainerPort: webhookPort})
	b.Container.Resources = settings.Resources()
	// The gate serves on until the API server has stopped calling it. A failed call lets a job turn red.
	b.Container.Lifecycle = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: 5}}}
	return b.Build()
}
