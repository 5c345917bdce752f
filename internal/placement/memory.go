package placement

import (
	"regexp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Parsing a quantity such as 1e999999999 takes minutes.
var slowQuantity = regexp.MustCompile(`[:"][\s\pZ]*[-+]?[0-9.]*[eE][-+]?\d{4,}[\s\pZ]*[",}]`)

// HasSlowQuantity reports whether JSON from an annotation, which a pull request can write, must not be decoded.
func HasSlowQuantity(text string) bool { return slowQuantity.MatchString(text) }

// RaiseMemory adds half to a container's request and limit, up to a cap. It returns the larger new amount,
// or nil if neither could be raised.
func RaiseMemory(container *corev1.Container, most resource.Quantity) (raised *resource.Quantity) {
	const mebibyte = 1 << 20
	container.Resources = *container.Resources.DeepCopy()
	limit, limited := container.Resources.Limits[corev1.ResourceMemory]
	if limited && limit.Cmp(most) >= 0 {
		return nil // It would be killed at the same point.
	}
	for _, amounts := range []corev1.ResourceList{container.Resources.Requests, container.Resources.Limits} {
		amount := amounts[corev1.ResourceMemory]
		if amount.Sign() > 0 && amount.Cmp(most) < 0 {
			mebibytes := (amount.Value()/2*3 + mebibyte - 1) / mebibyte
			raised = resource.NewQuantity(min(mebibytes*mebibyte, most.Value()), resource.BinarySI)
			amounts[corev1.ResourceMemory] = *raised
		}
	}
	return raised
}
