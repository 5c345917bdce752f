package node

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/kube"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

const s3Secret = "s3"

func image(name string) string { return "lab.invalid/" + name + ":lab" }

// job is a decorated shell script that starts on the machine.
type job struct {
	*machine
	t     *testing.T
	name  string
	first *corev1.Pod
}

// start returns when the job has a pod on the machine. Its history is recorded under the test's name.
func (m *machine) start(t *testing.T, script string, changes ...func(*prowv1.ProwJob)) *job {
	t.Helper()
	run := fleet.NewRun("spot-first")
	decoration, pod := run.Spec.DecorationConfig, run.Spec.PodSpec
	decoration.S3CredentialsSecret = new(s3Secret)
	decoration.UtilityImages = &prowv1.UtilityImages{InitUpload: image("initupload"), Entrypoint: image("entrypoint"), Sidecar: image("sidecar")}
	pod.Tolerations = []corev1.Toleration{{Key: machineTaint, Operator: corev1.TolerationOpExists}}
	pod.Containers[0] = corev1.Container{
		Image: image("busybox"), Command: []string{"sh", "-c", script},
		Resources: corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("200Mi")}},
	}
	for _, change := range changes {
		change(run)
	}
	j := &job{machine: m, t: t, name: run.Name}
	j.recordHistory()
	must(t, m.lab.Cluster(lab.Service).Client.Create(t.Context(), run))
	j.first = j.awaitPod("a node", func(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" })
	if j.first.Spec.NodeName != m.name {
		t.Fatalf("the job is on %s", j.first.Spec.NodeName)
	}
	return j
}

// startLong returns when the script waits. Told to stop, it takes 15 s to clean up.
func (m *machine) startLong(t *testing.T, changes ...func(*prowv1.ProwJob)) *job {
	t.Helper()
	const script = `trap 'trap "" INT TERM; sleep 15; echo released >$ARTIFACTS/lease; exit 1' INT TERM
		echo started; touch /tmp/started; while true; do sleep 1; done`
	j := m.start(t, script, append(changes, func(run *prowv1.ProwJob) {
		run.Spec.PodSpec.Containers[0].StartupProbe = &corev1.Probe{
			ProbeHandler:   corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"test", "-e", "/tmp/started"}}},
			TimeoutSeconds: 60, PeriodSeconds: 5, FailureThreshold: 100,
		}
	})...)
	j.awaitPod("the script", func(pod *corev1.Pod) bool {
		return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue })
	})
	return j
}

func (j *job) prowJob() *prowv1.ProwJob {
	run := &prowv1.ProwJob{}
	must(j.t, j.lab.Cluster(lab.Service).Client.Get(j.t.Context(), client.ObjectKey{Namespace: operator.ProwNamespace, Name: j.name}, run))
	return run
}

func (j *job) awaitPod(what string, done func(*corev1.Pod) bool) (pod *corev1.Pod) {
	j.t.Helper()
	await(j.t, what, func() error {
		pod = &corev1.Pod{}
		err := j.build.Cached.Get(j.t.Context(), client.ObjectKey{Namespace: operator.PodNamespace, Name: j.name}, pod)
		if err == nil && done(pod) {
			return nil
		}
		if run := j.prowJob(); run.Complete() {
			return wait.Final(fmt.Errorf("the job ended: %s\n%+v", run.Status.Description, pod.Status))
		}
		return errors.Join(err, fmt.Errorf("the pod has %+v", pod.Status))
	})
	return pod
}

func (j *job) ends(state prowv1.ProwJobState, description string, revivals ...v1alpha1.Cause) {
	j.t.Helper()
	var run *prowv1.ProwJob
	await(j.t, "the job to end", func() error {
		if run = j.prowJob(); !run.Complete() {
			return errors.New(run.Status.Description)
		}
		return nil
	})
	var causes []v1alpha1.Cause
	for _, loss := range v1alpha1.RevivalsOf(run).Revivals {
		causes = append(causes, loss.Cause)
	}
	if run.Status.State != state || !strings.Contains(run.Status.Description, description) || !slices.Equal(causes, revivals) {
		j.t.Errorf("it ended in %s after %v: %s", run.Status.State, causes, run.Status.Description)
	}
	if state == prowv1.SuccessState && fleet.Existing(j.t, "").WasRed(j.name) {
		j.t.Error("it showed red on the way")
	}
}

// isRevived passes the job's next pod, which is on one of kwok's nodes, and returns that pod.
func (j *job) isRevived(cause v1alpha1.Cause) *corev1.Pod {
	j.t.Helper()
	next := j.awaitPod("a new pod", func(pod *corev1.Pod) bool { return pod.UID != j.first.UID && pod.Status.Phase == corev1.PodRunning })
	j.uploaded("finished.json", `"next-build":"`+next.Labels[kube.ProwBuildIDLabel])
	must(j.t, j.build.FinishPod(j.t.Context(), next.Namespace, next.Name, 0))
	j.ends(prowv1.SuccessState, "Job succeeded.", cause)
	return next
}

// cleanedUp looks for an artifact, since Prow's censoring ends the log at the signal.
func (j *job) cleanedUp() {
	j.t.Helper()
	j.uploaded("artifacts/lease", "released")
	j.uploaded("build-log.txt", "started")
}

// uploaded waits for a file of the first build to have the text.
func (j *job) uploaded(file, text string) {
	j.t.Helper()
	labtest.Eventually(j.t, file, func() error {
		data, err := j.lab.S3.Object("example-prow-logs", "logs/spot-first/"+j.first.Labels[kube.ProwBuildIDLabel]+"/"+file)
		if !strings.Contains(string(data), text) {
			return errors.Join(err, fmt.Errorf("it lacks %q: %s", text, data))
		}
		return nil
	})
}
