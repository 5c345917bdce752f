package removal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/kubectl/pkg/drain"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
)

const (
	rolled = 50
	waves  = rolled / atOnce
	// startUp is from a NodeClaim to its Node.
	startUp = 10 * time.Second
	// rollCap ends a roll that would never finish. The slower peer is stopped sooner, once the other two have finished.
	rollCap = 12 * time.Minute
)

// contender rolls one pool, and measures that.
type contender struct {
	*drainlab.Group
	apps []drainlab.App
	// took is until the last old node had gone, and left how many had not when it was stopped.
	took time.Duration
	left int

	killed, moves, mostMoves int
	pending, nodeTime        time.Duration
}

// BenchmarkRoll replaces every node of three like pools side by side, under the real Karpenter:
// with our controller, with kubectl, and with Karpenter alone. One budget protects the jobs of all three.
func BenchmarkRoll(b *testing.B) {
	ours, kubectl, karpenter := newContender(b, "ours"), newContender(b, "kubectl"), newContender(b, "karpenter")
	all := []*contender{ours, kubectl, karpenter}
	arriving, stopArrivals := context.WithCancel(b.Context())
	defer stopArrivals()
	var arrivals errgroup.Group
	for _, c := range all {
		arrivals.Go(func() error { return sendJobs(arriving, c.Group, c == karpenter) })
	}
	wait.Tick(b.Context(), longestJob) // By then as many jobs end as arrive.

	labtest.Publish(b, ours.Lab, map[string]string{"clusters/image.cue": `package clusters
_pools: ours: labels: "example.com/image": "new"
_pools: karpenter: labels: "example.com/image": "new"
`})
	labtest.Eventually(b, "the pools to change", func() error {
		if ours.NodePool().GetGeneration() == 1 || karpenter.NodePool().GetGeneration() == 1 {
			return errors.New("they have not")
		}
		return nil
	})
	start := time.Now()
	capped, cancel := context.WithTimeout(b.Context(), rollCap)
	defer cancel()
	var rolls errgroup.Group
	rolls.Go(func() error { return withKubectl(capped, kubectl.Group) })
	var peersDone sync.WaitGroup
	peersDone.Add(1)
	onePeerIsDone := sync.OnceFunc(peersDone.Done)
	for _, peer := range []*contender{kubectl, karpenter} {
		rolls.Go(func() error {
			defer onePeerIsDone()
			return peer.awaitOldNodes(capped, start)
		})
	}
	err := ours.awaitOldNodes(capped, start)
	peersDone.Wait()
	cancel()
	must(b, errors.Join(err, rolls.Wait()))
	for _, c := range all {
		c.measure(start)
		b.Logf("%s: %d jobs killed; %.0f s, with %d old nodes left; other pods %.1f s Pending, in %d moves, at most %d each; %.2f node-hours",
			c.Name, c.killed, c.took.Seconds(), c.left, c.pending.Seconds(), c.moves, c.mostMoves, c.nodeTime.Hours())
	}
	stopArrivals()
	must(b, arrivals.Wait())
	judgeRoll(b, ours, kubectl, karpenter)
}

func judgeRoll(b *testing.B, ours *contender, peers ...*contender) {
	peers = slices.DeleteFunc(peers, func(c *contender) bool { return c.killed > 0 || c.left > 0 })
	if len(peers) == 0 {
		b.Fatal("no peer finished without killing a job, so there is nothing to compare with")
	}
	fastest := slices.MinFunc(peers, func(x, y *contender) int { return cmp.Compare(x.took, y.took) })
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.took.Seconds()/fastest.took.Seconds(), "x-time")
	b.ReportMetric(ours.nodeTime.Seconds()/fastest.nodeTime.Seconds(), "x-node-hours")
	if allowed := fastest.took + waves*startUp; ours.killed > 0 || ours.mostMoves > 1 || ours.left > 0 || ours.took > allowed {
		b.Errorf("the targets are no job killed, no pod moved twice, and an end within %s", allowed.Round(time.Second))
	}
}

// newContender gives each node a Deployment's pod. Like a job, it takes a quarter of the node.
func newContender(b *testing.B, name string) *contender {
	c := &contender{Group: fleet.AddPool(b, name, rolled)}
	c.DelayJoins(startUp)
	for _, node := range c.Nodes {
		c.apps = append(c.apps, c.NewApp(node, 4))
	}
	for _, app := range c.apps {
		app.Pod()
	}
	return c
}

func (c *contender) awaitOldNodes(ctx context.Context, start time.Time) error {
	for {
		c.took, c.left = time.Since(start), 0
		for _, node := range c.Nodes {
			err := c.Build.Cached.Get(context.WithoutCancel(ctx), client.ObjectKeyFromObject(node), &corev1.Node{}, client.UnsafeDisableDeepCopy)
			if err == nil {
				c.left++
			} else if !apierrors.IsNotFound(err) {
				return err
			}
		}
		if c.left == 0 || !wait.Tick(ctx, time.Second) {
			return nil
		}
	}
}

func (c *contender) measure(start time.Time) {
	moves := map[string]int{}
	for _, life := range c.Lives() {
		if life.Job {
			if life.Killed {
				c.killed++
			}
			continue
		}
		if life.Created.After(start) {
			app := c.apps[slices.IndexFunc(c.apps, func(app drainlab.App) bool { return strings.HasPrefix(life.Name, app.Name+"-") })]
			moves[app.Name]++
			c.moves++
			c.pending += cmp.Or(life.Bound, time.Now()).Sub(life.Created)
		}
	}
	c.mostMoves = slices.Max(append(slices.Collect(maps.Values(moves)), 0))
	c.nodeTime = c.NodeTime(start)
}

// withKubectl does what `kubectl drain --force --ignore-daemonsets --delete-emptydir-data` does, which
// waits for the jobs' budget. It then deletes the NodeClaim.
func withKubectl(ctx context.Context, g *drainlab.Group) error {
	var drains errgroup.Group
	drains.SetLimit(atOnce)
	for _, node := range g.Nodes {
		drains.Go(func() error {
			helper := &drain.Helper{
				Ctx: ctx, Client: g.Build.Clientset, Out: io.Discard, ErrOut: io.Discard, EvictErrorRetryDelay: 5 * time.Second,
				Force: true, IgnoreAllDaemonSets: true, DeleteEmptyDirData: true, GracePeriodSeconds: -1,
			}
			err := drain.RunCordonOrUncordon(helper, node.DeepCopy(), true)
			if err == nil {
				err = drain.RunNodeDrain(helper, node.Name)
			}
			if err == nil {
				err = g.Build.Client.Delete(ctx, drainlab.ClaimOf(node))
			}
			if err == nil {
				err = wait.For(ctx, node.Name+" to go", func() error { return g.Build.Gone(ctx, node) })
			}
			if ctx.Err() != nil || client.IgnoreNotFound(err) == nil {
				return nil
			}
			return fmt.Errorf("draining %s: %w", node.Name, err)
		})
	}
	return drains.Wait()
}
