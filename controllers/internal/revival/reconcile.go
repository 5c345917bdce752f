package revival

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/kube"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/decide"
)

// A job that has just ended is looked at, to report a revival that was missed, uncounted or only observed.
const hindsight = 5 * time.Minute

func (c *Controller) reconcile(ctx context.Context, cluster *cluster, name string) error {
	cached := c.jobs.Get(name)
	if !c.leading.Load() || cached == nil || cached.ClusterAlias() != cluster.name {
		return nil
	}
	watched := cluster.withNodes(cluster.pods.Cached(name), false)
	if !worthALook(cached, watched) && unnotedSpotBuild(cached, watched) == "" {
		return nil
	}
	job, err := c.prowJobs.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return client.IgnoreNotFound(err)
	}
	s, err := c.snapshot(ctx, cluster, job)
	if err != nil {
		return err
	}
	if losses := decide.Overdue(s); len(losses) > 0 {
		return c.recordLate(ctx, job, losses)
	}
	endedByPlank := s.Record.Final == nil && decide.IsRed(job.Status)
	onlyObserved := s.Record.Final == nil && s.Policy.ObserveOnly && job.Status.State == prowv1.PendingState
	if endedByPlank || onlyObserved {
		return c.reportRehearsal(ctx, job, s)
	}

	action := decide.Next(s)
	if action.Step == decide.Record {
		s.HourlyLimit = c.hourly.reserve(action.Loss, repoOf(job), c.Policy())
		action = decide.Next(s)
	}
	if action.Step == decide.Record {
		if err := c.record(ctx, job, action); err != nil {
			return err
		}
		// Going straight on spares Plank an update that the gate would refuse.
		s.Record.Revivals = append(s.Record.Revivals, action.Loss)
		defer c.reportRevival(ctx, job, action)
		action = decide.Next(s)
		if action.Step != decide.Remove {
			cluster.queue.Add(name)
			return nil
		}
	}
	switch action.Step {
	case decide.Nothing:
		if build := unnotedSpotBuild(job, s.Pods); build != "" && s.Policy.Off == "" {
			return c.annotate(ctx, job, v1alpha1.SpotBuildAnnotation, build)
		}
	case decide.HandBack:
		return c.annotate(ctx, job, holdExpiredAnnotation, string(action.Pod.UID))
	case decide.Interrupt:
		// With 0 the pod would go from the API while it still runs.
		return deletePod(ctx, cluster.pods.Client, action.Pod.Pod, new(max(1, int64(action.Until.Sub(s.Now).Seconds()))))
	case decide.Wait:
		cluster.queue.AddAfter(name, time.Until(action.Until))
	case decide.Remove:
		return removePod(ctx, cluster.pods.Client, action.Pod.Pod)
	case decide.Announce:
		return c.announce(ctx, job, action.Description)
	case decide.End:
		return c.end(ctx, job, action)
	case decide.Stop:
		return deletePod(ctx, cluster.pods.Client, action.Pod.Pod, nil)
	}
	return nil
}

// unnotedSpotBuild returns the id of a running job's build if it is on spot, and the job does not yet say so.
// `bowsprit health` has no other way to know.
func unnotedSpotBuild(job *prowv1.ProwJob, pods []decide.Pod) string {
	if job.Status.State != prowv1.PendingState || len(pods) == 0 {
		return ""
	}
	pod := pods[len(pods)-1]
	if build := pod.Labels[kube.ProwBuildIDLabel]; pod.OnSpot() && build != job.Annotations[v1alpha1.SpotBuildAnnotation] {
		return build
	}
	return ""
}

// worthALook passes over nearly every job without a request.
func worthALook(job *prowv1.ProwJob, pods []decide.Pod) bool {
	record := v1alpha1.RevivalsOf(job)
	troubled := slices.ContainsFunc(pods, decide.Pod.Troubled)
	switch state := job.Status.State; {
	case record.Final != nil:
		hasPod := len(pods) > 0 && !pods[len(pods)-1].Gone
		return hasPod || state == prowv1.PendingState
	case state == prowv1.PendingState:
		mayBeStuck := metav1.HasAnnotation(job.ObjectMeta, v1alpha1.OriginalSpecAnnotation) && len(pods) > 0 && pods[len(pods)-1].Spec.NodeName == ""
		return troubled || mayBeStuck || len(record.Revivals) > 0
	}
	justEnded := job.Complete() && time.Since(job.Status.CompletionTime.Time) < hindsight
	mayLackALoss := len(pods) > len(record.Revivals)+1
	mayBeMissed := troubled && decide.IsRed(job.Status)
	return justEnded && (mayBeMissed || mayLackALoss)
}
