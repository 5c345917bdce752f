package placement

import (
	"encoding/json"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

// original is all of a pod spec that this package changes. It is stored, so it can only gain fields.
type original struct {
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// Resources are in the order of the containers.
	Resources []corev1.ResourceRequirements `json:"resources"`
}

// SpecOf returns a copy of a run's pod spec, or nil. It has the affinity that Prow gives a pod with none of its own,
// which would be lost if the pod were given another.
func SpecOf(run *prowv1.ProwJobSpec) *corev1.PodSpec {
	pod := run.PodSpec.DeepCopy()
	if decoration := run.DecorationConfig; pod != nil && pod.Affinity == nil && decoration != nil && decoration.SchedulingOptions != nil {
		pod.Affinity = decoration.SchedulingOptions.Affinity.DeepCopy()
	}
	return pod
}

// Replace gives the job another pod spec. The first time, it notes the one that the job began with.
func Replace(job *prowv1.ProwJob, next *corev1.PodSpec) {
	if !metav1.HasAnnotation(job.ObjectMeta, v1alpha1.OriginalSpecAnnotation) {
		first := original{Affinity: job.Spec.PodSpec.Affinity}
		for _, container := range job.Spec.PodSpec.Containers {
			first.Resources = append(first.Resources, container.Resources)
		}
		text, _ := json.Marshal(first) // These types always encode.
		metav1.SetMetaDataAnnotation(&job.ObjectMeta, v1alpha1.OriginalSpecAnnotation, string(text))
	}
	job.Spec.PodSpec = next
}

// Restore undoes Replace. It drops a note that is not of this job's pod.
func Restore(job *prowv1.ProwJob) {
	var first original
	text, pod := job.Annotations[v1alpha1.OriginalSpecAnnotation], job.Spec.PodSpec
	delete(job.Annotations, v1alpha1.OriginalSpecAnnotation)
	if pod == nil || HasSlowQuantity(text) || json.Unmarshal([]byte(text), &first) != nil || len(pod.Containers) != len(first.Resources) {
		return
	}
	pod.Affinity = first.Affinity
	for i := range pod.Containers {
		pod.Containers[i].Resources = first.Resources[i]
	}
}

// Widened returns the job's pod spec with its first affinity, or nil if that requires no less.
func Widened(job *prowv1.ProwJob) *corev1.PodSpec {
	if job.Spec.PodSpec == nil || !metav1.HasAnnotation(job.ObjectMeta, v1alpha1.OriginalSpecAnnotation) {
		return nil
	}
	restored := job.DeepCopy()
	Restore(restored)
	present, first := SpecOf(&job.Spec), SpecOf(&restored.Spec)
	required := func(pod *corev1.PodSpec) *corev1.NodeSelector {
		return ownNodeAffinity(pod).RequiredDuringSchedulingIgnoredDuringExecution
	}
	if reflect.DeepEqual(required(present), required(first)) {
		return nil
	}
	present.Affinity = first.Affinity
	return present
}
