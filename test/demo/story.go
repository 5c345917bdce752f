package demo

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	prowgithub "sigs.k8s.io/prow/pkg/github"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/sqs"
)

const (
	presubmit  = "pull-gadget-test"
	postsubmit = "post-gadget-publish"
	jobs       = `package jobs

defaults: spec: nodeSelector: "example.com/capacity": "spot"
presubmits: "` + presubmit + `": command: ["make", "test"]
postsubmits: "` + postsubmit + `": command: ["make", "publish"]
`
)

type story struct {
	*Stage
	say  func(who, what string)
	repo *github.Repo
	pull *github.Pull
}

// Tell plays the story. It says each thing once it has seen it happen, and fails if the system does otherwise.
func (s *Stage) Tell(ctx context.Context, say func(who, what string)) error {
	t := &story{Stage: s, say: say}
	for _, act := range []func(context.Context) error{t.addJobs, t.openPull, t.loseNode, t.merge, t.removeBusyNode, t.rehearse} {
		if err := act(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *story) addJobs(ctx context.Context) (err error) {
	const file = "jobs/example/gadget/jobs.cue"
	s.repo, err = s.GitHub.AddRepo(ctx, "example/gadget")
	if err := errors.Join(err, s.Repo.Write(file, []byte(jobs))); err != nil {
		return err
	}
	s.say("you", "add "+presubmit+" and "+postsubmit+" in "+file)
	revision, err := operator.Publish(ctx, s.Lab, "Test and publish the gadget")
	if err != nil {
		return err
	}
	s.say("you", fmt.Sprintf("run bowsprit generate, and commit %.7s", revision))
	if err := s.WaitSynced(ctx, revision); err != nil {
		return err
	}
	s.say("Argo CD", fmt.Sprintf("has synced %.7s", revision))
	return nil
}

func (s *story) openPull(ctx context.Context) error {
	handled := func() (float64, error) {
		samples, err := workload.Scrape(s.service.Workloads.Deployment(operator.ProwNamespace, "hook")...)
		return samples.Sum("prow_plugin_handle_duration_seconds_count", "pull_request", "opened", "trigger"), err
	}
	sent, countErr := handled()
	pull, err := s.repo.Open(ctx, "feature.go")
	if err := errors.Join(countErr, err); err != nil {
		return err
	}
	s.pull, sent = pull, sent+1
	s.say("GitHub", "sends hook a signed webhook: pull request 1 is open")
	// Hook does not say when it has loaded the job, and until then the event starts nothing.
	return s.await(ctx, "hook to start "+presubmit, func() error {
		if done, err := handled(); done < sent {
			return errors.Join(err, errors.New("it has not handled the event"))
		}
		var runs prowv1.ProwJobList
		if err := s.service.Client.List(ctx, &runs, client.MatchingLabels{"prow.k8s.io/job": presubmit}); err != nil || len(runs.Items) > 0 {
			return err
		}
		sent++
		pull.Redeliver()
		return errors.New("it does not know the job")
	})
}

func (s *story) loseNode(ctx context.Context) error {
	_, pod, err := s.awaitRunning(ctx, presubmitNamed(presubmit), "")
	if err != nil {
		return err
	}
	s.say("Plank", "runs "+presubmit+" on the spot node "+pod.Spec.NodeName)
	var node corev1.Node
	if err := errors.Join(s.awaitStatus(ctx, s.pull, presubmit, prowgithub.StatusPending), s.build.Client.Get(ctx, client.ObjectKey{Name: pod.Spec.NodeName}, &node)); err != nil {
		return err
	}
	s.say("Crier", "reports pending")

	instance := drainplan.InstanceID(node.Spec.ProviderID)
	s.SQS.Send(operator.QueueURL, sqs.SpotWarning(instance, time.Now()))
	s.say("EC2", "warns that it will reclaim "+instance)
	run, pod, err := s.awaitRunning(ctx, presubmitNamed(presubmit), node.Name)
	if err != nil {
		return err
	}
	s.say("Bowsprit", "has revived the job on "+pod.Spec.NodeName)
	if err := s.AutoScaling.Reclaim(instance); err != nil {
		return err
	}
	s.say("EC2", "reclaims "+instance)

	if run, err = s.finish(ctx, run, 0); err != nil {
		return err
	} else if err := s.awaitStatus(ctx, s.pull, presubmit, prowgithub.StatusSuccess); err != nil {
		return err
	}
	for _, status := range s.pull.Statuses(presubmit) {
		if status.State != prowgithub.StatusPending && status.State != prowgithub.StatusSuccess {
			return fmt.Errorf("the pull request turned red: %v", status)
		}
	}
	if revivals := v1alpha1.RevivalsOf(run).Revivals; len(revivals) != 1 || revivals[0].Node != node.Name {
		return fmt.Errorf("the job's revivals are %+v, and should be one from %s", revivals, node.Name)
	}
	s.say("Crier", "reports success; GitHub never got a failure or an error")
	return nil
}

func (s *story) merge(ctx context.Context) error {
	if err := s.approve(ctx, s.pull); err != nil {
		return err
	}
	s.say("hook", "has turned /lgtm and /approve into labels")
	if err := s.awaitMerged(ctx, s.pull); err != nil {
		return err
	}
	s.say("Tide", "merges pull request 1")
	return nil
}

func (s *story) removeBusyNode(ctx context.Context) error {
	head, headErr := s.repo.Head(ctx)
	run, pod, err := s.awaitRunning(ctx, func(run *prowv1.ProwJob) bool { return run.Spec.Job == postsubmit && run.Spec.Refs.BaseSHA == head }, "")
	if err := errors.Join(headErr, err); err != nil {
		return err
	}
	node := pod.Spec.NodeName
	s.say("Plank", fmt.Sprintf("runs %s for the merge %.7s on %s", postsubmit, head, node))
	if err := operator.Bowsprit(ctx, s.Dir, "drain", node, "--reason", "demo", "--kubeconfig", s.Kubeconfig, "--context", lab.Build); err != nil {
		return err
	}
	s.say("you", "run bowsprit drain "+node)
	if err := s.awaitRemoval(ctx, node, v1alpha1.RemovalWaitingForJobs); err != nil {
		return err
	}
	if run, err = s.finish(ctx, run, 0); err != nil {
		return err
	} else if run.Status.State != prowv1.SuccessState || run.Status.PodRevivalCount > 0 {
		return fmt.Errorf("%s ended in %s, after %d revivals", postsubmit, run.Status.State, run.Status.PodRevivalCount)
	}
	s.say("Plank", postsubmit+" has passed, in its first pod")
	return s.awaitRemoval(ctx, node, v1alpha1.RemovalSucceeded)
}

func (s *story) awaitRemoval(ctx context.Context, node string, phase v1alpha1.RemovalPhase) error {
	var removal v1alpha1.NodeRemoval
	err := s.await(ctx, "the removal to be "+string(phase), func() error {
		if err := s.build.Client.Get(ctx, client.ObjectKey{Name: node}, &removal); err != nil || removal.Status.Phase == phase {
			return err
		}
		return fmt.Errorf("it is %s: %s", removal.Status.Phase, removal.Status.Message)
	})
	if err == nil {
		s.say("Bowsprit", string(phase)+": "+removal.Status.Message)
	}
	return err
}
