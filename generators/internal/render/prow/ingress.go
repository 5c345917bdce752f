package prow

import (
	"cmp"
	"maps"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// IngressName is not "prow", which an Ingress of the user's may have.
const IngressName = "bowsprit"

// HookPath is where GitHub sends its events.
const HookPath = "/hook"

func ingress(model *fleet.Fleet) (objects []runtime.Object) {
	settings := model.Ingress()
	kind := func(name string) metav1.TypeMeta {
		return metav1.TypeMeta{APIVersion: "networking.k8s.io/v1", Kind: name}
	}
	class := cmp.Or(settings.ClassName, "alb")
	if settings.ClassName == "" && model.Service().InAutoMode() {
		class = IngressName // Auto Mode has the controller, but no class for it.
		objects = append(objects, &networkingv1.IngressClass{
			TypeMeta: kind("IngressClass"), ObjectMeta: metav1.ObjectMeta{Name: class}, Spec: networkingv1.IngressClassSpec{Controller: "eks.amazonaws.com/alb"},
		})
	}
	var routes []networkingv1.HTTPIngressPath
	route := func(path, service string) {
		routes = append(routes, networkingv1.HTTPIngressPath{Path: path, PathType: new(networkingv1.PathTypePrefix), Backend: networkingv1.IngressBackend{
			Service: &networkingv1.IngressServiceBackend{Name: service, Port: networkingv1.ServiceBackendPort{Name: "http"}},
		}})
	}
	route(HookPath, hook)
	if model.Serves(fleet.Artifacts) {
		route(strings.TrimSuffix(names.ArtifactsPath, "/"), string(fleet.Artifacts))
	}
	route("/", "deck")
	return append(objects, &networkingv1.Ingress{
		TypeMeta:   kind("Ingress"),
		ObjectMeta: metav1.ObjectMeta{Name: IngressName, Namespace: model.ProwNamespace(), Labels: k8s.Labels(IngressName, "prow"), Annotations: ingressAnnotations(settings)},
		Spec: networkingv1.IngressSpec{
			IngressClassName: &class, TLS: []networkingv1.IngressTLS{{Hosts: []string{settings.Host}, SecretName: settings.TLSSecret}},
			Rules: []networkingv1.IngressRule{{Host: settings.Host, IngressRuleValue: networkingv1.IngressRuleValue{HTTP: &networkingv1.HTTPIngressRuleValue{Paths: routes}}}},
		},
	})
}

func ingressAnnotations(settings *fleet.Ingress) map[string]string {
	const alb = "alb.ingress.kubernetes.io/"
	annotations := map[string]string{
		alb + "scheme": "internet-facing", alb + "listen-ports": `[{"HTTP": 80}, {"HTTPS": 443}]`, alb + "ssl-redirect": "443",
		// The other type needs a port on each node, which our Services lack.
		alb + "target-type": "ip",
	}
	if settings.CertificateARN != "" {
		annotations[alb+"certificate-arn"] = settings.CertificateARN
	}
	maps.Copy(annotations, settings.Annotations)
	return annotations
}
