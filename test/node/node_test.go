package node

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/removalrequest"
	"github.com/bowsprit-ci/bowsprit/internal/version"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
)

// TestRealNode has one machine go through every case, since a boot takes minutes. Each case leaves it as the next needs it.
func TestRealNode(t *testing.T) {
	m := addMachine(t)
	m.boot(t, shutdownGrace)
	together := func(cases map[string]func(*testing.T)) {
		var running sync.WaitGroup
		for name, test := range cases {
			running.Go(func() { t.Run(name, test) })
		}
		running.Wait()
	}
	together(map[string]func(*testing.T){"controller-image": m.testControllerImage, "pass": m.testPass})
	together(map[string]func(*testing.T){"own-failure": m.testFailure("exit 1"), "own-exit-130": m.testFailure("exit 130"), "out-of-memory": m.testOutOfMemory})
	together(map[string]func(*testing.T){"more-memory": m.testMoreMemory, "eviction": m.testEviction})
	t.Run("spot-warning", m.testSpotWarning)
	t.Run("shutdown-with-grace", m.testShutdownWithGrace)
	t.Run("reboot-during-init", m.testRebootDuringInit)
	t.Run("shutdown-without-grace", m.testShutdownWithoutGrace)
	t.Run("power-cut", m.testPowerCut)
}

// testControllerImage runs a further replica of the removal controller, as its Deployment describes it.
func (m *machine) testControllerImage(t *testing.T) {
	replica := drainlab.Controllers(m.lab)[0].Pod
	pod := &corev1.Pod{Namespace: replica.Namespace, Name: "on-the-machine", Spec: *replica.Spec.DeepCopy()}
	pod.Spec.NodeName, pod.Spec.NodeSelector = m.name, nil
	container := &pod.Spec.Containers[0]
	container.Image = "lab.invalid/bowsprit-controller:" + version.Release
	container.LivenessProbe = nil // Emulation makes its start slower than the probe allows.
	// The lab has no Service routing for a real pod.
	host, port, err := net.SplitHostPort(strings.TrimPrefix(fromGuest(m.build.Config.Host), "https://"))
	must(t, err)
	for name, value := range map[string]string{
		"KUBERNETES_SERVICE_HOST": host, "KUBERNETES_SERVICE_PORT": port, "AWS_ENDPOINT_URL": fromGuest(m.lab.AutoScaling.URL()),
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_ACCESS_KEY_ID": "lab", "AWS_SECRET_ACCESS_KEY": "lab",
	} {
		container.Env = append(container.Env, corev1.EnvVar{Name: name, Value: value})
	}
	if !*container.SecurityContext.ReadOnlyRootFilesystem || !*pod.Spec.SecurityContext.RunAsNonRoot {
		t.Fatal("the Deployment is not read-only and non-root")
	}
	must(t, m.build.Client.Create(t.Context(), pod))
	await(t, "the controller to be ready", func() error {
		err := m.build.Cached.Get(t.Context(), client.ObjectKeyFromObject(pod), pod)
		if !slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.Ready && c.RestartCount == 0 }) {
			return errors.Join(err, fmt.Errorf("it has %+v", pod.Status))
		}
		return nil
	})
	must(t, m.build.Client.Delete(t.Context(), pod))
}

func (m *machine) testPass(t *testing.T) {
	j := m.start(t, `echo hello; echo result >$ARTIFACTS/result.txt`)
	j.ends(prowv1.SuccessState, "Job succeeded.")
	j.uploaded("build-log.txt", "hello")
	j.uploaded("artifacts/result.txt", "result")
	j.uploaded("finished.json", "SUCCESS")
}

func (m *machine) testFailure(script string) func(*testing.T) {
	return func(t *testing.T) {
		j := m.start(t, script)
		j.ends(prowv1.FailureState, "Job failed.")
		// By these words the controller knows that the entrypoint outlived its test.
		if statuses := fmt.Sprint(j.awaitPod("its end", drainplan.Finished).Status.ContainerStatuses); !strings.Contains(statuses, "Error executing test process") {
			t.Errorf("its containers have %s", statuses)
		}
	}
}

// needs230MiB is over a job's limit, and under half as much again.
const needs230MiB = "dd if=/dev/zero of=/dev/null bs=230M count=1"

// The runtime does not always say that the kernel was the killer, so the words are Plank's or ours.
func (m *machine) testOutOfMemory(t *testing.T) {
	m.start(t, needs230MiB).ends(prowv1.ErrorState, "killed")
}

func (m *machine) testMoreMemory(t *testing.T) {
	j := m.start(t, needs230MiB, func(run *prowv1.ProwJob) {
		run.Annotations[v1alpha1.RevivalPolicyAnnotation] = `{"retryMemoryUpTo":"1Gi"}`
	})
	j.ends(prowv1.SuccessState, "Job succeeded.", v1alpha1.CauseOutOfMemory)
}

func (m *machine) testEviction(t *testing.T) {
	j := m.startLong(t)
	must(t, m.build.Client.SubResource("eviction").Create(t.Context(), j.first, &policyv1.Eviction{}))
	j.isRevived(v1alpha1.CauseDrained)
	j.cleanedUp()
}

func (m *machine) testSpotWarning(t *testing.T) {
	j := m.startLong(t)
	fleet.Existing(t, "machine").Warn(m.node(t))
	j.isRevived(v1alpha1.CauseNodeLost)
	j.cleanedUp()

	_, err := removalrequest.Cancel(t.Context(), m.build.Client, m.name)
	must(t, err)
	await(t, "the cordon to be lifted", func() error {
		if taints := m.node(t).Spec.Taints; len(taints) > 1 {
			return fmt.Errorf("the node has %v", taints)
		}
		return nil
	})
}

func (m *machine) testShutdownWithGrace(t *testing.T) {
	// One job stops in time, and the kubelet says so. The other holds out until it is killed, which leaves the kubelet no time to.
	tidy := m.startLong(t)
	t.Run("shutdown-past-grace", func(t *testing.T) {
		m.awaitRevivalAfterShutdown(t, m.startLong(t, func(run *prowv1.ProwJob) {
			script := &run.Spec.PodSpec.Containers[0].Command[2]
			*script = strings.Replace(*script, "sleep 15", "sleep 3600", 1)
		}))
	})
	tidy.isRevived(v1alpha1.CauseNodeLost)
	tidy.cleanedUp()
	m.awaitOff(t)
	m.boot(t, 0)
}

func (m *machine) awaitRevivalAfterShutdown(t *testing.T, j *job) {
	m.pressPowerButton(t)
	var announced corev1.NodeCondition
	await(t, "the announcement", func() error {
		if announced = drainplan.ReadyCondition(m.node(t)); announced.Status != corev1.ConditionFalse {
			return fmt.Errorf("the node has %+v", announced)
		}
		return nil
	})
	after := j.isRevived(v1alpha1.CauseNodeLost).CreationTimestamp.Sub(announced.LastTransitionTime.Add(shutdownGrace))
	t.Logf("the new pod came %s after the end of the grace period", after)
	if after > 20*time.Second {
		t.Error("that is too late")
	}
}

// outlastsABoot keeps Kubernetes from taking the pod, so that the kubelet gets to report on it.
func outlastsABoot(run *prowv1.ProwJob) {
	run.Spec.PodSpec.Tolerations = append(run.Spec.PodSpec.Tolerations, corev1.Toleration{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute})
}

func (m *machine) testRebootDuringInit(t *testing.T) {
	j := m.start(t, "true", outlastsABoot, func(run *prowv1.ProwJob) {
		run.Spec.PodSpec.InitContainers = []corev1.Container{{Name: "slow", Image: image("busybox"), Command: []string{"sleep", "3600"}}}
	})
	j.awaitPod("the init container", func(pod *corev1.Pod) bool {
		return slices.ContainsFunc(pod.Status.InitContainerStatuses, func(c corev1.ContainerStatus) bool { return c.Name == "slow" && c.State.Running != nil })
	})
	m.cutPower()
	m.boot(t, 0)
	j.isRevived(v1alpha1.CauseNodeLost)
}

func (m *machine) testShutdownWithoutGrace(t *testing.T) {
	j := m.startLong(t, outlastsABoot)
	m.pressPowerButton(t)
	m.awaitOff(t)
	m.boot(t, 0)
	j.isRevived(v1alpha1.CauseNodeLost)
}

// Disk pressure has the kubelet delete unused images, after which no job could start. So it comes in between.
func (m *machine) testPowerCut(t *testing.T) {
	j := m.startLong(t, func(run *prowv1.ProwJob) {
		// The default is five minutes.
		run.Spec.PodSpec.Tolerations = append(run.Spec.PodSpec.Tolerations, corev1.Toleration{
			Key: corev1.TaintNodeUnreachable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(10)),
		})
		run.Spec.PodSpec.PriorityClassName = "system-cluster-critical" // The kubelet does not evict it.
	})
	t.Run("disk-pressure", func(t *testing.T) {
		m.start(t, "fallocate -l 5G /logs/large; sleep 3600").isRevived(v1alpha1.CauseNodePressure)
	})
	m.cutPower()
	j.isRevived(v1alpha1.CauseNodeLost)
}
