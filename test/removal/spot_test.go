package removal

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
)

// spotFirstJob fills a node, so that each one has the autoscaler or Karpenter choose anew.
func (g group) spotFirstJob() drainlab.Job {
	return g.NewJobOf("spot-first", nil, func(job *prowv1.ProwJob) {
		job.Spec.PodSpec.Containers[0].Resources = corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("12")}}
	})
}

func (g group) mustRun(job drainlab.Job, capacity placement.Capacity, tests ...func(*corev1.Pod) bool) *corev1.Node {
	g.t.Helper()
	node := g.read(&corev1.Node{Name: job.Pod(tests...).Spec.NodeName})
	if placement.IsSpot(node.Labels) != (capacity == placement.SpotOnly) {
		g.t.Fatalf("in %s, %s should be on a %s node, and is on one with %v", g.Name, job.Name, capacity, node.Labels)
	}
	return node
}

func (g group) awaitSpotPaused(replicas float64) {
	g.t.Helper()
	labtest.Eventually(g.t, "the storm's metric", func() error {
		samples, err := workload.Scrape(operator.RevivalReplicas(g.Lab)...)
		if paused := samples.Sum("bowsprit_revival_spot_paused", lab.Build); err != nil || paused != replicas {
			return errors.Join(err, fmt.Errorf("it is %v", paused))
		}
		return nil
	})
}

// A storm is the whole cluster's, so one test has both providers.
func TestSpotFirstJobsLeaveSpotAfterALossAndInAStorm(t *testing.T) {
	inGroups := inParallel(t, "mixed", 0, 0, 10)
	inGroups.AddSpot(asg.Group{Name: "mixed-spot", Max: 10})
	inPool := poolFor(t, "mixed", 0)
	var lost, spared []drainlab.Job
	lose := func(g group, warned bool) {
		job := g.spotFirstJob()
		node := g.mustRun(job, placement.SpotOnly)
		if warned {
			g.Warn(node)
			job.Pod(off(node))
		}
		must(t, g.Reclaim(t.Context(), node))
		if lost = append(lost, job); len(lost) < 3 {
			g.mustRun(job, placement.OnDemand, off(node))
		}
	}
	startOnBoth := func(want placement.Capacity) {
		jobs := []drainlab.Job{inGroups.spotFirstJob(), inPool.spotFirstJob()}
		inGroups.mustRun(jobs[0], want)
		inPool.mustRun(jobs[1], want)
		spared = append(spared, jobs...)
	}
	lose(inGroups, true)
	lose(inPool, false)
	inGroups.awaitSpotPaused(0)

	lose(inGroups, false)
	inGroups.awaitSpotPaused(1)
	startOnBoth(placement.OnDemand)
	labtest.Eventually(t, "the storm's Event", func() error {
		var events corev1.EventList
		err := inGroups.Lab.Cluster(lab.Service).Client.List(t.Context(), &events, client.MatchingFields{"reason": "SpotStorm", "involvedObject.name": lost[2].Name})
		if len(events.Items) != 1 {
			return errors.Join(err, fmt.Errorf("there are %d", len(events.Items)))
		}
		return nil
	})

	inGroups.awaitSpotPaused(0)
	startOnBoth(placement.SpotOnly)
	for _, job := range lost {
		job.Pass(v1alpha1.CauseNodeLost)
	}
	for _, job := range spared {
		job.Pass()
	}
}

// refuseEveryPod plays a broken kubelet until ctx ends.
func (g group) refuseEveryPod(ctx context.Context, node *corev1.Node) {
	for wait.Tick(ctx, 200*time.Millisecond) {
		var pods corev1.PodList
		_ = g.Build.Cached.List(ctx, &pods, client.InNamespace(operator.PodNamespace), client.UnsafeDisableDeepCopy) // The next round tries again.
		for _, pod := range pods.Items {
			if pod.Spec.NodeName == node.Name && pod.Status.Phase == corev1.PodPending {
				pod.Status = corev1.PodStatus{Phase: corev1.PodFailed, Reason: "UnexpectedAdmissionError", QOSClass: pod.Status.QOSClass}
				_ = g.Build.Client.Status().Update(ctx, pod.DeepCopy())
			}
		}
	}
}

// The node is the only one, so in a pool the scheduler sends the jobs back to it until it is cordoned.
func TestNodeThatRefusesEveryPodCostsNoJobItsBudget(t *testing.T) {
	onBoth(t, "refusing", 1, func(t *testing.T, g group) {
		node := g.Nodes[0]
		must(t, g.Build.TakeOverKubelet(t.Context(), node.Name))
		var kubelet sync.WaitGroup
		kubelet.Go(func() { g.refuseEveryPod(t.Context(), node) })
		t.Cleanup(kubelet.Wait)
		count := 3
		if g.IsPool {
			count = 1
		}
		var jobs []drainlab.Job
		for range count {
			jobs = append(jobs, g.NewJob(node, func(job *prowv1.ProwJob) {
				job.Annotations[v1alpha1.RevivalPolicyAnnotation] = `{"budgets":{"refused":1}}`
			}))
		}
		for _, job := range jobs {
			job.Pod(off(node))
			var causes []v1alpha1.Cause
			for _, life := range g.Lives() {
				if life.Name == job.Name && life.Node == node.Name {
					causes = append(causes, v1alpha1.CauseRefused)
				}
			}
			if !g.IsPool && len(causes) != 1 {
				t.Errorf("the node had %d of the job's pods", len(causes))
			}
			job.Pass(causes...)
		}
		if removal := g.ended(node, v1alpha1.RemovalSucceeded, "Terminated"); removal.Spec.Source != v1alpha1.SourceRefusals {
			t.Errorf("the removal is %+v", removal.Spec)
		}
	})
}
