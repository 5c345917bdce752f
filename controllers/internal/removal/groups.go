package removal

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/decide"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// groupsRequest has a namespace, and so is no node's.
var groupsRequest = reconcile.Request{NamespacedName: client.ObjectKey{Namespace: names.RemovalNamespace, Name: "groups"}}

const (
	groupsInterval = 30 * time.Second
	// republishAfter brings the ConfigMap back if someone has deleted it.
	republishAfter = 5 * time.Minute
)

// reconcileGroups keeps the groups at their minimum, and publishes them for `bowsprit drain --dry-run`.
func (c *Controller) reconcileGroups(ctx context.Context) (time.Duration, error) {
	view, err := c.cluster(ctx, reread{})
	if err != nil {
		return 0, err
	}
	countRemovals(view.Removals)
	if trouble := c.cloud.trouble(view.Now, ""); trouble != nil {
		return trouble.RetryAt.Sub(view.Now), c.publish(ctx, view) // The pools and the policy may have changed.
	}
	spares, err := c.placeholders(ctx, decide.MinimumLabel)
	if err != nil {
		return 0, err
	}
	create, drop := decide.Minimums(view, spares)
	for _, spare := range create {
		log.FromContext(ctx).Info("Asking for a node for a group below its minimum", "group", spare.Annotations[decide.GroupAnnotation])
	}
	return groupsInterval, errors.Join(c.replacePlaceholders(ctx, create, drop), c.publish(ctx, view))
}

func (c *Controller) publish(ctx context.Context, view *drainplan.Cluster) error {
	data, err := json.Marshal(view.State)
	if err != nil {
		return err
	}
	if string(data) == c.published && view.Now.Sub(c.publishedAt) < republishAfter {
		return nil
	}
	state := corev1apply.ConfigMap(names.StateConfigMap, names.RemovalNamespace).WithData(map[string]string{names.StateKey: string(data)})
	if err := c.api.Apply(ctx, state, client.FieldOwner(names.Removal), client.ForceOwnership); err != nil {
		return err
	}
	c.published, c.publishedAt = string(data), view.Now
	return nil
}
