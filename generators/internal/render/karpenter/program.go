package karpenter

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// The names and ports are those of Karpenter's Helm chart, so that these objects can take over from a release of it.
const (
	// Program names its Deployment, and most of its other objects.
	Program       = "karpenter"
	containerName = "controller"
	metricsPort   = 8080
	healthPort    = 8081
)

// digests are those that the chart pins, by version.
var digests = map[string]string{"1.14.1": "@sha256:723130949e4cab989461ff07d1be4cd781d63515432494641b33c235f300ae23"}

func objectMeta(name, namespace string) metav1.ObjectMeta {
	labels := k8s.Labels(Program, "")
	labels["app.kubernetes.io/instance"] = Program
	return metav1.ObjectMeta{Name: name, Namespace: namespace, Labels: labels}
}

// program returns Karpenter itself, with its account and roles.
func program(cluster *fleet.Cluster) []runtime.Object {
	meta := objectMeta(Program, metav1.NamespaceSystem)
	account := k8s.ServiceAccount(meta, cluster.KarpenterIdentity())
	account.AutomountServiceAccountToken = new(false)
	service := &corev1.Service{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: meta,
		Spec: corev1.ServiceSpec{
			Selector: meta.Labels, Ports: []corev1.ServicePort{{Name: "http-metrics", Port: metricsPort, TargetPort: intstr.FromString("http-metrics")}},
		},
	}
	return slices.Concat(
		[]runtime.Object{account}, roles(cluster.Karpenter, k8s.AccountSubject(meta)),
		[]runtime.Object{service, budget(meta, meta.Labels, 1), deployment(cluster, meta)})
}

func deployment(cluster *fleet.Cluster, meta metav1.ObjectMeta) *appsv1.Deployment {
	k := cluster.Karpenter
	replicas := &metav1.LabelSelector{MatchLabels: meta.Labels}
	selector := map[string]string{corev1.LabelOSStable: "linux"}
	maps.Copy(selector, k.NodeSelector)
	// On a node of its own making, it could end itself.
	inNoPool := corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{{Key: names.PoolLabel, Operator: corev1.NodeSelectorOpDoesNotExist}}}
	result := k8s.Deployment(meta, cluster.KarpenterIdentity(), k.Replicas, corev1.PodSpec{
		AutomountServiceAccountToken: new(true),
		PriorityClassName:            "system-cluster-critical",
		Containers:                   []corev1.Container{container(cluster)},
		NodeSelector:                 selector,
		Tolerations:                  k.AllTolerations(),
		Affinity: &corev1.Affinity{
			NodeAffinity: &corev1.NodeAffinity{
				RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{inNoPool}},
			},
			PodAntiAffinity: &corev1.PodAntiAffinity{
				RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{LabelSelector: replicas, TopologyKey: corev1.LabelHostname}},
			},
		},
		TopologySpreadConstraints: []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: corev1.LabelTopologyZone, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: replicas,
		}},
	})
	result.Spec.Template.Spec.Containers[0].Name = containerName
	// There may be no node for a further replica, so an old one has to go first.
	result.Spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{MaxUnavailable: new(intstr.FromInt32(1))}
	return result
}

func container(cluster *fleet.Cluster) corev1.Container {
	k := cluster.Karpenter
	probe := func(path string, delaySeconds int32) *corev1.Probe {
		return &corev1.Probe{
			ProbeHandler:        corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: path, Port: intstr.FromString("http")}},
			InitialDelaySeconds: delaySeconds, TimeoutSeconds: 30,
		}
	}
	ownAmount := func(name, divisor string) *corev1.EnvVarSource {
		return &corev1.EnvVarSource{ResourceFieldRef: &corev1.ResourceFieldSelector{ContainerName: containerName, Resource: name, Divisor: resource.MustParse(divisor)}}
	}
	env := []corev1.EnvVar{
		// Without this it would ask the node's metadata service, which pods often cannot reach.
		{Name: "AWS_REGION", Value: cluster.Region},
		{Name: "CLUSTER_NAME", Value: cluster.EKSName},
		{Name: "KARPENTER_SERVICE", Value: Program},
		{Name: "SYSTEM_NAMESPACE", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.namespace"}}},
		{Name: "CPU_REQUESTS", ValueFrom: ownAmount("requests.cpu", "1m")},
		{Name: "MEMORY_LIMIT", ValueFrom: ownAmount("limits.memory", "0")},
	}
	for _, setting := range k.Environment() {
		env = append(env, corev1.EnvVar{Name: setting.Name, Value: k8s.AsText(setting.Value)})
	}
	return corev1.Container{
		Image: k.Image + ":" + k.Version + digests[k.Version], Env: env, Resources: k.Resources(),
		Ports:         []corev1.ContainerPort{{Name: "http-metrics", ContainerPort: metricsPort}, {Name: "http", ContainerPort: healthPort}},
		LivenessProbe: probe("/healthz", 30), ReadinessProbe: probe("/readyz", 5),
	}
}
