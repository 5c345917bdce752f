package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// checkNodes takes the groups from what the removal controller has read in AWS, and so needs no credentials.
func (d *Doctor) checkNodes(ctx context.Context, cluster *fleet.Cluster, live *kube.Cluster) {
	if !cluster.Autoscaled() {
		return
	}
	c := d.check("groups and pools", cluster)
	state, err := drainplan.LoadState(ctx, live)
	switch {
	case cluster.Drain.Controller.Replicas == 0:
		c.skip("it is the removal controller that reads them, and it is off")
		return
	case c.isMissing(err):
		c.fail(fmt.Sprintf("kubectl --context %s -n %s logs deployment/%s", cluster.Name, names.RemovalNamespace, names.Removal), "the removal controller has not read them yet")
	}
	if err != nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(cluster.NodeGroups)) {
		d.judgeGroup(c, cluster, name, slices.DeleteFunc(slices.Clone(state.Groups), func(group *drainplan.Group) bool { return group.Name != name }))
	}
	for _, name := range slices.Sorted(maps.Keys(cluster.NodePools)) {
		d.checkPool(ctx, c, cluster, live, name)
	}
	c.pass("%s and %s are as the CUE says", diag.Count(len(cluster.NodeGroups), "group"), diag.Count(len(cluster.NodePools), "pool"))

	c = d.check("nodes", cluster)
	var nodes corev1.NodeList
	if err := live.List(ctx, &nodes); err != nil {
		c.skip("%v", err)
	}
	differing := map[string]bool{}
	for _, node := range nodes.Items {
		home := state.HomeOf(node.Spec.ProviderID)
		if difference := differenceOf(cluster, home, &node); difference != "" && !differing[home] {
			differing[home] = true
			c.fail(fmt.Sprintf("correct the CUE at %s, or bring %s up to date and run bowsprit drain --context %s %s", cluster.Pos, home, cluster.Name, node.Name),
				"%s, of %s, %s", node.Name, home, difference)
		}
	}
	c.pass("of %s, none differs from its group or pool", diag.Count(len(nodes.Items), "node"))
}

// judgeGroup takes every Auto Scaling group that has the name, since there may be one for each zone.
func (d *Doctor) judgeGroup(c *check, cluster *fleet.Cluster, name string, found []*drainplan.Group) {
	wanted, fix := cluster.NodeGroups[name], "make it as generated/aws/"+cluster.Name+"/node-groups.yaml says"
	if cluster.AWS != nil && cluster.AWS.Makes("nodeGroups") {
		fix = applyModule
	}
	if len(found) == 0 {
		c.fail(fix, "the group %s does not exist, or lacks the tags by which the autoscaler finds it", name)
	}
	for _, group := range found {
		switch lack := lacking(wanted.Labels, wanted.Taints, group.Labels, group.Taints); {
		case group.WrongTag != "":
			c.fail(fix, "the group %s is tagged %s, and IAM lets it be scaled only with the value %q", name, group.WrongTag, names.OwnedTagValue)
		case lack != "":
			c.fail(fix, "the tags of the group %s do not tell the autoscaler of %s", name, lack)
		case len(found) == 1 && (group.Min != int(wanted.Min) || group.Max != int(wanted.Max)):
			c.fail(fix, "the group %s may have %d to %d nodes, and the CUE says %d to %d", name, group.Min, group.Max, wanted.Min, wanted.Max)
		}
	}
}

func (d *Doctor) checkPool(ctx context.Context, c *check, cluster *fleet.Cluster, live *kube.Cluster, name string) {
	var pool struct {
		Status struct{ Conditions []metav1.Condition }
	}
	if c.isMissing(live.ReadCustom(ctx, "karpenter.sh/v1", "NodePool", client.ObjectKey{Name: name}, &pool)) {
		c.fail(d.sync(cluster), "the pool %s does not exist", name)
	}
	for _, condition := range pool.Status.Conditions {
		if condition.Type == "Ready" && condition.Status != metav1.ConditionTrue {
			c.fail(fmt.Sprintf("kubectl --context %s describe nodepool %s, and its node class", cluster.Name, name), "the pool %s is not ready: %s", name, condition.Message)
		}
	}
}

// lacking names the first label or taint that is wanted and not there, or returns "".
func lacking(wantedLabels map[string]string, wantedTaints []fleet.Taint, labels map[string]string, taints []corev1.Taint) string {
	for _, key := range slices.Sorted(maps.Keys(wantedLabels)) {
		if value, ok := labels[key]; !ok || value != wantedLabels[key] {
			return "the label " + key + "=" + wantedLabels[key]
		}
	}
	for _, wanted := range wantedTaints {
		if !slices.ContainsFunc(taints, func(t corev1.Taint) bool { return fleet.Taint{Key: t.Key, Value: t.Value, Effect: t.Effect} == wanted }) {
			return "the taint " + wanted.Key
		}
	}
	return ""
}

// differenceOf says how a node is not what jobs were checked against, or returns "".
func differenceOf(cluster *fleet.Cluster, home string, node *corev1.Node) string {
	group, pool := cluster.NodeGroups[home], cluster.NodePools[home]
	labels, taints, types := group.Labels, group.Taints, group.InstanceTypes
	if _, isPool := cluster.NodePools[home]; isPool {
		labels, taints, types = pool.Labels, pool.Taints, pool.InstanceTypes
	}
	if lack := lacking(labels, taints, node.Labels, node.Spec.Taints); lack != "" {
		return "lacks " + lack
	}
	if its := node.Labels[corev1.LabelInstanceTypeStable]; its != "" && len(types) > 0 && !slices.Contains(types, its) {
		return fmt.Sprintf("is of the type %s, and not %s", its, strings.Join(types, " or "))
	}
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage} {
		// The CUE's sizes are estimates, and a job that needs the last twentieth of a node is rare.
		has, reported := node.Status.Allocatable[name]
		if assumed := group.Allocatable.List()[name]; reported && has.AsApproximateFloat64() < 0.95*assumed.AsApproximateFloat64() {
			return fmt.Sprintf("has %s of %s for pods, and jobs are checked against %s", &has, name, &assumed)
		}
	}
	return ""
}
