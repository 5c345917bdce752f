package drainplan

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Pool is a Karpenter NodePool. It has limits, but no minimum and no desired size.
type Pool struct {
	Name string `json:"name"`
	// Exhausted reads as "cpu: 64" when the pool has reached that limit.
	Exhausted string `json:"exhausted,omitempty"`
	// Starting means that a node is on its way.
	Starting bool `json:"starting,omitempty"`
	// Fault is Karpenter's word on why the pool can make no working node, if it cannot.
	Fault string `json:"-"`
	// Proven means that a node of the pool's present settings works.
	Proven bool `json:"-"`
	// Labels and Taints are those of a new node.
	Labels map[string]string `json:"labels,omitempty"`
	Taints []corev1.Taint    `json:"taints,omitempty"`
	// Claims has the NodeClaims that have an instance, by provider ID.
	Claims map[string]*Claim `json:"claims,omitempty"`
}

// Claim is a NodeClaim, which stands for one instance. Deleting it has Karpenter end that.
type Claim struct {
	Name    string    `json:"name"`
	UID     types.UID `json:"-"`
	Created time.Time `json:"-"`
	// Expires and Drifted are zero for one that never expires, or has not drifted.
	Expires time.Time `json:"-"`
	Drifted time.Time `json:"-"`
	Deleted bool      `json:"-"`
}

// CanGrow reports whether the pool is within its limits, or has a node on its way.
func (p *Pool) CanGrow() bool { return p.Exhausted == "" || p.Starting }

// IsKarpenters reports whether the node is of a pool.
func IsKarpenters(node *corev1.Node) bool { return node.Labels[names.PoolLabel] != "" }

// PoolOf returns nils for an instance of no pool.
func (s State) PoolOf(providerID string) (*Pool, *Claim) {
	for _, pool := range s.Pools {
		if claim := pool.Claims[providerID]; claim != nil {
			return pool, claim
		}
	}
	return nil, nil
}

func (s State) checkInPool(node *corev1.Node) *Refusal {
	name := node.Labels[names.PoolLabel]
	policy, declared := s.Config.NodePools[name]
	if !declared {
		return &Refusal{reasonNotInGroup, fmt.Sprintf("the node's pool %s is not among the cluster's nodePools; add it there, unless it is built into Auto Mode", name)}
	}
	if pool, _ := s.PoolOf(node.Spec.ProviderID); pool == nil || pool.Name != name {
		return &Refusal{reasonNotInGroup, fmt.Sprintf("no NodeClaim of the pool %s has the node's provider ID, %q", name, node.Spec.ProviderID)}
	}
	return CheckPolicy("the pool "+name, policy, node)
}
