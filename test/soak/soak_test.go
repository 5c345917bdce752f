package soak

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
)

const terminate = "TerminateInstanceInAutoScalingGroup"

type soak struct {
	*drainlab.Group
	t       *testing.T
	service *lab.Cluster
	policy  policy
	// later has the second halves of faults.
	later sync.WaitGroup
	// requested are the nodes whose removal was asked for.
	requested map[string]*corev1.Node
	// disturbed says since when a node's jobs may be lost.
	disturbed map[string]time.Time

	mu   sync.Mutex
	jobs map[string]step
	// dead are the nodes whose containers have stopped.
	dead map[string]bool
	// failed says when a pod was seen to have failed its test.
	failed map[types.UID]time.Time
	// bound says when the API server gave a pod its node.
	bound map[types.UID]time.Time
}

func TestSoak(t *testing.T) {
	g := fleet.AddGroup(t, asg.Group{Name: "soak", Min: 4, Desired: 6, Max: 200, JoinDelay: 2 * time.Second, LeaveDelay: time.Second})
	s := &soak{
		Group: g, t: t, service: g.Lab.Cluster(lab.Service), policy: policy{revival: true, removal: true, maxRevivals: mostRevivals, removalReplicas: 2},
		requested: map[string]*corev1.Node{}, jobs: map[string]step{}, disturbed: map[string]time.Time{}, dead: map[string]bool{},
		failed: map[types.UID]time.Time{}, bound: map[types.UID]time.Time{},
	}
	running, stop := context.WithCancel(t.Context())
	var containers sync.WaitGroup
	containers.Go(func() { s.playContainers(running) })
	defer func() { stop(); containers.Wait(); s.later.Wait() }()

	began := time.Now()
	for _, step := range plan(*seed, *jobCount) {
		wait.Tick(running, time.Until(began.Add(step.at)))
		s.take(step)
	}
	s.later.Wait()
	s.judge()
}

// playContainers ends each job's test when it has run for its length.
func (s *soak) playContainers(ctx context.Context) {
	for wait.Tick(ctx, 300*time.Millisecond) {
		var pods corev1.PodList
		_ = s.Build.Cached.List(ctx, &pods, client.InNamespace(operator.PodNamespace), client.UnsafeDisableDeepCopy) // The next round tries again.
		for _, pod := range pods.Items {
			if code, due := s.observe(&pod); due {
				// By version, since a revived job's next pod has the same name.
				ended := pod.DeepCopy()
				metav1.SetMetaDataAnnotation(&ended.ObjectMeta, "lab.bowsprit.dev/exit-code", code)
				_ = s.Build.Client.Patch(ctx, ended, client.MergeFromWithOptions(&pod, client.MergeFromWithOptimisticLock{}))
			}
		}
	}
}

func (s *soak) observe(pod *corev1.Pod) (exitCode string, due bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	job, ours := s.jobs[pod.Name]
	if s.failed[pod.UID].IsZero() && slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool {
		return c.State.Terminated != nil && c.State.Terminated.ExitCode == 1
	}) {
		s.failed[pod.UID] = time.Now()
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionTrue {
			s.bound[pod.UID] = condition.LastTransitionTime.Time
		}
	}
	due = ours && pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil && !s.dead[pod.Spec.NodeName] && time.Since(pod.Status.StartTime.Time) >= job.length
	return map[bool]string{true: "1", false: "0"}[job.fails], due
}

func (s *soak) take(step step) {
	ctx := labtest.Context(s.t)
	if step.kind != startJob {
		s.t.Logf("%s: %s", time.Now().Format(time.TimeOnly), step.kind)
	}
	switch step.kind {
	case startJob:
		job := s.NewJob(nil)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.jobs[job.Name] = step
	case reclaim, warnAndReclaim, remove, removeAtOnce, removeAndUndo:
		s.strike(step)
	case troubleAWS:
		s.Lab.AutoScaling.Throttle("bowsprit", 2*step.length)
		s.Lab.AutoScaling.Inject(terminate, asg.Throttling, asg.LostReply)
		s.Lab.SQS.Throttle("ReceiveMessage", 2)
	case restartService:
		must(s.t, s.service.RestartAPIServer(ctx))
	case restartBuild:
		must(s.t, s.Build.RestartAPIServer(ctx))
	case killRevival:
		killOne(s.service.Workloads.Deployment(operator.ProwNamespace, "bowsprit-revival"), step.pick)
	case killRemoval:
		killOne(drainlab.Controllers(s.Lab), step.pick)
	case changePolicy:
		if !*baseline {
			s.policy.maxRevivals = fewestRevivals + mostRevivals - s.policy.maxRevivals
			labtest.Publish(s.t, s.Lab, s.policy.files())
		}
	}
}

// killOne leaves the last ready replica, so that the promises hold throughout.
func killOne(replicas []workload.Container, pick int) {
	if ready := slices.DeleteFunc(replicas, func(c workload.Container) bool { return !c.Ready || !c.Running() }); len(ready) > 1 {
		ready[pick%len(ready)].Kill()
	}
}
