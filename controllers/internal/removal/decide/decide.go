// Package decide is the removal controller's judgement, with no clock and no client. Every call
// starts from the first stage, so each stage's conditions hold again just before the next acts.
package decide

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// Snapshot is all that a decision depends on.
type Snapshot struct {
	*drainplan.Cluster
	Removal *v1alpha1.NodeRemoval
	// Node has the removal's name, and may be another instance's. It is nil if there is none.
	Node *corev1.Node
	// Pods are those on the node, listed after the node was read.
	Pods         []*corev1.Pod
	Placeholders []*corev1.Pod
	// Trouble is set while AWS is not to be called. The groups are then the last that were read.
	Trouble *Trouble
	// Blocked has the API server's answer for each pod whose eviction has just been refused, in earnest or as a dry run.
	Blocked map[types.UID]string
}

// Trouble is a failed call to AWS.
type Trouble struct {
	Throttled bool
	// Denied means that the controller lacks the right to terminate, which no retry mends.
	Denied  bool
	Message string
	RetryAt time.Time
}

func (t *Trouble) status() (reason, message string) {
	reason = ReasonAWSError
	if t.Throttled {
		reason = ReasonAWSThrottled
	}
	return reason, t.Message + "; the next try is at " + clock(t.RetryAt)
}

// Step is the next status, and what to do for it.
type Step struct {
	Status v1alpha1.NodeRemovalStatus
	// Weighty means that the step cannot be taken back, and so must not rest on caches.
	Weighty bool
	// Wake is when to decide again if nothing has changed.
	Wake time.Time

	Cordon, LeaveLoadBalancers bool
	// Enqueue marks the node as waiting its turn, and Dequeue takes that back.
	Enqueue, Dequeue bool
	// Create and Drop are placeholders.
	Create, Drop []*corev1.Pod
	// Restart has the jobs to be given a new pod, for Cause. They may clean up until RestartBy, if that is set.
	Restart   []*corev1.Pod
	Cause     v1alpha1.Cause
	RestartBy time.Time
	Evict     []Eviction
	// Delete has the pods to force past their disruption budgets.
	Delete       []*corev1.Pod
	GraceSeconds *int64
	// Terminate is for Status.ProviderID, in Auto Scaling. DeleteClaim does the same in a pool.
	// The status must be stored before either.
	Terminate, Decrement bool
	DeleteClaim          *drainplan.Claim
}

// Eviction is a pod, and what leads its successor to the room that is held for it: either a
// Placeholder to be deleted first, or a Fence to be created first, or neither.
type Eviction struct{ Pod, Placeholder, Fence *corev1.Pod }

// pollInterval bounds how long a change in AWS goes unnoticed.
const pollInterval = 30 * time.Second

type decision struct {
	Snapshot
	Step
	// node is nil unless Snapshot.Node is the removal's instance.
	node     *corev1.Node
	provider provider
	policy   v1alpha1.DrainPolicy
}

// Next decides what an unfinished removal does now.
func Next(s Snapshot) Step {
	d := &decision{Snapshot: s, Step: Step{Status: *s.Removal.Status.DeepCopy(), Wake: s.Now.Add(pollInterval)}}
	d.Status.ObservedGeneration = s.Removal.Generation
	d.identify()
	// A stage returns true to let the next one run.
	for _, stage := range []func() bool{
		d.confirm, d.check, d.awaitWindow, d.awaitProtectedPods, d.awaitTurn, d.awaitNewNodes,
		d.admit, d.cordon, d.surge, d.awaitJobs, d.evict, d.awaitVolumes, d.terminate,
	} {
		if !stage() {
			break
		}
	}
	d.markQueue()
	return d.Step
}

func (d *decision) urgent() bool { return d.Removal.Spec.Source == v1alpha1.SourceSpotInterruption }

func (d *decision) overdue() bool { return !d.Now.Before(d.Status.Deadline.Time) }

func (d *decision) pods(fates ...drainplan.Fate) []*corev1.Pod {
	return slices.DeleteFunc(slices.Clone(d.Pods), func(pod *corev1.Pod) bool { return !slices.Contains(fates, drainplan.FateOf(pod)) })
}

// stamp is now, as precisely as the API server stores it.
func (d *decision) stamp() *metav1.Time { return new(metav1.NewTime(d.Now.Truncate(time.Second))) }

func (d *decision) wakeAt(t time.Time) {
	if t.After(d.Now) && t.Before(d.Wake) {
		d.Wake = t
	}
}

// hold stops in a phase. An empty one keeps the present phase.
func (d *decision) hold(phase v1alpha1.RemovalPhase, reason, format string, args ...any) bool {
	if phase != "" {
		d.Status.Phase = phase
	} else if d.Status.Phase == "" {
		d.Status.Phase = v1alpha1.RemovalPending
	}
	d.Status.Reason, d.Status.Message = reason, fmt.Sprintf(format, args...)
	return false
}

// holdAt also says, in the stage's condition, why the stage is not done.
func (d *decision) holdAt(condition string, phase v1alpha1.RemovalPhase, reason, format string, args ...any) bool {
	d.hold(phase, reason, format, args...)
	d.set(condition, metav1.ConditionFalse, reason, d.Status.Message)
	return false
}

func (d *decision) holdForAWS(phase v1alpha1.RemovalPhase) bool {
	reason, message := d.Trouble.status()
	d.wakeAt(d.Trouble.RetryAt)
	return d.hold(phase, reason, "%s", message)
}

// finish drops any action: the reconciler cleans up before it stores an outcome.
func (d *decision) finish(outcome v1alpha1.RemovalPhase, reason, format string, args ...any) bool {
	d.Step = Step{Status: d.Status, Weighty: true}
	d.Status.FinishedAt = d.stamp()
	if d.node != nil && d.condition(v1alpha1.ConditionCordoned).Status != "" {
		d.set(v1alpha1.ConditionCordoned, metav1.ConditionFalse, "Released", "the removal's changes to the node are undone")
	}
	return d.hold(outcome, reason, format, args...)
}

func (d *decision) set(condition string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&d.Status.Conditions, metav1.Condition{
		Type: condition, Status: status, Reason: reason, Message: conditionMessage(message), LastTransitionTime: *d.stamp(),
		ObservedGeneration: d.Removal.Generation,
	})
}

// conditionMessage cuts a message to what the CRD allows. It may quote a webhook, which has no such limit.
func conditionMessage(message string) string {
	const longest = 32 << 10
	if len(message) <= longest {
		return message
	}
	return strings.ToValidUTF8(message[:longest], "")
}

func (d *decision) condition(name string) metav1.Condition {
	if c := meta.FindStatusCondition(d.Status.Conditions, name); c != nil {
		return *c
	}
	return metav1.Condition{}
}

func clock(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// count reads as "2 jobs (ns/a, ns/b)", and names at most three.
func count(noun string, pods []*corev1.Pod) string {
	var names []string
	for _, pod := range pods {
		names = append(names, pod.Namespace+"/"+pod.Name)
	}
	slices.Sort(names)
	if len(names) > 3 {
		names = append(names[:3], "...")
	}
	if len(pods) != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s (%s)", len(pods), noun, strings.Join(names, ", "))
}
