package fleet

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/version"
)

// ArgoCD says who runs Argo CD.
type ArgoCD struct {
	Mode    string `json:"mode"`
	Version string `json:"version"`
	RoleARN string `json:"roleARN"`
}

// IsManaged reports whether it is EKS's capability, which runs outside the cluster.
func (a ArgoCD) IsManaged() bool { return a.Mode == "managed" }

// IsInstalled reports whether `bowsprit connect clusters` installs it.
func (a ArgoCD) IsInstalled() bool { return a.Mode == "installed" }

// argoCDReleases has, for each supported release, the oldest and newest minor version of Kubernetes that it is
// tested with: by Argo CD's own project, and for the newest of 2.14 by the lab.
var argoCDReleases = map[string][2]int{
	"2.14": {28, 37}, "3.0": {29, 32}, "3.1": {31, 34}, "3.2": {31, 34}, "3.3": {31, 34}, "3.4": {32, 35}, "3.5": {33, 36}, "3.6": {34, 37},
}

// checkArgoCD takes delivery.argoCD as it was written.
func (b *builder) checkArgoCD(written *tree.Node) {
	f, report := b.fleet, b.findings.About(diag.Subject{}).Under("delivery.argoCD")
	if f.Delivery == nil {
		return
	}
	release, at := f.Delivery.ArgoCD.Version, cmp.Or(written.Get("version"), written.Get("mode"))
	if f.Delivery.ArgoCD.IsInstalled() {
		if release != "" && minorRelease(release) != minorRelease(version.ArgoCD) {
			report.Errorf(at.Pos, "version", "this release installs Argo CD %s; remove this", version.ArgoCD)
		}
		lacksAHome := f.Service() == nil && b.everyClusterIsSound()
		if b.lacksAWS() || lacksAHome || f.Delivery.Namespace != "argocd" {
			report.Errorf(written.Get("mode").Pos, "mode", "installing Argo CD takes aws in prow/, a service cluster and the namespace argocd")
		}
		release = version.ArgoCD
	}
	if release == "" {
		return
	}
	report = report.ByRule(SettingsAgree)
	tested, known := argoCDReleases[minorRelease(release)]
	if !known {
		report.Warnf(at.Pos, "version", "this release supports Argo CD %s, not %s", strings.Join(slices.Sorted(maps.Keys(argoCDReleases)), ", "), release)
		return
	}
	for _, cluster := range f.Rendered() {
		if minor := Minor(cluster.Version); minor < tested[0] || minor > tested[1] {
			report.Warnf(at.Pos, "", "Argo CD %s is tested with Kubernetes 1.%d to 1.%d, and %s has %s; upgrade the older of the two", release, tested[0], tested[1], cluster.Name, cluster.Version)
		}
	}
}

func minorRelease(release string) string { return strings.Join(strings.Split(release, ".")[:2], ".") }
