package revival

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
)

func (r *run) memory() string { return r.pod.Spec.Containers[0].Resources.Limits.Memory().String() }

func TestOneMoreRunWithMoreMemory(t *testing.T) {
	t.Parallel()
	runOutOfMemory := status(exited("test", 137, "OOMKilled", 0))
	r := start(t, "hungry")
	runOutOfMemory(r)
	r.awaitRevival(v1alpha1.CauseOutOfMemory)
	r.awaitEvent("Revived", "Job ran out of memory, and is revived once with 20Mi.")
	if r.memory() != "20Mi" {
		t.Errorf("the second pod has %s", r.memory())
	}
	runOutOfMemory(r)
	job := r.ends(prowv1.ErrorState, 1, "although it had been revived with more")

	// Deck's rerun copies the spec too.
	rerun := start(t, "hungry", func(fresh *prowv1.ProwJob) { fresh.Spec, fresh.Annotations = job.Spec, maps.Clone(job.Annotations) })
	if rerun.memory() != "16Mi" {
		t.Errorf("the rerun starts with %s", rerun.memory())
	}
	rerun.succeeds()
}

func TestBothBuildsAreDescribed(t *testing.T) {
	t.Parallel()
	r := plain(t)
	r.reclaim()
	r.awaitRevival(v1alpha1.CauseNodeLost)
	file := func(pod *corev1.Pod, name string) ([]byte, error) {
		return r.lab.S3.Object("example-prow-logs", "logs/plain/"+pod.Labels[buildID]+"/"+name)
	}
	var finished struct {
		Passed   *bool
		Result   string
		Metadata map[string]string
	}
	text, err := file(r.lost[0], "finished.json")
	must(t, errors.Join(err, json.Unmarshal(text, &finished)))
	linksToNext := strings.HasSuffix(finished.Metadata["next-build-url"], "/logs/plain/"+r.pod.Labels[buildID])
	if finished.Result != "ABORTED" || *finished.Passed || finished.Metadata["lost"] != "its node was lost" || !linksToNext {
		t.Errorf("the lost build has %s", text)
	}
	r.awaitPod("Crier's finalizer", func(pod *corev1.Pod) bool { return slices.Contains(pod.Finalizers, crierFinalizer) })
	r.succeeds()
	labtest.Eventually(t, "the new pod's podinfo.json", func() error {
		_, err := file(r.pod, "podinfo.json")
		return err
	})
}

func TestRestartGivesTheTimeThatIsLeft(t *testing.T) {
	t.Parallel()
	p := newPool(t)
	node, runs := p.startPair()
	must(t, p.build.TakeOverKubelet(t.Context(), node.Name))
	must(t, p.build.Client.Patch(t.Context(), node, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"unschedulable":true}}`))))
	requestWithin := func(r *run, left time.Duration) (deadline time.Time) {
		deadline = time.Now().Add(left).Truncate(time.Second)
		r.patchPod(fmt.Sprintf(`{"metadata":{"annotations":{%q:"NodeLost",%q:%q}}}`,
			v1alpha1.RestartRequestedAnnotation, v1alpha1.RestartDeadlineAnnotation, deadline.Format(time.RFC3339)))
		return deadline
	}
	tidy, slow := runs[0], runs[1]
	deadline := requestWithin(tidy, 10*time.Minute)
	tidy.awaitPod("the signal", func(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil })
	if off := tidy.pod.DeletionTimestamp.Sub(deadline).Abs(); off > 30*time.Second {
		t.Errorf("its grace period ends %s from the deadline", off)
	}
	tidy.setStatus(failed("", ""), signalled)

	deadline = requestWithin(slow, 15*time.Second)
	reviveAll(runs, v1alpha1.CauseNodeLost)
	if early := deadline.Sub(slow.pod.CreationTimestamp.Time); early > 2*time.Second {
		t.Errorf("a job that was still cleaning up was replaced %s before the deadline", early)
	}
}

// Kubernetes alone would take five minutes, which is longer than a test may wait.
func TestNodeThatAnnouncedItsShutdown(t *testing.T) {
	t.Parallel()
	p := newPool(t)
	node, runs := p.startPair()
	must(t, p.build.TakeOverKubelet(t.Context(), node.Name))
	must(t, p.build.Client.Status().Patch(t.Context(), node, client.RawPatch(types.StrategicMergePatchType, fmt.Appendf(nil,
		`{"status":{"conditions":[{"type":"Ready","status":"False","message":"node is shutting down","lastHeartbeatTime":%q}]}}`, time.Now().Format(time.RFC3339)))))
	reviveAll(runs, v1alpha1.CauseNodeLost)
}
