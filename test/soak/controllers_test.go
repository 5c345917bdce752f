package soak

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
)

// troubleControllers begins a fault. It counts only once it is seen to have had its effect.
func (s *soak) troubleControllers(step step) {
	var hadEffect func() error
	switch step.kind {
	case troubleAWS:
		hadEffect = s.throttle(step)
	case killRevival:
		hadEffect = func() error { return killOne(operator.RevivalReplicas, s.Lab, step.pick) }
	case killRemoval:
		hadEffect = func() error { return killOne(drainlab.Controllers, s.Lab, step.pick) }
	default:
		hadEffect = s.changePolicy()
	}
	s.later.Go(func() {
		if err := wait.For(labtest.Context(s.t), string(step.kind), hadEffect); err != nil {
			s.t.Log(err)
			return
		}
		s.count(step)
	})
}

// throttle goes on until a call has been refused.
func (s *soak) throttle(step step) (hadEffect func() error) {
	cloud := s.Lab.AutoScaling
	refused := func() int {
		calls := slices.Concat(cloud.Calls("DescribeAutoScalingGroups"), cloud.Calls(terminate))
		return len(slices.DeleteFunc(calls, func(call asg.Call) bool { return call.App != "bowsprit" || call.Code != "Throttling" }))
	}
	before := refused()
	cloud.Throttle("bowsprit", 2*step.length)
	cloud.Inject(terminate, asg.Throttling, asg.LostReply)
	s.Lab.SQS.Throttle("ReceiveMessage", 2)
	return func() error {
		if refused() > before {
			return nil
		}
		cloud.Throttle("bowsprit", 2*step.length)
		return errors.New("no call has been made")
	}
}

var killing sync.Mutex

// killOne leaves the last ready replica, so that the promises hold throughout.
func killOne(replicas func(*lab.Lab) []workload.Container, l *lab.Lab, pick int) error {
	killing.Lock()
	defer killing.Unlock()
	ready := slices.DeleteFunc(replicas(l), func(c workload.Container) bool { return !c.Ready || !c.Running() })
	if len(ready) < 2 {
		return fmt.Errorf("%d replicas are ready", len(ready))
	}
	ready[pick%len(ready)].Kill()
	return nil
}

// reloadTime is well over what the controller takes to read a changed file.
const reloadTime = 2 * time.Second

func (s *soak) changePolicy() (hadEffect func() error) {
	s.policy.maxRevivals = fewestRevivals + mostRevivals - s.policy.maxRevivals
	s.mu.Lock()
	change := len(s.budgets)
	s.budgets = append(s.budgets, budget{revivals: s.policy.maxRevivals, published: time.Now()})
	s.mu.Unlock()
	labtest.Publish(s.t, s.Lab, s.policy.files())
	return func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		// A later change may overtake this one.
		want := s.budgets[len(s.budgets)-1].revivals
		for _, replica := range operator.RevivalReplicas(s.Lab) {
			text, err := os.ReadFile(filepath.Join(replica.Volumes, "policy", names.PolicyKey))
			if err != nil {
				return err
			}
			mounted, err := revivalpolicy.Parse(text)
			if err != nil || *mounted.Clusters[lab.Build].Policy.MaxRevivals != want {
				return errors.Join(err, errors.New("a replica has the old file"))
			}
		}
		s.budgets[change].loaded = time.Now().Add(reloadTime)
		return nil
	}
}
