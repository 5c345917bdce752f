package revival

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
)

func TestFourthLossEndsInError(t *testing.T) {
	t.Parallel()
	for name, loss := range map[string]struct {
		lose  func(*run)
		cause v1alpha1.Cause
	}{
		"failed":             {(*run).reclaim, v1alpha1.CauseNodeLost},
		"evicted by kubelet": {(*run).pressure, v1alpha1.CauseNodePressure},
		"evicted by API":     {(*run).evict, v1alpha1.CauseDrained},
		"vanished":           {(*run).vanish, v1alpha1.CauseVanished},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := plain(t)
			for range 3 {
				loss.lose(r)
				r.awaitRevival(loss.cause)
			}
			loss.lose(r)
			job := r.ends(prowv1.ErrorState, 3, "it has had 3 of 3 revivals")
			if final := v1alpha1.RevivalsOf(job).Final; final == nil || final.PodUID != r.pod.UID || final.Cause != loss.cause {
				t.Errorf("the last loss is recorded as %+v", final)
			}
			r.awaitEvent("BudgetExhausted", "3 of 3")
			awaitMetric(t, r.lab, 1, "bowsprit_revival_budgets_exhausted_total", string(loss.cause))
			awaitMetric(t, r.lab, 3, "bowsprit_revivals_total", string(loss.cause))
			labtest.Eventually(t, "no pod to run", func() error {
				var pod corev1.Pod
				if err := r.build.Client.Get(t.Context(), client.ObjectKeyFromObject(r.pod), &pod); err != nil || pod.Status.Phase == corev1.PodFailed {
					return client.IgnoreNotFound(err)
				}
				return fmt.Errorf("one is %s", pod.Status.Phase)
			})
		})
	}
}

func TestBudgetsAreSeparate(t *testing.T) {
	t.Parallel()
	r := start(t, "budgets")
	r.refuse()
	r.awaitRevival(v1alpha1.CauseRefused)
	for range 2 {
		r.evict()
		r.awaitRevival(v1alpha1.CauseDrained)
	}
	r.reclaim()
	r.awaitRevival(v1alpha1.CauseNodeLost)
	awaitMetric(t, r.lab, 1, "bowsprit_revival_lost_seconds_total")
	r.pressure()
	r.ends(prowv1.ErrorState, 4, "it has had 1 of 1 revivals (maxRevivals)")
}

func TestJobSettings(t *testing.T) {
	t.Parallel()
	ownCloud := status(failed("", ""), marked("DeletionByOurCloud"))
	for i, c := range []struct {
		job         string
		lose        func(*run)
		state       prowv1.ProwJobState
		description string
	}{
		{"never", (*run).reclaim, prowv1.ErrorState, "0 of 0 revivals"},
		{"error-on-termination", (*run).reclaim, prowv1.ErrorState, "its node was lost, and errorOnTermination is set"},
		{"error-on-eviction", (*run).pressure, prowv1.ErrorState, "error_on_eviction is set"},
		{"error-on-eviction", (*run).evict, prowv1.ErrorState, "error_on_eviction is set"},
		{"error-on-eviction", (*run).reclaim, prowv1.SuccessState, ""},
		{"own-reasons", ownCloud, prowv1.SuccessState, ""},
		{"own-reasons", status(failed("", ""), marked("DeletionByPodGC")), prowv1.FailureState, "Job failed."},
		{"plain", ownCloud, prowv1.FailureState, "Job failed."},
		{"opted-out", (*run).reclaim, prowv1.FailureState, "Job failed."},
		{"opted-out", (*run).pressure, prowv1.ErrorState, "(evicted)"},
		{"costly", (*run).reclaim, prowv1.FailureState, "Job failed."},
		{"ci-5000-nodes", (*run).reclaim, prowv1.FailureState, "Job failed."},
		{"boskos", (*run).reclaim, prowv1.FailureState, "Job failed."},
		{"trusted", (*run).reclaim, prowv1.FailureState, "Job failed."},
		{"trusted-anyway", (*run).reclaim, prowv1.SuccessState, ""},
	} {
		t.Run(fmt.Sprint(i, " ", c.job), func(t *testing.T) {
			t.Parallel()
			r := start(t, c.job)
			if c.lose(r); c.state != prowv1.SuccessState {
				r.ends(c.state, 0, c.description)
				return
			}
			r.awaitRevival(v1alpha1.CauseNodeLost)
			r.succeeds()
		})
	}
}

// setPolicy commits files, or with "" removes them, and waits until both replicas have the new policy.
func setPolicy(t *testing.T, l *lab.Lab, files map[string]string) {
	t.Helper()
	const loads = "bowsprit_policy_loads_total"
	before, err := metric(l, loads, "accepted")
	must(t, err)
	labtest.Deliver(t, l, files)
	awaitMetric(t, l, before+2, loads, "accepted")
}

func cloning(repo string) func(*prowv1.ProwJob) {
	return func(job *prowv1.ProwJob) {
		job.Spec.ExtraRefs = []prowv1.Refs{{Org: "example", Repo: repo, BaseRef: "main"}}
	}
}

func TestPolicyArrivesThroughGit(t *testing.T) {
	l := shared.Get(t)
	pods := func() (names []string) {
		for _, c := range replicas(l) {
			names = append(names, fmt.Sprint(c.Pod.Name, c.Restarts))
		}
		return names
	}
	before := pods()
	observed, last, tooMany, evicted := trigger(t, "trusted-anyway"), trigger(t, "plain"), trigger(t, "plain"), trigger(t, "plain")
	for _, r := range []*run{observed, last, tooMany, evicted} {
		r.awaitStarted()
	}
	var jobs prowv1.ProwJobList
	must(t, last.service.Client.List(t.Context(), &jobs, client.HasLabels{v1alpha1.LostPodLabel}))
	used := 0
	for i := range jobs.Items {
		used += len(v1alpha1.RevivalsOf(&jobs.Items[i]).Revivals)
	}

	// Observing on one cluster also gives Plank its own restarts back, everywhere.
	setPolicy(t, l, map[string]string{
		"prow/limit.cue":       fmt.Sprintf("package prow\nrevival: {maxPerHour: %d, maxPerHourPerRepo: %[1]d, maxRevivals: 2}", used+3),
		"clusters/observe.cue": "package clusters\nclusters: \"eks-prow-trusted\": revival: observeOnly: true",
	})
	observed.reclaim()
	if job := observed.ends(prowv1.FailureState, 0, "Job failed."); job.Annotations[v1alpha1.RevivalsAnnotation] != "" {
		t.Error("observing changed the job")
	}
	observed.awaitEvent("Observed", `would revive the job with "Job revived (1 of 2): its node was lost."`)
	awaitMetric(t, l, 1, "bowsprit_revival_observed_total", "revive")

	for range 2 {
		evicted.pressure()
		evicted.awaitRevival(v1alpha1.CauseNodePressure)
	}
	evicted.pressure()
	evicted.ends(prowv1.ErrorState, 2, "2 of 2 revivals")

	last.reclaim()
	last.awaitRevival(v1alpha1.CauseNodeLost)
	tooMany.reclaim()
	tooMany.ends(prowv1.ErrorState, 0, fmt.Sprintf("the fleet has had its %d revivals for the hour", used+3))

	setPolicy(t, l, map[string]string{"prow/limit.cue": "package prow\nrevival: maxPerHourPerRepo: 1", "clusters/observe.cue": ""})
	greedy, modest := start(t, "plain", cloning("greedy")), start(t, "plain", cloning("modest"))
	greedy.reclaim()
	greedy.awaitRevival(v1alpha1.CauseNodeLost)
	greedy.reclaim()
	greedy.ends(prowv1.ErrorState, 1, "its repo has had its 1 revivals for the hour")
	modest.reclaim()
	modest.awaitRevival(v1alpha1.CauseNodeLost)
	modest.succeeds()

	setPolicy(t, l, map[string]string{"prow/limit.cue": ""})
	last.reclaim()
	last.awaitRevival(v1alpha1.CauseNodeLost)
	last.succeeds()
	if after := pods(); !slices.Equal(before, after) {
		t.Errorf("the replicas went from %v to %v", before, after)
	}
	// Plank tells nobody when it has reloaded, so ask until it no longer restarts a pod by itself.
	labtest.Eventually(t, "Plank to drop its own restarts", func() error {
		r := start(t, "opted-out")
		r.pressure()
		if job := r.await("a result or a new pod", func(job *prowv1.ProwJob) bool {
			return job.Complete() || job.Status.BuildID != r.pod.Labels[buildID]
		}); !job.Complete() {
			r.exit(0)
			return errors.New("it restarted one")
		}
		return nil
	})
}
