package revival

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
)

func inParallel(b *testing.B, n int, do func(i int) error) {
	b.Helper()
	var group errgroup.Group
	group.SetLimit(16)
	for i := range n {
		group.Go(func() error { return do(i) })
	}
	must(b, group.Wait())
}

func awaitLong(b *testing.B, what string, check func() error) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.Context(), 15*time.Minute)
	defer cancel()
	must(b, wait.For(ctx, what, check))
}

// BenchmarkMassLoss has Plank start 500 jobs, and then has EC2 take all their nodes at once. The group replaces them.
func BenchmarkMassLoss(b *testing.B) {
	const count, target = 500, 1.25
	l := shared.Get(b)
	service, build := l.Cluster(lab.Service), l.Cluster(lab.Build)
	roomy := map[string]string{"example.com/group": "roomy"}
	must(b, build.AddGroup(asg.Group{Name: "roomy", Min: 12, Max: 12, Labels: roomy}))
	awaitLong(b, "nodes", func() error {
		if nodes, err := build.ReadyNodes(b.Context()); len(nodes) < 12 {
			return errors.Join(err, fmt.Errorf("%d are ready", len(nodes)))
		}
		return nil
	})
	awaitLeader(b, l)
	awaitPods := func(what string, counts func(*corev1.Pod) bool) []corev1.Pod {
		var pods corev1.PodList
		awaitLong(b, what, func() error {
			err := build.Cached.List(b.Context(), &pods, client.InNamespace(testPods), client.UnsafeDisableDeepCopy)
			if pods.Items = slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return !counts(&pod) }); len(pods.Items) < count {
				return errors.Join(err, fmt.Errorf("there are %d", len(pods.Items)))
			}
			return nil
		})
		return pods.Items
	}
	names := make([]string, count)
	awaitJobs := func(what string, done func(*prowv1.ProwJob) bool) {
		awaitLong(b, what, func() error {
			for _, name := range names {
				if job, seen := states.of(name); job != nil && job.Complete() {
					return wait.Final(fmt.Errorf("%s went through %v: %s", name, seen, job.Status.Description))
				} else if job == nil || !done(job) {
					return fmt.Errorf("%s is not there yet", name)
				}
			}
			return nil
		})
	}

	began := time.Now()
	inParallel(b, count, func(i int) error {
		job := newRun(b, "plain")
		job.Labels[watched], names[i] = "true", job.Name
		job.Spec.PodSpec.NodeSelector = roomy
		cloning(fmt.Sprint("repo-", i%10))(job) // One repo's share of the hour would not do.
		return service.Client.Create(b.Context(), job)
	})
	awaitPods("first pods", func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning })
	fresh := time.Since(began)
	awaitJobs("Crier's reports", func(job *prowv1.ProwJob) bool {
		return job.Status.PrevReportStates["gcsk8sreporter"] == prowv1.PendingState
	})
	pods := awaitPods("them to run", func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning && len(pod.Finalizers) > 0 })

	lost := map[types.UID]bool{}
	for _, pod := range pods {
		lost[pod.UID] = true
	}
	var nodes corev1.NodeList
	must(b, build.Client.List(b.Context(), &nodes, client.MatchingLabels(roomy)))
	began = time.Now()
	for _, node := range nodes.Items {
		must(b, l.AutoScaling.Reclaim(drainplan.InstanceID(node.Spec.ProviderID)))
	}
	awaitPods("new pods", func(pod *corev1.Pod) bool { return !lost[pod.UID] && pod.Status.Phase == corev1.PodRunning })
	revived := time.Since(began)
	awaitJobs("the records", func(job *prowv1.ProwJob) bool {
		revivals := v1alpha1.RevivalsOf(job).Revivals
		return len(revivals) == 1 && revivals[0].NextBuildID != ""
	})
	red := 0
	for _, name := range names {
		if _, seen := states.of(name); !slices.Equal(seen, []prowv1.ProwJobState{prowv1.TriggeredState, prowv1.PendingState}) {
			red++
		}
	}
	refused, err := metric(l, "bowsprit_revival_gate_decisions_total", "refused")
	must(b, err)
	ratio := revived.Seconds() / fresh.Seconds()
	for unit, value := range map[string]float64{"ns/op": 0, "fresh-s": fresh.Seconds(), "revived-s": revived.Seconds(), "x-time": ratio, "red": float64(red), "refusals": refused} {
		b.ReportMetric(value, unit)
	}
	if ratio > target || red > 0 {
		b.Errorf("reviving took %.2f times as long as starting, and %d jobs showed red; the targets are %.2f and 0", ratio, red, target)
	}
}

// BenchmarkMemory fills the cluster with finished jobs. It takes the replicas' peak after they have
// watched those arrive, and again after a restart, when they list them all at once.
func BenchmarkMemory(b *testing.B) {
	const count, targetMiB = 20_000, 200
	l := shared.Get(b)
	service := l.Cluster(lab.Service)
	template := newRun(b, "plain")
	// A Kubernetes job with its presets is about this large.
	for i := range 40 {
		template.Spec.PodSpec.Containers[0].Env = append(template.Spec.PodSpec.Containers[0].Env, corev1.EnvVar{Name: fmt.Sprint("VARIABLE_", i), Value: strings.Repeat("x", 40)})
	}
	template.SetComplete()
	template.Status.State, template.Status.Description = prowv1.SuccessState, "Job succeeded."
	template.Status.PrevReportStates = map[string]prowv1.ProwJobState{"gcsreporter": prowv1.SuccessState, "gcsk8sreporter": prowv1.SuccessState}
	var present metav1.PartialObjectMetadataList
	present.SetGroupVersionKind(prowv1.SchemeGroupVersion.WithKind("ProwJobList"))
	must(b, service.Client.List(b.Context(), &present))
	inParallel(b, count-len(present.Items), func(i int) error {
		job := template.DeepCopy()
		job.Name = fmt.Sprintf("%036d", i)
		return service.Client.Create(b.Context(), job)
	})
	text, err := json.Marshal(template)
	must(b, err)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(text)), "B/job")

	for _, phase := range []string{"watching", "restarted"} {
		if phase == "restarted" {
			for _, c := range replicas(l) {
				c.Kill()
			}
		}
		// A leader revives nothing until it knows every job.
		awaitLeader(b, l)
		r := start(b, "plain")
		r.reclaim()
		r.awaitRevival(v1alpha1.CauseNodeLost)
		peak := 0.0
		for _, c := range replicas(l) {
			process, err := procfs.NewProc(c.PID())
			must(b, err)
			status, err := process.NewStatus()
			must(b, err)
			peak = max(peak, float64(status.VmHWM)/(1<<20))
		}
		if b.ReportMetric(peak, phase+"-MiB"); peak > targetMiB {
			b.Errorf("%s, a replica took %.0f MiB; the target is %d", phase, peak, targetMiB)
		}
	}
}
