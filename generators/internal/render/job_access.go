package render

import (
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/controllers"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
)

// jobAccessManifests prepare a build cluster for jobs. Each program has a group of its own, to
// which an EKS access entry or a client certificate maps it.
func jobAccessManifests(model *fleet.Fleet, cluster *fleet.Cluster) encode.File {
	return encode.File{Path: encode.ClusterPath(cluster, "jobs.yaml"), Encode: func() ([]byte, error) {
		pods := model.PodNamespace()
		var objects []runtime.Object
		if !prow.CreatesNamespace(model, cluster, pods) {
			objects = k8s.Namespace(pods)
		}
		objects = append(objects, k8s.ServiceAccount(metav1.ObjectMeta{Name: fleet.JobServiceAccount, Namespace: pods}, cluster.JobIdentity()))
		for _, program := range controllers.ServicePrograms(model) {
			objects = append(objects, program.Roles(cluster)...)
		}
		if model.KeepsRoleFromTests(cluster) {
			objects = append(objects, roleForUploadsOnly(pods)...)
		}
		return encode.Manifests(encode.Header(cluster.Pos.File), objects...)
	}}
}

// roleForUploadsOnly has EKS give the role for logs to none of a decorated job's own containers. A policy runs before
// EKS's webhook, and unlike an annotation on each job it also covers those that a pull request defines.
func roleForUploadsOnly(namespace string) []runtime.Object {
	kind := func(name string) metav1.TypeMeta {
		return metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: name}
	}
	const ownContainers = `(object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, c.name).filter(name, !(name in ["initupload", "sidecar"])).join(",")`
	meta := metav1.ObjectMeta{Name: "bowsprit-job-role"}
	return []runtime.Object{
		&admissionv1.MutatingAdmissionPolicy{TypeMeta: kind("MutatingAdmissionPolicy"), ObjectMeta: meta, Spec: admissionv1.MutatingAdmissionPolicySpec{
			MatchConstraints: &admissionv1.MatchResources{
				MatchPolicy: new(admissionv1.Equivalent), ObjectSelector: &metav1.LabelSelector{},
				NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
				ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: admissionv1.RuleWithOperations{
					Operations: []admissionv1.OperationType{admissionv1.Create},
					Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"}, Scope: new(admissionv1.NamespacedScope)},
				}}},
			},
			MatchConditions: []admissionv1.MatchCondition{{
				Name:       "decorated-job",
				Expression: fmt.Sprintf(`object.spec.?serviceAccountName.orValue("") == %q && object.spec.containers.exists(c, c.name == "sidecar")`, fleet.JobServiceAccount),
			}},
			Mutations: []admissionv1.Mutation{{PatchType: admissionv1.PatchTypeApplyConfiguration, ApplyConfiguration: &admissionv1.ApplyConfiguration{
				Expression: fmt.Sprintf(`Object{metadata: Object.metadata{annotations: {%q: %s}}}`, fleet.SkipContainers, ownContainers),
			}}},
			ReinvocationPolicy: admissionv1.NeverReinvocationPolicy,
		}},
		&admissionv1.MutatingAdmissionPolicyBinding{
			TypeMeta: kind("MutatingAdmissionPolicyBinding"), ObjectMeta: meta, Spec: admissionv1.MutatingAdmissionPolicyBindingSpec{PolicyName: meta.Name},
		},
	}
}
