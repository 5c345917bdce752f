package revival

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
)

func TestWithNoReplicaJobsComplete(t *testing.T) {
	l := shared.Get(t)
	passes, fails, lost, held := trigger(t, "plain"), trigger(t, "plain"), trigger(t, "plain"), trigger(t, "plain")
	ignored := trigger(t, "plain")
	// Somebody else's finalizer leaves this one in the middle of its revival.
	held.awaitStarted().patchPod(foreignFinalizer)

	held.reclaim()
	held.awaitCounted()

	// First they hang, and then they go.
	signal := func(signal syscall.Signal) {
		for _, c := range replicas(l) {
			if c.Running() {
				must(t, syscall.Kill(c.PID(), signal))
			}
		}
	}
	ignored.awaitStarted()
	signal(syscall.SIGSTOP)
	ignored.exit(1)
	ignored.ends(prowv1.FailureState, 0, "Job failed.")
	signal(syscall.SIGCONT)
	const file = "prow/off.cue"
	labtest.Deliver(t, l, map[string]string{file: "package prow\nrevival: controller: replicas: 0\nconfig: plank: max_revivals: 0"})
	labtest.Eventually(t, "the replicas to stop", func() error {
		if n := len(replicas(l)); n > 0 {
			return fmt.Errorf("%d run", n)
		}
		return nil
	})

	passes.awaitStarted().succeeds()
	fails.awaitStarted().exit(1)
	lost.awaitStarted().reclaim()
	fails.ends(prowv1.FailureState, 0, "Job failed.")
	lost.ends(prowv1.FailureState, 0, "Job failed.")
	held.ends(prowv1.FailureState, 1, "Job failed.")

	labtest.Deliver(t, l, map[string]string{file: ""})
	lost.awaitEvent("RevivalMissed", "NodeLost")
	awaitMetric(t, l, 1, "bowsprit_revival_missed_total")
}

const foreignFinalizer = `{"metadata":{"finalizers":["example.com/forever"]}}`

func TestHoldExpires(t *testing.T) {
	t.Parallel()
	stuck, aborted := trigger(t, "plain"), trigger(t, "plain")
	for _, r := range []*run{stuck, aborted} {
		r.awaitStarted().patchPod(foreignFinalizer)
		r.reclaim()
		r.awaitCounted()
	}
	must(t, aborted.patchJob(`{"status":{"state":"aborted"}}`))
	if err := aborted.patchJob(plankFails); err == nil {
		t.Error("a retry of Plank's overwrote the abort")
	}
	aborted.ends(prowv1.AbortedState, 1, "")

	stuck.ends(prowv1.FailureState, 1, "Job failed.")
	stuck.awaitEvent("HoldExpired", "within 1m0s")
}

// Every test before this one has also run while that cluster hung.
func TestUnreachableCluster(t *testing.T) {
	t.Parallel()
	l := shared.Get(t)
	far, near, later := trigger(t, "far"), trigger(t, "plain"), trigger(t, "far")
	far.awaitStarted().reclaim()
	near.awaitStarted().reclaim()
	near.awaitRevival(v1alpha1.CauseNodeLost)
	near.succeeds()
	far.ends(prowv1.FailureState, 0, "Job failed.")
	awaitMetric(t, l, 1, "bowsprit_revival_gate_decisions_total", "far", "failed-open")
	if up, err := metric(l, "bowsprit_revival_cluster_up", "far"); up != 0 || err != nil {
		t.Errorf("the cluster counts as up: %v, %v", up, err)
	}

	// A mended kubeconfig needs no restart.
	var secret corev1.Secret
	must(t, far.service.Client.Get(t.Context(), client.ObjectKey{Namespace: prow, Name: "kubeconfigs-revival"}, &secret))
	ports, err := process.FreePorts(1)
	must(t, err)
	connect := func() (cut func()) {
		cut, err := process.Forward(process.Loopback(ports[0]), strings.TrimPrefix(far.build.Config.Host, "https://"))
		must(t, err)
		t.Cleanup(cut)
		return cut
	}
	cut := connect()
	mended, err := alias(l, "revival", "bowsprit:revival", "far", "https://"+process.Loopback(ports[0]))
	secret.Data["far"] = mended
	must(t, errors.Join(err, far.service.Client.Update(t.Context(), &secret)))
	awaitMetric(t, l, 2, "bowsprit_revival_cluster_up", "far")

	// Now that it has answered, a short outage is waited out.
	later.awaitStarted()
	cut()
	later.reclaim()
	awaitMetric(t, l, 2, "bowsprit_revival_gate_decisions_total", "far", "refused")
	connect()
	later.awaitRevival(v1alpha1.CauseNodeLost)
	later.succeeds()
}

func TestCertificateIsRenewedWithoutDrift(t *testing.T) {
	t.Parallel()
	l := shared.Get(t)
	service := l.Cluster(lab.Service)
	bundle := func() []byte {
		var configuration admissionv1.ValidatingWebhookConfiguration
		must(t, service.Client.Get(t.Context(), client.ObjectKey{Name: controller}, &configuration))
		return configuration.Webhooks[0].ClientConfig.CABundle
	}
	app, err := l.ArgoCD.Application(t.Context(), "bowsprit-cluster-service")
	must(t, err)
	first := bundle()
	labtest.Eventually(t, "the oldest certificate to be retired", func() error {
		if bytes.HasPrefix(bundle(), first[:400]) {
			return errors.New("it is still trusted")
		}
		return nil
	})
	r := plain(t)
	r.reclaim()
	r.awaitRevival(v1alpha1.CauseNodeLost)
	if err := r.patchJob(plankFails); err == nil {
		t.Error("the API server no longer reaches the gate")
	}
	r.succeeds()

	must(t, l.ArgoCD.Refresh(t.Context()))
	must(t, l.WaitSynced(labtest.Context(t), app.Status.Sync.Revision))
	after, err := l.ArgoCD.Application(t.Context(), "bowsprit-cluster-service")
	must(t, err)
	if fmt.Sprint(after.Status.OperationState) != fmt.Sprint(app.Status.OperationState) {
		t.Errorf("Argo CD synced again: %v", after.Status.OperationState)
	}
	for _, c := range l.Clusters {
		if denied, err := c.Denied(); err != nil || len(denied) > 0 {
			t.Errorf("%s denied %v (%v)", c.Name, denied, err)
		}
	}
}
