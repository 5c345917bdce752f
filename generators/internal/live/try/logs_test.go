package try

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
)

// The lab's kubelets have no logs. Here the pod is replaced once its log has been read.
func TestTheLogOfEachPodIsCopiedOnce(t *testing.T) {
	var pods atomic.Int32
	firstRead := make(chan struct{})
	mux := http.NewServeMux()
	mux.HandleFunc("/api/v1/namespaces/pods/pods/run", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{UID: types.UID(fmt.Sprint(min(pods.Load(), 1)))},
			Spec:       corev1.PodSpec{NodeName: "node", Containers: []corev1.Container{{Name: "test"}, {Name: "sidecar"}}},
			Status:     corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: "sidecar"}, {Name: "test"}}},
		})
	})
	mux.HandleFunc("/api/v1/namespaces/pods/pods/run/log", func(w http.ResponseWriter, r *http.Request) {
		pod := pods.Add(1)
		_, _ = fmt.Fprintf(w, "%s of pod %d", r.FormValue("container"), pod)
		if pod == 1 {
			close(firstRead)
		}
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	file := filepath.Join(t.TempDir(), "kubeconfig")
	text := fmt.Sprintf("{clusters: [{name: a, cluster: {server: %q}}], contexts: [{name: build, context: {cluster: a}}]}", server.URL)
	if err := os.WriteFile(file, []byte("---\n"+text), 0o600); err != nil {
		t.Fatal(err)
	}
	run := &prowv1.ProwJob{ObjectMeta: metav1.ObjectMeta{Name: "run"}, Spec: prowv1.ProwJobSpec{Namespace: "pods", PodSpec: &corev1.PodSpec{Containers: []corev1.Container{{}}}}}
	var out, notes strings.Builder
	logs := followLogs(t.Context(), kube.Target{Kubeconfig: file, Context: "build"}, run, &out, &kube.Printer{To: &notes})
	if logs.pods == nil {
		t.Fatal(&notes)
	}
	<-firstRead
	logs.finish()
	if lines := slices.Sorted(strings.Lines(out.String())); !slices.Equal(lines, []string{"test of pod 1\n", "test of pod 2\n"}) || !strings.Contains(notes.String(), "It lost its pod") {
		t.Errorf("the log is %q, and the notes are %q", lines, &notes)
	}
}
