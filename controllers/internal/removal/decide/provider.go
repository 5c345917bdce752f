package decide

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// provider is all that differs between a node of Auto Scaling and one of Karpenter. Only the
// first three methods may be called for an instance that it does not list.
type provider interface {
	// lists reports whether the instance is in a group or pool.
	lists() bool
	// isEnding reports whether its termination has begun, at anyone's request.
	isEnding() bool
	// endsAtOnce reports whether a termination stops the node's pods without draining them.
	endsAtOnce() bool

	// home reads as "the group spot".
	home() string
	// limit says why no node can be added, and is "" if one can.
	limit() string
	// dueAt is when the removal must start, since the provider will end the node. It may be zero.
	dueAt() time.Time
	// keepOff bars a placeholder from nodes that are queued or cordoned, in a way that still brings a new one.
	keepOff(placeholder *corev1.Pod, leaving func(*corev1.Node) bool)
	// reserveMinimum adds to lacks the nodes that must come before this one goes.
	reserveMinimum(lacks *need)
	// terminate is the last stage.
	terminate() bool
	// awaitAnswer holds while it is unknown whether a request to terminate was taken.
	awaitAnswer() bool
}

// chooseProvider also names the group or pool in the status, which outlasts the node.
func (d *decision) chooseProvider() {
	id := d.Status.ProviderID
	if home := d.HomeOf(id); home != "" {
		d.Status.NodeGroup = home
	}
	_, isPool := d.Config.NodePools[d.Status.NodeGroup]
	pool, claim := d.PoolOf(id)
	if d.node != nil {
		isPool = drainplan.IsKarpenters(d.node)
	}
	if isPool {
		d.provider = karpenter{d, pool, claim}
		d.Trouble = nil // Nothing is asked of AWS.
		return
	}
	group, lifecycle := d.GroupOf(id)
	d.provider = autoScaling{d, group, lifecycle}
}

func (d *decision) instance() string { return instanceName(d.Status.ProviderID) }

func instanceName(providerID string) string {
	return cmp.Or(drainplan.InstanceID(providerID), "the instance")
}
