package observe

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
)

// Its last word could be that the pod is healthy, and the gate would let the job turn red on that.
func TestWatchThatIsBehindIsNotBelieved(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	pods := NewPods(coreclient.NewForConfigOrDie(&rest.Config{Host: server.URL}).Pods("jobs"), func(string) {}, func(error) {})
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "job", UID: "1"}}
	for _, seenGoing := range []bool{false, true} {
		pods.byName[pod.Name] = with(nil, pod, seenGoing)
		if history, err := pods.Fresh(t.Context(), pod.Name); (err == nil) != seenGoing {
			t.Errorf("with the deletion seen (%t), the history is %v and the error %v", seenGoing, history, err)
		}
	}
}

// The kubelet deletes a pod again, without grace, once its containers have stopped.
func TestFirstDeletionIsRemembered(t *testing.T) {
	asked := time.Unix(1000, 0)
	version := func(after time.Duration, grace int64) *corev1.Pod {
		return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{UID: "1", DeletionTimestamp: &metav1.Time{Time: asked.Add(after)}, DeletionGracePeriodSeconds: &grace}}
	}
	history := with(nil, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{UID: "1"}}, false)
	history = with(history, version(time.Minute, 60), false)
	history = with(history, version(5*time.Second, 0), true)
	history = with(history, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{UID: "2"}}, false)
	if len(history) != 2 || !history[0].FirstDeleted.Equal(asked) || !history[1].FirstDeleted.IsZero() {
		t.Errorf("the history is %+v", history)
	}
}
