package soak

import (
	"errors"
	"fmt"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
)

// This follows docs/operations.md, and so comes last.
func TestTurningTheControllersOff(t *testing.T) {
	g := fleet.AddGroup(t, asg.Group{Name: "off", Min: 1, Max: 5})
	node, service := g.Nodes[0], g.Lab.Cluster(lab.Service)
	job := g.NewJob(node)
	job.Pod()
	g.Remove(node, v1alpha1.NodeRemovalSpec{})
	g.Await(node, v1alpha1.RemovalWaitingForJobs, "JobsRunning")

	labtest.Deliver(t, g.Lab, policy{removalReplicas: 2}.files())
	g.Await(node, v1alpha1.RemovalRefused, "Disabled")
	job.Pass()
	labtest.Eventually(t, "nothing to be left", func() error { return leftovers(t.Context(), g) })

	labtest.Deliver(t, g.Lab, policy{}.files())
	labtest.Eventually(t, "the controllers to go", func() error {
		var webhooks admissionv1.ValidatingWebhookConfigurationList
		err := service.Client.List(t.Context(), &webhooks)
		if replicas := len(drainlab.Controllers(g.Lab)) + len(operator.RevivalReplicas(g.Lab)); replicas+len(webhooks.Items) > 0 {
			return errors.Join(err, fmt.Errorf("%d replicas and %d webhooks are left", replicas, len(webhooks.Items)))
		}
		return err
	})
	// With no controller, a finalizer would hold this up for ever.
	must(t, g.Build.Client.DeleteAllOf(t.Context(), &v1alpha1.NodeRemoval{}))
	var left v1alpha1.NodeRemovalList
	if must(t, g.Build.Client.List(t.Context(), &left, client.Limit(1))); len(left.Items) > 0 {
		t.Errorf("the removal of %s cannot be deleted", left.Items[0].Name)
	}
	last := g.NewJob(node)
	last.Pod()
	last.Pass()
}
