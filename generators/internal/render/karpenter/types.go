package karpenter

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
)

// These have the parts of Karpenter's types that we write. Its own would bring all of it into the program.

type poolSpec struct {
	Weight     int32            `json:"weight,omitempty"`
	Limits     fleet.PoolLimits `json:"limits,omitzero"`
	Disruption disruption       `json:"disruption"`
	Template   nodeTemplate     `json:"template"`
}

type disruption struct {
	ConsolidationPolicy string             `json:"consolidationPolicy"`
	ConsolidateAfter    fleet.Period       `json:"consolidateAfter"`
	Budgets             []disruptionBudget `json:"budgets"`
}

type disruptionBudget struct {
	Nodes   string   `json:"nodes"`
	Reasons []string `json:"reasons,omitempty"`
}

type nodeTemplate struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     nodeSpec          `json:"spec"`
}

type nodeSpec struct {
	NodeClassRef           fleet.NodeClassRef               `json:"nodeClassRef"`
	Requirements           []corev1.NodeSelectorRequirement `json:"requirements"`
	Taints                 []fleet.Taint                    `json:"taints,omitempty"`
	StartupTaints          []fleet.Taint                    `json:"startupTaints,omitempty"`
	ExpireAfter            fleet.Period                     `json:"expireAfter"`
	TerminationGracePeriod fleet.Period                     `json:"terminationGracePeriod,omitempty"`
}

// classSpec is that of Auto Mode's NodeClass and of an EC2NodeClass, which have the first three fields in common.
type classSpec struct {
	Role           string         `json:"role"`
	Subnets        []selectorTerm `json:"subnetSelectorTerms"`
	SecurityGroups []selectorTerm `json:"securityGroupSelectorTerms"`

	EphemeralStorage *ephemeralStorage `json:"ephemeralStorage,omitempty"`

	AMIs                []selectorTerm `json:"amiSelectorTerms,omitempty"`
	Devices             []blockDevice  `json:"blockDeviceMappings,omitempty"`
	InstanceStorePolicy string         `json:"instanceStorePolicy,omitempty"`
	UserData            string         `json:"userData,omitempty"`
}

type selectorTerm struct {
	Alias string            `json:"alias,omitempty"`
	ID    string            `json:"id,omitempty"`
	Tags  map[string]string `json:"tags,omitempty"`
}

type ephemeralStorage struct {
	Size string `json:"size"`
}

type blockDevice struct {
	Name string `json:"deviceName"`
	EBS  volume `json:"ebs"`
}

type volume struct {
	Size      string `json:"volumeSize"`
	Type      string `json:"volumeType"`
	Encrypted bool   `json:"encrypted"`
}
