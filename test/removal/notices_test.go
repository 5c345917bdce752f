package removal

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/removalrequest"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/sqs"
)

func noRevival(job *prowv1.ProwJob) {
	job.Annotations[v1alpha1.RevivalPolicyAnnotation] = `{"enabled":false}`
}

func TestSpotWarningFromTheQueue(t *testing.T) {
	g := inParallel(t, "notice-spot", 0, 1, 10)
	node := g.Nodes[0]
	revivable := g.RunJob(node)
	once := g.RunJob(node, noRevival)
	warning := sqs.SpotWarning(instanceOf(node), time.Now())
	g.send(warning)

	// The instance is reclaimed only further down, so nothing here can have waited for its end.
	revivable.Pod(off(node))
	removal := g.Await(node, v1alpha1.RemovalEvicting, "AwaitingReclaim")
	if !g.read(node).Spec.Unschedulable || once.Pod().Spec.NodeName != node.Name {
		t.Error("the node should be cordoned, and keep the job that cannot be revived")
	}
	g.deliver(warning)
	once.Pass()
	must(t, g.Lab.AutoScaling.Reclaim(instanceOf(node)))
	g.deliver(sqs.StateChange(instanceOf(node), "shutting-down", time.Now()))
	if g.ended(node, v1alpha1.RemovalSucceeded, "NodeGone").UID != removal.UID || len(g.Terminations(node)) > 0 {
		t.Errorf("there was a second removal, or the calls to terminate %v", g.Terminations(node))
	}
	revivable.Pass(v1alpha1.CauseNodeLost)

	if event := g.awaitEvent(node.Name, "SpotInterruption"); event.Message != "EC2 is reclaiming the spot instance; its removal is requested" {
		t.Errorf("the Event says: %s", event.Message)
	}
	g.awaitCounts(map[string]float64{"bowsprit_interruption_delay_seconds_count": 1})
	admin(g).run(0, "status", "--context", "service").printed(`(?m)^drained +\w+ +NodeLost +` + node.Name + ` +\w+ +1 +success +` + revivable.Name + `$`)
}

func TestStoppingInstanceHasItsJobsRestarted(t *testing.T) {
	g := inParallel(t, "notice-stop", 0, 2, 10)
	node := g.Nodes[0]
	job := g.RunJob(node)
	g.deliver(sqs.StateChange(instanceOf(g.Nodes[1]), "running", time.Now()), sqs.StateChange(instanceOf(node), "stopping", time.Now()))
	job.Pod(off(node))
	job.Pass(v1alpha1.CauseNodeLost)
	g.noRemoval(g.Nodes[1])
}

func TestDuplicateAndReorderedNotices(t *testing.T) {
	orders := []string{"rmrm", "mrmr", "rms", "msr", "srms"} // rebalance, maintenance, spot
	g := inParallel(t, "notice-order", 0, len(orders), 10)
	var jobs []drainlab.Job
	for _, node := range g.Nodes {
		jobs = append(jobs, g.RunJob(node, noRevival)) // It holds the node until every notice has come.
	}
	now := time.Now().Truncate(time.Second)
	start, gentle := now.Add(2*time.Hour), g.Nodes[:2]
	var bodies []string
	for i, order := range orders {
		id := instanceOf(g.Nodes[i])
		for _, kind := range order {
			bodies = append(bodies, map[rune]string{'r': sqs.Rebalance(id, now), 'm': sqs.Maintenance(now, start, id), 's': sqs.SpotWarning(id, now)}[kind])
		}
	}
	g.deliver(bodies...)

	for i, node := range g.Nodes {
		source, deadline, phase, reason := v1alpha1.SourceMaintenance, start.Add(-10*time.Minute), v1alpha1.RemovalWaitingForJobs, "JobsRunning"
		if strings.Contains(orders[i], "s") {
			source, deadline, phase, reason = v1alpha1.SourceSpotInterruption, now.Add(2*time.Minute), v1alpha1.RemovalEvicting, "AwaitingReclaim"
		}
		if got := g.Await(node, phase, reason).Spec; got.Source != source || got.Deadline == nil || !got.Deadline.Time.Equal(deadline) {
			t.Errorf("%s gave %s until %v, want %s until %s", orders[i], got.Source, got.Deadline, source, deadline)
		}
	}
	g.awaitEvent(gentle[0].Name, "ScheduledMaintenance")

	// Neither a bare request nor a notice that comes again undoes a decision.
	requester(g).run(0, "drain", gentle[0].Name).printed("already requested, and left as it is: AWS has scheduled maintenance")
	_, err := removalrequest.Cancel(t.Context(), g.Build.Client, gentle[1].Name)
	must(t, err)
	cancelled := g.ended(gentle[1], v1alpha1.RemovalCancelled, "Cancelled")
	g.deliver(bodies[:8]...)
	if g.Await(gentle[1], v1alpha1.RemovalCancelled, "Cancelled").UID != cancelled.UID {
		t.Error("a repeat made a new removal")
	}
	g.untouched(gentle[1])
	for _, job := range jobs {
		job.Pass()
	}
	g.removed(gentle[0], "shrink")
}

func TestBadAndForeignMessagesDoNotBlockTheQueue(t *testing.T) {
	g := inParallel(t, "notice-junk", 0, 2, 10)
	node, bystander, now := g.Nodes[0], g.Nodes[1], time.Now()
	id := instanceOf(bystander)
	malformed := []string{
		"hello", "null", `{"detail":{"instance-id":"` + id + `"}}`, sqs.SpotWarning(id, now)[:100], sqs.SpotWarning("", now),
		sqs.SpotWarning(bystander.Name, now), strings.Repeat("[", 200_000),
	}
	useless := []string{
		strings.Replace(sqs.SpotWarning(id, now), "aws.ec2", "my.app", 1),
		strings.Replace(sqs.Maintenance(now, now, id), "upcoming", "closed", 1),
		sqs.SpotWarning(id, now.Add(-time.Hour)),
	}
	var early []string
	for i := range 40 {
		stranger := fmt.Sprintf("i-f%016x", i)
		useless = append(useless, sqs.Rebalance(stranger, now.Add(-time.Hour)), sqs.StateChange(stranger, "stopping", now))
		early = append(early, sqs.SpotWarning(stranger, now))
	}
	// The SDK tries three times, so each of these fails one call.
	g.Lab.SQS.Throttle("ReceiveMessage", 3)
	g.Lab.SQS.Throttle("DeleteMessageBatch", 3)
	g.send(early...)
	g.deliver(slices.Concat(malformed, useless, []string{sqs.Rebalance(instanceOf(node), now)})...)

	if source := g.removed(node, "shrink").Spec.Source; source != v1alpha1.SourceRebalance {
		t.Errorf("the source is %s", source)
	}
	// These could yet get a Node, so they are kept, and were ahead of the notice all the time.
	g.awaitRetries(early...)
	g.noRemoval(bystander)
	g.settled(1, 0)
	g.awaitCounts(map[string]float64{
		`bowsprit_interruption_errors_total{api="sqs"}`:                                         2,
		`bowsprit_interruption_discarded_messages_total{reason="malformed"}`:                    float64(len(malformed)),
		`bowsprit_interruption_notices_total{kind="SpotInterruption",outcome="expired"}`:        1,
		`bowsprit_interruption_notices_total{kind="RebalanceRecommendation",outcome="foreign"}`: 40,
	})
}

func TestNoticeBeforeItsNode(t *testing.T) {
	g := inParallel(t, "notice-early", 0, 1, 10)
	g.DelayJoins(never)
	api := g.Lab.AutoScaling.Client()
	_, err := api.SetDesiredCapacity(t.Context(), &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: &g.Name, DesiredCapacity: new(int32(2))})
	must(t, err)
	described, err := api.DescribeAutoScalingGroups(t.Context(), &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{g.Name}})
	must(t, err)
	coming := *described.AutoScalingGroups[0].Instances[1].InstanceId

	// The instance that has a Node does not wait for the one that has none.
	notice := sqs.Maintenance(time.Now(), time.Now().Add(48*time.Hour), coming, instanceOf(g.Nodes[0]))
	g.send(notice)
	first := g.awaitRemovalOf(instanceOf(g.Nodes[0]))
	g.awaitRetries(notice)
	g.DelayJoins(0)
	second := g.awaitRemovalOf(coming)
	g.removed(first, "shrink")
	g.removed(second, "shrink")
}

// awaitRemovalOf returns the node that the removal names, which may have gone already.
func (g group) awaitRemovalOf(instance string) *corev1.Node {
	g.t.Helper()
	node := &corev1.Node{}
	labtest.Eventually(g.t, "a removal of "+instance, func() error {
		var removals v1alpha1.NodeRemovalList
		err := g.Build.Client.List(g.t.Context(), &removals)
		for _, removal := range removals.Items {
			if node.Name, node.Spec.ProviderID = removal.Name, removal.Spec.ProviderID; instanceOf(node) == instance {
				return nil
			}
		}
		return errors.Join(err, errors.New("there is none"))
	})
	return node
}

func TestNoticeSparesANewNodeWithTheName(t *testing.T) {
	g := inParallel(t, "notice-reuse", 0, 2, 10)
	old, other := g.Nodes[0], g.Nodes[1]
	warning := sqs.SpotWarning(instanceOf(old), time.Now())
	g.deliver(warning)
	g.Await(old, v1alpha1.RemovalEvicting, "AwaitingReclaim")
	must(t, g.Lab.AutoScaling.Reclaim(instanceOf(old)))
	first := g.ended(old, v1alpha1.RemovalSucceeded, "NodeGone")

	// The other instance registers again, under the name that has become free.
	must(t, g.Build.Client.Delete(t.Context(), other))
	heir := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: old.Name, Labels: old.Labels}, Spec: other.Spec, Status: other.Status}
	must(t, g.Build.Client.Create(t.Context(), heir))
	late := sqs.Rebalance(instanceOf(old), time.Now())
	g.send(warning, late)
	g.deliver(sqs.StateChange(instanceOf(old), "terminated", time.Now()))
	g.awaitRetries(warning, late)
	g.untouched(heir)
	if g.Await(old, v1alpha1.RemovalSucceeded, "NodeGone").UID != first.UID {
		t.Error("the old instance's notices made a new removal")
	}

	// Nor does the old removal shield it from a notice of its own.
	g.deliver(sqs.SpotWarning(instanceOf(heir), time.Now()))
	if got := g.Await(heir, v1alpha1.RemovalEvicting, "AwaitingReclaim").Status.ProviderID; got != heir.Spec.ProviderID {
		t.Errorf("the removal is for %s", got)
	}
}

func TestNoticeThatThePolicyTurnsOff(t *testing.T) {
	g := inParallel(t, "notice-policy", 0, 2, 10)
	idle, busy, now := g.Nodes[0], g.Nodes[1], time.Now()
	job := g.RunJob(busy)
	g.awaitPublished()
	g.deliver(sqs.Rebalance(instanceOf(busy), now), sqs.Maintenance(now, now.Add(time.Hour), instanceOf(idle), instanceOf(busy)))
	if event := g.awaitEvent(idle.Name, "ScheduledMaintenance"); !strings.HasSuffix(event.Message, "the drain policy ignores such notices") {
		t.Errorf("the Event says: %s", event.Message)
	}
	g.noRemoval(idle)
	job.Pass()
	if source := g.removed(busy, "shrink").Spec.Source; source != v1alpha1.SourceRebalance {
		t.Errorf("the source is %s", source)
	}
}

func TestMaintenanceOutlastsAnAnnotation(t *testing.T) {
	g := inParallel(t, "notice-mark", 0, 1, 10)
	node := g.Nodes[0]
	job := g.RunJob(node)
	annotate := func(value string) {
		patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%s}}}`, requestAnnotation, value)
		must(t, g.Build.Client.Patch(t.Context(), node.DeepCopy(), client.RawPatch(types.MergePatchType, patch)))
	}
	now := time.Now().Truncate(time.Second)
	awaitSource := func(source v1alpha1.RemovalSource) {
		labtest.Eventually(t, "AWS's deadline under "+string(source), func() error {
			r := g.Await(node, v1alpha1.RemovalWaitingForJobs, "JobsRunning")
			if r.Spec.Source != source || r.Status.ObservedGeneration != r.Generation || !r.Status.Deadline.Time.Equal(now.Add(50*time.Minute)) {
				return fmt.Errorf("it has %+v and %+v", r.Spec, r.Status)
			}
			return nil
		})
	}
	annotate(`"true"`)
	g.Await(node, v1alpha1.RemovalWaitingForJobs, "JobsRunning")
	g.deliver(sqs.Maintenance(now, now.Add(time.Hour), instanceOf(node)))
	awaitSource(v1alpha1.SourceAnnotation)
	annotate("null")
	awaitSource(v1alpha1.SourceMaintenance)
	annotate(`"true"`)
	awaitSource(v1alpha1.SourceAnnotation)
	job.Pass()
	g.removed(node, "shrink")
}

func TestJobThatMayNotBeMarkedIsReported(t *testing.T) {
	g := inParallel(t, "foreign-job", 0, 1, 10)
	node := g.Nodes[0]
	app := g.RunApp(node, 1, func(pod *corev1.PodTemplateSpec) { pod.Labels[drainplan.JobLabel] = "true" })
	g.Remove(node, spec{Source: v1alpha1.SourceSpotInterruption})
	g.Await(node, v1alpha1.RemovalEvicting, "AwaitingReclaim")
	if event := g.awaitEvent(node.Name, "RestartForbidden"); !strings.Contains(event.Message, app.Name) {
		t.Errorf("the Event says: %s", event.Message)
	}
	must(t, g.Lab.AutoScaling.Reclaim(instanceOf(node)))
	g.ended(node, v1alpha1.RemovalSucceeded, "NodeGone")
}
