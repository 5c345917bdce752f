package node

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
)

// sighting is one line of a history.
type sighting struct {
	At   metav1.Time  `json:"at"`
	Pod  *corev1.Pod  `json:"pod,omitempty"`
	Node *corev1.Node `json:"node,omitempty"`
	Gone bool         `json:"gone,omitempty"`
}

// recordHistory writes, when the test ends, each version of the machine's Node and of the job's first pod.
func (j *job) recordHistory() {
	if !*record {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	var mu sync.Mutex
	var history []sighting
	for name, kind := range map[string]client.ObjectList{j.name: &corev1.PodList{}, j.machine.name: &corev1.NodeList{}} {
		versions, err := j.build.Client.Watch(ctx, kind, client.MatchingFields{metav1.ObjectNameField: name})
		must(j.t, err)
		watching.Go(func() {
			var last sighting
			for event := range versions.ResultChan() {
				seen := sightingOf(event)
				if isNextPod := last.Gone; isNextPod || event.Type == watch.Error || reflect.DeepEqual(seen, last) {
					continue
				}
				last, seen.At = seen, metav1.NewTime(time.Now())
				mu.Lock()
				history = append(history, seen)
				mu.Unlock()
			}
		})
	}
	j.t.Cleanup(func() {
		stop()
		watching.Wait()
		var text bytes.Buffer
		for _, seen := range history {
			must(j.t, json.NewEncoder(&text).Encode(seen))
		}
		root, err := lab.Root()
		must(j.t, err)
		must(j.t, os.WriteFile(filepath.Join(root, "controllers", "internal", "revival", "observe", "testdata", path.Base(j.t.Name())+".jsonl"), text.Bytes(), 0o600))
	})
}

// sightingOf leaves out what says nothing of a loss.
func sightingOf(event watch.Event) sighting {
	seen := sighting{Gone: event.Type == watch.Deleted}
	switch object := event.Object.(type) {
	case *corev1.Node:
		seen.Node = &corev1.Node{Name: object.Name, UID: object.UID, CreationTimestamp: object.CreationTimestamp}
		seen.Node.Status.Conditions = []corev1.NodeCondition{drainplan.ReadyCondition(object)}
		seen.Node.Status.NodeInfo.BootID = object.Status.NodeInfo.BootID
	case *corev1.Pod:
		status := object.Status
		seen.Pod = &corev1.Pod{
			UID: object.UID, DeletionTimestamp: object.DeletionTimestamp, DeletionGracePeriodSeconds: object.DeletionGracePeriodSeconds, Annotations: map[string]string{},
			Spec: corev1.PodSpec{NodeName: object.Spec.NodeName, TerminationGracePeriodSeconds: object.Spec.TerminationGracePeriodSeconds},
			Status: corev1.PodStatus{
				Phase: status.Phase, Reason: status.Reason, Message: status.Message,
				Conditions:            slices.DeleteFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.Type != corev1.DisruptionTarget }),
				InitContainerStatuses: endsOf(status.InitContainerStatuses), ContainerStatuses: endsOf(status.ContainerStatuses),
			},
		}
		for _, key := range []string{v1alpha1.RestartRequestedAnnotation, v1alpha1.RestartDeadlineAnnotation} {
			if value, ok := object.Annotations[key]; ok {
				seen.Pod.Annotations[key] = value
			}
		}
	}
	return seen
}

func endsOf(containers []corev1.ContainerStatus) (ends []corev1.ContainerStatus) {
	for _, c := range containers {
		kept := corev1.ContainerStatus{Name: c.Name}
		if end := c.State.Terminated; end != nil {
			kept.State.Terminated = &corev1.ContainerStateTerminated{ExitCode: end.ExitCode, Reason: end.Reason, FinishedAt: end.FinishedAt}
		}
		ends = append(ends, kept)
	}
	return ends
}
