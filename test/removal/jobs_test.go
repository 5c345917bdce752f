package removal

import (
	"errors"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
)

func off(node *corev1.Node) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool { return pod.Spec.NodeName != node.Name }
}

func TestRunningJobsFinish(t *testing.T) {
	onBoth(t, "jobs", 2, runningJobsFinish)
}

func runningJobsFinish(t *testing.T, g group) {
	node := g.Nodes[0]
	g.RunApp(g.Nodes[1], 14) // The jobs would not fit there, and need not.
	first, second, app := g.RunJob(node), g.RunJob(node), g.RunApp(node, 1)
	daemon := &appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace, Name: "daemon-" + g.Name},
		Spec: appsv1.DaemonSetSpec{Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "daemon-" + g.Name}}, Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "daemon-" + g.Name}}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "daemon", Image: "daemon"}}},
		}},
	}
	g.Place(&daemon.Spec.Template.Spec, nil)
	must(t, g.Build.Client.Create(t.Context(), daemon))

	g.Remove(node, spec{Reason: "a test"})
	says(t, g.Await(node, v1alpha1.RemovalWaitingForJobs, "JobsRunning"), "2 jobs", first.Name, second.Name)
	first.Pass()
	if second.Pod().Spec.NodeName != node.Name || app.Pod().Spec.NodeName != node.Name || len(g.Terminations(node)) > 0 {
		t.Error("the removal went on while a job was running")
	}
	second.Pass()
	removal := g.removed(node, "shrink")
	g.settled(1, 0)
	for _, condition := range removal.Status.Conditions {
		if condition.Status != metav1.ConditionTrue {
			t.Errorf("it ended with %+v", condition)
		}
	}

	requests, err := g.Build.Requests()
	must(t, err)
	var evicted []string
	for _, r := range requests {
		isMeantToBe := strings.HasPrefix(r.Name, "foreign-job-")
		isGenerated := strings.HasSuffix(r.User, drainlab.Controller) || strings.HasSuffix(r.User, ":karpenter")
		if isGenerated && r.Denied && !isMeantToBe {
			t.Errorf("RBAC denied %v", r)
		}
		// Karpenter evicts a DaemonSet's pod itself, as it ends the node.
		isOurEviction := r.Resource == "pods/eviction" && !r.DryRun && strings.HasSuffix(r.User, drainlab.Controller)
		if isOurEviction && (r.Name == first.Name || r.Name == second.Name || strings.HasPrefix(r.Name, "daemon-") || strings.HasPrefix(r.Name, app.Name)) {
			evicted = append(evicted, r.Name)
		}
	}
	if len(evicted) != 1 || !strings.HasPrefix(evicted[0], app.Name) {
		t.Errorf("evicted %v, want only the app's pod", evicted)
	}
	for _, reason := range []string{"Cordoning", "AwaitingCapacity", "JobsRunning", "PodsLeaving", "InstanceEnding", "Terminated"} {
		g.awaitEvent(node.Name, reason)
	}
	g.awaitCounts(map[string]float64{
		`bowsprit_removals_finished_total{group="` + g.Name + `",phase="Succeeded",reason="Terminated",source="Request"}`: 1,
		`bowsprit_removal_stage_seconds_count{condition="JobsFinished"}`:                                                  1, `bowsprit_removal_pod_actions_total{action="evicted"}`: 1,
	})
}

func TestJobThatOutlastsTheDeadlineIsRevived(t *testing.T) {
	onBoth(t, "overdue", 1, jobThatOutlastsTheDeadlineIsRevived)
}

func jobThatOutlastsTheDeadlineIsRevived(t *testing.T, g group) {
	node := g.Nodes[0]
	job := g.RunJob(node)
	g.DelayJoins(never)
	g.Remove(node, spec{Deadline: new(metav1.NewTime(time.Now().Add(3 * time.Second)))})
	// It runs on until there is somewhere for it to go.
	says(t, g.Await(node, v1alpha1.RemovalSurging, "AwaitingCapacity"), job.Name)
	g.DelayJoins(0)
	g.removed(node, "shrink")
	job.Pod(off(node))
	job.Pass(v1alpha1.CauseDrained)
	g.settled(1, 1)
	g.awaitEvent(node.Name, "DeadlineExceeded")
}

func TestBrokenNode(t *testing.T) {
	t.Parallel()
	t.Run("group", func(t *testing.T) {
		g := inParallel(t, "broken", 2, 2, 2)
		brokenNode(t, g, "replace")
		g.settled(2, 1)
	})
	t.Run("pool", func(t *testing.T) {
		t.Parallel()
		g := poolFor(t, "broken", 2)
		brokenNode(t, g, "shrink")
		g.settled(1, 0)
	})
}

func brokenNode(t *testing.T, g group, termination string) {
	node := g.Nodes[0]
	impatient := func(pod *corev1.PodSpec) {
		pod.Tolerations = append(pod.Tolerations, corev1.Toleration{
			Key: corev1.TaintNodeUnreachable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(0)),
		})
	}
	job := g.RunJob(node, func(job *prowv1.ProwJob) { impatient(job.Spec.PodSpec) })
	stuck := g.RunApp(node, 1, func(pod *corev1.PodTemplateSpec) {
		impatient(&pod.Spec)
		pod.Spec.TerminationGracePeriodSeconds = new(int64(3600))
	}).Pod()
	patient := g.RunApp(node, 1)
	must(t, g.Build.BreakNode(labtest.Context(t), node.Name))
	labtest.Eventually(t, "a pod to be stuck terminating", func() error {
		if err := g.Build.Client.Get(t.Context(), client.ObjectKeyFromObject(stuck), stuck); err != nil || stuck.DeletionTimestamp == nil {
			return errors.Join(err, errors.New("it is not being deleted"))
		}
		return nil
	})
	g.Remove(node, spec{})
	g.removed(node, termination)
	if patient.Pod().Spec.NodeName == node.Name {
		t.Error("a pod has not moved")
	}
	job.Pod(off(node))
	job.Pass(v1alpha1.CauseNodeLost)
}

func TestSpotWarning(t *testing.T) {
	g := inParallel(t, "spot-warning", 0, 1, 10)
	node := g.Nodes[0]
	revivable, app := g.RunJob(node), g.RunApp(node, 1)
	once := g.RunJob(node, noRevival)
	g.Remove(node, spec{Source: v1alpha1.SourceSpotInterruption})
	revivable.Pod(off(node))
	g.Await(node, v1alpha1.RemovalEvicting, "AwaitingReclaim")
	if app.Pod().Spec.NodeName == node.Name || once.Pod().Spec.NodeName != node.Name {
		t.Error("the app should have moved, and the job that cannot be revived should not")
	}
	once.Pass()
	revivable.Pass(v1alpha1.CauseNodeLost)
	must(t, g.Lab.AutoScaling.Reclaim(instanceOf(node)))
	g.ended(node, v1alpha1.RemovalSucceeded, "NodeGone")
	if calls := g.Terminations(node); len(calls) > 0 {
		t.Errorf("it asked AWS to %v", calls)
	}
}
