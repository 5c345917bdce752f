package controllers

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Door is a webhook, and the Service and Deployment that answer it.
type Door struct{ label, serviceName, webhookName string }

// The gate's two doors.
var (
	FirstDoor  = Door{names.FirstDoor, names.Revival, "revival.bowsprit.dev"}
	SecondDoor = Door{names.SecondDoor, names.RevivalSecond, "second.revival.bowsprit.dev"}
)

func (d Door) selector(controller metav1.ObjectMeta) map[string]string {
	return labels.Merge(controller.Labels, labels.Set{names.DoorLabel: d.label})
}

func (d Door) service(meta metav1.ObjectMeta) *corev1.Service {
	meta.Name = d.serviceName
	return &corev1.Service{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: meta,
		Spec: corev1.ServiceSpec{Selector: d.selector(meta), Ports: []corev1.ServicePort{{Name: "webhook", Port: 443, TargetPort: intstr.FromString("webhook")}}},
	}
}

// spreadLabel repeats the door. The first release's pods lack it, and so a new pod does not preempt one for its node.
const spreadLabel = "bowsprit.dev/spread"

// deployment keeps its pods off the other door's nodes. They may join their own predecessors, so two nodes are enough for an update.
func (d Door) deployment(meta metav1.ObjectMeta, identity fleet.Identity, replicas int32, pod corev1.PodSpec) *appsv1.Deployment {
	otherDoor := metav1.LabelSelectorRequirement{Key: spreadLabel, Operator: metav1.LabelSelectorOpIn, Values: []string{names.FirstDoor}}
	if d == FirstDoor {
		otherDoor.Values = []string{names.SecondDoor}
	}
	pod.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
		TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: meta.Labels, MatchExpressions: []metav1.LabelSelectorRequirement{otherDoor}},
	}}}
	deployment := k8s.Deployment(meta, identity, replicas, pod)
	deployment.Name, deployment.Spec.Template.Labels = d.serviceName, labels.Merge(d.selector(meta), labels.Set{spreadLabel: d.label})
	// A selector cannot be changed, and the first's was released without the door.
	if d == SecondDoor {
		deployment.Spec.Selector.MatchLabels = d.selector(meta)
	}
	return deployment
}

func revivalWebhook(meta metav1.ObjectMeta) *admissionv1.ValidatingWebhookConfiguration {
	return &admissionv1.ValidatingWebhookConfiguration{
		TypeMeta:   metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "ValidatingWebhookConfiguration"},
		ObjectMeta: controllerMeta(meta.Name, ""),
		Webhooks:   []admissionv1.ValidatingWebhook{FirstDoor.webhook(meta), SecondDoor.webhook(meta)},
	}
}

// webhook has no caBundle: the controller owns that field. Its conditions keep every other
// change of a ProwJob, successes and aborts among them, from ever waiting on the controller.
func (d Door) webhook(meta metav1.ObjectMeta) admissionv1.ValidatingWebhook {
	return admissionv1.ValidatingWebhook{
		Name:         d.webhookName,
		ClientConfig: admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{Namespace: meta.Namespace, Name: d.serviceName, Path: new(names.GatePath), Port: new(int32(443))}},
		Rules: []admissionv1.RuleWithOperations{{
			Operations: []admissionv1.OperationType{admissionv1.Update},
			Rule:       admissionv1.Rule{APIGroups: []string{k8s.ProwGroup}, APIVersions: []string{"v1"}, Resources: []string{"prowjobs"}, Scope: new(admissionv1.NamespacedScope)},
		}},
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: meta.Namespace}},
		MatchConditions: []admissionv1.MatchCondition{
			{Name: "red-or-reopened", Expression: `object.?status.?state.orValue("") in ["failure", "error"] || ` +
				`object.?status.?state.orValue("") == "pending" && oldObject.?status.?completionTime.hasValue()`},
			{Name: "changed", Expression: `object.?status.?state != oldObject.?status.?state || object.?status.?description != oldObject.?status.?description`},
			{Name: "not-our-own", Expression: `request.userInfo.username != "` + userName(meta) + `"`},
		},
		FailurePolicy: new(admissionv1.Ignore), TimeoutSeconds: new(int32(10)),
		SideEffects: new(admissionv1.SideEffectClassNoneOnDryRun), AdmissionReviewVersions: []string{"v1"},
	}
}

// FailedOpen is the API server's count of calls that got no answer.
func (d Door) FailedOpen() string {
	return `apiserver_admission_webhook_fail_open_count{name="` + d.webhookName + `"}`
}
