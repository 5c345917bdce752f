package removal

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/sqs"
)

func instanceOf(node *corev1.Node) string { return drainplan.InstanceID(node.Spec.ProviderID) }

func (g group) send(bodies ...string) { g.Lab.SQS.Send(operator.QueueURL, bodies...) }

func (g group) queued(bodies []string) []sqs.Message {
	return slices.DeleteFunc(g.Lab.SQS.Messages(operator.QueueURL), func(m sqs.Message) bool { return !slices.Contains(bodies, m.Body) })
}

// deliver returns when the controller has dealt with the messages, and deleted them.
func (g group) deliver(bodies ...string) {
	g.t.Helper()
	g.send(bodies...)
	labtest.Eventually(g.t, "the messages to be deleted", func() error {
		if left := g.queued(bodies); len(left) > 0 {
			return fmt.Errorf("%d are left, such as %.300s", len(left), left[0].Body)
		}
		return nil
	})
}

// awaitRetries returns when the controller has looked at each message, kept it and come back to it.
func (g group) awaitRetries(bodies ...string) {
	g.t.Helper()
	labtest.Eventually(g.t, "the messages to be tried again", func() error {
		if again := slices.DeleteFunc(g.queued(bodies), func(m sqs.Message) bool { return m.Receives < 2 }); len(again) < len(bodies) {
			return fmt.Errorf("%d of %d have been", len(again), len(bodies))
		}
		return nil
	})
}

func (g group) noRemoval(node *corev1.Node) {
	g.t.Helper()
	var removal v1alpha1.NodeRemoval
	if err := g.Build.Client.Get(g.t.Context(), client.ObjectKeyFromObject(node), &removal); !apierrors.IsNotFound(err) {
		g.t.Errorf("%s should have no removal: got %+v and the error %v", node.Name, removal.Spec, err)
	}
	g.untouched(node)
}

// awaitPublished waits for the controller to have told others of the group's nodes.
func (g group) awaitPublished() {
	g.t.Helper()
	labtest.Eventually(g.t, "the group to be published", func() error {
		state, err := drainplan.LoadState(g.t.Context(), g.Build.Client)
		for _, node := range g.Nodes {
			if state.HomeOf(node.Spec.ProviderID) == "" {
				return errors.Join(err, fmt.Errorf("%s is missing", node.Name))
			}
		}
		return nil
	})
}

// awaitCounts waits for each series to reach at least its value, since other tests add to them too.
func (g group) awaitCounts(least map[string]float64) {
	g.t.Helper()
	labtest.Eventually(g.t, "metrics", func() error {
		counts, err := workload.Scrape(drainlab.Controllers(g.Lab)...)
		for series, want := range least {
			if counts[series] < want {
				err = errors.Join(err, fmt.Errorf("%s is %v, not %v", series, counts[series], want))
			}
		}
		return err
	})
}
