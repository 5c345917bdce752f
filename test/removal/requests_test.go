package removal

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/removalrequest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
)

func (g group) annotate(node *corev1.Node, jsonValue string) {
	g.patch(node, `{"metadata":{"annotations":{%q:%s}}}`, requestAnnotation, jsonValue)
}

func (g group) taint(node *corev1.Node, minutes int) {
	g.t.Helper()
	must(g.t, retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		node := g.read(node)
		node.Spec.Taints = append(slices.DeleteFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == requestTaint }),
			corev1.Taint{Key: requestTaint, Value: fmt.Sprint(minutes), Effect: corev1.TaintEffectNoSchedule})
		return g.Build.Client.Update(g.t.Context(), node)
	}))
}

func (g group) awaitEvent(name, reason string) (event corev1.Event) {
	g.t.Helper()
	labtest.Eventually(g.t, "the Event "+reason, func() error {
		var events corev1.EventList
		if err := g.Build.Client.List(g.t.Context(), &events, client.MatchingFields{"involvedObject.name": name, "reason": reason}); err != nil || len(events.Items) == 0 {
			return errors.Join(err, errors.New("there is none"))
		}
		event = events.Items[0]
		return nil
	})
	return event
}

func TestUpstreamAnnotationAndTaint(t *testing.T) {
	onBoth(t, "marks", 4, upstreamAnnotationAndTaint)
}

func upstreamAnnotationAndTaint(t *testing.T, g group) {
	plain, graceful, tainted, garbled := g.Nodes[0], g.Nodes[1], g.Nodes[2], g.Nodes[3]
	app := g.RunApp(graceful, 1)
	pod, job := app.Pod(), g.RunJob(tainted)
	watch, err := g.Build.Client.Watch(t.Context(), &corev1.PodList{}, client.InNamespace(pod.Namespace), client.MatchingFields{"metadata.name": pod.Name})
	must(t, err)
	defer watch.Stop()

	g.annotate(garbled, `"soon"`)
	g.annotate(plain, `"true"`)
	g.annotate(graceful, `"7"`)
	// The minutes count from the start, and follow an edit.
	for _, minutes := range []time.Duration{90, 240} {
		g.taint(tainted, int(minutes))
		labtest.Eventually(t, "the taint's deadline", func() error {
			removal := g.Await(tainted, v1alpha1.RemovalWaitingForJobs, "JobsRunning")
			if wait := removal.Status.Deadline.Sub(removal.Status.StartedAt.Time); removal.Spec.Source != v1alpha1.SourceTaint || wait != minutes*time.Minute {
				return fmt.Errorf("the taint gave the source %s and %s for jobs", removal.Spec.Source, wait)
			}
			return nil
		})
	}
	job.Pass()
	for _, node := range []*corev1.Node{plain, graceful, tainted} {
		g.removed(node, "shrink")
	}
	for event := range watch.ResultChan() {
		if grace := event.Object.(*corev1.Pod).DeletionGracePeriodSeconds; grace != nil {
			if *grace != 7 {
				t.Errorf("the pod got %d s to stop", *grace)
			}
			break
		}
	}
	if event := g.awaitEvent(garbled.Name, "InvalidRemovalRequest"); !strings.Contains(event.Message, `"soon"`) {
		t.Errorf("the Event says: %s", event.Message)
	}
	g.settled(1, 0)
}

// The autoscaler copies a queued node, and must not expect new nodes to have its taint.
func TestRollByTaintGetsNewNodes(t *testing.T) {
	onBoth(t, "taint-roll", 2, rollByTaintGetsNewNodes)
}

func rollByTaintGetsNewNodes(_ *testing.T, g group) {
	for _, node := range g.Nodes {
		g.RunApp(node, 12)
	}
	for _, node := range g.Nodes {
		g.taint(node, 30)
	}
	for _, node := range g.Nodes {
		g.removed(node, "shrink")
	}
	g.settled(2, 2)
}

func TestDeletedRemovalIsNotAskedForAgainByItsMark(t *testing.T) {
	g := inParallel(t, "deleted-mark", 0, 2, 10)
	node := g.Nodes[0]
	g.RunJob(node)
	g.annotate(node, `"true"`)
	first := g.Await(node, v1alpha1.RemovalWaitingForJobs, "JobsRunning")
	must(t, g.Build.Client.Delete(t.Context(), first))
	labtest.AwaitGone(t, g.Build, first)
	// The controller has one worker, so by the end of another removal it has looked at the mark again.
	g.Remove(g.Nodes[1], spec{})
	g.removed(g.Nodes[1], "shrink")
	if must(t, g.Build.Gone(t.Context(), first)); g.read(node).Spec.Unschedulable {
		t.Fatal("the node is cordoned")
	}

	// An edit asks anew, and a slip changes nothing.
	g.annotate(node, `"60"`)
	g.Await(node, v1alpha1.RemovalWaitingForJobs, "JobsRunning")
	g.annotate(node, `"60s"`)
	g.awaitEvent(node.Name, "InvalidRemovalRequest")
	if g.Await(node, v1alpha1.RemovalWaitingForJobs, "JobsRunning").Spec.Cancel {
		t.Error("a mark that cannot be read cancelled the removal")
	}
	g.annotate(node, "null")
	g.ended(node, v1alpha1.RemovalCancelled, "Cancelled")
	g.untouched(node)
}

func TestCancellingUndoesOnlyOurChanges(t *testing.T) {
	onBoth(t, "cancel", 4, cancellingUndoesOnlyOurChanges)
}

func cancellingUndoesOnlyOurChanges(t *testing.T, g group) {
	byField, byDeletion, byUnmarking, theirs := g.Nodes[0], g.Nodes[1], g.Nodes[2], g.Nodes[3]
	for _, node := range g.Nodes[1:] {
		g.RunJob(node)
	}
	g.RunApp(byField, 12)
	g.patch(theirs, `{"metadata":{"annotations":{%q:"false"}},"spec":{"unschedulable":true}}`, g.handsOff())
	g.annotate(byUnmarking, `"true"`)
	for _, node := range []*corev1.Node{byDeletion, theirs} {
		g.Remove(node, spec{})
		g.Await(node, v1alpha1.RemovalWaitingForJobs, "JobsRunning")
	}
	g.Await(byUnmarking, v1alpha1.RemovalWaitingForJobs, "JobsRunning")
	g.DelayJoins(never)
	g.Remove(byField, spec{})
	surging := g.Await(byField, v1alpha1.RemovalSurging, "AwaitingCapacity")
	labtest.Eventually(t, "one placeholder", func() error {
		if n := len(g.placeholders(surging)); n != 1 {
			return fmt.Errorf("it has %d", n)
		}
		return nil
	})
	for _, node := range g.Nodes {
		if node = g.read(node); !node.Spec.Unschedulable || node.Annotations[g.handsOff()] != "true" {
			t.Errorf("%s is open to pods or to the autoscaler", node.Name)
		}
	}

	for _, node := range []*corev1.Node{byField, theirs} {
		_, err := removalrequest.Cancel(t.Context(), g.Build.Client, node.Name)
		must(t, err)
		g.ended(node, v1alpha1.RemovalCancelled, "Cancelled")
	}
	g.annotate(byUnmarking, "null")
	g.ended(byUnmarking, v1alpha1.RemovalCancelled, "Cancelled")
	deleted := &v1alpha1.NodeRemoval{ObjectMeta: metav1.ObjectMeta{Name: byDeletion.Name}}
	must(t, g.Build.Client.Delete(t.Context(), deleted))
	labtest.AwaitGone(t, g.Build, deleted)
	for _, node := range g.Nodes[:3] {
		g.untouched(node)
	}
	if node := g.read(theirs); !node.Spec.Unschedulable || node.Annotations[g.handsOff()] != "false" || strings.Contains(fmt.Sprint(node.Annotations), "bowsprit") {
		t.Errorf("someone else's changes became: cordoned %t, %v", node.Spec.Unschedulable, node.Annotations)
	}
	for _, life := range g.Lives() {
		if life.Killed {
			t.Errorf("%s was killed", life.Name)
		}
	}

	// A new mark is a new request.
	g.annotate(byUnmarking, `"true"`)
	labtest.Eventually(t, "the node to be cordoned again", func() error {
		if !g.read(byUnmarking).Spec.Unschedulable {
			return errors.New("it is not")
		}
		return nil
	})
}

func TestRefusals(t *testing.T) {
	g := inParallel(t, "refusals", 0, 4, 10)
	protected, stale, noticed, early := g.Nodes[0], g.Nodes[1].DeepCopy(), g.Nodes[2], g.Nodes[3]
	g.patch(protected, `{"metadata":{"labels":{"example.com/keep":"true"}}}`)
	g.annotate(protected, `"true"`)
	first := g.ended(protected, v1alpha1.RemovalRefused, "Protected")
	says(t, first, "example.com/keep=true")

	stale.Spec.ProviderID = "aws:///us-east-2a/i-0ffffffffffffffff"
	g.Remove(stale, spec{})
	g.ended(stale, v1alpha1.RemovalRefused, "NodeNotFound")
	g.Remove(noticed, spec{Source: v1alpha1.SourceRebalance})
	says(t, g.ended(noticed, v1alpha1.RemovalRefused, "NoticeIgnored"), "drain.onRebalance")
	g.Remove(early, spec{})
	says(t, g.Await(early, v1alpha1.RemovalPending, "OutsideWindow"), "-02-29T00:00:00Z")

	undeclared := addGroup(t, "undeclared", 1, 1, 1)
	undeclared.Remove(undeclared.Nodes[0], spec{})
	says(t, undeclared.ended(undeclared.Nodes[0], v1alpha1.RemovalRefused, "NotInGroup"), "undeclared")
	undeclared.settled(1, 0)

	stranger := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "stranger"}, Spec: corev1.NodeSpec{ProviderID: stale.Spec.ProviderID, Taints: early.Spec.Taints}}
	must(t, g.Build.Client.Create(t.Context(), stranger))
	g.Remove(stranger, spec{})
	says(t, g.ended(stranger, v1alpha1.RemovalRefused, "NotInGroup"), "i-0ffffffffffffffff")

	if g.Await(protected, v1alpha1.RemovalRefused, "Protected").UID != first.UID {
		t.Error("the standing annotation made a second request")
	}
	g.annotate(protected, "null")
	labtest.Eventually(t, "the record of the mark to go with it", func() error {
		if text := g.read(protected).Annotations["bowsprit.dev/answered-mark"]; text != "" {
			return errors.New(text)
		}
		return nil
	})
	g.settled(4, 0)
}

func TestAPIServerRefusesBadRequests(t *testing.T) {
	g := group{fleet.Existing(t, ""), t}
	t.Parallel()
	must(t, g.Build.Apply(t.Context(), []byte("{apiVersion: bowsprit.dev/v1alpha1, kind: NodeRemoval, metadata: {name: nowhere}, spec: {cancel: true}}")))
	for patch, want := range map[string]string{
		`{"providerID":"aws:///a/i-1"}`: "providerID cannot change", `{"cancel":null}`: "cannot be taken back",
		`{"source":"Whim"}`: "Unsupported value", `{"gracePeriodSeconds":-1}`: "greater than or equal to 0",
		`{"deadline":"tomorrow"}`: "spec.deadline", `{"deadline":"2030-01-01t00:00:00z"}`: "spec.deadline", `{"deadline":"2030-02-31T00:00:00Z"}`: "spec.deadline",
	} {
		removal := &v1alpha1.NodeRemoval{ObjectMeta: metav1.ObjectMeta{Name: "nowhere"}}
		err := g.Build.Client.Patch(t.Context(), removal, client.RawPatch(types.MergePatchType, []byte(`{"spec":`+patch+`}`)), client.DryRunAll)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", patch, err, want)
		}
	}
}

func TestSuspendThroughGit(t *testing.T) {
	g := inParallel(t, "suspended", 0, 1, 10)
	node := g.Nodes[0]
	publish := func(suspend bool) {
		g.publish("suspend.cue", fmt.Sprintf("_groups: suspended: drain: suspend: %t", suspend))
	}
	job := g.RunJob(node)
	g.Remove(node, spec{})
	g.Await(node, v1alpha1.RemovalWaitingForJobs, "JobsRunning")
	publish(true)
	g.Await(node, v1alpha1.RemovalWaitingForJobs, "Suspended")
	job.Pass()
	g.Await(node, v1alpha1.RemovalWaitingForJobs, "Suspended")
	publish(false)
	g.removed(node, "shrink")
}
