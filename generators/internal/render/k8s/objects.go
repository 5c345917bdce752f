// Package k8s builds the Kubernetes objects that several targets need.
package k8s

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
)

// Namespace returns nothing for the namespaces that every cluster has.
func Namespace(name string) []runtime.Object {
	if name == metav1.NamespaceDefault || name == metav1.NamespaceSystem {
		return nil
	}
	return []runtime.Object{&corev1.Namespace{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}, ObjectMeta: metav1.ObjectMeta{Name: name}}}
}

// RoleAnnotation gives a service account its role by IRSA. Pod Identity needs nothing in the cluster.
const RoleAnnotation = "eks.amazonaws.com/role-arn"

// PodRoleAnnotation names the role that a pod should have. EKS gives it only to a new pod, so a change must restart them.
const PodRoleAnnotation = "bowsprit.dev/role"

// ServiceAccount is for pods that have the identity, which may be zero.
func ServiceAccount(meta metav1.ObjectMeta, identity fleet.Identity) *corev1.ServiceAccount {
	if identity.ByIRSA {
		meta.Annotations = map[string]string{RoleAnnotation: identity.ARN}
	}
	return &corev1.ServiceAccount{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ServiceAccount"}, ObjectMeta: meta}
}

// Labels say which program an object belongs to, and which system that is part of, if any.
func Labels(program, partOf string) map[string]string {
	labels := map[string]string{"app.kubernetes.io/name": program}
	if partOf != "" {
		labels["app.kubernetes.io/part-of"] = partOf
	}
	return labels
}

// Deployment runs a pod of one container, under the ServiceAccount of the same name.
func Deployment(meta metav1.ObjectMeta, identity fleet.Identity, replicas int32, pod corev1.PodSpec) *appsv1.Deployment {
	return &appsv1.Deployment{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}, ObjectMeta: meta,
		Spec: appsv1.DeploymentSpec{Replicas: &replicas, Selector: &metav1.LabelSelector{MatchLabels: meta.Labels}, Template: PodTemplate(meta, identity, pod)},
	}
}

// PodTemplate is a Deployment's.
func PodTemplate(meta metav1.ObjectMeta, identity fleet.Identity, pod corev1.PodSpec) corev1.PodTemplateSpec {
	pod.ServiceAccountName = meta.Name
	pod.SecurityContext = restrictedPod()
	pod.Containers[0].Name = meta.Name
	pod.Containers[0].SecurityContext = restrictedContainer()
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: meta.Labels}, Spec: pod}
	if identity.ARN != "" {
		template.Annotations = map[string]string{PodRoleAnnotation: identity.ARN}
		if !identity.ByIRSA { // A pod must also start again to get the same role in the other way.
			template.Annotations[PodRoleAnnotation+"-by"] = "pod-identity"
		}
	}
	return template
}

// Custom is an object of a kind whose Go type we do not link.
type Custom[Spec any] struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`
	Spec              Spec `json:"spec"`
}

// restrictedPod and restrictedContainer together meet the restricted Pod Security level.
func restrictedPod() *corev1.PodSecurityContext {
	const nonRoot = int64(65532)
	return &corev1.PodSecurityContext{
		RunAsNonRoot: new(true), RunAsUser: new(nonRoot), RunAsGroup: new(nonRoot), FSGroup: new(nonRoot),
		SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
}

func restrictedContainer() *corev1.SecurityContext {
	return &corev1.SecurityContext{
		AllowPrivilegeEscalation: new(false),
		ReadOnlyRootFilesystem:   new(true),
		Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
	}
}
