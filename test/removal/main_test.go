// Package removal runs the generated removal controller beside the real scheduler, Karpenter and Plank.
// Tests that disturb the controller run first, one at a time, and the rest side by side.
package removal

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
)

const (
	scaleDownDisabled = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
	requestAnnotation = "cluster-autoscaler.kubernetes.io/scale-down-requested"
	requestTaint      = "cluster-autoscaler.kubernetes.io/force-scale-down-with-grace-period-minutes"
	doNotDisrupt      = "karpenter.sh/do-not-disrupt"
	never             = drainlab.Never
)

var (
	//go:embed testdata/groups.cue
	groups string
	fleet  *drainlab.Fleet
	must   = labtest.Must
)

type spec = v1alpha1.NodeRemovalSpec

func TestMain(m *testing.M) {
	var err error
	fleet, err = drainlab.New(groups, 300*time.Millisecond, 300*time.Millisecond)
	// The tests mostly wait, so more can run at once than there are cores. awaitTurn sets how many.
	if err := errors.Join(err, flag.Set("test.parallel", "1000")); err != nil {
		log.Fatal(err)
	}
	fleet.Options.Clusters[1].Autoscaler.Exact = true
	fleet.Add(drainlab.SpotFirstJob)
	fleet.Main(m)
}

type group struct {
	*drainlab.Group
	t *testing.T
}

// The controller has one worker. With all tests at once on a busy machine, each of its steps would wait for minutes.
var (
	turns   = make(chan struct{}, 24)
	hasTurn sync.Map
)

func awaitTurn(t *testing.T) {
	if _, has := hasTurn.LoadOrStore(t, true); !has {
		turns <- struct{}{}
		t.Cleanup(func() { <-turns })
	}
}

func addGroup(t *testing.T, name string, least, size, most int) group {
	t.Helper()
	awaitTurn(t)
	return group{fleet.AddGroup(t, asg.Group{Name: name, Min: least, Desired: size, Max: most}), t}
}

func inParallel(t *testing.T, name string, least, size, most int) group {
	t.Helper()
	t.Parallel()
	return addGroup(t, name, least, size, most)
}

// poolFor has the name of a test's group, and the same settings.
func poolFor(t *testing.T, name string, size int) group {
	t.Helper()
	awaitTurn(t)
	return group{fleet.AddPool(t, name+"-pool", size), t}
}

// onBoth runs a test on an Auto Scaling group and on a Karpenter pool. Neither has a minimum, and both can grow.
func onBoth(t *testing.T, name string, size int, test func(*testing.T, group)) {
	t.Parallel()
	t.Run("group", func(t *testing.T) { test(t, inParallel(t, name, 0, size, 10)) })
	t.Run("pool", func(t *testing.T) {
		t.Parallel()
		test(t, poolFor(t, name, size))
	})
}

// handsOff is the annotation that keeps the provider from removing a node.
func (g group) handsOff() string {
	if g.IsPool {
		return doNotDisrupt
	}
	return scaleDownDisabled
}

var repository sync.Mutex

// publish delivers one file of clusters/.
func (g group) publish(name, text string) {
	g.t.Helper()
	repository.Lock()
	defer repository.Unlock()
	labtest.Deliver(g.t, g.Lab, map[string]string{"clusters/" + name: "package clusters\n" + text + "\n"})
}

// removed waits for success, after exactly these calls for the node's instance.
func (g group) removed(node *corev1.Node, calls ...string) *v1alpha1.NodeRemoval {
	g.t.Helper()
	removal := g.ended(node, v1alpha1.RemovalSucceeded, "Terminated")
	if got := g.Terminations(node); !slices.Equal(got, calls) {
		g.t.Errorf("the calls to terminate %s were %v, want %v", node.Name, got, calls)
	}
	if err := g.Build.Gone(g.t.Context(), node); err != nil {
		g.t.Errorf("%s is not gone: %v", node.Name, err)
	}
	return removal
}

// ended waits for an outcome, which must leave no placeholder or finalizer.
func (g group) ended(node *corev1.Node, phase v1alpha1.RemovalPhase, reason string) (removal *v1alpha1.NodeRemoval) {
	g.t.Helper()
	labtest.Eventually(g.t, "the finalizer to go", func() error {
		if removal = g.Await(node, phase, reason); len(removal.Finalizers) > 0 {
			return fmt.Errorf("it has %v", removal.Finalizers)
		}
		return nil
	})
	if left := g.placeholders(removal); len(left) > 0 {
		g.t.Errorf("the placeholder %s is left", left[0].Name)
	}
	return removal
}

func (g group) placeholders(removal *v1alpha1.NodeRemoval) []corev1.Pod {
	var pods corev1.PodList
	must(g.t, g.Build.Client.List(g.t.Context(), &pods, client.InNamespace(names.RemovalNamespace), client.MatchingLabels{names.PlaceholderLabel: string(removal.UID)}))
	return pods.Items
}

// settled checks the group's size, how many nodes it has had added, and that no other node was touched.
func (g group) settled(size, added int) {
	g.t.Helper()
	labtest.Eventually(g.t, "the group to have its nodes", func() error {
		if nodes, desired := g.Present(), g.Desired(); len(nodes) != desired {
			return fmt.Errorf("it has %d of %d", len(nodes), desired)
		}
		return nil
	})
	labtest.Eventually(g.t, "the watch to catch up", func() error {
		if joined := len(g.Joined()); joined < len(g.Nodes)+added && g.Desired() == size {
			return fmt.Errorf("it has seen %d nodes", joined)
		}
		return nil
	})
	if desired, joined := g.Desired(), len(g.Joined())-len(g.Nodes); desired != size || joined != added {
		g.t.Errorf("the group has %d nodes after %d were added, want %d after %d", desired, joined, size, added)
	}
	for _, node := range g.Present() {
		g.untouched(node)
	}
}

func (g group) untouched(node *corev1.Node) {
	g.t.Helper()
	labtest.Eventually(g.t, "Kubernetes to lift the cordon's taint", func() error {
		if node = g.read(node); !node.Spec.Unschedulable && slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeUnschedulable }) {
			return errors.New("it has not")
		}
		return nil
	})
	if text := fmt.Sprint(node.Labels, node.Annotations, node.Spec.Taints, node.Finalizers); node.Spec.Unschedulable || len(g.Terminations(node)) > 0 ||
		strings.Contains(text, "bowsprit") || strings.Contains(text, g.handsOff()) {
		g.t.Errorf("%s has been touched: cordoned %t, terminations %v, %s", node.Name, node.Spec.Unschedulable, g.Terminations(node), text)
	}
}

func (g group) read(node *corev1.Node) *corev1.Node {
	g.t.Helper()
	now := &corev1.Node{}
	must(g.t, g.Build.Client.Get(g.t.Context(), client.ObjectKeyFromObject(node), now))
	return now
}

func (g group) patch(node *corev1.Node, format string, args ...any) {
	g.t.Helper()
	must(g.t, g.Build.Client.Patch(g.t.Context(), node.DeepCopy(), client.RawPatch(types.MergePatchType, fmt.Appendf(nil, format, args...))))
}

func (g group) neverBelow(least int) {
	g.t.Helper()
	if fewest := g.FewestReady(); fewest < least {
		g.t.Errorf("the group was down to %d Ready nodes, want at least %d", fewest, least)
	}
}

// guard gives an app a disruption budget that allows no eviction.
func (g group) guard(app drainlab.App) *policyv1.PodDisruptionBudget {
	budget := &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace, Name: app.Name},
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: app.Spec.Selector, MinAvailable: new(intstr.FromInt32(1))},
	}
	must(g.t, g.Build.Client.Create(g.t.Context(), budget))
	labtest.Eventually(g.t, "the budget to count its pod", func() error {
		if err := g.Build.Client.Get(g.t.Context(), client.ObjectKeyFromObject(budget), budget); err != nil || budget.Status.CurrentHealthy == 0 {
			return errors.Join(err, errors.New("it has not"))
		}
		return nil
	})
	return budget
}

func (g group) setDeadline(node *corev1.Node) {
	g.t.Helper()
	g.Remove(node, spec{Deadline: new(metav1.Now())})
}

func says(t *testing.T, removal *v1alpha1.NodeRemoval, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(removal.Status.Message, part) {
			t.Errorf("the status does not say %q: %s", part, removal.Status.Message)
		}
	}
}
