package decide

import (
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Mark returns the request that the node's annotation or taint makes, or nil.
func Mark(node *corev1.Node) (*v1alpha1.NodeRemovalSpec, error) {
	var spec *v1alpha1.NodeRemovalSpec
	if value, set := node.Annotations[names.RequestAnnotation]; set && value != "false" {
		spec = &v1alpha1.NodeRemovalSpec{Source: v1alpha1.SourceAnnotation, Reason: "the node is annotated " + names.RequestAnnotation}
		if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
			spec.GracePeriodSeconds = new(int64(seconds))
		} else if value != "true" {
			return nil, fmt.Errorf("the annotation %s is %q; it must be true, false or the pods' grace period in seconds", names.RequestAnnotation, value)
		}
	}
	for _, taint := range node.Spec.Taints {
		if taint.Key != names.RequestTaint {
			continue
		}
		minutes, err := strconv.ParseUint(taint.Value, 10, 20)
		if err != nil {
			return nil, fmt.Errorf("the taint %s has the value %q; it must be the minutes that jobs may go on for", names.RequestTaint, taint.Value)
		}
		if spec == nil {
			spec = &v1alpha1.NodeRemovalSpec{}
		}
		spec.Source, spec.Reason = v1alpha1.SourceTaint, "the node is tainted "+names.RequestTaint
		spec.JobTimeoutSeconds = new(int64(minutes) * 60)
	}
	return spec, nil
}

// MarkText differs whenever the annotation's or the taint's value does.
func MarkText(node *corev1.Node) string {
	text := "annotation=" + node.Annotations[names.RequestAnnotation]
	for _, taint := range node.Spec.Taints {
		if taint.Key == names.RequestTaint {
			text += " taint=" + taint.Value
		}
	}
	return text
}
