package soak

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

func (s *soak) judgeOutcome() {
	// Plank and Crier may be minutes behind, and Plank backs off from a job that it was refused.
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*labtest.Timeout)
	defer cancel()
	var jobs prowv1.ProwJobList
	must(s.t, wait.For(ctx, "every job to end", func() error {
		err := s.service.Cached.List(ctx, &jobs, client.UnsafeDisableDeepCopy)
		if i := slices.IndexFunc(jobs.Items, func(job prowv1.ProwJob) bool { return !job.Complete() }); i >= 0 {
			return fmt.Errorf("%s is %s: %s", jobs.Items[i].Name, jobs.Items[i].Status.State, jobs.Items[i].Status.Description)
		} else if len(jobs.Items) != *jobCount {
			return errors.Join(err, fmt.Errorf("there are %d", len(jobs.Items)))
		}
		return nil
	}))
	failing, lost, revivals := 0, 0, 0
	pods := map[string][]drainlab.PodLife{}
	for _, life := range s.Lives() {
		pods[life.Name] = append(pods[life.Name], life)
	}
	for _, job := range jobs.Items {
		if s.jobs[job.Name].fails {
			failing++
		} else if job.Status.State != prowv1.SuccessState {
			lost++
			s.t.Logf("%s was lost: %s %s", job.Name, job.Status.Description, job.Annotations[v1alpha1.RevivalsAnnotation])
		}
		revivals += len(pods[job.Name]) - 1
		if !*baseline {
			s.judgeJob(run{job: &job, fails: s.jobs[job.Name].fails, wasRed: s.WasRed(job.Name), pods: pods[job.Name]})
		}
	}
	s.t.Logf("seed %d, Karpenter %t, baseline %t: of %d jobs, %d truly fail and %d others were lost; %d further pods, %d nodes reclaimed, %d removals asked for; excused %v",
		*seed, *onKarpenter, *baseline, *jobCount, failing, lost, revivals, len(s.dead), len(s.requested), s.tally.excused)
	if *baseline {
		return
	}
	if err := wait.For(ctx, "nothing to be left", func() error { return leftovers(s.t.Context(), s.Group) }); err != nil {
		s.t.Error(err)
	}
	terminations := s.judgeTerminations()
	for _, problem := range s.tally.judge() {
		s.t.Error(problem)
	}
	if failing == 0 || revivals == 0 || terminations == 0 {
		s.t.Error("this run proves nothing: it needs a true failure, a revival and a termination")
	}
}

func (s *soak) judgeJob(r run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	status := r.job.Status
	for _, problem := range s.judge(r, func(loss v1alpha1.PodLoss) bool { return s.excuse(r.job, loss) }) {
		s.t.Errorf("%s %s; it ended in %s at %s (%s), with the record %s and the pods %+v",
			r.job.Name, problem, status.State, status.CompletionTime.Format(time.TimeOnly), status.Description, r.job.Annotations[v1alpha1.RevivalsAnnotation], r.pods)
	}
}

func (s *soak) judgeTerminations() (terminations int) {
	asked := map[string]bool{}
	for name, node := range s.requested {
		var removal v1alpha1.NodeRemoval
		must(s.t, s.Build.Client.Get(s.t.Context(), client.ObjectKey{Name: name}, &removal))
		calls, phase := s.Terminations(node), removal.Status.Phase
		shrinks := len(slices.DeleteFunc(slices.Clone(calls), func(call string) bool { return call != "shrink" }))
		terminated := shrinks > 0 || slices.Contains(calls, "replace")
		asked[drainplan.InstanceID(node.Spec.ProviderID)] = true
		done := phase == v1alpha1.RemovalSucceeded && terminated
		reclaimedClaim := s.IsPool && s.dead[name] // It is gone, as if terminated.
		undone := phase == v1alpha1.RemovalCancelled && removal.Spec.Cancel && (!terminated || reclaimedClaim)
		overtaken := s.dead[name] && (phase == v1alpha1.RemovalSucceeded || removal.Status.Reason == "NodeNotFound")
		if !done && !undone && !overtaken || shrinks > 1 {
			s.t.Errorf("the removal of %s is %s (%s), after the calls %v", name, phase, removal.Status.Message, calls)
		}
		if done {
			terminations++
		}
	}
	for _, call := range s.Lab.AutoScaling.Calls(terminate) {
		if instance := call.Params.Get("InstanceId"); !asked[instance] {
			s.t.Errorf("nobody asked for %s to be terminated", instance)
		}
	}
	// A pool's terminations are no calls to AWS.
	present := s.Present()
	for _, life := range s.Lives() {
		left := life.Node != "" && !slices.ContainsFunc(present, func(node *corev1.Node) bool { return node.Name == life.Node })
		if left && s.requested[life.Node] == nil && !s.dead[life.Node] {
			s.t.Fatalf("nobody asked for %s to go", life.Node)
		}
	}
	return terminations
}

// leftovers names what a controller has begun and not ended.
func leftovers(ctx context.Context, g *drainlab.Group) error {
	var removals v1alpha1.NodeRemovalList
	var pods corev1.PodList
	var nodes corev1.NodeList
	errs := []error{g.Build.Cached.List(ctx, &removals), g.Build.Cached.List(ctx, &pods, client.UnsafeDisableDeepCopy), g.Build.Cached.List(ctx, &nodes)}
	for _, removal := range removals.Items {
		if !removal.Status.Phase.Finished() || len(removal.Finalizers) > 0 {
			errs = append(errs, fmt.Errorf("the removal of %s is %s, with %v: %s", removal.Name, removal.Status.Phase, removal.Finalizers, removal.Status.Message))
		}
	}
	for _, pod := range pods.Items {
		if drainplan.IsPlaceholder(&pod) || pod.Namespace == operator.PodNamespace && (pod.DeletionTimestamp != nil || !drainplan.Finished(&pod)) {
			errs = append(errs, fmt.Errorf("the pod %s is %s, with %v", pod.Name, pod.Status.Phase, pod.Finalizers))
		}
	}
	for _, node := range nodes.Items {
		if marks := fmt.Sprint(node.Annotations, node.Spec.Taints); node.Spec.Unschedulable || strings.Contains(marks, "bowsprit") || strings.Contains(marks, "scale-down-disabled") {
			errs = append(errs, fmt.Errorf("the node %s has %s", node.Name, marks))
		}
	}
	return errors.Join(errs...)
}
