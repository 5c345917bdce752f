package fleet

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// checkSelectors warns of a program of ours that may find no node on a build cluster.
func (c *Cluster) checkSelectors(report diag.Reporter) {
	where := c.SourceNoun()
	// Karpenter cannot run on its own nodes, so beside it there are nodes that may be in no group of ours.
	hasOtherNodes := len(c.NodeGroups) == 0 && c.Karpenter.Mode != KarpenterAuto
	hasNodeFor := func(selector map[string]string) bool {
		return hasOtherNodes || c.hasGroupFor(selector) || c.hasPoolFor(selector)
	}
	if c.RunsAutoscaler() && !hasNodeFor(c.Autoscaler.NodeSelector) {
		report.Warnf(c.Pos, "autoscaler.nodeSelector", "no %s has these labels, so the autoscaler may never start", where)
	}
	if !hasNodeFor(c.Drain.Controller.NodeSelector) {
		report.Warnf(c.Pos, "drain.controller.nodeSelector", "no %s has these labels, so the removal controller may never start", where)
	}
	if c.Karpenter != nil && c.Karpenter.Mode == KarpenterRendered {
		c.checkKarpentersNodes(report)
	}
}

// checkKarpentersNodes takes a cluster without groups to have nodes that the CUE does not tell of.
func (c *Cluster) checkKarpentersNodes(report diag.Reporter) {
	k := c.Karpenter
	var suitable, least int32
	for _, group := range c.NodeGroups {
		if group.suits(k.NodeSelector, k.AllTolerations()) {
			suitable++
			least += group.Min
		}
	}
	switch {
	case len(writtenLabels(k.NodeSelector)) > 0 && c.hasPoolFor(k.NodeSelector) && !c.hasGroupFor(k.NodeSelector):
		report.Warnf(c.Pos, "karpenter.nodeSelector", "only a pool has these labels, and Karpenter does not run on its own nodes, so it may never start")
	case len(c.NodeGroups) == 0 || k.Replicas == 0:
	case suitable == 0:
		report.Warnf(c.Pos, "karpenter", "no node group suits its nodeSelector and tolerations, so Karpenter may never start")
	case least < k.Replicas:
		report.Warnf(c.Pos, "karpenter.replicas", "each of the %d needs a node of its own, and the groups that suit it have a min of %d in all; raise a min", k.Replicas, least)
	}
}

func (g *NodeGroup) suits(selector map[string]string, tolerations []corev1.Toleration) bool {
	return labels.SelectorFromValidatedSet(writtenLabels(selector)).Matches(labels.Set(g.Labels)) && Untolerated(tolerations, g.Taints) == ""
}

// Untolerated returns the key of a taint that keeps a pod off, if there is one.
func Untolerated(tolerations []corev1.Toleration, taints []Taint) string {
	for _, taint := range taints {
		if taint.Effect != corev1.TaintEffectPreferNoSchedule && !slices.ContainsFunc(tolerations, func(t corev1.Toleration) bool {
			return t.ToleratesTaint(logr.Discard(), &corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect}, true)
		}) {
			return taint.Key
		}
	}
	return ""
}

// writtenLabels passes over the labels that Kubernetes and EKS put on nodes by themselves.
func writtenLabels(selector map[string]string) map[string]string {
	written := maps.Clone(selector)
	maps.DeleteFunc(written, func(key, _ string) bool {
		return strings.Contains(key, "kubernetes.io/") || strings.Contains(key, "amazonaws.com/")
	})
	return written
}

func (c *Cluster) hasGroupFor(selector map[string]string) bool {
	wanted := labels.SelectorFromValidatedSet(writtenLabels(selector))
	return slices.ContainsFunc(slices.Collect(maps.Values(c.NodeGroups)), func(group NodeGroup) bool {
		return wanted.Matches(labels.Set(group.Labels))
	})
}

func (c *Cluster) hasPoolFor(selector map[string]string) bool {
	wanted := writtenLabels(selector)
	maps.DeleteFunc(wanted, func(key, _ string) bool { return isKarpenterLabel(key) && key != names.PoolLabel })
	for name, pool := range c.NodePools {
		if labels.SelectorFromValidatedSet(wanted).Matches(labels.Merge(pool.Labels, labels.Set{names.PoolLabel: name})) {
			return true
		}
	}
	return false
}
