package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// karpenterReleases has the minor versions, of 1.x, that run under the CRDs and roles that we render, and
// the minor versions of Kubernetes that each supports.
var karpenterReleases = []struct{ minor, oldestKubernetes, newestKubernetes int }{{14, 26, 36}, {15, 26, 37}}

type karpenterSetting struct {
	// name is the Helm chart's, and variable is what the program reads.
	name, variable string
	value          *shape.Shape
	// since is the first minor version to have it, if one that we know lacks it.
	since int
}

var karpenterSettings = []karpenterSetting{
	{"amiRefreshInterval", "AMI_REFRESH_INTERVAL", shape.DurationFrom(time.Minute), 0},
	{"batchIdleDuration", "BATCH_IDLE_DURATION", shape.DurationFrom(0), 0},
	{"batchMaxDuration", "BATCH_MAX_DURATION", shape.DurationFrom(0), 0},
	{"clusterEndpoint", "CLUSTER_ENDPOINT", shape.Text(checkEndpoint), 0},
	{"disableDryRun", "DISABLE_DRY_RUN", shape.Bool, 0},
	{"eksControlPlane", "EKS_CONTROL_PLANE", shape.Bool, 0},
	{"enableZonalShift", "ENABLE_ZONAL_SHIFT", shape.Bool, 0},
	{"isolatedVPC", "ISOLATED_VPC", shape.Bool, 0},
	{"logLevel", "LOG_LEVEL", shape.Enum("debug", "info", "error"), 0},
	{"preferencePolicy", "PREFERENCE_POLICY", shape.Enum("Respect", "Ignore"), 0},
	{"reservedENIs", "RESERVED_ENIS", shape.Between(0, 100), 0},
	{"securityGroupRefreshInterval", "SECURITY_GROUP_REFRESH_INTERVAL", shape.DurationFrom(time.Minute), 15},
	{"subnetRefreshInterval", "SUBNET_REFRESH_INTERVAL", shape.DurationFrom(time.Minute), 0},
	{"vmMemoryOverheadPercent", "VM_MEMORY_OVERHEAD_PERCENT", shape.Number.Where(checkFraction), 0},
}

var karpenterGates = []karpenterSetting{
	{"reservedCapacity", "ReservedCapacity", shape.Bool, 0},
	{"spotToSpotConsolidation", "SpotToSpotConsolidation", shape.Bool, 0},
	{"nodeRepair", "NodeRepair", shape.Bool, 0},
	{"nodeOverlay", "NodeOverlay", shape.Bool, 0},
	{"staticCapacity", "StaticCapacity", shape.Bool, 0},
	{"terminateFirstDrift", "TerminateFirstDrift", shape.Bool, 15},
	{"terminateFirstRepair", "TerminateFirstRepair", shape.Bool, 15},
	{"podDeletionCostManagement", "PodDeletionCostManagement", shape.Bool, 15},
}

// Environment returns the written settings, as Karpenter reads them.
func (k *Karpenter) Environment() (variables []corev1.EnvVar) {
	if _, _, name := (Drain{QueueURL: k.QueueURL}).Queue(); name != "" {
		variables = append(variables, corev1.EnvVar{Name: "INTERRUPTION_QUEUE", Value: name})
	}
	for _, setting := range karpenterSettings {
		if value := k.Settings.Get(setting.name); value != nil {
			variables = append(variables, corev1.EnvVar{Name: setting.variable, Value: value.Text})
		}
	}
	var gates []string
	for _, gate := range karpenterGates {
		if value := k.Settings.Get("featureGates", gate.name); value != nil {
			gates = append(gates, gate.variable+"="+value.Text)
		}
	}
	if gates != nil {
		variables = append(variables, corev1.EnvVar{Name: "FEATURE_GATES", Value: strings.Join(gates, ",")})
	}
	return variables
}

// checkKarpenterRelease holds the version to the cluster's, and the settings to the version.
func checkKarpenterRelease(cluster *Cluster, n *tree.Node, report diag.Reporter) bool {
	k := cluster.Karpenter
	if k.Version == "" || cluster.Version == "" {
		return false // One was refused.
	}
	minor, kubernetes := Minor(k.Version), Minor(cluster.Version)
	var known, fitting []string
	for _, release := range karpenterReleases {
		name := fmt.Sprintf("1.%d.x", release.minor)
		known = append(known, name)
		if release.oldestKubernetes <= kubernetes && kubernetes <= release.newestKubernetes {
			fitting = append(fitting, name)
		}
	}
	at := cmp.Or(n.Get("karpenter", "version"), n.Get("version")).Pos
	orElse := fmt.Sprintf("upgrade bowsprit, or install Karpenter yourself and set the mode to %q", KarpenterOwn)
	switch chosen := fmt.Sprintf("1.%d.x", minor); {
	case minor < karpenterReleases[0].minor:
		report.Errorf(at, "version", "this release renders Karpenter %s, not %s; use one of those, or keep yours and set the mode to %q", strings.Join(known, " and "), k.Version, KarpenterOwn)
		return false
	case !slices.Contains(known, chosen):
		report.Errorf(at, "version", "this release knows Karpenter %s, not %s; %s", strings.Join(known, " and "), k.Version, orElse)
		return false
	case fitting == nil:
		report.Errorf(at, "version", "this release knows no Karpenter for Kubernetes %s; %s", cluster.Version, orElse)
		return false
	case !slices.Contains(fitting, chosen):
		report.Errorf(at, "version", "Karpenter %s does not support Kubernetes %s; use %s", k.Version, cluster.Version, strings.Join(fitting, " or "))
		return false
	}
	gates := settingsShape(karpenterGates, minor).Refusing(map[string]string{"capacityBuffer": "its CRD is not rendered; " + orElse})
	settings := settingsShape(karpenterSettings, minor).With(shape.Fields{"featureGates": gates})
	settings.Refusing(map[string]string{
		"clusterName":       "this is the cluster's eksName; set that",
		"interruptionQueue": "write the queue's URL as karpenter.queueURL",
	}).Check(k.Settings, report.Under("settings"))
	return true
}

func settingsShape(settings []karpenterSetting, minor int) *shape.Shape {
	fields, tooNew := shape.Fields{}, map[string]string{}
	for _, setting := range settings {
		fields[setting.name] = setting.value
		if minor < setting.since {
			tooNew[setting.name] = fmt.Sprintf("Karpenter 1.%d has no such setting (it came in 1.%d); remove it, or raise karpenter.version", minor, setting.since)
		}
	}
	return shape.Struct(fields).Refusing(tooNew)
}

func checkEndpoint(text string) error {
	if endpoint, err := url.Parse(text); err != nil || !endpoint.IsAbs() || endpoint.Hostname() == "" {
		return fmt.Errorf(`%q is not a URL such as "https://example.eks.amazonaws.com"`, text)
	}
	return nil
}

func checkFraction(n *tree.Node) error {
	if value, err := strconv.ParseFloat(n.Text, 64); err != nil || value < 0 || value >= 1 {
		return errors.New("despite its name this is a fraction; write 0.075 for 7.5%")
	}
	return nil
}
