package migrate

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
)

var architecture = regexp.MustCompile(`s390x|ppc64le|arm64`)

// doubts are what a job may need that the CUE says nothing about, each worded to follow "It".
func doubts(job *rules.Job, to *fleet.Cluster) (found []string) {
	sources := to.NodeSources()
	if len(sources) == 0 {
		return nil
	}
	pod := job.Final.Base().Spec
	for _, name := range []string{job.On.Name, job.Name} {
		if arch := architecture.FindString(name); arch != "" && !hasArchitecture(sources, arch, pod.Tolerations) {
			found = append(found, fmt.Sprintf("may need %s nodes, by the name %s", arch, name))
			break
		}
	}
	if zone := pod.NodeSelector[corev1.LabelTopologyZone]; zone != "" && !strings.HasPrefix(zone, to.Region) {
		found = append(found, fmt.Sprintf("selects the zone %s, outside %s", zone, to.Region))
	}
	for _, c := range pod.Containers {
		for _, resource := range slices.Sorted(maps.Keys(c.Resources.Limits)) {
			if strings.Contains(string(resource), "/") {
				found = append(found, "needs the device "+string(resource))
			}
		}
	}
	for _, volume := range pod.Volumes {
		if from := volume.ConfigMap; from != nil && !ptr.Deref(from.Optional, false) {
			found = append(found, "mounts the ConfigMap "+from.Name)
		} else if claim := volume.PersistentVolumeClaim; claim != nil {
			found = append(found, "mounts the volume claim "+claim.ClaimName)
		}
	}
	return found
}

func hasArchitecture(sources []fleet.NodeSource, arch string, tolerations []corev1.Toleration) bool {
	return slices.ContainsFunc(sources, func(source fleet.NodeSource) bool {
		return source.Arch == arch && fleet.Untolerated(tolerations, source.Taints) == ""
	})
}
