package removal

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

// About 100 jobs run at once, which is two for each node.
const (
	shortestJob, longestJob = 20 * time.Second, time.Minute
	betweenJobs             = 400 * time.Millisecond
)

// sendJobs starts jobs at a steady pace until ctx ends, with the same lengths for every pool. They are
// pods with Prow's label, as Plank would not keep up with three pools on a small machine.
func sendJobs(ctx context.Context, g *drainlab.Group, doNotDisrupt bool) error {
	random, pace := rand.New(rand.NewPCG(1, 1)), time.NewTicker(betweenJobs)
	defer pace.Stop()
	var jobs errgroup.Group
	for i := 0; ctx.Err() == nil; i++ {
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: operator.PodNamespace, Name: fmt.Sprint(g.Name, "-job-", i), Labels: map[string]string{drainplan.JobLabel: "true"}},
			Spec: corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{
				Name: "test", Image: "test", Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("4")}},
			}}},
		}
		g.Place(&pod.Spec, nil)
		if doNotDisrupt {
			pod.Annotations = map[string]string{"karpenter.sh/do-not-disrupt": "true"}
		}
		length := shortestJob + time.Duration(random.Int64N(int64(longestJob-shortestJob)))
		jobs.Go(func() error {
			if err := runJob(ctx, g, pod, length); ctx.Err() == nil {
				return client.IgnoreNotFound(err) // The watch counts one that was killed.
			}
			return nil
		})
		<-pace.C
	}
	return jobs.Wait()
}

// runJob also deletes the finished pod, as sinker would.
func runJob(ctx context.Context, g *drainlab.Group, pod *corev1.Pod, length time.Duration) error {
	reaches := func(phase corev1.PodPhase) error {
		return wait.For(ctx, pod.Name, func() error {
			var seen corev1.Pod
			if err := g.Build.Cached.Get(ctx, client.ObjectKeyFromObject(pod), &seen, client.UnsafeDisableDeepCopy); err != nil || seen.Status.Phase == phase {
				return err
			}
			return fmt.Errorf("it is %s", seen.Status.Phase)
		})
	}
	if err := g.Build.Client.Create(ctx, pod); err != nil {
		return err
	}
	if err := reaches(corev1.PodRunning); err != nil {
		return err
	}
	wait.Tick(ctx, length)
	if err := g.Build.FinishPod(ctx, pod.Namespace, pod.Name, 0); err != nil {
		return err
	}
	if err := reaches(corev1.PodSucceeded); err != nil {
		return err
	}
	return g.Build.Client.Delete(ctx, pod)
}
