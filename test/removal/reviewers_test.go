package removal

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/removalrequest"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
)

// These are the cases that were raised in the review of the proposal for cluster-autoscaler.

func TestNodeAddedForOneRemovalIsNotTakenForAnother(t *testing.T) {
	g := inParallel(t, "second-mark", 2, 2, 10)
	n1, n3 := g.Nodes[0], g.Nodes[1]
	job := g.RunJob(n1)
	g.Remove(n1, spec{})
	g.Await(n1, v1alpha1.RemovalWaitingForJobs, "JobsRunning")
	added := slices.DeleteFunc(g.Present(), func(n *corev1.Node) bool { return n.UID == n1.UID || n.UID == n3.UID })
	if len(added) != 1 {
		t.Fatalf("%d nodes were added for the first", len(added))
	}
	g.Remove(n3, spec{})
	g.removed(n3, "shrink")
	job.Pass()
	g.removed(n1, "shrink")
	g.untouched(added[0])
	g.settled(2, 2)
	g.neverBelow(2)
}

func TestNoNodeIsAddedWhenPodsFit(t *testing.T) {
	onBoth(t, "fits", 3, noNodeIsAddedWhenPodsFit)
}

func noNodeIsAddedWhenPodsFit(t *testing.T, g group) {
	node := g.Nodes[0]
	apps := []drainlab.App{g.RunApp(node, 8), g.RunApp(node, 8)}
	g.RunApp(g.Nodes[1], 8)
	g.RunApp(g.Nodes[2], 8)
	g.Remove(node, spec{})
	g.removed(node, "shrink")
	for _, app := range apps {
		if pod := app.Pod(); pod.Spec.NodeName == node.Name {
			t.Errorf("%s has not moved", pod.Name)
		}
	}
	g.settled(2, 0)
}

func TestGroupAtItsMinimumGrowsFirst(t *testing.T) {
	g := inParallel(t, "at-minimum", 3, 3, 10)
	g.DelayJoins(never)
	g.Remove(g.Nodes[0], spec{})
	says(t, g.Await(g.Nodes[0], v1alpha1.RemovalSurging, "AwaitingCapacity"), "minimum")
	g.awaitDesired(4)
	g.DelayJoins(0)
	g.removed(g.Nodes[0], "shrink")
	g.settled(3, 1)
	g.neverBelow(3)
}

func (g group) awaitDesired(size int) {
	g.t.Helper()
	labtest.Eventually(g.t, fmt.Sprintf("the group to want %d nodes", size), func() error {
		if desired := g.Desired(); desired != size {
			return fmt.Errorf("it wants %d", desired)
		}
		return nil
	})
}

func TestNodeWithTheControllerAndTheAutoscaler(t *testing.T) {
	g := group{fleet.Existing(t, "on-demand"), t}
	hosts := func() (names []string) {
		var pods corev1.PodList
		must(t, g.Build.Client.List(t.Context(), &pods, client.HasLabels{"app.kubernetes.io/name"}))
		for _, pod := range pods.Items {
			if pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil {
				names = append(names, pod.Spec.NodeName)
			}
		}
		return names
	}
	before := hosts()
	if len(before) != 4 || len(slices.Compact(before)) != 1 {
		t.Fatalf("the autoscaler, Karpenter and both controllers should share a node, and are on %v", before)
	}
	node := g.read(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: before[0]}})
	g.DelayJoins(never)
	g.Remove(node, spec{})
	g.awaitDesired(2)
	// The stand-in would work without its pod. The real autoscaler must stay until its node has come.
	if during := hosts(); !slices.Equal(during, slices.Repeat([]string{node.Name}, 4)) {
		t.Errorf("before the new node came, they were on %v", during)
	}
	g.DelayJoins(0)
	g.removed(node, "shrink")
	labtest.Eventually(t, "all four to run elsewhere", func() error {
		if after := hosts(); len(after) != 4 || slices.Contains(after, node.Name) {
			return fmt.Errorf("they are on %v", after)
		}
		return nil
	})
	g.awaitDesired(1)
}

func TestPodsDoNotWaitForASlowNode(t *testing.T) {
	onBoth(t, "slow", 2, podsDoNotWaitForASlowNode)
}

func podsDoNotWaitForASlowNode(t *testing.T, g group) {
	node := g.Nodes[0]
	app := g.RunApp(node, 12)
	g.RunApp(g.Nodes[1], 12)
	g.DelayJoins(6 * time.Second)
	g.Remove(node, spec{})
	says(t, g.Await(node, v1alpha1.RemovalSurging, "AwaitingCapacity"), app.Name)
	g.removed(node, "shrink")
	successor := app.Pod()
	var created time.Time
	labtest.Eventually(t, "the watches to catch up", func() error {
		lives := g.Lives()
		i := slices.IndexFunc(lives, func(life drainlab.PodLife) bool { return life.Name == successor.Name })
		if nodes := len(g.Joined()); i < 0 || nodes <= len(g.Nodes) {
			return fmt.Errorf("they have seen %d nodes and the pods %+v", nodes, lives)
		}
		created = lives[i].Created
		return nil
	})
	if joined := slices.MaxFunc(g.Joined(), time.Time.Compare); !created.After(joined) {
		t.Errorf("%s was made before its node had joined at %s: %+v", successor.Name, joined, g.Lives())
	}
	g.settled(2, 1)
}

func TestRequesterNeedsNoRightToEditNodes(t *testing.T) {
	onBoth(t, "requester", 1, requesterNeedsNoRightToEditNodes)
}

func requesterNeedsNoRightToEditNodes(t *testing.T, g group) {
	kubeconfig, err := g.Build.KubeconfigAs("someone", "bowsprit:removal-requester")
	must(t, err)
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	must(t, err)
	someone, err := client.New(config, client.Options{Scheme: g.Build.Client.Scheme()})
	must(t, err)
	ctx, node := t.Context(), g.read(g.Nodes[0])

	labtest.Eventually(t, "a forecast", func() error {
		cluster, err := drainplan.Load(ctx, someone)
		if err == nil && cluster.Preview(node)[0].Refusal != nil {
			err = errors.New(cluster.Preview(node)[0].Refusal.Message)
		}
		return err
	})
	// The least that a manifest can say.
	removal := &v1alpha1.NodeRemoval{ObjectMeta: metav1.ObjectMeta{Name: node.Name}}
	must(t, someone.Create(ctx, removal))
	for what, err := range map[string]error{
		"updating the Node": someone.Update(ctx, node.DeepCopy()), "deleting the Node": someone.Delete(ctx, node),
		"writing a status": someone.Status().Update(ctx, removal),
	} {
		if !apierrors.IsForbidden(err) {
			t.Errorf("%s: got %v, want it forbidden", what, err)
		}
	}
	g.removed(node, "shrink")
	if _, err := removalrequest.Cancel(ctx, someone, node.Name); err != nil {
		t.Error(err)
	}
	g.settled(0, 0)
}
