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

func (s *soak) judge() {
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
	for _, job := range jobs.Items {
		if s.jobs[job.Name].fails {
			failing++
		} else if job.Status.State != prowv1.SuccessState {
			lost++
		}
		if revivals += len(v1alpha1.RevivalsOf(&job).Revivals); !*baseline {
			s.judgeJob(&job)
		}
	}
	s.t.Logf("seed %d, baseline %t: of %d jobs, %d truly fail and %d others were lost; %d revivals, %d nodes reclaimed, %d removals asked for, %d calls to terminate",
		*seed, *baseline, *jobCount, failing, lost, revivals, len(s.dead), len(s.requested), len(s.Lab.AutoScaling.Calls(terminate)))
	if *baseline {
		return
	}
	if err := wait.For(ctx, "nothing to be left", func() error { return leftovers(s.t.Context(), s.Group) }); err != nil {
		s.t.Error(err)
	}
	s.judgeTerminations()
	if failing == 0 || revivals == 0 || len(s.Lab.AutoScaling.Calls(terminate)) == 0 {
		s.t.Error("this run proves nothing: it needs a true failure, a revival and a termination")
	}
}

func (s *soak) judgeJob(job *prowv1.ProwJob) {
	s.mu.Lock()
	defer s.mu.Unlock()
	record, byCause := v1alpha1.RevivalsOf(job), map[v1alpha1.Cause]int{}
	complain := func(problem string) {
		s.t.Errorf("%s %s; it ended in %s at %s (%s), with the record %+v", job.Name, problem, job.Status.State, job.Status.CompletionTime.Format(time.TimeOnly), job.Status.Description, record)
	}
	for i, loss := range record.Revivals {
		if byCause[budgetOf(loss.Cause)]++; byCause[budgetOf(loss.Cause)] > mostRevivals {
			complain("is over its budget")
		}
		switch disturbed, failed := s.disturbed[loss.Node], s.failed[loss.PodUID]; {
		case !disturbed.IsZero() && (failed.IsZero() || !failed.Before(disturbed)):
			// A test that fails in the instant of the loss may count as either.
		case s.sentToARemovedNode(loss):
			s.t.Logf("%s was sent to %s after its removal", job.Name, loss.Node)
		case i > 0 && s.collectedByMistake(job, loss):
			s.t.Logf("%s lost its new pod to the pod collector", job.Name)
		default:
			complain("was revived, and its node was not the cause")
		}
	}
	want := map[bool]prowv1.ProwJobState{true: prowv1.FailureState, false: prowv1.SuccessState}[s.jobs[job.Name].fails]
	if record.Final != nil && strings.Contains(job.Status.Description, "not revived") && byCause[budgetOf(record.Final.Cause)] >= fewestRevivals {
		want = prowv1.ErrorState
		s.t.Logf("%s used up its budget: %+v, and then %+v", job.Name, record.Revivals, *record.Final)
	}
	if job.Status.State != want {
		complain("should end in " + string(want))
	} else if want == prowv1.SuccessState && s.WasRed(job.Name) {
		complain("showed red on the way")
	}
}

func budgetOf(cause v1alpha1.Cause) v1alpha1.Cause {
	if cause == v1alpha1.CauseVanished || cause == v1alpha1.CauseNodePressure {
		return v1alpha1.CauseNodeLost
	}
	return cause
}

func (s *soak) judgeTerminations() {
	asked := map[string]bool{}
	for name, node := range s.requested {
		var removal v1alpha1.NodeRemoval
		must(s.t, s.Build.Client.Get(s.t.Context(), client.ObjectKey{Name: name}, &removal))
		calls, phase := s.Terminations(node), removal.Status.Phase
		shrinks := len(slices.DeleteFunc(slices.Clone(calls), func(call string) bool { return call != "shrink" }))
		terminated := shrinks > 0 || slices.Contains(calls, "replace")
		asked[drainplan.InstanceID(node.Spec.ProviderID)] = true
		done := phase == v1alpha1.RemovalSucceeded && terminated
		undone := phase == v1alpha1.RemovalCancelled && removal.Spec.Cancel && !terminated
		overtaken := s.dead[name] && (phase == v1alpha1.RemovalSucceeded || removal.Status.Reason == "NodeNotFound")
		if !done && !undone && !overtaken || shrinks > 1 {
			s.t.Errorf("the removal of %s is %s (%s), after the calls %v", name, phase, removal.Status.Message, calls)
		}
	}
	for _, call := range s.Lab.AutoScaling.Calls(terminate) {
		if instance := call.Params.Get("InstanceId"); !asked[instance] {
			s.t.Errorf("nobody asked for %s to be terminated", instance)
		}
	}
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
