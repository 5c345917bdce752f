package try

import (
	"context"
	"fmt"
	"io"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/interrupt"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/internal/trial"
)

// Run starts the job on the service cluster, copies its log to out, and fails unless the job passes. A signal aborts it.
func Run(ctx context.Context, target kube.Target, run *prowv1.ProwJob, out io.Writer, notes *kube.Printer) error {
	service, err := target.Connect()
	if err != nil {
		return err
	}
	if err := start(ctx, service, run, notes); meta.IsNoMatchError(err) {
		return fmt.Errorf("%s runs no Prow; choose the service cluster with --context", service.Name)
	} else if err != nil {
		return fmt.Errorf("starting the job on %s: %w", service.Name, err)
	}
	if refs := run.Spec.Refs; refs != nil {
		notes.Linef("It tests %s at %s", refs.OrgRepoString(), describe(refs))
	}
	logs := followLogs(ctx, kube.Target{Kubeconfig: target.Kubeconfig, Context: run.Spec.Cluster}, run.DeepCopy(), out, notes)
	err = service.Follow(ctx, run, notes)
	logs.finish()
	if err != nil {
		return fmt.Errorf("the job %s may still be running: %w", run.Name, err)
	}
	if run.Status.URL != "" {
		notes.Linef("Its page is %s", run.Status.URL)
	}
	if run.Status.State != prowv1.SuccessState {
		return fmt.Errorf("the job ended in %s", kube.Escape(kube.StateOf(run)))
	}
	return nil
}

func describe(refs *prowv1.Refs) string {
	if len(refs.Pulls) > 0 {
		return fmt.Sprintf("%s, with pull request %d", refs.BaseRef, refs.Pulls[0].Number)
	}
	return refs.BaseRef
}

func start(ctx context.Context, service *kube.Cluster, run *prowv1.ProwJob, notes *kube.Printer) error {
	aborted := run.DeepCopy()
	interrupt.AtSignal(func() {
		ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
		defer cancel()
		if err := trial.Abort(ctx, service, aborted, "Aborted by whoever tried it."); err != nil {
			notes.Linef("The job %s could not be aborted: %v", aborted.Name, err)
		} else {
			notes.Linef("The job %s is in the state %s", aborted.Name, aborted.Status.State)
		}
	})
	defer interrupt.Hold()() // An abort must not come before the job.
	return service.Create(ctx, run)
}
