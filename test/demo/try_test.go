package demo

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

// attempt is `bowsprit try` of a job that is in no commit, and was never generated.
type attempt struct {
	*exec.Cmd
	run *prowv1.ProwJob
	pod *corev1.Pod

	mu    sync.Mutex
	notes bytes.Buffer
}

func (a *attempt) Write(text []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.notes.Write(text)
}

func (a *attempt) awaitNote(t *testing.T, note string) {
	t.Helper()
	labtest.Eventually(t, note, func() error {
		a.mu.Lock()
		defer a.mu.Unlock()
		if !strings.Contains(a.notes.String(), note) {
			return errors.New(a.notes.String())
		}
		return nil
	})
}

func (a *attempt) wantExit(t *testing.T, code int, note string) {
	t.Helper()
	if err := a.Wait(); a.ProcessState.ExitCode() != code || !strings.Contains(a.notes.String(), note) {
		t.Errorf("try ended with %v, want %d and %q", err, code, note)
	}
	t.Log(&a.notes)
}

func try(t *testing.T, job string) *attempt {
	t.Parallel()
	l, dir, ctx := shared.Get(t), t.TempDir(), labtest.Context(t)
	must(t, operator.CopyExample(dir))
	must(t, os.WriteFile(filepath.Join(dir, "jobs/example/widget/new.cue"), fmt.Appendf(nil, "package jobs\npresubmits: %q: command: [\"make\"]\n", job), 0o600))
	cmd, err := operator.Command(ctx, dir, "try", job, "--pull", "7", "--kubeconfig", l.Kubeconfig, "--context", lab.Service)
	a := &attempt{Cmd: cmd}
	cmd.Stderr = a
	must(t, errors.Join(err, cmd.Start()))
	a.run, a.pod, err = stage.awaitRunning(ctx, presubmitNamed("try-"+job), "")
	must(t, err)
	a.awaitNote(t, "Its pod is on "+a.pod.Spec.NodeName)
	return a
}

func TestTryFollowsAJobThroughARevival(t *testing.T) {
	a, ctx := try(t, "revived"), labtest.Context(t)
	restart := client.RawPatch("application/merge-patch+json", fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %q}}}`, v1alpha1.RestartRequestedAnnotation, v1alpha1.CauseDrained))
	must(t, stage.build.Client.Patch(ctx, a.pod, restart))
	a.awaitNote(t, "It lost its pod, and runs again")
	_, _, err := stage.awaitRunning(ctx, presubmitNamed("try-revived"), "")
	must(t, err)
	ended, err := stage.finish(ctx, a.run, 0)
	must(t, err)
	a.wantExit(t, 0, "is in the state success")
	if revivals := v1alpha1.RevivalsOf(ended).Revivals; len(revivals) != 1 || ended.Spec.Report {
		t.Errorf("its revivals are %+v, and report is %t", revivals, ended.Spec.Report)
	}
}

func TestTryFailsWithTheJob(t *testing.T) {
	a := try(t, "red")
	_, err := stage.finish(labtest.Context(t), a.run, 1)
	must(t, err)
	a.wantExit(t, 1, "the job ended in failure")
}

func TestCtrlCAbortsWhatIsTried(t *testing.T) {
	a := try(t, "abandoned")
	must(t, a.Process.Signal(os.Interrupt))
	a.wantExit(t, 130, "is in the state aborted")
	labtest.AwaitGone(t, stage.build, a.pod)
}
