// Package autoscaler renders a build cluster's cluster-autoscaler.
package autoscaler

import (
	"cmp"
	"net"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// defaultPort is where it answers probes, unless its flag "address" says otherwise.
const defaultPort = 8085

// Manifests returns the autoscaler with its account and roles.
func Manifests(cluster *fleet.Cluster) encode.File {
	return encode.File{Path: encode.ClusterPath(cluster, names.Autoscaler+".yaml"), Encode: func() ([]byte, error) {
		account := k8s.ServiceAccount(objectMeta(metav1.NamespaceSystem), cluster.AutoscalerIdentity())
		flags := flagsOf(cluster)
		objects := slices.Concat([]runtime.Object{account}, roles(flags, cluster.Autoscaler.Minor()), []runtime.Object{deployment(cluster, flags)})
		if cluster.RanksSpot() {
			objects = append(objects, priorities(cluster, flags))
		}
		return encode.Manifests(encode.Header(cluster.Pos.File), objects...)
	}}
}

func objectMeta(namespace string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: names.Autoscaler, Namespace: namespace, Labels: k8s.Labels(names.Autoscaler, "")}
}

func deployment(cluster *fleet.Cluster, flags flagValues) *appsv1.Deployment {
	settings := cluster.Autoscaler
	_, portText, _ := net.SplitHostPort(flags.value("address", ""))
	port, _ := strconv.ParseInt(portText, 10, 32)
	container := corev1.Container{
		Image:     settings.Image + ":v" + settings.Version,
		Command:   []string{"/cluster-autoscaler"},
		Args:      flags.args(),
		Env:       []corev1.EnvVar{{Name: "AWS_REGION", Value: cluster.Region}},
		Ports:     []corev1.ContainerPort{{Name: "http", ContainerPort: cmp.Or(int32(port), defaultPort)}},
		Resources: corev1.ResourceRequirements{Requests: settings.Size, Limits: settings.Size},
		LivenessProbe: &corev1.Probe{ProbeHandler: corev1.ProbeHandler{
			HTTPGet: &corev1.HTTPGetAction{Path: "/health-check", Port: intstr.FromString("http")},
		}},
	}
	result := k8s.Deployment(objectMeta(metav1.NamespaceSystem), cluster.AutoscalerIdentity(), 1, corev1.PodSpec{
		PriorityClassName: "system-cluster-critical", NodeSelector: settings.NodeSelector, Tolerations: settings.Tolerations,
		Containers: []corev1.Container{container},
	})
	metav1.SetMetaDataAnnotation(&result.Spec.Template.ObjectMeta, "cluster-autoscaler.kubernetes.io/safe-to-evict", "false")
	return result
}
