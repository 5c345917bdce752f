package observe

import (
	"context"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	authclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/decide"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// Nodes watches the Nodes of one cluster, while it has the right to.
type Nodes struct {
	access   *nodeAccess
	informer cache.Controller

	mu     sync.Mutex
	byName map[string][]decide.Node
}

// NewNodes calls ending with the name of each Node that begins to end, goes down, comes up or goes, and readable when it
// first learns whether it may read Nodes, and whenever that changes.
func NewNodes(client coreclient.NodeInterface, reviews authclient.SelfSubjectAccessReviewInterface, ending func(name string), readable func(bool)) *Nodes {
	n := &Nodes{access: &nodeAccess{nodes: client, reviews: reviews, changed: readable}, byName: map[string][]decide.Node{}}
	_, n.informer = source[*corev1.Node, *corev1.NodeList]{
		client: n.access, example: &corev1.Node{}, slim: slimNode, reached: func(error) {},
		changed: func(node *corev1.Node, gone bool) {
			if news := n.note(node, gone, time.Now()); news {
				ending(node.Name)
			}
		},
	}.informer()
	return n
}

// Run watches until ctx ends.
func (n *Nodes) Run(ctx context.Context) {
	go wait.UntilWithContext(ctx, n.forget, time.Minute)
	n.informer.RunWithContext(ctx)
}

// note reports whether anything has changed that a pod is judged by.
func (n *Nodes) note(node *corev1.Node, gone bool, now time.Time) (news bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	before := n.byName[node.Name]
	history := withNode(before, node, now)
	n.byName[node.Name] = history
	latest := &history[len(history)-1]
	if gone {
		latest.Gone, latest.GoneAt = true, now
	}
	if len(before) == 0 {
		return gone || plightOf(*latest).ending || plightOf(*latest).shuttingDown
	}
	return gone || plightOf(before[len(before)-1]) != plightOf(*latest)
}

type plight struct {
	ending, shuttingDown bool
	ready                corev1.ConditionStatus
	boot                 string
}

func plightOf(node decide.Node) plight {
	_, ending := node.Ending()
	return plight{ending, !node.ShutdownAt.IsZero(), drainplan.ReadyCondition(node.Node).Status, node.Status.NodeInfo.BootID}
}

// withNode returns a new history that ends with the node.
func withNode(history []decide.Node, node *corev1.Node, now time.Time) []decide.Node {
	same := func(other decide.Node) bool { return other.UID == node.UID }
	var earlier decide.Node
	if i := slices.IndexFunc(history, same); i >= 0 {
		earlier = history[i]
	}
	return append(slices.DeleteFunc(nodesGone(history), same), earlier.Then(node, now))
}

func nodesGone(history []decide.Node) []decide.Node {
	history = slices.Clone(history)
	for i := range history {
		history[i].Gone = true
	}
	return history
}

func (n *Nodes) forget(context.Context) {
	n.mu.Lock()
	defer n.mu.Unlock()
	forgetOldest(n.byName, func(node decide.Node) bool { return !node.Gone || time.Since(node.GoneAt) < memory })
}

// Cached returns the Nodes that have had a name, oldest first. It returns none without the right to read them.
func (n *Nodes) Cached(name string) []decide.Node {
	if n.access.denied() {
		return nil
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.byName[name]
}

// Fresh is Cached, brought up to date from the API server. With an error, it is Cached as it stands.
func (n *Nodes) Fresh(ctx context.Context, name string) ([]decide.Node, error) {
	if n.access.denied() {
		return nil, nil
	}
	live, err := n.access.nodes.Get(ctx, name, metav1.GetOptions{})
	history := n.Cached(name)
	switch {
	case apierrors.IsForbidden(err):
		return history, nil // The watch reports that, when it next connects.
	case apierrors.IsNotFound(err) && len(history) == 0:
		return []decide.Node{{Node: &corev1.Node{}, Gone: true}}, nil
	case apierrors.IsNotFound(err):
		return nodesGone(history), nil
	case err != nil:
		return history, err
	case slices.ContainsFunc(history, func(node decide.Node) bool { return node.UID == live.UID && node.Gone }):
		return history, nil // The watch is ahead.
	}
	return withNode(history, live, time.Now()), nil
}

func slimNode(node *corev1.Node) *corev1.Node {
	slim := &corev1.Node{ObjectMeta: metav1.ObjectMeta{
		Name: node.Name, UID: node.UID, ResourceVersion: node.ResourceVersion,
		CreationTimestamp: node.CreationTimestamp, DeletionTimestamp: node.DeletionTimestamp,
		Labels: only(node.Labels, names.PoolLabel, placement.PoolLabel, placement.ManagedLabel, placement.SelfManagedLabel),
	}}
	slim.Spec.Unschedulable = node.Spec.Unschedulable
	slim.Status.Conditions = []corev1.NodeCondition{drainplan.ReadyCondition(node)}
	slim.Status.NodeInfo.BootID = node.Status.NodeInfo.BootID
	for _, taint := range node.Spec.Taints {
		if taint.Key == names.AutoscalerTaint {
			slim.Spec.Taints = append(slim.Spec.Taints, taint)
		}
	}
	return slim
}
