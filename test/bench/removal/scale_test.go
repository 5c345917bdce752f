package removal

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/prometheus/procfs"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/cluster"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
)

const (
	sampled     = 10
	scalePods   = 10
	mostCalls   = 1.5
	mostOfLimit = 0.5
)

type scaleResult struct {
	// calls and awsCalls are for one removal, and wholeLists for all.
	calls, awsCalls, mebibytes float64
	wholeLists                 []cluster.Request
}

// BenchmarkScale removes ten nodes, with ten pods each, from a small group and from a large one.
func BenchmarkScale(b *testing.B) {
	small, large := atScale(b, "small", 2*sampled), atScale(b, "large", 1000)
	limit := float64(drainlab.Controllers(fleet.Get(b))[0].Pod.Spec.Containers[0].Resources.Limits.Memory().Value()) / (1 << 20)
	for name, r := range map[string]scaleResult{"20 nodes": small, "1,000 nodes": large} {
		b.Logf("%s: %.0f MiB at the peak; %.1f calls to the API server and %.1f to AWS for each removal; %d lists of the whole cluster",
			name, r.mebibytes, r.calls, r.awsCalls, len(r.wholeLists))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(large.calls/small.calls, "x-calls")
	b.ReportMetric(large.mebibytes/limit, "x-memory-limit")
	if len(large.wholeLists) > 0 || large.calls > mostCalls*small.calls || large.mebibytes > mostOfLimit*limit {
		b.Errorf("the targets are %g times the calls, %g of the memory limit, and no list such as %v", mostCalls, mostOfLimit, large.wholeLists)
	}
}

// populate returns a group whose Nodes are those to remove, and that has grown to the size.
func populate(b *testing.B, name string, size int) *drainlab.Group {
	// The pods that will move come first: in a large cluster the scheduler overlooks preferences.
	g := fleet.AddGroup(b, asg.Group{Name: name, Desired: sampled, Max: size})
	job := g.RunJob(g.Nodes[0])
	template := job.Pod()
	job.Pass()
	for _, node := range slices.Repeat(g.Nodes, scalePods) {
		g.RunApp(node, 1)
	}
	_, err := g.Lab.AutoScaling.Client().SetDesiredCapacity(b.Context(), &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: &name, DesiredCapacity: new(int32(size))})
	must(b, err)
	g.AwaitReady(size)

	// The other nodes' pods are copies of a real job's, for their size.
	others := slices.DeleteFunc(g.Present(), func(node *corev1.Node) bool {
		return slices.ContainsFunc(g.Nodes, func(first *corev1.Node) bool { return first.UID == node.UID })
	})
	delete(template.Spec.Containers[0].Resources.Requests, corev1.ResourceCPU)
	delete(template.Spec.Containers[0].Resources.Limits, corev1.ResourceCPU)
	var creates errgroup.Group
	creates.SetLimit(8)
	for i, node := range slices.Repeat(others, scalePods) {
		creates.Go(func() error {
			pod := &corev1.Pod{Spec: *template.Spec.DeepCopy()}
			pod.Namespace, pod.Name, pod.Spec.NodeName = template.Namespace, fmt.Sprint(name, "-", i), node.Name
			return g.Build.Client.Create(b.Context(), pod)
		})
	}
	must(b, creates.Wait())
	return g
}

func atScale(b *testing.B, name string, size int) (r scaleResult) {
	g := populate(b, name, size)
	// New processes, so that the peak includes their start in a cluster of this size.
	controllers := restart(b, g)
	before, awsBefore := controllerCalls(b, g)
	withController(g)
	after, awsAfter := controllerCalls(b, g)
	for _, call := range after[len(before):] {
		if (call.Verb == "list" || call.Verb == "watch") && !call.Selected {
			r.wholeLists = append(r.wholeLists, call)
		}
	}
	r.calls, r.awsCalls = float64(len(after)-len(before))/sampled, float64(awsAfter-awsBefore)/sampled
	for _, c := range controllers {
		process, err := procfs.NewProc(c.PID())
		must(b, err)
		status, err := process.NewStatus()
		must(b, err)
		r.mebibytes = max(r.mebibytes, float64(status.VmHWM)/(1<<20))
	}
	return r
}

// restart returns when a new leader is at work, which is when it first publishes the groups.
func restart(b *testing.B, g *drainlab.Group) (controllers []workload.Container) {
	old := drainlab.Controllers(g.Lab)
	for _, c := range old {
		must(b, g.Build.Client.Delete(b.Context(), c.Pod))
	}
	labtest.Eventually(b, "the controllers to stop", func() error {
		if slices.ContainsFunc(old, workload.Container.Running) {
			return fmt.Errorf("one of %d runs", len(old))
		}
		return nil
	})
	before, _ := controllerCalls(b, g)
	labtest.Eventually(b, "a new leader", func() error {
		calls, _ := controllerCalls(b, g)
		controllers = slices.DeleteFunc(drainlab.Controllers(g.Lab), func(c workload.Container) bool { return !c.Ready || !c.Running() })
		if len(controllers) != len(old) || !slices.ContainsFunc(calls[len(before):], func(r cluster.Request) bool { return r.Resource == "configmaps" }) {
			return fmt.Errorf("%d are ready, and none has published", len(controllers))
		}
		return nil
	})
	return controllers
}

// controllerCalls leaves out the lease's, which go by the clock.
func controllerCalls(b *testing.B, g *drainlab.Group) (requests []cluster.Request, aws int) {
	requests, err := g.Build.Requests()
	must(b, err)
	for _, call := range slices.Concat(g.Lab.AutoScaling.Calls("DescribeAutoScalingGroups"), g.Lab.AutoScaling.Calls("TerminateInstanceInAutoScalingGroup")) {
		if call.App == "bowsprit" {
			aws++
		}
	}
	return slices.DeleteFunc(requests, func(r cluster.Request) bool {
		return !strings.HasSuffix(r.User, drainlab.Controller) || r.Resource == "leases"
	}), aws
}

func withController(g *drainlab.Group) {
	for _, node := range g.Nodes {
		g.Remove(node, v1alpha1.NodeRemovalSpec{})
	}
	for _, node := range g.Nodes {
		g.Await(node, v1alpha1.RemovalSucceeded, "Terminated")
	}
}
