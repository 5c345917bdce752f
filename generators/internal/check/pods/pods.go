// Package pods makes the pod that Plank would create for a job, and asks Kubernetes' own validation about it.
package pods

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	podutil "k8s.io/kubernetes/pkg/api/pod"
	"k8s.io/kubernetes/pkg/apis/core"
	kubev1 "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/capabilities"
	"sigs.k8s.io/prow/pkg/pod-utils/decorate"

	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

func init() {
	// EKS, like most installers, starts the API server with --allow-privileged.
	capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true})
}

// Of takes a finalized job that has a pod spec. The pod shares parts with the job.
func Of(job prowjob.Job) (*corev1.Pod, error) {
	run := job.Run()
	run.Status.BuildID = "1"
	pod, err := decorate.ProwJobToPod(run)
	if err != nil {
		return nil, err
	}
	pod.Namespace = run.Spec.Namespace
	return pod, nil
}

// Refusals returns what the API server's validation would say of the pod. Admission that depends on the cluster is left out.
func Refusals(pod *corev1.Pod) field.ErrorList {
	defaulted := pod.DeepCopy()
	// Admission fills this in before validation, on every cluster.
	defaulted.Spec.ServiceAccountName = cmp.Or(pod.Spec.ServiceAccountName, pod.Spec.DeprecatedServiceAccount, "default")
	// Either default is valid, and choosing between them parses the image, which is slow.
	for _, containers := range [][]corev1.Container{defaulted.Spec.InitContainers, defaulted.Spec.Containers} {
		for i := range containers {
			containers[i].ImagePullPolicy = cmp.Or(containers[i].ImagePullPolicy, corev1.PullIfNotPresent)
		}
	}
	kubev1.SetObjectDefaults_Pod(defaulted)
	var internal core.Pod
	if err := kubev1.Convert_v1_Pod_To_core_Pod(defaulted, &internal, nil); err != nil {
		return field.ErrorList{field.InternalError(field.NewPath("spec"), err)}
	}
	podutil.DropDisabledPodFields(&internal, nil)
	podutil.DefaultPodLevelResources(&internal)
	options := podutil.GetValidationOptionsFromPodSpecAndMeta(&internal.Spec, nil, &internal.ObjectMeta, nil)
	options.ResourceIsPod = true
	return validation.ValidatePodCreate(&internal, options)
}
