package controllers

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/aws"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

const webhookPort = 9443

// ServicePrograms lists Prow's programs, and the revival controller if there is one.
func ServicePrograms(model *fleet.Fleet) []prow.Program {
	if model.Revival == nil {
		return prow.Programs(model)
	}
	return append(prow.Programs(model), revivalProgram(model))
}

func revivalProgram(model *fleet.Fleet) prow.Program {
	settings := model.Revival.Controller.Component
	program := prow.Program{
		Name: "revival", Account: names.Revival, Identity: model.ProwIdentity("revival", settings), Bucket: aws.WritesLogs,
		Rights: map[string]prow.Rights{},
	}
	if settings.Replicas > 0 {
		program.KubeconfigSecret = settings.KubeconfigSecret
	}
	for name := range model.Revival.Config.Clusters {
		// Only the Node shows why Karpenter has deleted a pod.
		program.Rights[name] = prow.Rights{model.PodNamespace(): k8s.JobPodRules("delete patch"), metav1.NamespaceAll: {k8s.Rule("", "nodes", k8s.ReadVerbs)}}
	}
	return program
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
		identity, second := model.ProwIdentity("revival", settings.Component), settings.Replicas/2
		return encode.Manifests(encode.Header(paths.Clusters+"/", model.Revival.Pos.File), slices.Concat(
			[]runtime.Object{k8s.ServiceAccount(meta, identity)},
			revivalRights(meta),
			[]runtime.Object{
				policy, revivalPriority(),
				FirstDoor.service(meta), SecondDoor.service(meta),
				FirstDoor.deployment(meta, identity, settings.Replicas-second, revivalPod(model, cluster, meta)),
				SecondDoor.deployment(meta, identity, second, revivalPod(model, cluster, meta)),
				&policyv1.PodDisruptionBudget{
					TypeMeta: metav1.TypeMeta{APIVersion: "policy/v1", Kind: "PodDisruptionBudget"}, ObjectMeta: meta,
					Spec: policyv1.PodDisruptionBudgetSpec{
						MaxUnavailable: new(intstr.FromInt32(1)), Selector: &metav1.LabelSelector{MatchLabels: meta.Labels},
						UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
					},
				},
				revivalWebhook(meta), revivalIntake(meta),
			},
		)...)
	}}
}

// revivalPriority is above ordinary pods, and below Kubernetes' own.
func revivalPriority() *schedulingv1.PriorityClass {
	return &schedulingv1.PriorityClass{
		TypeMeta: metav1.TypeMeta{APIVersion: "scheduling.k8s.io/v1", Kind: "PriorityClass"}, ObjectMeta: early(controllerMeta(names.Revival, "")),
		Value: 1_000_000, Description: "Keeps the revival controller running when nodes are short, which is when jobs need it.",
	}
}

// spotLabels are all that the cluster may have, since a service cluster's nodes are not in the CUE.
func spotLabels(cluster *fleet.Cluster) []string {
	if cluster.InAutoMode() {
		return []string{placement.PoolLabel}
	}
	return slices.Sorted(maps.Keys(placement.SpotValues))
}

func revivalPod(model *fleet.Fleet, cluster *fleet.Cluster, meta metav1.ObjectMeta) corev1.PodSpec {
	settings := model.Revival.Controller
	b := controllerPod(model, cluster, meta, "revival")
	b.Mount("kubeconfigs", "/etc/kubeconfigs", k8s.FromSecret(settings.KubeconfigSecret),
		"--kubeconfig-dir=/etc/kubeconfigs", "--pod-namespace="+model.PodNamespace(), "--webhook-address=:"+strconv.Itoa(webhookPort))
	b.PriorityClassName, b.NodeSelector, b.Tolerations, b.Affinity = names.Revival, settings.NodeSelector, settings.Tolerations, &corev1.Affinity{}
	if len(settings.NodeSelector) == 0 {
		placement.OnDemand.Apply(&b.PodSpec, spotLabels(cluster))
	}
	for _, arg := range settings.Args {
		b.Container.Args = append(b.Container.Args, k8s.AsText(arg))
	}
	b.Container.Ports = append(b.Container.Ports, corev1.ContainerPort{Name: "webhook", ContainerPort: webhookPort})
	b.Container.Resources = settings.Resources()
	// The gate serves on until the API server has stopped calling it. A failed call lets a job turn red.
	b.Container.Lifecycle = k8s.ServeOn(5)
	return b.Build()
}
