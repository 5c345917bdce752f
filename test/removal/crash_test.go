package removal

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
)

// stages has a removal waiting in each stage before the last, on one provider.
type stages struct {
	surge, jobs, evict group
	job                drainlab.Job
	budget             *policyv1.PodDisruptionBudget
}

func reachStages(add func(name string, size int) group) stages {
	s := stages{surge: add("kill-surge", 1), jobs: add("kill-jobs", 3), evict: add("kill-evict", 2)}
	s.surge.RunApp(s.surge.Nodes[0], 1)
	s.surge.DelayJoins(never)
	s.surge.Remove(s.surge.Nodes[0], spec{})
	s.budget = s.evict.guard(s.evict.RunApp(s.evict.Nodes[0], 1))
	s.evict.Remove(s.evict.Nodes[0], spec{})
	s.job = s.jobs.RunJob(s.jobs.Nodes[0])
	s.jobs.Remove(s.jobs.Nodes[0], spec{})
	s.jobs.Await(s.jobs.Nodes[0], v1alpha1.RemovalWaitingForJobs, "JobsRunning")
	s.jobs.Remove(s.jobs.Nodes[1], spec{})
	s.jobs.Await(s.jobs.Nodes[1], v1alpha1.RemovalPending, "Queued")
	s.surge.Await(s.surge.Nodes[0], v1alpha1.RemovalSurging, "AwaitingCapacity")
	s.evict.Await(s.evict.Nodes[0], v1alpha1.RemovalEvicting, "EvictionBlocked")
	return s
}

func (s stages) unblock(t *testing.T) {
	s.surge.DelayJoins(0)
	must(t, s.evict.Build.Client.Delete(t.Context(), s.budget))
	s.job.Pass()
}

func (s stages) finish() {
	s.surge.removed(s.surge.Nodes[0], "shrink")
	s.evict.removed(s.evict.Nodes[0], "shrink")
	s.jobs.removed(s.jobs.Nodes[0], "shrink")
	s.jobs.removed(s.jobs.Nodes[1], "shrink")
	s.surge.settled(1, 1)
	s.surge.neverBelow(1)
	s.evict.settled(1, 0)
	s.jobs.settled(1, 0)
}

//go:embed testdata/lock-claims.yaml
var claimLock []byte

// lockClaims has the API server refuse to delete the NodeClaims of the pool kill-terminate-pool.
func (g group) lockClaims() (unlock func()) {
	ctx := g.t.Context()
	must(g.t, g.Build.Apply(ctx, claimLock))
	labtest.Eventually(g.t, "the lock to hold", func() error {
		if err := g.Build.Client.Delete(ctx, drainlab.ClaimOf(g.Nodes[0]), client.DryRunAll); !strings.Contains(fmt.Sprint(err), "is locked") {
			return errors.Join(err, errors.New("it does not"))
		}
		return nil
	})
	return func() {
		must(g.t, g.Build.Client.Delete(ctx, &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: metav1.ObjectMeta{Name: "lock-claims"}}))
	}
}

// Each kill costs the 15 s of a lease, so one finds a removal in every stage. The controller's own
// tests kill it at every single call.
func TestKilledInEveryStage(t *testing.T) {
	inGroups := reachStages(func(name string, size int) group { return addGroup(t, name, 0, size, 10) })
	inPools := reachStages(func(name string, size int) group { return poolFor(t, name, size) })

	reuse := addGroup(t, "kill-reuse", 0, 2, 10)
	reuse.guard(reuse.RunApp(reuse.Nodes[0], 1))
	reuse.Remove(reuse.Nodes[0], spec{})
	// It has stored that it will delete the NodeClaim, and has not managed to.
	unclaim := poolFor(t, "kill-terminate", 1)
	unlock := unclaim.lockClaims()
	unclaim.Remove(unclaim.Nodes[0], spec{})
	unclaim.Await(unclaim.Nodes[0], v1alpha1.RemovalTerminating, "DeletingNodeClaim")
	unclaim.awaitEvent(unclaim.Nodes[0].Name, "APIError")
	reuse.Await(reuse.Nodes[0], v1alpha1.RemovalEvicting, "EvictionBlocked")
	// Its instance is still there, terminating, when the next controller starts.
	terminate := group{fleet.AddGroup(t, asg.Group{Name: "kill-terminate", Desired: 3, Max: 10, LeaveDelay: never}), t}
	terminate.Lab.AutoScaling.InjectFor(instanceOf(terminate.Nodes[0]), asg.NoReply)
	terminate.Remove(terminate.Nodes[0], spec{})
	labtest.Eventually(t, "the call to terminate", func() error {
		if len(terminate.Terminations(terminate.Nodes[0])) == 0 {
			return errors.New("there is none")
		}
		return nil
	})

	controllers := drainlab.Controllers(reuse.Lab)
	for _, c := range controllers {
		c.Kill()
	}
	if len(controllers) != 2 {
		t.Fatalf("killed %d controllers", len(controllers))
	}
	terminate.Await(terminate.Nodes[0], v1alpha1.RemovalTerminating, "AwaitingAWS")

	// While nobody leads, another instance of the group comes to have a leaving node's name.
	old, other := reuse.Nodes[0], reuse.Nodes[1]
	must(t, reuse.Lab.AutoScaling.Reclaim(instanceOf(old)))
	must(t, reuse.Build.Client.Delete(t.Context(), other))
	heir := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: old.Name, Labels: old.Labels}, Spec: other.Spec, Status: corev1.NodeStatus{Allocatable: other.Status.Allocatable}}
	labtest.Eventually(t, "the name to be free", func() error { return reuse.Build.Client.Create(t.Context(), heir) })
	reuse.Await(old, v1alpha1.RemovalEvicting, "EvictionBlocked")

	inGroups.unblock(t)
	inPools.unblock(t)
	unlock()

	reuse.ended(old, v1alpha1.RemovalSucceeded, "NodeGone")
	inGroups.finish()
	inPools.finish()
	unclaim.removed(unclaim.Nodes[0], "shrink")
	terminate.Await(terminate.Nodes[0], v1alpha1.RemovalTerminating, "InstanceEnding")
	must(t, terminate.Lab.AutoScaling.SetLeaveDelay(terminate.Name, 0))
	terminate.removed(terminate.Nodes[0], "shrink")
	terminate.settled(2, 0)
	if reuse.untouched(heir); reuse.read(heir).UID != heir.UID || len(reuse.Terminations(old)) > 0 {
		t.Error("the node that reused the name is gone, or the reclaimed instance was terminated again")
	}
}

func TestLostReplyToATermination(t *testing.T) {
	t.Parallel()
	g := group{fleet.AddGroup(t, asg.Group{Name: "lost-reply", Desired: 3, Max: 10, LeaveDelay: never}), t}
	node := g.Nodes[0]
	g.Lab.AutoScaling.InjectFor(instanceOf(node), asg.LostReply)
	g.Remove(node, spec{})
	g.Await(node, v1alpha1.RemovalTerminating, "InstanceEnding")
	// It is too late for this to matter.
	must(t, g.Build.Apply(t.Context(), []byte("{apiVersion: bowsprit.dev/v1alpha1, kind: NodeRemoval, metadata: {name: "+node.Name+"}, spec: {cancel: true}}")))
	must(t, g.Lab.AutoScaling.SetLeaveDelay(g.Name, 0))
	g.removed(node, "shrink")
	g.settled(2, 0)
}
