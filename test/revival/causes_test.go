package revival

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
)

func TestLostPodIsRevived(t *testing.T) {
	t.Parallel()
	for name, loss := range map[string]struct {
		lose  func(*run)
		cause v1alpha1.Cause
	}{
		"spot reclaim":          {(*run).reclaim, v1alpha1.CauseNodeLost},
		"shutdown message only": {status(shutdown), v1alpha1.CauseNodeLost},
		"DeletionByPodGC":       {status(failed("", ""), marked("DeletionByPodGC")), v1alpha1.CauseNodeLost},
		"DeletionByGCP":         {status(failed("", ""), marked("DeletionByGCPControllerManager")), v1alpha1.CauseNodeLost},
		"eviction API":          {(*run).evict, v1alpha1.CauseDrained},
		"kubelet's preemption":  {status(failed("Preempting", "Preempted in order to admit critical pod"), marked("TerminationByKubelet"), signalled), v1alpha1.CausePreempted},
		"node pressure":         {(*run).pressure, v1alpha1.CauseNodePressure},
		"reclaimed during init": {status(shutdown, marked("TerminationByKubelet"), exited("initupload", 2, "Error", 2*time.Second)), v1alpha1.CauseNodeLost},
		"refused":               {(*run).refuse, v1alpha1.CauseRefused},
	} {
		withAndWithoutFinalizer(t, name, plain, func(r *run) {
			loss.lose(r)
			r.awaitRevival(loss.cause)
			r.succeeds()
		})
	}
}

func reviveAll(runs []*run, cause v1alpha1.Cause) {
	for _, r := range runs {
		r.awaitRevival(cause)
		r.succeeds()
	}
}

func TestNodeDeleted(t *testing.T) {
	t.Parallel()
	p := newPool(t)
	node, runs := p.startPair()
	must(t, p.build.Client.Delete(t.Context(), node))
	reviveAll(runs, v1alpha1.CauseNodeLost)
}

func TestNodeUnreachable(t *testing.T) {
	t.Parallel()
	p := newPool(t)
	node, runs := p.startPair(func(job *prowv1.ProwJob) {
		// The default is five minutes.
		job.Spec.PodSpec.Tolerations = []corev1.Toleration{{
			Key: corev1.TaintNodeUnreachable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(1)),
		}}
	})
	must(t, p.build.BreakNode(labtest.Context(t), node.Name))
	reviveAll(runs, v1alpha1.CauseNodeLost)
}

func TestSchedulerPreempts(t *testing.T) {
	t.Parallel()
	p := newPool(t)
	node, runs := p.startPair()
	urgent := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: p.name}, Spec: corev1.PodSpec{
		PriorityClassName: "system-cluster-critical",
		Containers:        []corev1.Container{{Name: "main", Image: "urgent", Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": resource.MustParse("1")}}}},
	}}
	p.confine(&urgent.Spec)
	urgent.Spec.NodeSelector["wanted"] = "true"
	must(t, p.build.Client.Patch(t.Context(), node, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"wanted":"true"}}}`))))
	must(t, p.build.Client.Create(t.Context(), urgent))
	reviveAll(runs, v1alpha1.CausePreempted)
}

// The node's kubelet is stopped, so that the test can take as long over cleaning up as it likes.
func TestEvictedPodKeepsItsGracePeriod(t *testing.T) {
	t.Parallel()
	p := newPool(t)
	node, runs := p.startPair()
	must(t, p.build.BreakNode(labtest.Context(t), node.Name))
	for _, r := range runs {
		r.evict()
		r.awaitCounted()
		r.awaitEvent("Revived", "its node was drained")
		if err := r.patchJob(plankFails); err == nil || !strings.Contains(err.Error(), "revival.bowsprit.dev") {
			t.Fatalf("the gate let the job fail meanwhile: %v", err)
		}
		var pod corev1.Pod
		must(t, r.build.Client.Get(t.Context(), client.ObjectKeyFromObject(r.pod), &pod))
		if pod.UID != r.pod.UID || *pod.DeletionGracePeriodSeconds != *pod.Spec.TerminationGracePeriodSeconds {
			t.Fatalf("the pod has %d s to clean up", *pod.DeletionGracePeriodSeconds)
		}
	}
	runs[0].setStatus(failed("", ""), signalled)
	runs[1].patchPod(requestRestart)
	reviveAll(runs, v1alpha1.CauseDrained)
}

// With a stale cache, Plank starts a job a second time.
func TestJobThatWeEndedIsNotReopened(t *testing.T) {
	t.Parallel()
	r := start(t, "never")
	r.reclaim()
	r.ends(prowv1.ErrorState, 0, "0 of 0 revivals")
	if err := r.patchJob(`{"status":{"state":"pending","description":"Job triggered."}}`); err == nil || !strings.Contains(err.Error(), "ended already") {
		t.Errorf("starting it again gave %v", err)
	}
}

// The soak has the real Plank do this, by restarting the API server.
func TestMakingAPodTwiceIsNoError(t *testing.T) {
	t.Parallel()
	r := plain(t)
	exists := r.build.Client.Create(t.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: testPods, Name: r.name}, Spec: r.pod.Spec})
	if err := r.patchJob(fmt.Sprintf(`{"status":{"state":"error","description":%q}}`, "Pod can not be created: "+exists.Error())); err == nil {
		t.Errorf("the job ended because %v", exists)
	}
	r.succeeds()
}

const requestRestart = `{"metadata":{"annotations":{"` + v1alpha1.RestartRequestedAnnotation + `":"NodeLost"}}}`

func TestRestartOnRequest(t *testing.T) {
	t.Parallel()
	r := start(t, "once")
	r.patchPod(requestRestart)
	r.awaitRevival(v1alpha1.CauseNodeLost)
	// With no revival left, it runs on.
	r.patchPod(requestRestart)
	r.succeeds()
}

func TestOwnFailureStands(t *testing.T) {
	t.Parallel()
	sidecarDone := exited("sidecar", 0, "Completed", 0)
	for name, end := range map[string]struct {
		cause       func(*run)
		state       prowv1.ProwJobState
		description string
	}{
		"test failure": {func(r *run) { r.exit(1) }, prowv1.FailureState, "Job failed."},
		"test timeout": {func(r *run) { r.exit(127) }, prowv1.FailureState, "Job failed."},
		"own disk limit": {
			status(failed("Evicted", "Pod ephemeral local storage usage exceeds the total limit of containers 1Gi."), signalled), prowv1.ErrorState, "its own disk limit",
		},
		"out of memory": {status(exited("test", 137, "OOMKilled", 0)), prowv1.ErrorState, "OOM killed"},
		"out of memory, then reclaimed": {
			status(exited("test", 137, "OOMKilled", 0), sidecarDone, shutdown, marked("TerminationByKubelet")), prowv1.FailureState, "Job failed.",
		},
		"deleted by hand": {func(r *run) { must(r.t, r.build.Client.Delete(r.t.Context(), r.pod)) }, "", ""},
		"a mark that leads to nothing": {func(r *run) {
			r.setStatus(marked("PreemptionByScheduler"))
			r.exit(1)
		}, prowv1.FailureState, "Job failed."},

		"failed, then marked": {
			status(exited("test", 1, "Error", time.Minute), sidecarDone, failed("", ""), marked("EvictionByEvictionAPI")), prowv1.FailureState, "Job failed.",
		},
		"failed, then reclaimed while uploading": {
			status(exited("test", 255, "Error", time.Minute), exited("sidecar", 137, "Error", 0), shutdown, marked("TerminationByKubelet")), prowv1.FailureState, "Job failed.",
		},
		"passed, then reclaimed while uploading": {
			status(exited("test", 0, "Completed", time.Minute), exited("sidecar", 137, "Error", 0), shutdown, marked("TerminationByKubelet")),
			prowv1.SuccessState, "Job succeeded before its node was lost.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := plain(t)
			end.cause(r)
			if end.state == "" { // Plank says error or failure, by whether it sees the pod before or after its end.
				end.state = r.await("the end", (*prowv1.ProwJob).Complete).Status.State
			}
			r.ends(end.state, 0, end.description)
		})
	}
}

// On a node without a kubelet, the sidecar is still uploading when the real eviction comes.
func TestResultBeforeEvictionStands(t *testing.T) {
	t.Parallel()
	p := newPool(t)
	node, runs := p.startPair()
	must(t, p.build.BreakNode(labtest.Context(t), node.Name))
	for code, state := range []prowv1.ProwJobState{prowv1.SuccessState, prowv1.FailureState} {
		r := runs[code]
		r.setStatus(exited("test", int32(code), "Completed", 0))
		r.evict()
		r.ends(state, 0, "before its node was drained.")
	}
}

func TestAbortIsNotRevived(t *testing.T) {
	t.Parallel()
	withAndWithoutFinalizer(t, "aborted", plain, func(r *run) {
		r.setStatus(marked("EvictionByEvictionAPI"))
		must(r.t, r.patchJob(`{"status":{"state":"aborted"}}`))
		r.ends(prowv1.AbortedState, 0, "")
	})
	t.Run("superseded after a revival", func(t *testing.T) {
		t.Parallel()
		push := func(sha string) func(*prowv1.ProwJob) {
			return func(job *prowv1.ProwJob) {
				job.Spec.Type, job.Spec.Job = prowv1.PresubmitJob, "pull-plain"
				job.Spec.Refs = &prowv1.Refs{Org: "example", Repo: "lab", BaseRef: "main", Pulls: []prowv1.Pull{{Number: 1, Author: "a", SHA: sha}}}
			}
		}
		old := start(t, "plain", push("first"))
		old.reclaim()
		old.awaitRevival(v1alpha1.CauseNodeLost)
		newer := start(t, "plain", push("second"), func(job *prowv1.ProwJob) { job.Status.StartTime.Time = time.Now().Add(time.Second) })
		old.ends(prowv1.AbortedState, 1, "")
		newer.succeeds()
	})
}

func TestPlanksTimeoutsEndTheJob(t *testing.T) {
	t.Parallel()
	longAgo := func(s *corev1.PodStatus) { s.StartTime = new(metav1.NewTime(time.Now().Add(-time.Hour))) }
	t.Run("scheduling", func(t *testing.T) {
		t.Parallel()
		trigger(t, "unschedulable").ends(prowv1.ErrorState, 0, "Pod scheduling timeout.")
	})
	t.Run("pending", func(t *testing.T) {
		t.Parallel()
		r := trigger(t, "never-starts")
		r.awaitPod("a pod", func(pod *corev1.Pod) bool { return len(pod.Finalizers) > 0 })
		r.setStatus(longAgo)
		r.ends(prowv1.ErrorState, 0, "Pod pending timeout.")
	})
	t.Run("running, after a revival", func(t *testing.T) {
		t.Parallel()
		r := start(t, "never-ends")
		r.reclaim()
		r.awaitRevival(v1alpha1.CauseNodeLost)
		r.setStatus(longAgo)
		r.ends(prowv1.AbortedState, 1, "Pod running timeout.")
	})
	t.Run("scheduling, after a revival", func(t *testing.T) {
		t.Parallel()
		p := newPool(t)
		node := p.addNode("only")
		r := start(t, "plain", p.job, func(job *prowv1.ProwJob) {
			job.Spec.DecorationConfig.PodUnscheduledTimeout = &metav1.Duration{Duration: 20 * time.Second}
		})
		must(t, p.build.Client.Patch(t.Context(), node, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"unschedulable":true}}`))))
		r.reclaim()
		r.ends(prowv1.ErrorState, 1, "Pod scheduling timeout.")
	})
}

// plankFails is the update that Plank sends for a failed pod.
const plankFails = `{"status":{"state":"failure","description":"Job failed.","completionTime":"2026-01-01T00:00:00Z"}}`

func TestLateUpdateIsRefused(t *testing.T) {
	t.Parallel()
	r := start(t, "once")
	r.reclaim()
	r.awaitRevival(v1alpha1.CauseNodeLost)
	if err := r.patchJob(plankFails); err == nil {
		t.Fatal("an update about the lost pod ended a job with a healthy one")
	}
	labtest.Eventually(t, "Crier to describe the new build", func() error {
		text, err := r.lab.S3.Object("example-prow-logs", "logs/once/"+r.pod.Labels[buildID]+"/prowjob.json")
		if !strings.Contains(string(text), "Job revived (1 of 1)") {
			return errors.Join(err, fmt.Errorf("prowjob.json is %q", text))
		}
		return nil
	})
	r.reclaim()
	r.ends(prowv1.ErrorState, 1, "Job not revived")
	if err := r.patchJob(plankFails); err == nil {
		t.Fatal("a late update overwrote the error")
	}
}

func TestRevivedJobCanStillFail(t *testing.T) {
	t.Parallel()
	r := start(t, "undecorated")
	r.evict()
	r.awaitRevival(v1alpha1.CauseDrained)
	r.exit(1)
	job := r.ends(prowv1.FailureState, 1, "Job failed.")

	// Deck's rerun copies labels and annotations.
	rerun := start(t, "once", func(fresh *prowv1.ProwJob) {
		fresh.Annotations[v1alpha1.RevivalsAnnotation] = job.Annotations[v1alpha1.RevivalsAnnotation]
	})
	rerun.evict()
	rerun.awaitRevival(v1alpha1.CauseDrained)
	rerun.succeeds()
}
