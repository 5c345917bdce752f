package lab

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/cluster"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/autoscaler"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/iam"
)

// ClusterOptions describe one cluster.
type ClusterOptions struct {
	Name string
	// Groups defaults to one group, named as the cluster, of 2 to 10 nodes.
	Groups     []asg.Group
	Autoscaler autoscaler.Timing
	// NodeGrace is as in cluster.Options.
	NodeGrace time.Duration
}

// Cluster is a control plane with its nodes and workloads.
type Cluster struct {
	*cluster.Cluster
	Workloads *workload.Runner
	// Proxy reaches the cluster's Services by name.
	Proxy *workload.Proxy

	cloud *asg.Cloud
}

// startClusters starts the control planes side by side, and then what runs on each.
func (l *Lab) startClusters(ctx context.Context, all []ClusterOptions, bin string, programs workload.Programs) error {
	errs := make([]error, len(all))
	var wg sync.WaitGroup
	for i, opts := range all {
		c := &Cluster{Proxy: workload.NewProxy(), cloud: l.AutoScaling}
		l.Clusters = append(l.Clusters, c)
		wg.Go(func() {
			c.Cluster, errs[i] = cluster.Start(ctx, cluster.Options{
				Name: opts.Name, NodeGrace: opts.NodeGrace, Bin: bin, Proxy: c.Proxy.URL("default"), RealImages: slices.Collect(maps.Keys(programs)),
				Dir: filepath.Join(l.Dir, "clusters", opts.Name), Logs: filepath.Join(l.Dir, "logs", opts.Name),
			})
		})
	}
	wg.Wait()
	for _, c := range l.Clusters {
		l.stops = append(l.stops, c.Proxy.Close)
		if c.Cluster != nil {
			l.stops = append(l.stops, c.Stop)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	for i, c := range l.Clusters {
		if err := l.populate(ctx, c, all[i], programs); err != nil {
			return fmt.Errorf("cluster %s: %w", c.Name, errors.Join(err, c.Err()))
		}
	}
	return nil
}

func (l *Lab) populate(ctx context.Context, c *Cluster, opts ClusterOptions, programs workload.Programs) error {
	logs := filepath.Join(l.Dir, "logs", c.Name)
	c.Workloads = workload.Start(workload.Options{
		Cluster: c.Cluster, Programs: programs, Proxy: c.Proxy, GitHub: l.GitHub.URL(),
		Dir: filepath.Join(l.Dir, "clusters", c.Name, "pods"), Logs: logs,
		Env: append(l.GitHub.GitEnv(), l.AWSEnv()...),
	})
	l.stops = append(l.stops, c.Workloads.Stop)

	if len(opts.Groups) == 0 {
		opts.Groups = []asg.Group{{Name: c.Name, Min: 2, Max: 10}}
	}
	want := 0
	for _, group := range opts.Groups {
		want += group.Min
		if err := c.AddGroup(group); err != nil {
			return err
		}
	}

	log, err := os.Create(filepath.Join(logs, "autoscaler.log"))
	if err != nil {
		return err
	}
	running, cancel := context.WithCancel(context.Background())
	var wg sync.WaitGroup
	key := iam.Key(c.Name, metav1.NamespaceSystem, names.Autoscaler)
	if c.Name == Service {
		key = "lab" // The fleet gives that cluster no autoscaler, and so no role for one.
	}
	wg.Go(func() {
		autoscaler.Run(running, c.Cluster, l.AutoScaling, key, opts.Autoscaler, slog.New(slog.NewTextHandler(log, nil)))
	})
	l.stops = append(l.stops, func() { cancel(); wg.Wait(); _ = log.Close() })

	return wait.For(ctx, "nodes", func() error {
		nodes, err := c.ReadyNodes(ctx)
		if err == nil && len(nodes) < want {
			err = fmt.Errorf("%d of %d are ready", len(nodes), want)
		}
		return err
	})
}

// AddGroup gives the cluster another Auto Scaling group, which its autoscaler will find.
func (c *Cluster) AddGroup(group asg.Group) error {
	group.Cluster = c.Name
	return c.cloud.AddGroup(group, c.Clientset.CoreV1().Nodes())
}

// ReadyNodes returns the nodes that the control plane has found ready, cordoned ones included.
func (c *Cluster) ReadyNodes(ctx context.Context) ([]corev1.Node, error) {
	var nodes corev1.NodeList
	err := c.Client.List(ctx, &nodes)
	return slices.DeleteFunc(nodes.Items, func(node corev1.Node) bool {
		return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
			return taint.Key == corev1.TaintNodeNotReady || taint.Key == corev1.TaintNodeUnreachable
		})
	}), err
}
