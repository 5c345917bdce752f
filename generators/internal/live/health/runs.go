package health

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/kube"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// outcome is how a run ended.
type outcome int

// A run that is lost ended with its node, which says nothing about the job.
const (
	outcomePassed outcome = iota
	outcomeFailed
	outcomeLost
)

// jobRun is a ProwJob that came to a result.
type jobRun struct {
	// Name is the ProwJob's, and its pod's.
	Name         string
	Job, Cluster string
	Type         prowv1.ProwJobType
	// Repo and Branch are empty for a periodic, and Pull for all but a presubmit.
	Repo, Branch string
	Pull         prowv1.Pull
	Start, End   time.Time
	Outcome      outcome
	// LostPods counts those that were replaced too.
	LostPods    int
	OutOfMemory bool
	Hours       hours
	// Resources are by container. It is nil if the source left the pod out.
	Resources map[string]corev1.ResourceRequirements
}

// Duration includes the wait for a node.
func (r jobRun) Duration() time.Duration { return r.End.Sub(r.Start) }

// Plank's words for a pod that was taken away.
var lossDescriptions = []string{"Pod got deleted unexpectedly", "Job pod was evicted", "Job pod reached max revivals"}

// runOf returns false for a job that is still running, that was called off, or that was only tried.
func runOf(job *prowv1.ProwJob) (jobRun, bool) {
	status := job.Status
	timedOut := status.State == prowv1.AbortedState && status.Description == "Pod running timeout."
	hasResult := timedOut || slices.Contains([]prowv1.ProwJobState{prowv1.SuccessState, prowv1.FailureState, prowv1.ErrorState}, status.State)
	if status.CompletionTime == nil || !hasResult || job.Annotations[names.TrialAnnotation] != "" {
		return jobRun{}, false
	}
	placement.Restore(job) // A size is judged as it was written.
	record := v1alpha1.RevivalsOf(job)
	run := jobRun{
		Name: job.Name, Job: job.Spec.Job, Cluster: job.ClusterAlias(), Type: job.Spec.Type,
		Start: cmp.Or(status.PendingTime, &status.StartTime).Time, End: status.CompletionTime.Time,
		Outcome: outcomeFailed, LostPods: max(status.PodRevivalCount, len(record.Revivals)),
		OutOfMemory: strings.HasPrefix(status.Description, "Job pod was OOM killed"), Resources: resourcesOf(job.Spec.PodSpec),
	}
	lost := slices.ContainsFunc(lossDescriptions, func(start string) bool { return strings.HasPrefix(status.Description, start) })
	if record.Final != nil {
		lost = record.Final.Cause != v1alpha1.CauseDiskLimit && record.Final.Cause != v1alpha1.CauseOutOfMemory
		run.OutOfMemory = record.Final.Cause == v1alpha1.CauseOutOfMemory
	}
	for _, loss := range record.Revivals {
		run.OutOfMemory = run.OutOfMemory || loss.Cause == v1alpha1.CauseOutOfMemory
		if loss.Cause == v1alpha1.CauseOutOfMemory || loss.Cause == v1alpha1.CauseUnscheduled {
			run.LostPods-- // It lost no node.
		}
	}
	switch {
	case status.State == prowv1.SuccessState:
		run.Outcome = outcomePassed
	case status.State == prowv1.ErrorState && lost:
		run.Outcome = outcomeLost
		run.LostPods++
	}
	run.Hours = hoursOf(job, record, run)
	if refs := job.Spec.Refs; refs != nil && run.Type != prowv1.PeriodicJob {
		run.Repo, run.Branch = refs.Org+"/"+refs.Repo, refs.BaseRef
		if run.Type == prowv1.PresubmitJob && len(refs.Pulls) > 0 {
			run.Pull = prowv1.Pull{Number: refs.Pulls[0].Number, Author: refs.Pulls[0].Author, SHA: refs.Pulls[0].SHA}
		}
	}
	return run, true
}

func resourcesOf(pod *corev1.PodSpec) map[string]corev1.ResourceRequirements {
	// Asked to omit the pod, Deck sends empty containers.
	if pod == nil || len(pod.Containers) == 0 || pod.Containers[0].Image == "" {
		return nil
	}
	resources := map[string]corev1.ResourceRequirements{}
	for i, c := range pod.Containers {
		resources[containerName(pod, i)] = c.Resources
	}
	return resources
}

// containerName is the name that Prow gives one of a job's containers.
func containerName(pod *corev1.PodSpec, index int) string {
	if len(pod.Containers) == 1 {
		return kube.TestContainerName
	}
	return pod.Containers[index].Name
}

// mergeRuns keeps one copy of each run, the fullest, and puts the oldest run first.
func mergeRuns(runs []jobRun) []jobRun {
	slices.SortFunc(runs, func(a, b jobRun) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(b.LostPods, a.LostPods), cmp.Compare(len(b.Resources), len(a.Resources)))
	})
	runs = slices.CompactFunc(runs, func(a, b jobRun) bool { return a.Name == b.Name })
	slices.SortStableFunc(runs, func(a, b jobRun) int { return a.End.Compare(b.End) })
	return runs
}
