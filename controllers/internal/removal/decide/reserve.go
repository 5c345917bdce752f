package decide

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// budgetPatience is how long room is held for a pod that a disruption budget keeps in its place.
const budgetPatience = 5 * time.Minute

// IsLongBlocked reports whether Next should be told which evictions would be refused, so that it holds no room for those.
func IsLongBlocked(s Snapshot) bool {
	drained := meta.FindStatusCondition(s.Removal.Status.Conditions, v1alpha1.ConditionDrained)
	return drained != nil && drained.Reason == ReasonEvictionBlocked && s.Now.Sub(drained.LastTransitionTime.Time) >= budgetPatience
}

// isTooEarlyForRoom reports whether jobs still run, and a node could still come in time if asked for later.
func (d *decision) isTooEarlyForRoom() bool {
	latest := d.Status.Deadline.Add(-d.policy.SurgeTimeout.Duration)
	d.wakeAt(latest)
	return len(d.pods(drainplan.Finishes)) > 0 && d.Now.Before(latest) && !d.urgent()
}

// moving returns the pods that can go now or soon, and will be made again elsewhere. Jobs are among them only
// once they have outlasted the deadline. Room for any other would leave a paid node idle.
func (d *decision) moving() []*corev1.Pod {
	if d.isTooEarlyForRoom() {
		return nil
	}
	forces := d.overdue() && d.policy.AtDeadline == v1alpha1.DeadlineForce
	budgetsHold := IsLongBlocked(d.Snapshot) && !forces
	return slices.DeleteFunc(d.evictable(), func(pod *corev1.Pod) bool {
		isHeld := budgetsHold && d.Blocked[pod.UID] != ""
		return isHeld || drainplan.FateOf(pod) == drainplan.Ends || !drainplan.NeedsRoom(pod, d.node)
	})
}

func (d *decision) dropUnwanted() {
	wanted := map[string]bool{spareName(d.Removal): true}
	for _, pod := range d.moving() {
		wanted[placeholderName(d.Removal, pod)] = true
	}
	for _, pod := range d.pods(drainplan.Leaving) {
		wanted[placeholderName(d.Removal, pod)] = !replacedAtOnce(pod)
	}
	for _, placeholder := range d.Placeholders {
		if until, isFence := fenceEnd(placeholder); isFence && d.Now.Before(until) {
			d.wakeAt(until)
		} else if !wanted[placeholder.Name] || useless(d.Cluster, placeholder) {
			d.Drop = append(d.Drop, placeholder)
		}
	}
}

// replacedAtOnce tells a ReplicaSet's pod from one whose successor may come only when it has gone.
func replacedAtOnce(pod *corev1.Pod) bool {
	owner := metav1.GetControllerOfNoCopy(pod)
	return owner != nil && owner.Kind == "ReplicaSet"
}

func (d *decision) placeholder(name string) *corev1.Pod {
	if i := slices.IndexFunc(d.Placeholders, func(p *corev1.Pod) bool { return p.Name == name }); i >= 0 {
		return d.Placeholders[i]
	}
	return nil
}

// hasWaitedLong reports whether room has been lacking for a quarter of surgeTimeout. A backlog of
// jobs may be taking all that comes free, and placeholders then need to go before them.
func (d *decision) hasWaitedLong() bool {
	capacity := d.condition(v1alpha1.ConditionCapacityReady)
	if capacity.Status != metav1.ConditionFalse {
		return false
	}
	long := capacity.LastTransitionTime.Add(d.policy.SurgeTimeout.Duration / 4)
	d.wakeAt(long)
	return !d.Now.Before(long)
}

func (d *decision) reserveRoom(lacks *need) {
	firm := d.hasWaitedLong()
	for _, pod := range d.moving() {
		placeholder := d.placeholder(placeholderName(d.Removal, pod))
		switch {
		case placeholder == nil:
			d.Create = append(d.Create, d.placeholderFor(pod, firm))
		case useless(d.Cluster, placeholder):
		case d.misjudgesQueue(placeholder, firm):
			d.Drop = append(d.Drop, placeholder) // The next step makes another.
			lacks.pods = append(lacks.pods, pod)
			continue
		case host(d.Cluster, placeholder) != nil:
			continue
		case unschedulable(placeholder) && !d.CanGrowFor(placeholder, d.node):
			// The scheduler may not have tried a node that has only just joined.
			lacks.stuck = lacks.stuck || len(d.Place([]*corev1.Pod{placeholder})) == 0
		}
		if firm && placeholder != nil && isPassedOver(placeholder) && !useless(d.Cluster, placeholder) {
			d.Drop = append(d.Drop, placeholder) // A pod's priority cannot change, so the next step makes another.
		}
		lacks.pods = append(lacks.pods, pod)
	}
}

func isPassedOver(placeholder *corev1.Pod) bool {
	return unschedulable(placeholder) && placeholder.Spec.PriorityClassName == names.PlaceholderClass
}

// avoidsQueue reports whether room is sought off the queued nodes, from which a pod would have to move again.
// Room there is better than none.
func (d *decision) avoidsQueue(firm bool) bool {
	return !firm && !d.urgent() && d.provider.limit() == "" && slices.ContainsFunc(d.Nodes, drainplan.IsQueued)
}

// misjudgesQueue reports whether the queue, or the chance of a new node, has changed since the placeholder was made.
func (d *decision) misjudgesQueue(placeholder *corev1.Pod, firm bool) bool {
	if node := host(d.Cluster, placeholder); node != nil {
		return drainplan.IsQueued(node) && d.avoidsQueue(firm)
	}
	return metav1.HasAnnotation(placeholder.ObjectMeta, avoidsQueueAnnotation) && d.provider.limit() != ""
}
