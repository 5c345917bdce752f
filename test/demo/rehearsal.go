package demo

import (
	"context"
	"errors"
	"fmt"
	"slices"

	prowgithub "sigs.k8s.io/prow/pkg/github"

	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
)

const (
	gizmoJob     = "pull-gizmo-test"
	gizmoContext = "rehearse/" + gizmoJob
)

func gizmoJobs(target string) github.Files {
	return github.Files{"jobs/example/gizmo/jobs.cue": fmt.Sprintf("package jobs\n\npresubmits: %q: command: [\"make\", %q]\n", gizmoJob, target)}
}

// rehearse breaks a job in a pull request to the fleet, and mends it there.
func (s *story) rehearse(ctx context.Context) error {
	target, err := s.passOnGizmo(ctx)
	if err != nil {
		return err
	}
	broken, brokenErr := s.generate(ctx, gizmoJobs("tset-all"))
	mended, mendedErr := s.generate(ctx, gizmoJobs("test-all"))
	if err := errors.Join(brokenErr, mendedErr); err != nil {
		return err
	}
	pull, err := s.fleet.Propose(ctx, github.Contributor, broken)
	if err != nil {
		return err
	}
	s.say("you", "change "+gizmoJob+" in a pull request to the fleet, with a typo")
	if err := s.rehearseOnce(ctx, pull, target, 2, prowgithub.StatusFailure); err != nil {
		return err
	} else if err := errors.Join(s.approve(ctx, pull), s.awaitStatus(ctx, pull, "rehearse", prowgithub.StatusFailure)); err != nil {
		return err
	} else if err := pull.Push(ctx, mended); err != nil {
		return err
	}
	s.say("you", "push a fix")
	if err := s.rehearseOnce(ctx, pull, target, 0, prowgithub.StatusSuccess); err != nil {
		return err
	} else if err := errors.Join(s.approve(ctx, pull), s.awaitMerged(ctx, pull)); err != nil {
		return err
	}
	// Tide has a status of its own there, and the real run has reported pending and success.
	if seen := slices.DeleteFunc(target.AllStatuses(), func(s prowgithub.Status) bool {
		return s.Context == "tide" || s.Context == gizmoJob && s.State != prowgithub.StatusFailure
	}); len(seen) > 0 {
		return fmt.Errorf("the gizmo's pull request has seen %v", seen)
	}
	s.say("Tide", "merges the change; example/gizmo#1 never saw a rehearsal")
	return nil
}

// passOnGizmo opens a pull request there, for which the job passes as the base defines it.
func (s *story) passOnGizmo(ctx context.Context) (*github.Pull, error) {
	repo, err := s.GitHub.AddRepo(ctx, "example/gizmo")
	if err != nil {
		return nil, err
	}
	pull, err := repo.Open(ctx, "feature.go")
	if err != nil {
		return nil, err
	}
	run, _, err := s.awaitRunning(ctx, presubmitNamed(gizmoJob), "")
	if err == nil {
		_, err = s.finish(ctx, run, 0)
	}
	return pull, err
}

func (s *story) rehearseOnce(ctx context.Context, pull, target *github.Pull, exitCode int, state string) error {
	if err := s.awaitNoticed(ctx, pull); err != nil {
		return err
	}
	const command = "/rehearse example/gizmo#1"
	pull.Comment(github.Contributor, command)
	s.say("you", "comment "+command)
	run, _, err := s.awaitRunning(ctx, rehearsalOf(pull), "")
	if err != nil {
		return err
	} else if refs := run.Spec.Refs; refs.Repo != "gizmo" || len(refs.Pulls) != 1 || refs.Pulls[0].SHA != target.Head() {
		return fmt.Errorf("the rehearsal tests %+v", refs)
	}
	s.say("Plank", fmt.Sprintf("runs %s, with the command %q", run.Spec.Job, run.Spec.PodSpec.Containers[0].Command))
	if _, err := s.finish(ctx, run, exitCode); err != nil {
		return err
	} else if err := s.awaitStatus(ctx, pull, gizmoContext, state); err != nil {
		return err
	}
	statuses := pull.Statuses(gizmoContext)
	s.say("Bowsprit", "reports "+gizmoContext+": "+statuses[len(statuses)-1].Description)
	return nil
}
