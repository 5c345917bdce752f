package controllers

import (
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// revivalIntake shows the controller the new ProwJobs whose pod spec it may change: reruns of a changed job, and spot-first jobs.
func revivalIntake(meta metav1.ObjectMeta) *admissionv1.MutatingWebhookConfiguration {
	intake := &admissionv1.MutatingWebhookConfiguration{
		TypeMeta:   metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "MutatingWebhookConfiguration"},
		ObjectMeta: controllerMeta(meta.Name, ""),
	}
	for _, door := range []Door{FirstDoor, SecondDoor} {
		gate := door.webhook(meta)
		gate.ClientConfig.Service.Path = new(names.IntakePath)
		gate.Rules[0].Operations = []admissionv1.OperationType{admissionv1.Create}
		intake.Webhooks = append(intake.Webhooks, admissionv1.MutatingWebhook{
			Name: "intake." + gate.Name, ClientConfig: gate.ClientConfig, Rules: gate.Rules, NamespaceSelector: gate.NamespaceSelector,
			MatchConditions: []admissionv1.MatchCondition{{Name: "changed-or-spot-first", Expression: fmt.Sprintf(
				`object.metadata.?annotations[%q].hasValue() || object.metadata.?annotations[%q].orValue("") == %q`,
				v1alpha1.OriginalSpecAnnotation, v1alpha1.CapacityAnnotation, placement.SpotFirst)}},
			// These are called one after the other, and hook waits for both.
			FailurePolicy: gate.FailurePolicy, TimeoutSeconds: new(int32(3)),
			SideEffects: gate.SideEffects, AdmissionReviewVersions: gate.AdmissionReviewVersions,
		})
	}
	return intake
}
