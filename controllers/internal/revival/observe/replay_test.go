package observe

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/decide"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

// recorded is one line of a history that `make test-node` has written.
type recorded struct {
	At   time.Time
	Pod  *corev1.Pod
	Node *corev1.Node
	Gone bool
}

func readHistory(t *testing.T, file string) (history []recorded) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var started *metav1.Time
	for line := range strings.Lines(string(text)) {
		var seen recorded
		if err := json.Unmarshal([]byte(line), &seen); err != nil {
			t.Fatal(err)
		}
		// A history has no startTime. The kubelet sets it with its first word on the containers.
		if seen.Pod != nil && len(seen.Pod.Status.ContainerStatuses) > 0 {
			started = cmp.Or(started, new(metav1.NewTime(seen.At)))
			seen.Pod.Status.StartTime = started
		}
		history = append(history, seen)
	}
	return history
}

// replay shows the controller a history, second by second. It returns the cause of the revival, or the state in which the job ends.
func replay(history []recorded, policy revivalpolicy.Policy) string {
	var pods []Sighting
	nodes := &Nodes{byName: map[string][]decide.Node{}}
	limit := corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("200Mi")}
	s := decide.Snapshot{
		Status: prowv1.ProwJobStatus{State: prowv1.PendingState}, Policy: policy,
		Spec: &corev1.PodSpec{Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{Limits: limit}}}},
	}
	end := history[len(history)-1].At.Add(5 * time.Minute)
	for s.Now = history[0].At; s.Now.Before(end); {
		switch {
		case len(history) == 0 || history[0].At.After(s.Now):
			s.Now = s.Now.Add(time.Second)
		case history[0].Node != nil:
			nodes.note(slimNode(history[0].Node), history[0].Gone, s.Now)
			history = history[1:]
		default:
			pods = with(pods, slimPod(history[0].Pod), history[0].Gone)
			history = history[1:]
		}
		if len(pods) == 0 {
			continue
		}
		pod := decide.Pod{Pod: pods[0].Pod, Gone: !pods[0].GoneAt.IsZero(), Decorated: true, FirstDeleted: pods[0].FirstDeleted, Nodes: nodes.byName[pods[0].Spec.NodeName]}
		s.Pods = []decide.Pod{pod}
		switch action := decide.Next(s); action.Step {
		case decide.Record:
			return string(action.Loss.Cause)
		case decide.End:
			return string(action.State)
		}
		if state := plankWants(pod); state != "" {
			update := decide.Update{Snapshot: s, To: prowv1.ProwJobStatus{State: state, Description: "Job failed."}, DryRun: true}
			if state == prowv1.SuccessState || decide.GateAfterRead(update, nil).Decision == decide.Allowed {
				return string(state)
			}
		}
	}
	return "pending for ever"
}

func plankWants(pod decide.Pod) prowv1.ProwJobState {
	for _, c := range pod.Status.ContainerStatuses {
		if end := c.State.Terminated; end != nil && end.Reason == "OOMKilled" {
			return prowv1.ErrorState
		}
	}
	switch {
	case pod.Status.Phase == corev1.PodSucceeded:
		return prowv1.SuccessState
	case pod.Status.Phase == corev1.PodFailed:
		return prowv1.FailureState
	case pod.DeletionTimestamp != nil:
		return prowv1.ErrorState
	}
	return ""
}

func TestHistoriesOfARealKubelet(t *testing.T) {
	want := map[string]string{
		"pass": "success", "own-failure": "failure", "own-exit-130": "failure", "out-of-memory": "error", "more-memory": "OutOfMemory",
		"eviction": "Drained", "disk-pressure": "NodePressure", "spot-warning": "NodeLost", "power-cut": "NodeLost",
		"shutdown-with-grace": "NodeLost", "shutdown-past-grace": "NodeLost", "shutdown-without-grace": "NodeLost", "reboot-during-init": "NodeLost",
	}
	for name, outcome := range want {
		policy := revivalpolicy.Policy{Reasons: revivalpolicy.Defaults.TerminationConditionReasons, MaxRevivals: 1, Drained: 1, ShutdownGrace: 45 * time.Second}
		if name == "more-memory" {
			policy.RetryMemoryUpTo = resource.MustParse("1Gi")
		}
		if got := replay(readHistory(t, filepath.Join("testdata", name+".jsonl")), policy); got != outcome {
			t.Errorf("%s: got %s, want %s", name, got, outcome)
		}
	}
}
