package removal

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
)

func TestRollingAGroupKeepsItsMinimum(t *testing.T) {
	g := inParallel(t, "roll", 4, 4, 10)
	for _, node := range g.Nodes {
		g.RunApp(node, 2)
	}
	for _, node := range g.Nodes {
		g.Remove(node, spec{})
	}
	var removals []*v1alpha1.NodeRemoval
	for _, node := range g.Nodes {
		removals = append(removals, g.removed(node, "shrink"))
	}
	g.neverBelow(4)
	g.settled(4, 4)
	for _, one := range removals {
		beside := slices.DeleteFunc(slices.Clone(removals), func(other *v1alpha1.NodeRemoval) bool {
			return one.Status.StartedAt.Before(other.Status.StartedAt) || !one.Status.StartedAt.Before(other.Status.FinishedAt)
		})
		if len(beside) > 2 {
			t.Errorf("%d were under way when %s started, and maxConcurrent is 2", len(beside), one.Name)
		}
	}
}

func TestRollMovesNoPodTwice(t *testing.T) { onBoth(t, "once", 3, rollMovesNoPodTwice) }

// The queued nodes have room for the first one's pod. The new node has none while the placeholder is there.
func rollMovesNoPodTwice(t *testing.T, g group) {
	for i, cpus := range []int64{10, 2, 2} {
		g.RunApp(g.Nodes[i], cpus)
	}
	job := g.RunJob(g.Nodes[0])
	g.Remove(g.Nodes[0], spec{})
	g.Await(g.Nodes[0], v1alpha1.RemovalWaitingForJobs, "JobsRunning")
	for _, node := range g.Nodes[1:] {
		g.Remove(node, spec{})
		g.Await(node, v1alpha1.RemovalPending, "Queued")
	}
	job.Pass()
	for _, node := range g.Nodes {
		g.removed(node, "shrink")
	}
	g.settled(1, 1)
	if moved := slices.DeleteFunc(g.Lives(), func(life drainlab.PodLife) bool { return !life.Killed }); len(moved) != len(g.Nodes) {
		t.Errorf("three pods made these moves: %+v", moved)
	}
}

func TestJobsAvoidAQueuedNode(t *testing.T) { onBoth(t, "avoid", 3, jobsAvoidAQueuedNode) }

func jobsAvoidAQueuedNode(t *testing.T, g group) {
	first, queued, fuller := g.Nodes[0], g.Nodes[1], g.Nodes[2]
	g.RunJob(first)
	g.RunApp(fuller, 8)
	g.Remove(first, spec{})
	g.Await(first, v1alpha1.RemovalWaitingForJobs, "JobsRunning")
	g.Remove(queued, spec{})
	g.Await(queued, v1alpha1.RemovalPending, "Queued")
	if node := g.NewJob(nil).Pod().Spec.NodeName; node != fuller.Name {
		t.Errorf("a new job went to %s", node)
	}
	requester(g).run(0, "drain", "--cancel", "--wait", queued.Name)
	g.untouched(queued)
}

func TestGroupBelowItsMinimumIsBroughtUp(t *testing.T) {
	// The workspace says 3.
	g := inParallel(t, "below", 1, 1, 10)
	labtest.Eventually(t, "three nodes", func() error {
		if nodes := g.Present(); len(nodes) < 3 {
			return fmt.Errorf("it has %d", len(nodes))
		}
		return nil
	})
	g.settled(3, 3-len(g.Nodes))
}

func TestAntiAffinityIsGivenRoom(t *testing.T) {
	g := inParallel(t, "apart", 0, 2, 2)
	apart := func(pod *corev1.PodTemplateSpec) {
		pod.Labels["kind"] = "apart"
		pod.Spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
			TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"kind": "apart"}},
		}}}
	}
	node := g.Nodes[0]
	g.RunApp(node, 1, apart)
	other := g.RunApp(g.Nodes[1], 1, apart)
	g.Remove(node, spec{})
	g.awaitRefusedPlaceholder(g.Await(node, v1alpha1.RemovalSurging, "AwaitingCapacity"))
	must(t, g.Build.Client.Delete(t.Context(), other.Deployment))
	g.removed(node, "shrink")
}

func TestGroupAtItsMaximum(t *testing.T) {
	t.Parallel()
	t.Run("wait", func(t *testing.T) {
		g := inParallel(t, "max-wait", 2, 2, 2)
		g.Remove(g.Nodes[0], spec{})
		says(t, g.Await(g.Nodes[0], v1alpha1.RemovalSurging, "GroupAtMaximum"), "max-wait is at its maximum of 2", "withoutCapacity is wait")
		g.awaitCounts(map[string]float64{`bowsprit_removals{group="max-wait",phase="Surging",reason="GroupAtMaximum"}`: 1})
		must(t, g.Lab.AutoScaling.SetMax(g.Name, 3))
		g.removed(g.Nodes[0], "shrink")
		g.settled(2, 1)
		g.neverBelow(2)
	})
	t.Run("proceed", func(t *testing.T) {
		g := inParallel(t, "max-proceed", 0, 1, 1)
		app := g.RunApp(g.Nodes[0], 1)
		g.Remove(g.Nodes[0], spec{})
		g.removed(g.Nodes[0], "replace")
		g.awaitEvent(g.Nodes[0].Name, "ProceedingDespiteGroupAtMaximum")
		app.Pod()
		g.settled(1, 1)
	})
	t.Run("stop", func(t *testing.T) {
		g := inParallel(t, "max-stop", 0, 1, 1)
		app := g.RunApp(g.Nodes[0], 1)
		before := app.Pod()
		g.Remove(g.Nodes[0], spec{})
		says(t, g.ended(g.Nodes[0], v1alpha1.RemovalFailed, "GroupAtMaximum"), before.Name, "maximum of 1")
		if app.Pod().UID != before.UID {
			t.Error("the pod was evicted")
		}
		g.settled(1, 0)
	})
	t.Run("a pool's limit", func(t *testing.T) {
		t.Parallel()
		g := poolFor(t, "limit", 1)
		app := g.RunApp(g.Nodes[0], 12)
		g.Remove(g.Nodes[0], spec{})
		says(t, g.Await(g.Nodes[0], v1alpha1.RemovalSurging, "GroupAtMaximum"), app.Name, "the pool limit-pool is at its limit of nodes: 1")
	})
	t.Run("no node comes", func(t *testing.T) {
		g := inParallel(t, "timeout", 1, 1, 5)
		g.DelayJoins(never)
		g.Remove(g.Nodes[0], spec{})
		g.ended(g.Nodes[0], v1alpha1.RemovalFailed, "SurgeTimedOut")
		g.untouched(g.Nodes[0])
	})
}

func TestBlockingDisruptionBudget(t *testing.T) {
	t.Parallel()
	blocked := func(t *testing.T, g group, action string) (*corev1.Node, drainlab.App, func()) {
		node := g.Nodes[0]
		app := g.RunApp(node, 1)
		budget := g.guard(app)
		g.Remove(node, spec{})
		says(t, g.Await(node, v1alpha1.RemovalEvicting, "EvictionBlocked"), "disruption budget "+budget.Name, "atDeadline is "+action)
		g.setDeadline(node)
		return node, app, func() { must(t, g.Build.Client.Delete(t.Context(), budget)) }
	}
	run := func(action string, test func(*testing.T, group)) {
		t.Run(action, func(t *testing.T) { onBoth(t, "budget-"+action, 2, test) })
	}
	run("evict", func(t *testing.T, g group) {
		node, app, lift := blocked(t, g, "evict")
		labtest.Eventually(t, "a try after the deadline", func() error {
			if removal := g.Await(node, v1alpha1.RemovalEvicting, "EvictionBlocked"); !removal.Status.Deadline.Equal(removal.Spec.Deadline) {
				return fmt.Errorf("its deadline is %s", removal.Status.Deadline)
			}
			return nil
		})
		if app.Pod().Spec.NodeName != node.Name {
			t.Error("the budget was not honoured")
		}
		lift()
		g.removed(node, "shrink")
	})
	run("force", func(t *testing.T, g group) {
		node, app, _ := blocked(t, g, "force")
		g.removed(node, "shrink")
		if app.Pod().Spec.NodeName == node.Name {
			t.Error("the pod has not moved")
		}
	})
	run("stop", func(t *testing.T, g group) {
		node, app, _ := blocked(t, g, "stop")
		says(t, g.ended(node, v1alpha1.RemovalFailed, "DeadlineExceeded"), "disruption budget "+app.Name)
		if app.Pod().Spec.NodeName != node.Name {
			t.Error("the budget was not honoured")
		}
		g.settled(2, 0)
	})
}

func TestThrottledTermination(t *testing.T) {
	g := inParallel(t, "throttled", 0, 2, 10)
	node := g.Nodes[0]
	g.Lab.AutoScaling.InjectFor(instanceOf(node), asg.Throttling, asg.Throttling, asg.ScalingActivityInProgress)
	g.Remove(node, spec{})
	says(t, g.Await(node, v1alpha1.RemovalTerminating, "AWSThrottled"), "AWS answered Throttling", "the next try is at")
	g.removed(node, "Throttling", "Throttling", "ScalingActivityInProgress", "shrink")
	g.settled(1, 0)
}

// A node must not be refused just because its group could not be read.
func TestThrottledReading(t *testing.T) {
	g := addGroup(t, "unread", 0, 1, 10)
	g.Lab.AutoScaling.InjectFrom("bowsprit", "DescribeAutoScalingGroups", asg.Throttling, asg.Throttling)
	g.Remove(g.Nodes[0], spec{})
	g.Await(g.Nodes[0], v1alpha1.RemovalPending, "AWSThrottled")
	g.removed(g.Nodes[0], "shrink")
}

func TestDeniedTerminationGivesTheNodeBack(t *testing.T) {
	g := inParallel(t, "denied", 0, 2, 10)
	node := g.Nodes[0]
	g.Lab.AutoScaling.InjectFor(instanceOf(node), asg.AccessDenied)
	g.Remove(node, spec{})
	says(t, g.ended(node, v1alpha1.RemovalFailed, "AWSDenied"), "AWS answered AccessDenied", "removal-policy.json")
	if g.read(node).Spec.Unschedulable {
		t.Error("the node is still cordoned")
	}

	// Once the role is mended, a new request works.
	g.Remove(node, spec{})
	g.removed(node, "AccessDenied", "shrink")
}
