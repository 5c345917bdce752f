package drainlab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/removalrequest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
)

const groupLabel = "example.com/group"

// Group is one test's node group or pool. Its nodes have 16 CPUs, and a taint that keeps other pods off.
type Group struct {
	Name   string
	IsPool bool
	Lab    *lab.Lab
	Build  *lab.Cluster
	// Nodes are those that it started with, by name.
	Nodes []*corev1.Node

	t testing.TB
	*Fleet
}

// AddGroup returns when the group's nodes are Ready.
func (f *Fleet) AddGroup(t testing.TB, spec asg.Group) *Group {
	t.Helper()
	g := f.Existing(t, spec.Name)
	spec.Labels = map[string]string{groupLabel: spec.Name}
	spec.Taints = []corev1.Taint{{Key: groupLabel, Value: spec.Name, Effect: corev1.TaintEffectNoSchedule}}
	labtest.Must(t, g.Build.AddGroup(spec))
	g.AwaitReady(max(spec.Min, spec.Desired))
	g.Nodes = g.Present()
	return g
}

// AwaitReady waits for that many Ready nodes. FewestReady then starts anew.
func (g *Group) AwaitReady(nodes int) {
	g.t.Helper()
	labtest.Eventually(g.t, "the nodes of "+g.Name, func() error {
		h := &g.history
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.fewest[g.Name] = len(h.ready[g.Name]); h.fewest[g.Name] < nodes {
			return fmt.Errorf("%d are Ready", h.fewest[g.Name])
		}
		return nil
	})
}

// Existing returns one of the example's groups. Methods that go by the group's label do not work on it.
func (f *Fleet) Existing(t testing.TB, name string) *Group {
	l := f.Get(t)
	return &Group{Name: name, Lab: l, Build: l.Cluster(lab.Build), t: t, Fleet: f}
}

// Present returns the group's nodes now, by name.
func (g *Group) Present() []*corev1.Node {
	var nodes corev1.NodeList
	labtest.Must(g.t, g.Build.Client.List(g.t.Context(), &nodes, client.MatchingLabels{groupLabel: g.Name}))
	return slices.SortedFunc(slices.Values(drainplan.Pointers(nodes.Items)), func(a, b *corev1.Node) int { return cmp.Compare(a.Name, b.Name) })
}

// Desired is the group's capacity in AWS, or how many NodeClaims the pool has that are not being deleted.
func (g *Group) Desired() int {
	if g.IsPool {
		return len(g.liveClaims())
	}
	described, err := g.Lab.AutoScaling.Client().DescribeAutoScalingGroups(g.t.Context(), &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{g.Name}})
	labtest.Must(g.t, err)
	return int(*described.AutoScalingGroups[0].DesiredCapacity)
}

// Terminations returns the calls so far to terminate the node's instance: "shrink" or "replace"
// for one that took effect, and otherwise the error's code. In a pool, a deleted NodeClaim is one "shrink".
func (g *Group) Terminations(node *corev1.Node) (calls []string) {
	if g.IsPool && !slices.Contains(g.liveClaims(), ClaimOf(node).GetName()) {
		return []string{"shrink"}
	}
	for _, call := range g.Lab.AutoScaling.Calls("TerminateInstanceInAutoScalingGroup") {
		if !g.IsPool && call.Params.Get("InstanceId") == drainplan.InstanceID(node.Spec.ProviderID) {
			calls = append(calls, cmp.Or(call.Code, map[string]string{"true": "shrink", "false": "replace"}[call.Params.Get("ShouldDecrementDesiredCapacity")]))
		}
	}
	return calls
}

// DelayJoins sets how long a new node takes. With Never, none comes until it is set again.
func (g *Group) DelayJoins(delay time.Duration) {
	g.t.Helper()
	if g.IsPool {
		g.delayClaims(delay)
		return
	}
	labtest.Must(g.t, g.Lab.AutoScaling.SetJoinDelay(g.Name, delay))
}

// Never is longer than any test.
const Never = time.Hour

// Remove requests the node's removal.
func (g *Group) Remove(node *corev1.Node, spec v1alpha1.NodeRemovalSpec) {
	g.t.Helper()
	labtest.Eventually(g.t, "the request to be taken", func() error {
		_, err := removalrequest.Submit(g.t.Context(), g.Build.Client, removalrequest.For(node, spec))
		if err != nil && !errors.Is(err, removalrequest.ErrBusy) {
			return wait.Final(err)
		}
		return err
	})
}

// Eventually asks the build cluster's API server only once the watches suggest an answer, which spares it most calls.
func (g *Group) Eventually(what string, check func(cluster client.Reader) error) {
	g.t.Helper()
	labtest.Eventually(g.t, what, func() error {
		if err := check(g.Build.Cached); err != nil && !wait.IsFinal(err) {
			return err
		}
		return check(g.Build.Client)
	})
}

// Await returns the node's removal once it has the phase and reason. Any other outcome fails the test.
func (g *Group) Await(node *corev1.Node, phase v1alpha1.RemovalPhase, reason string) *v1alpha1.NodeRemoval {
	g.t.Helper()
	removal := &v1alpha1.NodeRemoval{}
	g.Eventually(fmt.Sprintf("%s to be %s (%s)", node.Name, phase, reason), func(cluster client.Reader) error {
		*removal = v1alpha1.NodeRemoval{}
		if err := cluster.Get(g.t.Context(), client.ObjectKeyFromObject(node), removal); err != nil {
			return err
		}
		status := removal.Status
		err := fmt.Errorf("it is %s (%s): %s", status.Phase, status.Reason, status.Message)
		switch {
		case status.Phase == phase && status.Reason == reason:
			return nil
		case status.Phase.Finished():
			return wait.Final(err)
		}
		return err
	})
	return removal
}
