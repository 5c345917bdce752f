package decide

import (
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// Then returns the node with its next version, which was seen at a time. It keeps what that version no longer
// shows: once a kubelet has gone silent, the control plane overwrites its last words.
func (n Node) Then(next *corev1.Node, seen time.Time) Node {
	later := Node{Node: next, DownAt: n.DownAt, ShutdownAt: n.ShutdownAt, RebootedAt: n.RebootedAt}
	rebooted := n.Node != nil && n.Status.NodeInfo.BootID != "" && n.Status.NodeInfo.BootID != next.Status.NodeInfo.BootID
	if rebooted {
		later.RebootedAt = seen
	}
	if rebooted || n.notReady() {
		later.DownAt = seen
	}
	switch ready := drainplan.ReadyCondition(next); {
	case ready.Status == corev1.ConditionTrue:
		later.ShutdownAt = time.Time{}
	case later.ShutdownAt.IsZero() && strings.Contains(ready.Message, "node is shutting down"):
		later.ShutdownAt = ready.LastHeartbeatTime.Time
	}
	return later
}

func (n Node) readyIs(status corev1.ConditionStatus) bool {
	return n.Node != nil && drainplan.ReadyCondition(n.Node).Status == status
}

func (n Node) unreachable() bool { return n.readyIs(corev1.ConditionUnknown) }

func (n Node) notReady() bool { return n.unreachable() || n.readyIs(corev1.ConditionFalse) }

func (n Node) wasDownSince(t time.Time) bool { return n.Gone || n.notReady() || n.DownAt.After(t) }

// node returns the latest Node of the pod's node's name. It is known if it was ever seen.
func (p Pod) node() (node Node, known bool) {
	if len(p.Nodes) == 0 {
		return Node{}, false
	}
	node = p.Nodes[len(p.Nodes)-1]
	return node, node.UID != ""
}

// OnSpot reports whether the pod's node is known to be a spot instance.
func (p Pod) OnSpot() bool {
	node, known := p.node()
	return known && placement.IsSpot(node.Labels)
}

// sawReboot reports whether the node has rebooted under the pod. The kubelet may never say so: after a power cut, the
// runtime can take a container that had begun for one that has yet to, and the pod then stays Pending.
func (p Pod) sawReboot() bool {
	node, _ := p.node()
	return p.Status.StartTime != nil && p.Status.StartTime.Add(watchLag).Before(node.RebootedAt)
}

// nodeDeath is when no container can run on the pod's node any longer, if that is certain. A node that is merely
// unreachable may still run them.
func (s Snapshot) nodeDeath(pod Pod) (at time.Time, certain bool) {
	switch node, known := pod.node(); {
	case known && node.Gone:
		return node.GoneAt, true
	case pod.sawReboot():
		return node.RebootedAt, true
	case !node.ShutdownAt.IsZero() && s.Policy.ShutdownGrace > 0:
		return node.ShutdownAt.Add(s.Policy.ShutdownGrace), true
	}
	return time.Time{}, false
}

func (s Snapshot) diedWithNode(pod Pod) bool {
	at, certain := s.nodeDeath(pod)
	return certain && !s.Now.Before(at)
}

// Troubled is false of nearly every pod, and true of each for which Next could have a step.
func (p Pod) Troubled() bool {
	node, _ := p.node()
	leaving := p.Gone || p.DeletionTimestamp != nil
	broken := p.Status.Phase == corev1.PodFailed || p.Status.Phase == corev1.PodUnknown || exitedWith(tests(p), killed) || outOfMemory(p)
	return leaving || broken || requestOf(p) != "" || node.Gone || !node.ShutdownAt.IsZero() || p.sawReboot()
}
