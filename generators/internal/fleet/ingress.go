package fleet

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Ingress is Prow's address.
type Ingress struct {
	Host           string            `json:"host"`
	Controller     string            `json:"controller"`
	ClassName      string            `json:"className"`
	Zone           string            `json:"zone"`
	ExternalDNS    bool              `json:"externalDNS"`
	CertificateARN string            `json:"certificateARN"`
	TLSSecret      string            `json:"tlsSecret"`
	Annotations    map[string]string `json:"annotations"`
}

// Ingress returns nil if none is rendered.
func (f *Fleet) Ingress() *Ingress {
	if f.Installation == nil || f.Service() == nil {
		return nil
	}
	return f.Installation.Ingress
}

// InstallsLoadBalancer reports whether Argo CD installs AWS's load balancer controller.
func (f *Fleet) InstallsLoadBalancer() bool {
	return f.Ingress() != nil && f.Ingress().Controller == "installed"
}

// ProwURL is where Prow is reached, without a slash at the end. It is empty if nothing says.
func (f *Fleet) ProwURL() string {
	if ingress := f.Ingress(); ingress != nil {
		return "https://" + ingress.Host
	}
	if link, err := url.Parse(f.jobLinks().Value()); err == nil && link.Host != "" {
		return link.Scheme + "://" + link.Host
	}
	return ""
}

func (f *Fleet) jobLinks() *tree.Node { return f.Config.Get("plank", "job_url_prefix_config", "*") }

func (b *builder) checkIngress(written *tree.Node) {
	f, report := b.fleet, b.findings.About(diag.Subject{}).Under("installation.ingress")
	ingress := f.Ingress()
	if ingress == nil {
		return
	}
	at := func(field string) diag.Pos { return cmp.Or(written.Get(field), written).Pos }
	switch installs := f.InstallsLoadBalancer(); {
	case installs && f.Service().InAutoMode():
		report.Errorf(at("controller"), "controller", "Auto Mode makes load balancers itself; remove this")
	case installs && (b.lacksAWS() || !b.hasDelivery):
		report.Errorf(at("controller"), "controller", "installing the load balancer controller takes aws and delivery in prow/")
	}
	switch {
	case ingress.Zone == "" && ingress.ExternalDNS:
		report.Errorf(at("externalDNS"), "externalDNS", "say in zone which Route 53 zone it may write to")
	case ingress.Zone == "":
	case b.lacksAWS():
		report.Errorf(at("zone"), "zone", "it is the module that makes the certificate, and that takes aws in prow/")
	case !strings.HasSuffix("."+ingress.Host, "."+ingress.Zone):
		report.Errorf(at("zone"), "zone", "%s is not in %s", ingress.Host, ingress.Zone)
	case ingress.ExternalDNS && ingress.Host == ingress.Zone:
		report.Errorf(at("externalDNS"), "externalDNS", "at the top of a zone it could change every record there; use a host such as prow.%s", ingress.Zone)
	}
	if links := f.jobLinks(); links != nil && !strings.HasPrefix(links.Text+"/", f.ProwURL()+"/") {
		b.findings.About(diag.Subject{}).ByRule(SettingsAgree).Warnf(links.Pos, "config.plank.job_url_prefix_config",
			"Prow is at %s, so jobs' links would lead elsewhere; remove this, and it follows from the host", ingress.Host)
	}
}
