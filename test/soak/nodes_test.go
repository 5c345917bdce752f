package soak

import (
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
	"github.com/bowsprit-ci/bowsprit/internal/removalrequest"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
)

func (k kind) reclaims() bool { return k == reclaim || k == warnAndReclaim }

// victim waits for a node that the fault can strike, and prefers one with a job on it. EC2 takes only spot
// nodes, but also those that are being removed.
func (s *soak) victim(step step) (node *corev1.Node, hasJob bool) {
	var nodes []*corev1.Node
	labtest.Eventually(s.t, "a node to strike", func() error {
		nodes = slices.DeleteFunc(s.Present(), func(node *corev1.Node) bool {
			spared := s.requested[node.Name] != nil
			if step.kind.reclaims() {
				spared = !placement.IsSpot(node.Labels)
			}
			return spared || !s.disturbed[node.Name].IsZero()
		})
		// A group at its minimum may have no others, and no job comes to grow it while this waits.
		if len(nodes) == 0 && !step.kind.reclaims() {
			nodes = slices.DeleteFunc(s.Present(), func(node *corev1.Node) bool { return !s.wasGivenBack(node) })
		}
		if len(nodes) == 0 {
			return errors.New("there is none")
		}
		return nil
	})
	lives := s.Lives()
	busy := slices.DeleteFunc(slices.Clone(nodes), func(node *corev1.Node) bool {
		return !slices.ContainsFunc(lives, func(life drainlab.PodLife) bool { return life.Job && life.Node == node.Name && life.Ended.IsZero() })
	})
	if len(busy) > 0 {
		return busy[step.pick%len(busy)], true
	}
	return nodes[step.pick%len(nodes)], false
}

func (s *soak) wasGivenBack(node *corev1.Node) bool {
	var removal v1alpha1.NodeRemoval
	err := s.Build.Client.Get(s.t.Context(), client.ObjectKeyFromObject(node), &removal)
	return err == nil && removal.Status.Phase == v1alpha1.RemovalCancelled && s.disturbed[node.Name].IsZero()
}

func (s *soak) strike(step step) {
	if *baseline && !step.kind.reclaims() {
		return // Nothing would act on a request.
	}
	node, hasJob := s.victim(step)
	if hasJob && step.kind.reclaims() {
		s.tally.reclaimsOfJobs++
	}
	after := func(what string, do func() error) {
		s.later.Go(func() {
			if wait.Tick(s.t.Context(), step.length) {
				if err := wait.For(labtest.Context(s.t), what, do); err != nil {
					s.t.Error(err)
				}
			}
		})
	}
	requested := s.requested[node.Name] != nil
	kill := func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.dead[node.Name] = true
		if err := s.Reclaim(s.t.Context(), node); !requested { // Its removal may have been quicker.
			return err
		}
		return nil
	}
	if step.kind != remove && step.kind != removeAndUndo {
		s.disturbed[node.Name] = time.Now()
	}
	switch step.kind {
	case reclaim:
		must(s.t, kill())
	case warnAndReclaim:
		s.Warn(node)
		after("the reclaim", kill)
	case removeAtOnce:
		s.requested[node.Name] = node
		s.Remove(node, v1alpha1.NodeRemovalSpec{Deadline: new(metav1.Now())})
	default:
		s.requested[node.Name] = node
		s.Remove(node, v1alpha1.NodeRemovalSpec{})
	}
	if step.kind == removeAndUndo {
		after("the cancellation", func() error {
			_, err := removalrequest.Cancel(s.t.Context(), s.Build.Client, node.Name)
			return err
		})
	}
}
