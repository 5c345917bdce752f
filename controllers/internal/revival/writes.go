package revival

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	crier "sigs.k8s.io/prow/pkg/crier/reporters/gcs/kubernetes/api"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/decide"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// patch changes a job only if it is still as it was read. That is what counts each loss once, and
// what lets a success or an abort that came first stand.
func (c *Controller) patch(ctx context.Context, job *prowv1.ProwJob, change func(*prowv1.ProwJob, *v1alpha1.RevivalRecord)) error {
	changed := job.DeepCopy()
	record := v1alpha1.RevivalsOf(job)
	change(changed, &record)
	if record.Final != nil || len(record.Revivals) > 0 {
		text, err := json.Marshal(record)
		if err != nil {
			return err
		}
		metav1.SetMetaDataAnnotation(&changed.ObjectMeta, v1alpha1.RevivalsAnnotation, string(text))
		metav1.SetMetaDataLabel(&changed.ObjectMeta, v1alpha1.LostPodLabel, "true")
	}
	data, err := client.MergeFromWithOptions(job, client.MergeFromWithOptimisticLock{}).Data(changed)
	if err == nil {
		_, err = c.prowJobs.Patch(ctx, job.Name, types.MergePatchType, data, metav1.PatchOptions{})
	}
	return err
}

func (c *Controller) annotate(ctx context.Context, job *prowv1.ProwJob, key, value string) error {
	return c.patch(ctx, job, func(job *prowv1.ProwJob, _ *v1alpha1.RevivalRecord) {
		metav1.SetMetaDataAnnotation(&job.ObjectMeta, key, value)
	})
}

func (c *Controller) record(ctx context.Context, job *prowv1.ProwJob, action decide.Action) error {
	err := c.patch(ctx, job, func(job *prowv1.ProwJob, record *v1alpha1.RevivalRecord) {
		if n := len(record.Revivals); n > 0 && record.Revivals[n-1].NextBuildID == "" {
			record.Revivals[n-1].NextBuildID = action.Loss.BuildID
			c.closeBuild(ctx, job, record.Revivals[n-1])
		}
		if action.NextSpec != nil {
			placement.Replace(job, action.NextSpec)
		}
		record.Revivals = append(record.Revivals, action.Loss)
		job.Status.PodRevivalCount = len(record.Revivals)
		job.Status.Description = action.Description
	})
	if err != nil {
		c.hourly.release(action.Loss) // If it was written after all, the watch brings it back.
	}
	return err
}

// recordLate leaves the job's result and description as they are.
func (c *Controller) recordLate(ctx context.Context, job *prowv1.ProwJob, losses []v1alpha1.PodLoss) error {
	if err := c.patch(ctx, job, func(job *prowv1.ProwJob, record *v1alpha1.RevivalRecord) {
		record.Revivals = append(record.Revivals, losses...)
		job.Status.PodRevivalCount = len(record.Revivals)
	}); err != nil {
		return err
	}
	for _, lost := range losses {
		c.closeBuild(ctx, job, lost)
		c.reportRevival(ctx, job, decide.Action{Loss: lost, Description: "Job was run again: " + decide.Phrase(lost.Cause) + "."})
	}
	return nil
}

// announce has Crier report the job as pending once more. Otherwise the pull request would link to
// the lost pod's page until the job ends, and the new build's folder would lack its prowjob.json.
// Nor would the new pod get the finalizer that keeps it for its podinfo.json.
func (c *Controller) announce(ctx context.Context, job *prowv1.ProwJob, description string) error {
	return c.patch(ctx, job, func(job *prowv1.ProwJob, record *v1alpha1.RevivalRecord) {
		lost := &record.Revivals[len(record.Revivals)-1]
		lost.NextBuildID, job.Status.Description = job.Status.BuildID, description
		c.closeBuild(ctx, job, *lost)
		for _, reporter := range []string{"github-reporter", "gcsreporter", crier.ReporterName} {
			delete(job.Status.PrevReportStates, reporter)
		}
	})
}

func (c *Controller) end(ctx context.Context, job *prowv1.ProwJob, action decide.Action) error {
	err := c.patch(ctx, job, func(job *prowv1.ProwJob, record *v1alpha1.RevivalRecord) {
		job.SetComplete()
		record.Revivals = slices.DeleteFunc(record.Revivals, func(r v1alpha1.PodLoss) bool { return r.PodUID == action.Loss.PodUID })
		job.Status.PodRevivalCount = len(record.Revivals)
		record.Final = &action.Loss
		job.Status.State = action.State
		job.Status.Description = action.Description
	})
	if err == nil {
		c.reportEnd(ctx, job, action)
	}
	return err
}

// removePod frees the pod's name. Both calls name its UID, since a healthy replacement has the same name.
func removePod(ctx context.Context, pods coreclient.PodInterface, pod *corev1.Pod) error {
	// Deleted first, so that Crier can no longer add its finalizer.
	if err := deletePod(ctx, pods, pod, new(int64(0))); err != nil {
		return err
	}
	left, err := pods.Get(ctx, pod.Name, metav1.GetOptions{})
	if err != nil || left.UID != pod.UID || !slices.Contains(left.Finalizers, crier.FinalizerName) {
		return client.IgnoreNotFound(err)
	}
	patch := fmt.Appendf(nil, `{"metadata":{"uid":%q,"$deleteFromPrimitiveList/finalizers":[%q]}}`, pod.UID, crier.FinalizerName)
	_, err = pods.Patch(ctx, pod.Name, types.StrategicMergePatchType, patch, metav1.PatchOptions{})
	return client.IgnoreNotFound(err)
}

func deletePod(ctx context.Context, pods coreclient.PodInterface, pod *corev1.Pod, graceSeconds *int64) error {
	err := pods.Delete(ctx, pod.Name, metav1.DeleteOptions{GracePeriodSeconds: graceSeconds, Preconditions: &metav1.Preconditions{UID: &pod.UID}})
	if apierrors.IsConflict(err) {
		return nil // Another pod has the name by now.
	}
	return client.IgnoreNotFound(err)
}
