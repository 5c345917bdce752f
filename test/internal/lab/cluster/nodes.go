package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
)

// BrokenLabel has kwok leave a node and its pods alone.
const BrokenLabel = "lab.bowsprit.dev/broken"

// TakeOverKubelet leaves a node Ready, and its pods' statuses to the caller.
func (c *Cluster) TakeOverKubelet(ctx context.Context, name string) error {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
	return c.Client.Patch(ctx, node, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"labels":{%q:"true"}}}`, BrokenLabel)))
}

// BreakNode kills a node's kubelet: its pods neither start nor end. It returns when the control
// plane has tainted the node as unreachable, without waiting for its heartbeats to be missed.
func (c *Cluster) BreakNode(ctx context.Context, name string) error {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
	if err := c.TakeOverKubelet(ctx, name); err != nil {
		return err
	}
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: corev1.NamespaceNodeLease, Name: name}}
	unknown := client.RawPatch(types.StrategicMergePatchType, []byte(`{"status":{"conditions":[{"type":"Ready","status":"Unknown","reason":"NodeStatusUnknown"}]}}`))
	return wait.For(ctx, name+" to be tainted", func() error {
		if err := errors.Join(client.IgnoreNotFound(c.Client.Delete(ctx, lease)), c.Client.Status().Patch(ctx, node, unknown)); err != nil {
			return err
		}
		if !slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool {
			return t.Key == corev1.TaintNodeUnreachable && t.Effect == corev1.TaintEffectNoExecute
		}) {
			return fmt.Errorf("its taints are %v", node.Spec.Taints)
		}
		return nil
	})
}
