package drainlab

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/sqs"
)

// SpotFirstJob is a file for Add. Its periodic "spot-first" is otherwise like NewJob's.
var SpotFirstJob = map[string]string{"jobs/example/lab/spot.cue": `package jobs
periodics: "spot-first": {interval: "24h", command: ["make"], size: "large", capacity: "spot-first"}`}

// AddSpot gives the group a second Auto Scaling group, of spot nodes, for the same pods. It does not wait for them.
func (g *Group) AddSpot(spec asg.Group) {
	g.t.Helper()
	spec.Labels = map[string]string{groupLabel: g.Name, placement.ManagedLabel: placement.SpotValues[placement.ManagedLabel]}
	spec.Taints = []corev1.Taint{{Key: groupLabel, Value: g.Name, Effect: corev1.TaintEffectNoSchedule}}
	labtest.Must(g.t, g.Build.AddGroup(spec))
}

// Warn gives the node its two minutes. A pool's node has no instance id in the lab, so no notice could name it.
func (g *Group) Warn(node *corev1.Node) {
	g.t.Helper()
	if g.IsPool {
		g.Remove(node, v1alpha1.NodeRemovalSpec{Source: v1alpha1.SourceSpotInterruption, Deadline: new(metav1.NewTime(time.Now().Add(2 * time.Minute)))})
	} else {
		g.Lab.SQS.Send(operator.QueueURL, sqs.SpotWarning(drainplan.InstanceID(node.Spec.ProviderID), time.Now()))
	}
}

// Reclaim takes the node's instance away. In a pool, it leaves what Karpenter does once it finds an instance gone.
func (g *Group) Reclaim(ctx context.Context, node *corev1.Node) error {
	if !g.IsPool {
		return g.Lab.AutoScaling.Reclaim(drainplan.InstanceID(node.Spec.ProviderID))
	}
	c := g.Build.Client
	return errors.Join(
		client.IgnoreNotFound(c.Patch(ctx, node.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`)))),
		client.IgnoreNotFound(c.Delete(ctx, node.DeepCopy())), client.IgnoreNotFound(c.Delete(ctx, ClaimOf(node))))
}
