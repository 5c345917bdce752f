package v1alpha1

// DrainConfig is a cluster's drain policy as the generator renders it, with every default applied.
type DrainConfig struct {
	// MaxConcurrent is how many of the cluster's nodes may be in removal at once.
	MaxConcurrent int32 `json:"maxConcurrent"`
	// NodeGroups has each of the cluster's groups. A node of any other is refused.
	NodeGroups map[string]DrainPolicy `json:"nodeGroups"`
	// NodePools has each of the cluster's Karpenter pools. None has a group's name.
	NodePools map[string]DrainPolicy `json:"nodePools,omitempty"`
	// PlaceholderImage is the image of the pods that hold room. Empty stands for Kubernetes' pause image.
	PlaceholderImage string `json:"placeholderImage,omitempty"`
}

// DeadlineAction is what happens to a node that still has pods at the deadline.
type DeadlineAction string

// The actions at the deadline.
const (
	// DeadlineEvict evicts jobs too, or has them restarted if a budget holds them. It honours other pods' budgets.
	DeadlineEvict DeadlineAction = "evict"
	// DeadlineForce also deletes the pods that a budget holds.
	DeadlineForce DeadlineAction = "force"
	// DeadlineStop fails the removal and gives the node back.
	DeadlineStop DeadlineAction = "stop"
)

// CapacityAction is what happens when a node is needed, and the group is at its maximum or the
// surge has timed out.
type CapacityAction string

// The actions without capacity.
const (
	// CapacityWait keeps the node cordoned until there is room.
	CapacityWait CapacityAction = "wait"
	// CapacityProceed removes the node, and lets the group replace it afterwards.
	CapacityProceed CapacityAction = "proceed"
	// CapacityStop fails the removal and gives the node back.
	CapacityStop CapacityAction = "stop"
)
