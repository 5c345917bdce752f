package revival

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	authv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
)

// oneNode is a cluster in which the watch may see one version of a Node, and a read another.
type oneNode struct {
	coreclient.NodeInterface
	watched, live corev1.Node
	err           error
	events        *watch.FakeWatcher
	requests      int
}

func (n *oneNode) List(context.Context, metav1.ListOptions) (*corev1.NodeList, error) {
	n.requests++
	return &corev1.NodeList{Items: []corev1.Node{n.watched}}, nil
}

func (n *oneNode) Watch(_ context.Context, options metav1.ListOptions) (watch.Interface, error) {
	n.requests++
	if options.SendInitialEvents != nil {
		return nil, errors.New("this server cannot stream a list")
	}
	n.events = watch.NewFake()
	return n.events, nil
}

func (n *oneNode) Get(context.Context, string, metav1.GetOptions) (*corev1.Node, error) {
	n.requests++
	return &n.live, n.err
}

// rights allows every verb that it is not told to deny.
type rights struct{ deniedUntil map[string]time.Time }

func (r rights) Create(_ context.Context, review *authv1.SelfSubjectAccessReview, _ metav1.CreateOptions) (*authv1.SelfSubjectAccessReview, error) {
	review.Status.Allowed = time.Now().After(r.deniedUntil[review.Spec.ResourceAttributes.Verb])
	return review, nil
}

var (
	healthyNode = corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node", UID: "first"}}
	endingNode  = corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node", UID: "first", DeletionTimestamp: &metav1.Time{Time: time.Unix(0, 0)}}}
)

// gateOverNode returns a replica that has seen the job's pod being deleted, and the jobs that Nodes' changes have queued.
func gateOverNode(t *testing.T, nodes *oneNode, access rights) (gate *Controller, queued *[]string) {
	pod := *healthyPod.DeepCopy()
	pod.Spec.NodeName, pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = "node", new(metav1.NewTime(time.Now().Add(time.Hour))), new(int64(3600))
	gate, build := gateOver(t, &onePod{watched: pod, live: pod})
	queued = new([]string)
	build.nodes = build.newNodes(t.Context(), nodes, access, func(job string) { *queued = append(*queued, job) })
	go build.nodes.Run(t.Context())
	synctest.Wait()
	return gate, queued
}

func TestGateReadsTheNodeBeforeItAllows(t *testing.T) {
	namesake := corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node", UID: "second", CreationTimestamp: metav1.Now()}} // A bubble's clock is years behind.
	another := corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "another"}}
	notFound := apierrors.NewNotFound(corev1.Resource("nodes"), "node")
	for name, c := range map[string]struct {
		nodes oneNode
		want  string
	}{
		"a healthy node":          {oneNode{watched: healthyNode, live: healthyNode}, "allowed"},
		"the watch has its end":   {oneNode{watched: endingNode, live: healthyNode}, "refused"},
		"the watch is behind":     {oneNode{watched: healthyNode, live: endingNode}, "refused"},
		"it has gone meanwhile":   {oneNode{watched: healthyNode, err: notFound}, "refused"},
		"its name has been taken": {oneNode{watched: healthyNode, live: namesake}, "refused"},
		"it went before we began": {oneNode{watched: another, err: notFound}, "refused"},
		"too new for the watch":   {oneNode{watched: another, live: healthyNode}, "allowed"},
		"the read fails":          {oneNode{watched: healthyNode, err: errors.New("broken")}, "allowed"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				gate, _ := gateOverNode(t, &c.nodes, rights{})
				expectDecision(t, gate, failing(t), c.want)
			})
		})
	}
}

func TestNodesEndQueuesItsDeletedPods(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		nodes := &oneNode{watched: healthyNode}
		_, queued := gateOverNode(t, nodes, rights{})
		for _, heartbeat := range []corev1.Node{healthyNode, endingNode, endingNode} {
			nodes.events.Modify(&heartbeat)
		}
		nodes.events.Delete(endingNode.DeepCopy())
		synctest.Wait()
		if !slices.Equal(*queued, []string{"job", "job"}) {
			t.Errorf("want the job queued as the node begins to end and as it goes; got %q", *queued)
		}
	})
}

func TestNodesAreLeftAloneUntilEveryRightIsGranted(t *testing.T) {
	for _, verb := range []string{"get", "list", "watch"} {
		t.Run(verb, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				nodes := &oneNode{watched: endingNode, live: endingNode}
				gate, _ := gateOverNode(t, nodes, rights{map[string]time.Time{verb: time.Now().Add(time.Minute)}})
				expectDecision(t, gate, failing(t), "allowed")
				if nodes.requests != 0 {
					t.Errorf("it made %d requests that would be refused", nodes.requests)
				}
				time.Sleep(90 * time.Second)
				expectDecision(t, gate, failing(t), "refused")
			})
		})
	}
}
