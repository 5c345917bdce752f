package interruption

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/removalrequest"
)

// apply acts on a notice. It also returns the instance's Node, if there is one.
func (l *listener) apply(ctx context.Context, n notice) (outcome, *corev1.Node, error) {
	s, err := l.observe(ctx, n)
	if err != nil {
		return postponed, nil, err
	}
	result := decide(n, s)
	if result == wanted {
		result, err = l.submit(ctx, n, s)
	}
	if errors.Is(err, removalrequest.ErrBusy) || apierrors.IsConflict(err) {
		err = nil
	}
	return result, s.node, err
}

func (l *listener) observe(ctx context.Context, n notice) (situation, error) {
	s := situation{now: time.Now()}
	var nodes corev1.NodeList
	if err := l.cache.List(ctx, &nodes, client.MatchingFields{instanceIndex: n.instance}); err != nil {
		return s, err
	}
	// An instance that has registered under a second name has left its first Node behind.
	for i, node := range nodes.Items {
		if s.node == nil || s.node.CreationTimestamp.Before(&node.CreationTimestamp) {
			s.node = &nodes.Items[i]
		}
	}
	if s.node == nil {
		return s, nil
	}
	if !n.kind.urgent() {
		state, err := drainplan.LoadState(ctx, l.api)
		if err != nil {
			return s, err
		}
		if home := state.HomeOf(s.node.Spec.ProviderID); home != "" {
			s.policy = new(state.Policy(home))
		}
	}
	// The cache may not yet have what the message before this one wrote.
	removal := &v1alpha1.NodeRemoval{}
	err := l.api.Get(ctx, client.ObjectKey{Name: s.node.Name}, removal)
	if err == nil {
		s.removal = removal
	}
	return s, client.IgnoreNotFound(err)
}

func (l *listener) submit(ctx context.Context, n notice, s situation) (outcome, error) {
	before := s.removal
	if before != nil && before.Status.Phase.Finished() {
		// Submit cannot tell a new notice from a repeat, and decide has.
		if err := l.api.Delete(ctx, before, client.Preconditions{UID: &before.UID}); client.IgnoreNotFound(err) != nil {
			return postponed, err
		}
	}
	spec := v1alpha1.NodeRemovalSpec{Source: n.kind.source(), Reason: n.reason}
	if !n.deadline.IsZero() {
		spec.Deadline = &metav1.Time{Time: n.deadline}
	}
	switch after, err := removalrequest.Submit(ctx, l.api, removalrequest.For(s.node, spec)); {
	case err != nil:
		return postponed, err
	case after.Status.Phase.Finished():
		return postponed, nil // It has only just ended, or its finalizer is still on.
	case before == nil || after.UID != before.UID:
		return created, nil
	case after.Generation != before.Generation:
		return escalated, nil
	}
	return redundant, nil
}

var consequences = map[outcome]string{
	created:   "its removal is requested",
	escalated: "its removal is brought forward",
	declined:  "the drain policy ignores such notices",
}

func (l *listener) report(ctx context.Context, n notice, node *corev1.Node, result outcome) {
	l.meters.notices.WithLabelValues(string(n.kind), string(result)).Inc()
	if node == nil {
		return
	}
	log.FromContext(ctx).Info(n.reason, "kind", n.kind, "instance", n.instance, "node", node.Name, "outcome", result)
	if consequence, ok := consequences[result]; ok {
		l.events.Eventf(node, nil, corev1.EventTypeWarning, string(n.kind), "ReadNotice", "%s; %s", n.reason, consequence)
		if n.kind == spotWarning {
			l.meters.delay.Observe(time.Since(n.issued).Seconds())
		}
	}
}
