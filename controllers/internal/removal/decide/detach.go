package decide

import (
	"time"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// detachPatience bounds the wait, since the volume of a pod that stays never detaches.
const detachPatience = 2 * time.Minute

// awaitVolumes lets the evicted pods' volumes go first. One that is attached to a dying instance is
// stuck there for minutes, and its pod's successor cannot start.
func (d *decision) awaitVolumes() bool {
	attached := d.node.Status.VolumesAttached
	until := d.condition(v1alpha1.ConditionDrained).LastTransitionTime.Add(detachPatience)
	if len(attached) == 0 || d.urgent() || !drainplan.Ready(d.node) || !d.Now.Before(until) {
		return true
	}
	d.wakeAt(d.Now.Add(evictionRetry))
	return d.hold(v1alpha1.RemovalEvicting, ReasonVolumesDetaching, "waiting for the volume %s to detach, until %s", attached[0].Name, clock(until))
}
