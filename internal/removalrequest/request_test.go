package removalrequest

import (
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

func TestSubmitToANodeThatHasARemoval(t *testing.T) {
	type spec = v1alpha1.NodeRemovalSpec
	const id = "aws:///zone/i-1"
	at := func(hour int) *metav1.Time { return new(metav1.Date(2030, 1, 1, hour, 0, 0, 0, time.UTC)) }
	person := spec{ProviderID: id, Source: "Request", Reason: "disk", Deadline: at(5)}
	notice := spec{ProviderID: id, Source: "Maintenance", Deadline: at(5)}
	spot := spec{ProviderID: id, Source: "SpotInterruption", Reason: "spot", Deadline: at(1)}
	earlier := spec{ProviderID: "aws:///zone/i-0", Source: "Maintenance"}
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		present      spec
		phase        v1alpha1.RemovalPhase
		wanted, want spec
		replaced     bool
		err          error
	}{
		"a repeat keeps what it leaves out": {present: person, want: person},
		"a person gives longer":             {present: person, wanted: spec{Deadline: at(9)}, want: spec{ProviderID: id, Source: "Request", Reason: "disk", Deadline: at(9)}},
		"a notice does not":                 {present: notice, wanted: spec{Source: "Maintenance", Deadline: at(9)}, want: notice},
		"a person takes over from a notice": {present: notice, want: spec{ProviderID: id, Source: "Request", MaintenanceDeadline: at(5)}},
		"with a deadline of their own":      {present: notice, wanted: spec{ProviderID: id, Source: "Request", Deadline: at(9)}, want: spec{ProviderID: id, Source: "Request", Deadline: at(9)}},
		"a notice after a person":           {present: spec{ProviderID: id, Source: "Request"}, wanted: notice, want: spec{ProviderID: id, Source: "Request", MaintenanceDeadline: at(5)}},
		"and a later one":                   {present: spec{ProviderID: id, Source: "Taint", MaintenanceDeadline: at(2)}, wanted: notice, want: spec{ProviderID: id, Source: "Taint", MaintenanceDeadline: at(2)}},
		"a spot warning takes over":         {present: person, wanted: spot, want: spot},
		"and is never lowered":              {present: spot, wanted: person, want: spot},
		"too late to change":                {present: person, phase: "Terminating", wanted: spot, want: person},
		"after an outcome":                  {present: person, phase: "Cancelled", wanted: person, want: person, replaced: true},
		"a repeated notice after one":       {present: notice, phase: "Cancelled", wanted: notice, want: notice},
		"a notice for the name's next node": {present: earlier, phase: "Succeeded", wanted: notice, want: notice, replaced: true},
		"while the last node's goes on":     {present: earlier, phase: "Terminating", err: ErrBusy},
		"while it is being cancelled":       {present: spec{ProviderID: id, Cancel: true}, err: ErrBusy},
	} {
		present := &v1alpha1.NodeRemoval{ObjectMeta: metav1.ObjectMeta{Name: "n", UID: "old"}, Spec: c.present, Status: v1alpha1.NodeRemovalStatus{Phase: c.phase}}
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n"}, Spec: corev1.NodeSpec{ProviderID: id}}
		got, err := Submit(t.Context(), fake.NewClientBuilder().WithScheme(scheme).WithObjects(present).Build(), For(node, c.wanted))
		if !errors.Is(err, c.err) {
			t.Errorf("%s: got %v, want %v", name, err, c.err)
		} else if err == nil && (!cmp.Equal(c.want, got.Spec) || c.replaced != (got.UID != "old")) {
			t.Errorf("%s: it has the UID %q, and differs by:\n%s", name, got.UID, cmp.Diff(c.want, got.Spec))
		}
	}
}

func TestWithdrawingAMarkLeavesANotice(t *testing.T) {
	type spec = v1alpha1.NodeRemovalSpec
	at := new(metav1.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
	for _, c := range []struct{ got, want spec }{
		{spec{Source: "Annotation"}, spec{Source: "Annotation", Cancel: true}},
		{spec{Source: "Request"}, spec{Source: "Request"}},
		{spec{Source: "Taint", JobTimeoutSeconds: new(int64(60)), MaintenanceDeadline: at}, spec{Source: "Maintenance", Reason: "AWS has scheduled maintenance", Deadline: at}},
	} {
		removal := &v1alpha1.NodeRemoval{Spec: c.got}
		Withdraw(removal)
		if diff := cmp.Diff(c.want, removal.Spec); diff != "" {
			t.Error(diff)
		}
	}

	started := &v1alpha1.NodeRemoval{
		Spec:   spec{Source: "Taint", JobTimeoutSeconds: new(int64(60)), MaintenanceDeadline: at},
		Status: v1alpha1.NodeRemovalStatus{StartedAt: new(metav1.NewTime(at.Add(-24 * time.Hour)))},
	}
	if Withdraw(started); *started.Spec.JobTimeoutSeconds != 24*60*60 {
		t.Errorf("its jobs get %d s, and the maintenance comes a day after the start", *started.Spec.JobTimeoutSeconds)
	}
}
