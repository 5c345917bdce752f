package observe

import (
	"context"
	"sync/atomic"
	"time"

	authv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	authclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
)

// askAgain is how soon a right is noticed once it is granted.
const askAgain = 15 * time.Second

// nodeAccess lists and watches Nodes, but first waits for the right to. An informer that simply tried would
// fill our log and the cluster's audit log with refusals.
type nodeAccess struct {
	nodes   coreclient.NodeInterface
	reviews authclient.SelfSubjectAccessReviewInterface
	changed func(readable bool)
	// readable is nil until the cluster has answered.
	readable atomic.Pointer[bool]
}

func (a *nodeAccess) denied() bool {
	readable := a.readable.Load()
	return readable != nil && !*readable
}

func (a *nodeAccess) List(ctx context.Context, options metav1.ListOptions) (*corev1.NodeList, error) {
	if err := a.await(ctx); err != nil {
		return nil, err
	}
	return a.nodes.List(ctx, options)
}

func (a *nodeAccess) Watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	if err := a.await(ctx); err != nil {
		return nil, err
	}
	return a.nodes.Watch(ctx, options)
}

func (a *nodeAccess) await(ctx context.Context) error {
	return wait.PollUntilContextCancel(ctx, askAgain, true, func(ctx context.Context) (bool, error) {
		readable, err := a.ask(ctx)
		if err != nil {
			return false, err
		}
		if before := a.readable.Swap(&readable); before == nil || *before != readable {
			a.changed(readable)
		}
		return readable, nil
	})
}

func (a *nodeAccess) ask(ctx context.Context) (readable bool, err error) {
	for _, verb := range []string{"get", "list", "watch"} {
		review, err := a.reviews.Create(ctx, &authv1.SelfSubjectAccessReview{Spec: authv1.SelfSubjectAccessReviewSpec{
			ResourceAttributes: &authv1.ResourceAttributes{Verb: verb, Resource: "nodes"},
		}}, metav1.CreateOptions{})
		if apierrors.IsForbidden(err) {
			return false, nil
		}
		if err != nil || !review.Status.Allowed {
			return false, err
		}
	}
	return true, nil
}
