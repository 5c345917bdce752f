// Package demo takes a pull request through the whole system, in the lab.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
)

//go:embed all:_fleet
var additions embed.FS

// Stage is the example fleet, with GitHub's webhooks led to hook.
type Stage struct {
	*lab.Lab
	service, build *lab.Cluster
	// fleet is the workspace's repo on GitHub, and workspace is what that began with.
	fleet     *github.Repo
	workspace github.Files

	mu          sync.Mutex
	undelivered error
}

// Install takes a new lab with operator.ExampleClusters.
func Install(ctx context.Context, l *lab.Lab) (*Stage, error) {
	files, err := fs.Sub(additions, "_fleet")
	if err := errors.Join(err, os.CopyFS(l.Repo.Dir, files)); err != nil {
		return nil, err
	}
	s := &Stage{Lab: l, service: l.Cluster(lab.Service), build: l.Cluster(lab.Build)}
	l.GitHub.OnEvent(func(event github.Event) {
		// Hook answers before it acts.
		err := operator.SendToHook(l, event)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.undelivered = errors.Join(s.undelivered, err)
	})
	if s.fleet, err = l.GitHub.AddRepo(ctx, "example/fleet"); err != nil {
		return nil, err
	} else if err := operator.InstallExample(ctx, l); err != nil {
		return nil, err
	}
	return s, s.hostFleet(ctx)
}

// await adds what went wrong between GitHub and Prow to the error of a wait.
func (s *Stage) await(ctx context.Context, what string, check func() error) error {
	err := wait.For(ctx, what, check)
	if err == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return errors.Join(err, s.undelivered, fmt.Errorf("the calls to GitHub that failed: %v", slices.Compact(s.GitHub.Failed())))
}

// choice picks runs.
type choice func(*prowv1.ProwJob) bool

func presubmitNamed(job string) choice {
	return func(run *prowv1.ProwJob) bool { return run.Spec.Job == job && run.Spec.Type == prowv1.PresubmitJob }
}

func (s *Stage) runs(ctx context.Context, chosen choice) ([]prowv1.ProwJob, error) {
	var all prowv1.ProwJobList
	err := s.service.Cached.List(ctx, &all, client.InNamespace(operator.ProwNamespace))
	return slices.DeleteFunc(all.Items, func(run prowv1.ProwJob) bool { return !chosen(&run) }), err
}

// awaitRunning returns a chosen run that is pending, and its pod once that runs on another node than avoided.
func (s *Stage) awaitRunning(ctx context.Context, chosen choice, avoided string) (run *prowv1.ProwJob, pod *corev1.Pod, err error) {
	err = s.await(ctx, "a job to run", func() error {
		pending, err := s.runs(ctx, func(run *prowv1.ProwJob) bool { return chosen(run) && run.Status.State == prowv1.PendingState })
		if len(pending) == 0 {
			return errors.Join(err, errors.New("none is pending"))
		}
		run, pod = &pending[0], &corev1.Pod{}
		if err := s.build.Client.Get(ctx, client.ObjectKey{Namespace: operator.PodNamespace, Name: run.Name}, pod); err != nil {
			return err
		} else if pod.Status.Phase != corev1.PodRunning || pod.Spec.NodeName == avoided {
			return fmt.Errorf("its pod is %s on %q", pod.Status.Phase, pod.Spec.NodeName)
		}
		return nil
	})
	return run, pod, err
}

// finish ends a run's test with an exit code, and returns the run once Plank has completed it.
func (s *Stage) finish(ctx context.Context, run *prowv1.ProwJob, code int) (*prowv1.ProwJob, error) {
	if err := s.build.FinishPod(ctx, operator.PodNamespace, run.Name, code); err != nil {
		return nil, err
	}
	ended := &prowv1.ProwJob{}
	return ended, s.await(ctx, run.Spec.Job+" to end", func() error {
		if err := s.service.Cached.Get(ctx, client.ObjectKeyFromObject(run), ended); err != nil || ended.Complete() {
			return err
		}
		return fmt.Errorf("it is %s", ended.Status.State)
	})
}

func (s *Stage) awaitStatus(ctx context.Context, pull *github.Pull, context, state string) error {
	return s.await(ctx, context+" to be "+state+" on GitHub", func() error {
		if statuses := pull.Statuses(context); len(statuses) == 0 || statuses[len(statuses)-1].State != state {
			return fmt.Errorf("it has reported %v", statuses)
		}
		return nil
	})
}

// command has the maintainer comment, and waits for the label that this gives.
func (s *Stage) command(ctx context.Context, pull *github.Pull, command, label string) error {
	pull.Comment(github.Maintainer, command)
	return s.await(ctx, "the label "+label, func() error {
		if labels := pull.Labels(); !slices.Contains(labels, label) {
			return fmt.Errorf("the labels are %v", labels)
		}
		return nil
	})
}

func (s *Stage) approve(ctx context.Context, pull *github.Pull) error {
	if err := s.command(ctx, pull, "/lgtm", "lgtm"); err != nil {
		return err
	}
	return s.command(ctx, pull, "/approve", "approved")
}

func (s *Stage) awaitMerged(ctx context.Context, pull *github.Pull) error {
	return s.await(ctx, "the merge", func() error {
		if !pull.Merged() {
			return fmt.Errorf("tide has reported %v", pull.Statuses("tide"))
		}
		return nil
	})
}
