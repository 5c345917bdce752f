package revival

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/observe"
)

func TestReadyWaitsForEachClusterOnce(t *testing.T) {
	for name, c := range map[string]struct {
		answers bool
		wait    time.Duration
	}{"down": {false, answerPatience}, "slow": {true, syncPatience}} {
		synctest.Test(t, func(t *testing.T) {
			controller, _ := gateOver(t, &onePod{watched: healthyPod})
			addUnsynced := func(name string) {
				controller.clusters[name] = &cluster{pods: observe.NewPods(&onePod{}, func(string) {}, func(error) {}), started: time.Now()}
				controller.clusters[name].up.Store(c.answers)
			}
			if controller.ready(nil) == nil {
				t.Errorf("%s: it is ready before it has read the kubeconfigs", name)
			}
			controller.followed.Store(true)
			addUnsynced("other")
			time.Sleep(c.wait - time.Second)
			if controller.ready(nil) == nil {
				t.Errorf("%s: it is ready without the cluster's pods", name)
			}
			time.Sleep(time.Second)
			err := controller.ready(nil)
			if addUnsynced("later"); err != nil || controller.ready(nil) != nil {
				t.Errorf("%s: got %v, and then %v", name, err, controller.ready(nil))
			}
		})
	}
}

func TestReadyAsSoonAsEveryClusterHasSynced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		controller, build := gateOver(t, &onePod{watched: healthyPod})
		build.started = time.Now()
		controller.followed.Store(true)
		if err := controller.ready(nil); err != nil {
			t.Error(err)
		}
	})
}
