package k8s

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// PodBuilder adds a flag together with the file that it names.
type PodBuilder struct {
	corev1.PodSpec
	Container corev1.Container
}

// Mount adds a volume, and the arguments that refer to it. Only an emptyDir is writable.
func (b *PodBuilder) Mount(name, at string, source corev1.VolumeSource, args ...string) {
	b.Volumes = append(b.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	b.Container.VolumeMounts = append(b.Container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: at, ReadOnly: source.EmptyDir == nil})
	b.Container.Args = append(b.Container.Args, args...)
}

// Build returns the pod, with its one container.
func (b *PodBuilder) Build() corev1.PodSpec {
	pod := b.PodSpec
	pod.Containers = []corev1.Container{b.Container}
	return pod
}

// SpreadOverNodes has the pods with these labels prefer different nodes.
func SpreadOverNodes(podLabels map[string]string) []corev1.TopologySpreadConstraint {
	return []corev1.TopologySpreadConstraint{{
		MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.ScheduleAnyway, LabelSelector: &metav1.LabelSelector{MatchLabels: podLabels},
	}}
}

// ServeOn keeps a container that is ending at work, until its callers have learnt to go elsewhere.
func ServeOn(seconds int64) *corev1.Lifecycle {
	return &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: seconds}}}
}

// AsText keeps Kubernetes from expanding $(NAME) in an argument.
func AsText(arg string) string { return strings.ReplaceAll(arg, "$", "$$") }

// FromConfigMap mounts all of its keys.
func FromConfigMap(name string) corev1.VolumeSource {
	return corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}
}

// FromSecret mounts only the given keys, or all if none is given.
func FromSecret(name string, keys ...string) corev1.VolumeSource {
	source := &corev1.SecretVolumeSource{SecretName: name}
	for _, key := range keys {
		source.Items = append(source.Items, corev1.KeyToPath{Key: key, Path: key})
	}
	return corev1.VolumeSource{Secret: source}
}

// The ports on which Prow's programs and our controllers answer probes and scrapes.
const (
	HealthPort  = 8081
	MetricsPort = 9090
)
