package removal

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/aws"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/decide"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// Cloud is what the controller needs of AWS. Its errors are *aws.Error.
type Cloud interface {
	Groups(context.Context) ([]*drainplan.Group, error)
	Terminate(ctx context.Context, instance string, decrement bool) error
}

const (
	groupsMaxAge             = 25 * time.Second
	firstBackoff, maxBackoff = time.Second, time.Minute
)

// pacedCloud shares one view of the groups between all removals, and backs off after failures.
type pacedCloud struct {
	Cloud
	now    func() time.Time
	groups []*drainplan.Group
	readAt time.Time
	// known has the nodes that had joined before the groups were read.
	known sets.Set[string]
	// failures are by instance, and under "" for reading the groups.
	failures map[string]failure
}

type failure struct {
	decide.Trouble
	backoff time.Duration
}

// refresh reads the groups if it must, or if they are old or a node has joined since.
func (c *pacedCloud) refresh(ctx context.Context, nodes []*corev1.Node, must bool) {
	now := c.now()
	joined := func(node *corev1.Node) bool { return !c.known.Has(node.Spec.ProviderID) }
	_, failed := c.failures[""]
	upToDate := !failed && now.Sub(c.readAt) < groupsMaxAge && !slices.ContainsFunc(nodes, joined)
	due := must || !upToDate
	if !due || c.trouble(now, "") != nil {
		return
	}
	groups, err := c.Groups(ctx)
	c.note(ctx, "DescribeAutoScalingGroups", "", err)
	if err != nil {
		return
	}
	c.groups = groups
	c.readAt = now
	c.known = sets.New[string]()
	for _, node := range nodes {
		c.known.Insert(node.Spec.ProviderID)
	}
}

// terminate returns whether AWS took the call, and why not if it is known not to have.
func (c *pacedCloud) terminate(ctx context.Context, instance string, decrement bool) (accepted bool, refusal *decide.Trouble) {
	err := c.Terminate(ctx, instance, decrement)
	c.readAt = time.Time{}
	c.note(ctx, "TerminateInstanceInAutoScalingGroup", instance, err)
	if failed, ok := errors.AsType[*aws.Error](err); ok && failed.Refused {
		return false, new(c.failures[instance].Trouble)
	}
	return err == nil, nil
}

func (c *pacedCloud) note(ctx context.Context, action, key string, err error) {
	if err == nil {
		awsCalls.WithLabelValues(action, "ok").Inc()
		delete(c.failures, key)
		return
	}
	log.FromContext(ctx).Error(err, "A call to AWS failed")
	next := failure{backoff: min(max(2*c.failures[key].backoff, firstBackoff), maxBackoff)}
	result := "error"
	next.Message = err.Error()
	next.RetryAt = c.now().Add(next.backoff)
	if failed, ok := errors.AsType[*aws.Error](err); ok && failed.Throttled {
		next.Throttled = true
		result = "throttled"
	} else if ok && failed.Denied {
		next.Denied = key != "" // Reading is tried for ever, as no removal can go without it.
	}
	awsCalls.WithLabelValues(action, result).Inc()
	c.failures[key] = next
}

// trouble returns the failure that still bars a call for the instance, or nil.
func (c *pacedCloud) trouble(now time.Time, instance string) *decide.Trouble {
	for _, key := range []string{instance, ""} {
		if last := c.failures[key]; last.Denied || now.Before(last.RetryAt) {
			return &last.Trouble
		}
	}
	return nil
}
