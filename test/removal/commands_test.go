package removal

import (
	"cmp"
	"regexp"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/sqs"
)

func TestDrainByNameAndWait(t *testing.T) {
	onBoth(t, "drain-name", 2, drainByNameAndWait)
}

func drainByNameAndWait(t *testing.T, g group) {
	node, me := g.Nodes[0], requester(g)
	job := g.RunJob(node)
	me.run(1, "drain", node.Name, "no-such-node").printed(`^$`).noted("has no node called no-such-node; nothing was changed")
	me.run(1, "drain", node.Name, "--reason", strings.Repeat("long ", 300)).printed(`^$`).noted("spec.reason: Too long")
	g.noRemoval(node)

	const reason = "bad disk\x1b[2J\nforged"
	me.run(0, "drain", "node/"+node.Name, node.Name, "--reason", reason, "--deadline", "90m").printed(`^` + node.Name + `: removal requested\n$`)
	removal := g.Await(node, v1alpha1.RemovalWaitingForJobs, "JobsRunning")
	if wait := removal.Status.Deadline.Sub(removal.CreationTimestamp.Time); wait.Round(5*time.Minute) != 90*time.Minute || removal.Spec.Reason != reason || removal.Spec.ProviderID != node.Spec.ProviderID {
		t.Errorf("jobs get %s under %+v", wait, removal.Spec)
	}
	me.run(0, "status").noted("has no ProwJob resource; revivals are on the service cluster").
		printed(`(?m)^` + node.Name + ` +WaitingForJobs +\w+ +in \d+m +` + regexp.QuoteMeta(`bad disk\x1b[2J\nforged`) + ` +waiting for 1 job`)

	me.run(0, "drain", node.Name, "--deadline", "2999-01-01T00:00:00Z").printed(`: removal updated\n$`)
	waiting := me.start("drain", node.Name, "--wait").awaitNote(`(?s)already requested.*WaitingForJobs: waiting for 1 job .*` + job.Name + `.*2999-01-01`).printed(`^$`)
	job.Pass()
	waiting.exits(0).printed(`^` + node.Name + `: Succeeded: ` + cmp.Or(instanceOf(node), "the instance") + ` was terminated.*\n$`)
	g.removed(node, "shrink")
	g.settled(1, 0)
	me.run(1, "drain", node.Name, "--cancel").noted("too late: it has been removed")
}

func TestDrainBySelector(t *testing.T) {
	g := inParallel(t, "drain-selector", 0, 3, 10)
	chosen, protected, spared, me := g.Nodes[0], g.Nodes[1], g.Nodes[2], requester(g)
	g.patch(chosen, `{"metadata":{"labels":{"image":"old"}}}`)
	g.patch(protected, `{"metadata":{"labels":{"image":"old","example.com/keep":"true"}}}`)
	me.run(1, "drain", "-l", "image=older").noted("no node of eks-prow-build-cluster matches image=older")
	me.run(1, "drain", "--selector", "image=old", "--wait").noted("1 of 2 nodes will not be removed").
		printed(`(?m)^` + chosen.Name + `: Succeeded`).printed(`(?m)^` + protected.Name + `: Refused: drain.protected`)
	g.noRemoval(spared)

	// A new request takes the place of one that has ended.
	g.patch(protected, `{"metadata":{"labels":{"example.com/keep":null}}}`)
	me.run(0, "drain", "-l", "image=old", "--wait").printed(`^` + protected.Name + `: Succeeded.*\n$`)
	g.settled(1, 0)
}

func TestDrainDryRun(t *testing.T) {
	onBoth(t, "drain-dry", 3, drainDryRun)
}

func drainDryRun(t *testing.T, g group) {
	light, heavy, full, me := g.Nodes[0], g.Nodes[1], g.Nodes[2], requester(g)
	job, small, large := g.RunJob(light), g.RunApp(light, 1).Pod(), g.RunApp(heavy, 14).Pod()
	g.RunApp(full, 16)
	g.patch(full, `{"metadata":{"labels":{"example.com/keep":"true"}}}`)
	g.awaitPublished()

	me.run(0, "drain", "--dry-run", light.Name).noted(`^$`).printed(`^` + light.Name + `: no node would be added\n` +
		`  default/` + small.Name + ` +moves; ` + heavy.Name + ` has room\n  test-pods/` + job.Name + ` +is a job, and may finish first\n$`)
	me.run(1, "drain", "--dry-run", "--deadline", "0s", heavy.Name, full.Name).noted("(?s)takes every job to finish.*1 of 2 nodes would be refused").printed(
		`^` + heavy.Name + `: a node would be added first: no present node has room for 1 pod\n  default/` + large.Name + ` +moves; no room is found for it\n` +
			full.Name + `: would be refused: drain.protected`)
	for _, node := range g.Nodes {
		g.noRemoval(node)
	}

	// The forecast comes true.
	me.run(0, "drain", heavy.Name, "--wait")
	g.settled(3, 1)
}

func TestDrainCancel(t *testing.T) {
	onBoth(t, "drain-cancel", 4, drainCancel)
}

func drainCancel(t *testing.T, g group) {
	named, selected, deleted, idle, me := g.Nodes[0], g.Nodes[1], g.Nodes[2], g.Nodes[3], requester(g)
	for _, node := range g.Nodes[:3] {
		g.RunJob(node)
	}
	waiting := me.start("drain", "--wait", named.Name, selected.Name, deleted.Name).awaitNote(`(?s)(WaitingForJobs.*){3}`)
	me.run(1, "drain", "--cancel", idle.Name, named.Name).printed(`^` + named.Name + `: cancellation requested\n$`).
		noted(idle.Name + ": eks-prow-build-cluster has no removal of that name")
	g.ended(named, v1alpha1.RemovalCancelled, "Cancelled")
	must(t, g.Build.Client.Delete(t.Context(), &v1alpha1.NodeRemoval{ObjectMeta: metav1.ObjectMeta{Name: deleted.Name}}))

	me.run(0, "drain", "--cancel", "--wait", "-l", "example.com/group="+g.Name+",kubernetes.io/hostname!="+deleted.Labels[corev1.LabelHostname]).printed(`^` + selected.Name + `: Cancelled.*\n$`)
	me.run(0, "drain", "--cancel", named.Name).printed("nothing to cancel: the removal ended as Cancelled")
	waiting.exits(1).noted("3 of 3 nodes will not be removed").printed(named.Name + ": Cancelled").printed(deleted.Name + ": (Cancelled|the NodeRemoval was deleted)")
	g.settled(4, 0)
}

func TestDrainWaitFails(t *testing.T) {
	g := inParallel(t, "drain-fail", 0, 1, 10)
	job := g.RunJob(g.Nodes[0])
	requester(g).run(1, "drain", "--wait", "--deadline", "0s", g.Nodes[0].Name).printed(`: Failed: .*drain.atDeadline is stop\n$`)
	job.Pass()
}

func TestTerminationIsPastChanging(t *testing.T) {
	t.Parallel()
	g := group{fleet.AddGroup(t, asg.Group{Name: "drain-late", Desired: 1, Max: 1, LeaveDelay: never}), t}
	node, me := g.Nodes[0], requester(g)
	me.run(0, "drain", node.Name)
	g.Await(node, v1alpha1.RemovalTerminating, "InstanceEnding")
	// EC2 reports the controller's own termination too.
	g.deliver(sqs.StateChange(instanceOf(node), "shutting-down", time.Now()))
	me.run(1, "drain", "--cancel", node.Name).printed(`^$`).noted("too late, unless AWS refuses")
	if source := g.Await(node, v1alpha1.RemovalTerminating, "InstanceEnding").Spec.Source; source != v1alpha1.SourceRequest {
		t.Errorf("the source has become %s", source)
	}
}
