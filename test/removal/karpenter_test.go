package removal

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
)

func (g group) relabel(image string) {
	g.publish(g.Name+".cue", fmt.Sprintf(`_pools: %q: labels: "example.com/image": %q`, g.Name, image))
}

func TestChangedPoolIsRolledWhileJobsArrive(t *testing.T) {
	t.Parallel()
	g := poolFor(t, "drift", 3)
	var running []drainlab.Job
	for _, node := range g.Nodes {
		g.RunApp(node, 4)
		running = append(running, g.RunJob(node))
	}
	g.relabel("new")
	// The oldest job ends only when a new one runs, so the pool is never idle.
	isOld := func(node *corev1.Node) bool { return node.Labels["example.com/image"] != "new" }
	ctx := labtest.Context(t)
	for slices.ContainsFunc(g.Present(), isOld) {
		must(t, ctx.Err())
		arrival := g.NewJob(nil)
		arrival.Pod()
		running[0].Pass()
		running = append(running[1:], arrival)
	}
	for _, job := range running {
		job.Pass()
	}
	for _, node := range g.Nodes {
		if removal := g.removed(node, "shrink"); removal.Spec.Source != v1alpha1.SourceDrift {
			t.Errorf("%s went for the source %s", node.Name, removal.Spec.Source)
		}
	}
}

func TestRollStopsWhileNewNodesDoNotJoin(t *testing.T) {
	t.Parallel()
	g := poolFor(t, "unproven", 2)
	jobs := map[string]drainlab.Job{}
	for _, node := range g.Nodes {
		g.RunApp(node, 10)
		jobs[node.Name] = g.RunJob(node)
	}
	g.DelayJoins(never)
	g.relabel("broken")
	first, second := g.Nodes[0], g.Nodes[1]
	labtest.Eventually(t, "the roll to begin", func() error {
		if g.read(second).Spec.Unschedulable {
			first, second = second, first
		}
		if !g.read(first).Spec.Unschedulable {
			return errors.New("no node is cordoned")
		}
		return nil
	})
	jobs[first.Name].Pass()
	g.Await(first, v1alpha1.RemovalSurging, "AwaitingCapacity")
	labtest.Eventually(t, "Karpenter to launch a node", func() error {
		if g.Desired() < 3 {
			return errors.New("it has not")
		}
		return nil
	})
	requester(g).run(0, "drain", "--cancel", "--wait", first.Name)
	g.Await(second, v1alpha1.RemovalPending, "NewNodesUnproven")

	g.DelayJoins(0)
	jobs[second.Name].Pass()
	g.removed(second, "shrink")
}

func TestUndoneDriftGivesTheNodeBack(t *testing.T) {
	t.Parallel()
	g := poolFor(t, "undrift", 2)
	node, cancelled := g.Nodes[0], g.Nodes[1]
	job := g.RunJob(node)
	g.RunJob(cancelled)
	g.relabel("new")
	removal := g.Await(node, v1alpha1.RemovalWaitingForJobs, "JobsRunning")
	g.Await(cancelled, v1alpha1.RemovalWaitingForJobs, "JobsRunning")
	requester(g).run(0, "drain", "--cancel", "--wait", cancelled.Name)
	first := g.ended(cancelled, v1alpha1.RemovalCancelled, "Cancelled")

	g.publish(g.Name+".cue", "")
	labtest.AwaitGone(t, g.Build, removal)
	g.settled(2, 0)
	if g.Await(cancelled, v1alpha1.RemovalCancelled, "Cancelled").UID != first.UID {
		t.Error("the drift overruled a cancellation")
	}
	job.Pass()
}

func TestNodeIsRenewedBeforeItExpires(t *testing.T) {
	g := poolFor(t, "expiry", 1)
	node := g.Nodes[0]
	job := g.RunJob(node)
	t.Parallel() // Only now, so that the node ages while other tests run.
	labtest.Eventually(t, "half of the node's life to pass", func() error {
		if age := time.Since(node.CreationTimestamp.Time); age < 150*time.Second {
			return fmt.Errorf("it is %s old", age)
		}
		return nil
	})
	if removal := g.Await(node, v1alpha1.RemovalWaitingForJobs, "JobsRunning"); removal.Spec.Source != v1alpha1.SourceExpiry {
		t.Errorf("the request is %+v", removal.Spec)
	}
	job.Pass()
	g.removed(node, "shrink")
}

func TestJobThatKarpenterDeletesIsRevived(t *testing.T) {
	t.Parallel()
	g := poolFor(t, "forced", 1)
	node := g.Nodes[0]
	job := g.RunJob(node)
	must(t, g.Build.Client.Delete(t.Context(), drainlab.ClaimOf(node)))
	job.Pod(off(node))
	job.Pass(v1alpha1.CauseDrained)
	labtest.AwaitGone(t, g.Build, node)
}

// Karpenter answers a spot warning from its own queue by deleting the NodeClaim, and then waits for the job.
func TestSpotWarningThatKarpenterReadFirst(t *testing.T) {
	t.Parallel()
	g := poolFor(t, "spot-warning", 1)
	node := g.Nodes[0]
	job := g.RunJob(node)
	must(t, g.Build.Client.Delete(t.Context(), drainlab.ClaimOf(node)))
	g.awaitEvent(node.Name, "FailedDraining")
	g.Remove(node, spec{Source: v1alpha1.SourceSpotInterruption})
	job.Pod(off(node))
	job.Pass(v1alpha1.CauseNodeLost)
	g.ended(node, v1alpha1.RemovalSucceeded, "NodeGone")
}

func TestJobsFinishOnANodeThatKarpenterHasBegunToEnd(t *testing.T) {
	t.Parallel()
	g := poolFor(t, "overtaken", 1)
	node := g.Nodes[0]
	job := g.RunJob(node)
	g.Remove(node, spec{})
	g.Await(node, v1alpha1.RemovalWaitingForJobs, "JobsRunning")
	must(t, g.Build.Client.Delete(t.Context(), drainlab.ClaimOf(node)))
	g.Await(node, v1alpha1.RemovalTerminating, "InstanceEnding")
	job.Pass()
	g.ended(node, v1alpha1.RemovalSucceeded, "NodeGone")
}

func TestPoolOutlivesItsPlaceInGit(t *testing.T) {
	t.Parallel()
	const name = "retired-pool"
	existing := group{fleet.Existing(t, name), t}
	existing.publish(name+".cue", fmt.Sprintf(`_pools: %q: nodeClassRef: name: "lab"`, name))
	g := group{fleet.AddPool(t, name, 1), t}
	g.publish(name+".cue", "")
	if g.NodePool().GetDeletionTimestamp() != nil {
		t.Error("Argo CD has pruned the pool")
	}
	g.settled(1, 0)
}
