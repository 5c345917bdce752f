package revival

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// A cluster that has not answered by the first of these counts as down. One that answers gets the second to send its pods.
const answerPatience, syncPatience = 10 * time.Second, 2 * time.Minute

// ready keeps a new replica from taking an old one's place before it knows the pods. It then stays ready,
// or a cluster that is added or lost would take every replica out of the gate at once.
func (c *Controller) ready(*http.Request) error {
	if c.settled.Load() {
		return nil
	}
	if !c.followed.Load() {
		return errors.New("the kubeconfigs are not yet read")
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	for name, cluster := range c.clusters {
		patience := answerPatience
		if cluster.up.Load() {
			patience = syncPatience
		}
		if !cluster.pods.HasSynced() && time.Since(cluster.started) < patience {
			return fmt.Errorf("the pods of %s are not yet known", name)
		}
	}
	c.settled.Store(true)
	return nil
}
