package karpenter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Pools returns every pool with its claims, by name. Nothing in them may be changed.
func Pools(ctx context.Context, reader client.Reader) ([]*drainplan.Pool, error) {
	var nodePools NodePoolList
	var claims NodeClaimList
	if err := errors.Join(reader.List(ctx, &nodePools, client.UnsafeDisableDeepCopy), reader.List(ctx, &claims, client.UnsafeDisableDeepCopy)); err != nil {
		return nil, fmt.Errorf("reading Karpenter's pools: %w", err)
	}
	pools := map[string]*drainplan.Pool{}
	named := func(name string) *drainplan.Pool {
		if pools[name] == nil {
			pools[name] = &drainplan.Pool{Name: name, Claims: map[string]*drainplan.Claim{}}
		}
		return pools[name]
	}
	for _, nodePool := range drainplan.Pointers(nodePools.Items) {
		pool, template := named(nodePool.Name), nodePool.Spec.Template
		pool.Exhausted, pool.Fault, pool.Taints = nodePool.exhausted(), nodePool.fault(), template.Spec.Taints
		pool.Labels = map[string]string{names.PoolLabel: nodePool.Name}
		maps.Copy(pool.Labels, template.Labels)
	}
	for _, claim := range drainplan.Pointers(claims.Items) {
		pool := named(claim.Labels[names.PoolLabel]) // A claim outlasts its deleted pool.
		pool.Starting = pool.Starting || claim.isStarting()
		pool.Proven = pool.Proven || claim.IsUpToDate()
		if id := claim.Status.ProviderID; id != "" {
			pool.Claims[id] = claim.Summary()
		}
	}
	var sorted []*drainplan.Pool
	for _, name := range slices.Sorted(maps.Keys(pools)) {
		sorted = append(sorted, pools[name])
	}
	return sorted, nil
}

func (p *NodePool) exhausted() string {
	for _, name := range slices.Sorted(maps.Keys(p.Spec.Limits)) {
		// A limit of none only rules out the types that have the resource, such as GPUs.
		limit, used := p.Spec.Limits[name], p.Status.Resources[name]
		if !used.IsZero() && used.Cmp(limit) >= 0 {
			return fmt.Sprintf("%s: %s", name, &limit)
		}
	}
	return ""
}

func (p *NodePool) fault() string {
	for _, name := range []string{"Ready", "NodeRegistrationHealthy"} {
		if c := meta.FindStatusCondition(p.Status.Conditions, name); c != nil && c.Status == metav1.ConditionFalse {
			return fmt.Sprintf("its condition %s is False (%s)", name, cmp.Or(c.Message, c.Reason))
		}
	}
	return ""
}

// IsUpToDate reports whether the claim has a working node that has not drifted.
func (c *NodeClaim) IsUpToDate() bool {
	return c.DeletionTimestamp == nil && !c.isStarting() && !meta.IsStatusConditionTrue(c.Status.Conditions, "Drifted")
}

func (c *NodeClaim) isStarting() bool {
	return c.DeletionTimestamp == nil && !meta.IsStatusConditionTrue(c.Status.Conditions, "Initialized")
}

// Summary returns what a removal goes by.
func (c *NodeClaim) Summary() *drainplan.Claim {
	claim := &drainplan.Claim{Name: c.Name, UID: c.UID, Created: c.CreationTimestamp.Time, Deleted: c.DeletionTimestamp != nil}
	if lifetime, err := time.ParseDuration(c.Spec.ExpireAfter); err == nil {
		claim.Expires = claim.Created.Add(lifetime)
	}
	if drifted := meta.FindStatusCondition(c.Status.Conditions, "Drifted"); drifted != nil && drifted.Status == metav1.ConditionTrue {
		claim.Drifted = drifted.LastTransitionTime.Time
	}
	return claim
}

// Delete has Karpenter end the claim's instance. It may be repeated.
func Delete(ctx context.Context, writer client.Writer, claim *drainplan.Claim) error {
	err := writer.Delete(ctx, &NodeClaim{ObjectMeta: metav1.ObjectMeta{Name: claim.Name}}, client.Preconditions{UID: &claim.UID})
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting the NodeClaim %s: %w", claim.Name, err)
	}
	return nil
}
