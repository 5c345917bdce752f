package drainplan

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Group is an Auto Scaling group with the cluster's tags.
type Group struct {
	// Name is the group's name in the workspace, which several may share. ID is its name in AWS.
	ID      string `json:"id"`
	Name    string `json:"name"`
	Min     int    `json:"min"`
	Max     int    `json:"max"`
	Desired int    `json:"desired"`
	// Labels and Taints are those that the autoscaler expects of a new node.
	Labels map[string]string `json:"labels,omitempty"`
	Taints []corev1.Taint    `json:"taints,omitempty"`
	// Instances has the state of each, by ID.
	Instances map[string]Lifecycle `json:"instances,omitempty"`
	// WrongTag is the cluster's tag with its value, if that is not names.OwnedTagValue.
	WrongTag string `json:"wrongTag,omitempty"`
}

// Live counts the instances that run or are starting. AWS holds it to Desired.
func (g *Group) Live() (count int) {
	for _, state := range g.Instances {
		if state == InService || strings.HasPrefix(string(state), "Pending") {
			count++
		}
	}
	return count
}

// Lifecycle is an instance's state in its group, such as "InService" or "Terminating:Wait".
type Lifecycle string

// InService is the state of an instance that counts towards its group's capacity.
const InService Lifecycle = "InService"

// Ending reports whether the instance is on its way out.
func (l Lifecycle) Ending() bool { return strings.HasPrefix(string(l), "Terminat") }

// InstanceID returns the instance of a provider ID, aws:///<zone>/<instance>, or "".
func InstanceID(providerID string) string {
	if id := path.Base(providerID); strings.HasPrefix(providerID, "aws://") && strings.HasPrefix(id, "i-") {
		return id
	}
	return ""
}

// GroupOf returns nil for an instance of no group.
func (s State) GroupOf(providerID string) (*Group, Lifecycle) {
	id := InstanceID(providerID)
	for _, group := range s.Groups {
		if state, ok := group.Instances[id]; ok {
			return group, state
		}
	}
	return nil, ""
}

// Minimum is the fewest Ready nodes that the group should have.
func (s State) Minimum(group *Group) int {
	return min(max(group.Min, int(s.Config.NodeGroups[group.Name].Min)), group.Max)
}

func (s State) checkInGroup(node *corev1.Node) *Refusal {
	group, _ := s.GroupOf(node.Spec.ProviderID)
	if group == nil {
		return &Refusal{reasonNotInGroup, fmt.Sprintf("the node's instance (provider ID %q) is in none of this cluster's Auto Scaling groups", node.Spec.ProviderID)}
	}
	policy, declared := s.Config.NodeGroups[group.Name]
	if !declared {
		return &Refusal{reasonNotInGroup, fmt.Sprintf("the node's group %s is not among the cluster's nodeGroups; add it there, or tag it %s with its name there", group.Name, names.GroupTag)}
	}
	if refusal := CheckPolicy("the group "+group.Name, policy, node); refusal != nil || group.WrongTag == "" {
		return refusal
	}
	return &Refusal{ReasonNotOwned, fmt.Sprintf("the group %s is tagged %s, so AWS would deny the termination; give that tag the value %q", group.Name, group.WrongTag, names.OwnedTagValue)}
}

// Members returns the group's nodes, without those that AWS or the autoscaler is taking away.
func (c *Cluster) Members(group *Group) []*corev1.Node {
	var members []*corev1.Node
	for _, node := range c.Nodes {
		if state, ok := group.Instances[InstanceID(node.Spec.ProviderID)]; ok && !state.Ending() && !AutoscalerIsRemoving(node) {
			members = append(members, node)
		}
	}
	return members
}

// startingTime is how long a node that has joined may take to become Ready.
const startingTime = 10 * time.Minute

// CanGrow reports whether the group is below its maximum, or has a node on its way.
func (c *Cluster) CanGrow(group *Group) bool {
	settled := 0
	for _, node := range c.Members(group) {
		if Ready(node) || ReadyCondition(node).Status == corev1.ConditionUnknown || c.Now.Sub(node.CreationTimestamp.Time) > startingTime {
			settled++
		}
	}
	return group.Desired < group.Max || settled < group.Desired
}

// Shortfall returns how many more Ready nodes the group needs before the node can go. Nodes whose
// removal started later still count: their own removals answer for them.
func (c *Cluster) Shortfall(group *Group, node *corev1.Node, started time.Time) int {
	underway := c.Underway()
	left := 0
	for _, other := range c.Members(group) {
		removal := underway[other.Spec.ProviderID]
		outlastsNode := removal == nil || goesAfter(removal, node.Name, started)
		if other.Name != node.Name && Ready(other) && outlastsNode {
			left++
		}
	}
	return max(0, c.Minimum(group)-left)
}

func goesAfter(removal *v1alpha1.NodeRemoval, name string, started time.Time) bool {
	imminent := removal.Status.TerminationRequestedAt != nil || removal.Spec.Source == v1alpha1.SourceSpotInterruption
	startedLater := cmp.Or(removal.Status.StartedAt.Compare(started), cmp.Compare(removal.Name, name)) > 0
	return startedLater && !imminent
}
