package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/internal/removalrequest"
)

// Request is what a user asks for.
type Request struct {
	Nodes  Choice
	Reason string
	// Deadline may be nil.
	Deadline *metav1.Time
	Wait     bool
}

// StartRemoval requests each node's removal. Asking again is harmless.
func StartRemoval(ctx context.Context, s kube.Session, r Request) error {
	if _, err := removals(ctx, s); err != nil {
		return err // The wrong cluster is the likelier mistake, so it is reported before a missing node.
	}
	nodes, err := r.Nodes.nodes(ctx, s)
	if err != nil {
		return err
	}
	t := tally{Session: s, wait: r.Wait, wanted: v1alpha1.RemovalSucceeded}
	for _, node := range nodes {
		removal, done, err := r.submit(ctx, s, node)
		t.record(node.Name, removal, done, err)
	}
	if !r.Wait && len(t.accepted) > 0 {
		s.Notes.Linef("Policy may yet delay or refuse a removal; `bowsprit status` shows how each stands.")
	}
	return t.finish(ctx, "will not be removed")
}

func (r Request) submit(ctx context.Context, s kube.Session, node *corev1.Node) (*v1alpha1.NodeRemoval, string, error) {
	before := &v1alpha1.NodeRemoval{}
	if err := s.Get(ctx, client.ObjectKeyFromObject(node), before); client.IgnoreNotFound(err) != nil {
		return nil, "", err
	}
	spec := before.Spec
	isUnderWay := !spec.Cancel && before.DeletionTimestamp == nil && !before.Status.Phase.Finished()
	isForNotice := spec.Source.IsNotice() && spec.ProviderID == node.Spec.ProviderID
	// A bare request adds nothing to a notice.
	mayTakeOver := r.Deadline != nil && spec.Source != v1alpha1.SourceSpotInterruption
	if isUnderWay && isForNotice && !mayTakeOver {
		return before, "removal already requested, and left as it is: " + spec.Reason, nil
	}
	after, err := removalrequest.Submit(ctx, s, removalrequest.For(node, v1alpha1.NodeRemovalSpec{Reason: r.Reason, Deadline: r.Deadline}))
	switch {
	case err != nil:
		return nil, "", cmp.Or(errors.Unwrap(err), err) // without the node's name, which the line has
	case after.UID != before.UID:
		return after, "removal requested", nil
	case after.Generation != before.Generation:
		return after, "removal updated", nil
	}
	return after, "removal already requested", nil
}

// CancelRemoval cancels the nodes' removals. Of those that a selector matches, only some need have one.
func CancelRemoval(ctx context.Context, s kube.Session, choice Choice, wait bool) error {
	all, err := removals(ctx, s)
	if err != nil {
		return err
	}
	names := choice.names // A removal can outlast its Node.
	if choice.selector != nil {
		nodes, err := choice.nodes(ctx, s)
		if err != nil {
			return err
		}
		for _, node := range nodes {
			if removal := all[node.Name]; removal != nil && !removal.Status.Phase.Finished() {
				names = append(names, node.Name)
			}
		}
		if len(names) == 0 {
			s.Notes.Linef("No node that matches %s is being removed.", choice.selector)
		}
	}
	t := tally{Session: s, wait: wait, wanted: v1alpha1.RemovalCancelled}
	for _, name := range names {
		removal, done, err := cancel(ctx, s, name)
		t.record(name, removal, done, err)
	}
	return t.finish(ctx, "could not be given back")
}

func cancel(ctx context.Context, s kube.Session, name string) (*v1alpha1.NodeRemoval, string, error) {
	switch removal, err := removalrequest.Cancel(ctx, s, name); {
	case apierrors.IsNotFound(err):
		return nil, "", fmt.Errorf("%s has no removal of that name", s.Name)
	case err != nil:
		return nil, "", err
	case removal.Status.Phase == v1alpha1.RemovalSucceeded:
		return nil, "", errors.New("too late: it has been removed")
	case removal.Status.Phase.Finished():
		return nil, "nothing to cancel: the removal ended as " + string(removal.Status.Phase), nil
	case removal.Status.TerminationRequestedAt != nil:
		return nil, "", errors.New("too late, unless AWS refuses: it has been asked to terminate the instance")
	default:
		return removal, "cancellation requested", nil
	}
}
