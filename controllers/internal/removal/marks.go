package removal

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/decide"
	"github.com/bowsprit-ci/bowsprit/internal/removalrequest"
)

const (
	// markAnnotation has the UID of the Node whose annotation or taint a removal answers.
	markAnnotation = "bowsprit.dev/answers-mark"
	// answeredAnnotation has, on the Node, the text of the mark that was last answered. The mark is its
	// maker's to remove, so without this a refused, cancelled or deleted removal would be asked for again.
	answeredAnnotation = "bowsprit.dev/answered-mark"
)

func answersMark(removal *v1alpha1.NodeRemoval, node *corev1.Node) bool {
	return removal != nil && node != nil && removal.Annotations[markAnnotation] == string(node.UID)
}

// followMark makes or updates a removal when a node's mark changes, and cancels it if the mark is taken off.
func (c *Controller) followMark(ctx context.Context, node *corev1.Node, removal *v1alpha1.NodeRemoval) (changed bool, err error) {
	if node == nil {
		return false, nil
	}
	spec, err := decide.Mark(node)
	text := decide.MarkText(node)
	answered := node.Annotations[answeredAnnotation]
	switch {
	case err != nil:
		c.events.Eventf(node, nil, corev1.EventTypeWarning, "InvalidRemovalRequest", "Ignore", "%v", err)
		return false, nil
	case spec == nil && answersMark(removal, node):
		delete(removal.Annotations, markAnnotation)
		removalrequest.Withdraw(removal)
		return true, c.api.Update(ctx, removal)
	case spec == nil && answered != "":
		return true, c.patchNode(ctx, node, func(n *corev1.Node) { delete(n.Annotations, answeredAnnotation) })
	case spec == nil || answered == text:
		return false, nil
	case answered != "" || !answersMark(removal, node):
		if err := c.submitMark(ctx, node, *spec); errors.Is(err, removalrequest.ErrBusy) {
			return false, nil // The earlier removal is seen to first.
		} else if err != nil {
			return true, err
		}
	}
	return true, c.patchNode(ctx, node, func(n *corev1.Node) { metav1.SetMetaDataAnnotation(&n.ObjectMeta, answeredAnnotation, text) })
}

func (c *Controller) submitMark(ctx context.Context, node *corev1.Node, spec v1alpha1.NodeRemovalSpec) error {
	wanted := removalrequest.For(node, spec)
	metav1.SetMetaDataAnnotation(&wanted.ObjectMeta, markAnnotation, string(node.UID))
	removal, err := removalrequest.Submit(ctx, c.api, wanted)
	if err != nil || answersMark(removal, node) {
		return err
	}
	metav1.SetMetaDataAnnotation(&removal.ObjectMeta, markAnnotation, string(node.UID))
	return c.api.Update(ctx, removal)
}
