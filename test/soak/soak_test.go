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

	"github.com/bowsprit-ci/bowsprit/internal/placement"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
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
	tally     tally

	mu sync.Mutex
	evidence
	jobs map[string]step
	// dead are the nodes whose containers have stopped.
	dead map[string]bool
	// bound says when the API server gave a pod its node.
	bound map[types.UID]time.Time
}

// fewestSpotNodes leaves EC2 something to reclaim.
const fewestSpotNodes = 4

func addNodes(t *testing.T) *drainlab.Group {
	if !*onKarpenter {
		g := fleet.AddGroup(t, asg.Group{Name: "soak", Max: 200, JoinDelay: 2 * time.Second, LeaveDelay: time.Second})
		g.AddSpot(asg.Group{Name: "soak-spot", Min: fewestSpotNodes, Desired: 6, Max: 200, JoinDelay: 2 * time.Second, LeaveDelay: time.Second})
		g.AwaitReady(6)
		return g
	}
	g := fleet.AddPool(t, "soak-pool", 6)
	g.DelayJoins(2 * time.Second)
	// A pool has no minimum. These pods each need a spot node of their own.
	for range fewestSpotNodes {
		g.NewApp(nil, 0, func(pod *corev1.PodTemplateSpec) {
			pod.Spec.NodeSelector[placement.PoolLabel] = string(placement.SpotOnly)
			pod.Spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 80, HostPort: 80}}
		})
	}
	return g
}

func TestSoak(t *testing.T) {
	g := addNodes(t)
	s := &soak{
		Group: g, t: t, service: g.Lab.Cluster(lab.Service), policy: policy{revival: true, removal: true, maxRevivals: mostRevivals, removalReplicas: 2},
		requested: map[string]*corev1.Node{}, jobs: map[string]step{}, dead: map[string]bool{}, bound: map[types.UID]time.Time{},
		evidence: evidence{disturbed: map[string]time.Time{}, failed: map[types.UID]time.Time{}, budgets: []budget{{revivals: mostRevivals}}},
		tally:    tally{jobs: *jobCount, planned: map[kind]int{}, happened: map[kind]int{}, excused: map[string]int{}},
	}
	running, stop := context.WithCancel(t.Context())
	var containers sync.WaitGroup
	containers.Go(func() { s.playContainers(running) })
	defer func() { stop(); containers.Wait(); s.later.Wait() }()

	began := time.Now()
	for _, step := range plan(*seed, *jobCount) {
		wait.Tick(running, time.Until(began.Add(step.at)))
		s.tally.planned[step.kind]++
		s.take(step)
	}
	s.later.Wait()
	s.judgeOutcome()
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
	if step.kind != startJob {
		s.t.Logf("%s: %s", time.Now().Format(time.TimeOnly), step.kind)
	}
	switch step.kind {
	case startJob:
		job := s.NewJobOf("spot-first", nil)
		s.mu.Lock()
		s.jobs[job.Name] = step
		s.mu.Unlock()
	case reclaim, warnAndReclaim, remove, removeAtOnce, removeAndUndo:
		s.strike(step)
	case restartService:
		must(s.t, s.service.RestartAPIServer(labtest.Context(s.t)))
	case restartBuild:
		must(s.t, s.Build.RestartAPIServer(labtest.Context(s.t)))
	default:
		if !*baseline {
			s.troubleControllers(step)
		}
		return
	}
	s.count(step)
}

func (s *soak) count(step step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally.happened[step.kind]++
}
