package controllers

import (
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

const webhookConfigurations = "mutatingwebhookconfigurations validatingwebhookconfigurations"

// revivalRights are what the controller may do on the service cluster.
func revivalRights(meta metav1.ObjectMeta) []runtime.Object {
	// A right to create cannot be limited by name, so the Secret is made empty, and the controller fills it.
	secret := &corev1.Secret{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}, ObjectMeta: early(meta)}
	local := k8s.WithLease(names.Revival, append(k8s.ProwJobRules(k8s.ReadVerbs+" patch"), k8s.Rule("", "secrets", "get update", names.Revival)))
	clusterWide := []rbacv1.PolicyRule{k8s.Rule(admissionv1.GroupName, webhookConfigurations, "get update", names.Revival)}
	account := k8s.AccountSubject(meta)
	return slices.Concat(k8s.Grant(meta, local, account), k8s.Grant(controllerMeta(names.Revival, ""), clusterWide, account), onlyCABundle(meta), []runtime.Object{secret})
}

func userName(account metav1.ObjectMeta) string {
	return "system:serviceaccount:" + account.Namespace + ":" + account.Name
}

// onlyCABundle narrows the right to update the webhooks, with which the controller could read, change or refuse any request.
func onlyCABundle(account metav1.ObjectMeta) []runtime.Object {
	var unchanged []string
	for _, field := range []string{
		"name", "clientConfig.?service", "clientConfig.?url", "rules", "failurePolicy", "matchPolicy", "namespaceSelector", "objectSelector",
		"sideEffects", "timeoutSeconds", "admissionReviewVersions", "matchConditions", "reinvocationPolicy",
	} {
		unchanged = append(unchanged, fmt.Sprintf("is.?%s == was.?%[1]s", field))
	}
	kind := func(name string) metav1.TypeMeta {
		return metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: name}
	}
	meta := controllerMeta(names.Revival, "")
	return []runtime.Object{
		&admissionv1.ValidatingAdmissionPolicy{TypeMeta: kind("ValidatingAdmissionPolicy"), ObjectMeta: meta, Spec: admissionv1.ValidatingAdmissionPolicySpec{
			MatchConstraints: &admissionv1.MatchResources{
				// These are defaults. The struct is replaced whole, so without them Argo CD could see drift.
				MatchPolicy: new(admissionv1.Equivalent), NamespaceSelector: &metav1.LabelSelector{}, ObjectSelector: &metav1.LabelSelector{},
				ResourceRules: []admissionv1.NamedRuleWithOperations{{
					ResourceNames: []string{names.Revival},
					RuleWithOperations: admissionv1.RuleWithOperations{
						Operations: []admissionv1.OperationType{admissionv1.Update},
						Rule: admissionv1.Rule{
							APIGroups: []string{admissionv1.GroupName}, APIVersions: []string{"v1"}, Resources: strings.Fields(webhookConfigurations), Scope: new(admissionv1.ClusterScope),
						},
					},
				}},
			},
			MatchConditions: []admissionv1.MatchCondition{{Name: "the-controller", Expression: fmt.Sprintf("request.userInfo.username == %q", userName(account))}},
			Validations: []admissionv1.Validation{{
				Expression: "size(object.webhooks) == size(oldObject.webhooks) && object.webhooks.all(is, oldObject.webhooks.exists(was, " + strings.Join(unchanged, " && ") + "))",
				Message:    "the revival controller may change only the caBundle of its webhooks",
			}},
		}},
		&admissionv1.ValidatingAdmissionPolicyBinding{TypeMeta: kind("ValidatingAdmissionPolicyBinding"), ObjectMeta: meta, Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
			PolicyName: names.Revival, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
		}},
	}
}
