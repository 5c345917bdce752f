// Package version says which Bowsprit this is.
package version

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// Release is this source's release, or the one that it will become. Generated files name the controllers' image by it,
// so it must not depend on how a program was built.
const Release = "v0.1.0"

// ControllerImage stands in until a fleet names its own. No image is published, and nobody can register this host.
const ControllerImage = "registry.invalid/bowsprit-controller:" + Release

// The Prow whose loader is built in: the tag of its images, and the commit in go.mod. A shallow clone needs all of its digits.
const (
	Prow       = "v20261103-43ed23400"
	ProwCommit = "43ed234002b9831fc0b8100c3c467f2146dbc8e3"
)

// The Argo CD that `bowsprit connect clusters` installs, and the checksum of its manifests/install.yaml.
const (
	ArgoCD         = "3.6.7"
	ArgoCDManifest = "d66136c93d0bb5af563e5dc784dfdf1276e13a2e2dbcd559454c84ebebcfbb04"
)

// Describe returns Release, and a line for each thing that the build has recorded.
func Describe() string {
	text := Release
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" {
				text += "\ncommit " + setting.Value
			} else if setting.Key == "vcs.modified" && setting.Value == "true" {
				text += ", with changes"
			}
		}
		for _, module := range build.Deps {
			if module.Path == "sigs.k8s.io/prow" {
				text += "\nProw " + module.Version
			}
		}
	}
	return text + fmt.Sprintf("\n%s %s/%s", runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
