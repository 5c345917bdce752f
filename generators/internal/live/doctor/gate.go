package doctor

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// checkGate has the API server call the controller. If it cannot, it lets jobs turn red and tells nobody.
func (d *Doctor) checkGate(ctx context.Context, live *kube.Cluster) {
	if !d.Fleet.Revives() {
		return
	}
	service := d.Fleet.Service()
	c := d.check("revival's gate", service)
	var gate admissionv1.ValidatingWebhookConfiguration
	var intake admissionv1.MutatingWebhookConfiguration
	for _, object := range []client.Object{&gate, &intake} {
		if c.isMissing(live.Get(ctx, client.ObjectKey{Name: names.Revival}, object)) {
			c.fail(d.sync(service), "a webhook configuration %s does not exist, so a job that loses its node turns red", names.Revival)
		}
	}
	if c.isFlawed {
		return
	}
	// Only the webhook for new jobs can be called without a job to end, so the gate must be reached in the same way.
	for i, webhook := range gate.Webhooks {
		if i >= len(intake.Webhooks) || !sameWay(webhook.ClientConfig, intake.Webhooks[i].ClientConfig) {
			c.fail(d.sync(service), "the webhook %s has another Service or certificate than the controller serves", webhook.Name)
		}
	}
	probe := &prowv1.ProwJob{
		ObjectMeta: metav1.ObjectMeta{Namespace: d.Fleet.ProwNamespace(), GenerateName: jobName + "-", Annotations: map[string]string{
			names.ProbeAnnotation: "", v1alpha1.CapacityAnnotation: string(placement.SpotFirst),
		}},
		Spec:   prowv1.ProwJobSpec{Type: prowv1.PeriodicJob, Job: jobName},
		Status: prowv1.ProwJobStatus{State: prowv1.TriggeredState, StartTime: metav1.Now()},
	}
	if err := live.Create(ctx, probe, client.DryRunAll); err != nil {
		c.skip("%v", err)
		return
	}
	answers, doors := strings.Count(probe.Annotations[names.ProbeAnnotation], names.ProbeAnswer), min(2, int(d.Fleet.Revival.Controller.Replicas))
	if answers < doors {
		c.fail("see that the controller is ready and of this release, and that the control plane can reach its pods on port 9443; with an overlay network, patch hostNetwork into them",
			"the API server reaches the controller through %d of its %d Services", answers, doors)
	}
	c.pass("the API server reaches the controller through each of its Services")
}

func sameWay(a, b admissionv1.WebhookClientConfig) bool {
	if a.Service == nil || b.Service == nil {
		return false
	}
	service := func(s *admissionv1.ServiceReference) string {
		return fmt.Sprint(s.Namespace, "/", s.Name, ":", *s.Port)
	}
	return service(a.Service) == service(b.Service) && bytes.Equal(a.CABundle, b.CABundle)
}

func (d *Doctor) checkIngress(ctx context.Context, live *kube.Cluster) {
	settings, service := d.Fleet.Ingress(), d.Fleet.Service()
	if settings == nil {
		return
	}
	c := d.check("ingress", service)
	var ingress networkingv1.Ingress
	switch err := live.Get(ctx, client.ObjectKey{Namespace: d.Fleet.ProwNamespace(), Name: prow.IngressName}, &ingress); {
	case c.isMissing(err):
		c.fail(d.sync(service), "the Ingress %s does not exist", prow.IngressName)
	case err != nil:
	case len(ingress.Status.LoadBalancer.Ingress) == 0:
		c.fail(fmt.Sprintf("kubectl --context %s -n %s describe ingress %s", service.Name, ingress.Namespace, ingress.Name), "the Ingress has no load balancer, so GitHub cannot reach hook")
	default:
		address := ingress.Status.LoadBalancer.Ingress[0]
		c.pass("it has the load balancer %s%s, at which %s must point", address.Hostname, address.IP, settings.Host)
	}
}
