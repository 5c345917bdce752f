package autoscaler

import (
	"context"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// templates has, by group, what a new node is expected to be like. As in the real autoscaler it is a
// copy of a live node, which outlasts that node. Only a group that never had one goes by its tags.
type templates map[string]corev1.Node

// learn copies each group's first open node, with every taint that is not known to be passing.
func (t templates) learn(groups []*group, nodes []corev1.Node, statusTaints []string) {
	for _, g := range groups {
		if i := slices.IndexFunc(nodes, func(node corev1.Node) bool { return isOpen(&node) && g.has(&node) }); i >= 0 {
			t[g.name] = templateOf(&nodes[i], statusTaints)
		}
		if template, known := t[g.name]; known {
			g.template = template
		}
	}
}

func isOpen(node *corev1.Node) bool {
	return drainplan.Ready(node) && !starting(node) && !node.Spec.Unschedulable && !hasTaint(node, toBeDeleted)
}

func templateOf(node *corev1.Node, statusTaints []string) corev1.Node {
	isPassing := func(taint corev1.Taint) bool {
		return slices.Contains(statusTaints, taint.Key) || strings.HasPrefix(taint.Key, "node.kubernetes.io/") ||
			strings.HasPrefix(taint.Key, "status-taint.cluster-autoscaler.kubernetes.io/")
	}
	return corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Labels: maps.Clone(node.Labels)},
		Spec:       corev1.NodeSpec{Taints: slices.DeleteFunc(slices.Clone(node.Spec.Taints), isPassing)},
		Status:     corev1.NodeStatus{Allocatable: node.Status.Allocatable},
	}
}

// flags reads those of the real autoscaler's Deployment, if the cluster has one.
func (a *autoscaler) flags(ctx context.Context) (map[string][]string, error) {
	var deployment appsv1.Deployment
	if err := a.cluster.Cached.Get(ctx, client.ObjectKey{Namespace: metav1.NamespaceSystem, Name: names.Autoscaler}, &deployment); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	values := map[string][]string{}
	for _, arg := range deployment.Spec.Template.Spec.Containers[0].Args {
		name, value, _ := strings.Cut(strings.TrimPrefix(arg, "--"), "=")
		values[name] = append(values[name], value)
	}
	return values, nil
}
