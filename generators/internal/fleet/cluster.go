package fleet

import (
	"cmp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

// JobServiceAccount is the one that every build cluster has for jobs.
const JobServiceAccount = "prow-job"

// Role is what a cluster is for.
type Role string

// The roles.
const (
	RoleService  Role = "service"
	RoleBuild    Role = "build"
	RoleBoth     Role = "both"
	RoleExternal Role = "external"
)

// Cluster is a cluster as schemas/clusters.cue defines it.
type Cluster struct {
	Name string   `json:"-"`
	Pos  diag.Pos `json:"-"`
	// Customized means that clusters/<name>/ has a kustomization.
	Customized bool `json:"-"`
	// AWS is nil unless the module covers the cluster.
	AWS *AWS `json:"-"`
	EKS EKS  `json:"eks,omitzero"`

	JobRoleInTests *bool `json:"jobRoleInTests"`

	GCPAccess     *bool `json:"gcpAccess"`
	SetGOMAXPROCS bool  `json:"setGOMAXPROCS"`

	Role              Role                 `json:"role"`
	Trusted           bool                 `json:"trusted"`
	Version           string               `json:"version"`
	Region            string               `json:"region"`
	EKSName           string               `json:"eksName"`
	ArgoCDName        string               `json:"argoCDName"`
	JobRoleARN        string               `json:"jobRoleARN"`
	NodeGroups        map[string]NodeGroup `json:"nodeGroups"`
	NodePools         map[string]NodePool  `json:"nodePools"`
	DaemonSetRequests corev1.ResourceList  `json:"daemonSetRequests"`
	Offers            Offers               `json:"offers"`
	Autoscaler        Autoscaler           `json:"autoscaler"`
	Drain             Drain                `json:"drain"`
	// Karpenter is nil unless the cluster has pools, or settings for it.
	Karpenter *Karpenter `json:"karpenter"`

	Revival             v1alpha1.RevivalPolicy  `json:"revival"`
	ShutdownGracePeriod metav1.Duration         `json:"shutdownGracePeriod,omitzero"`
	SpotStorm           revivalpolicy.SpotStorm `json:"spotStorm"`
	// UsesCapacity means that some job of the fleet has a capacity.
	UsesCapacity bool `json:"-"`
}

// Offers is what jobs can use on a cluster, by name.
type Offers struct {
	Secrets         map[string]Offer `json:"secrets"`
	ServiceAccounts map[string]Offer `json:"serviceAccounts"`
	BoskosPools     map[string]Offer `json:"boskosPools"`
}

// Offer is one thing that jobs can use.
type Offer struct {
	Description    string `json:"description"`
	CommunityOwned bool   `json:"communityOwned"`
	Inferred       bool   `json:"inferred"`
	ByHand         bool   `json:"byHand"`
}

// Autoscaler is the settings of a build cluster's cluster-autoscaler.
type Autoscaler struct {
	Version            string              `json:"version"`
	Image              string              `json:"image"`
	RoleARN            string              `json:"roleARN"`
	Size               corev1.ResourceList `json:"size"`
	NodeSelector       map[string]string   `json:"nodeSelector"`
	Tolerations        []corev1.Toleration `json:"tolerations"`
	OnlyDeclaredGroups bool                `json:"onlyDeclaredGroups"`
	Flags              *tree.Node          `json:"-"`
}

// Autoscaled reports whether we render what the cluster needs to run jobs, on groups or on pools.
func (c *Cluster) Autoscaled() bool { return c.Role == RoleBuild || c.Role == RoleBoth }

// RunsAutoscaler reports whether we run cluster-autoscaler on the cluster.
func (c *Cluster) RunsAutoscaler() bool { return c.Autoscaled() && len(c.NodeGroups) > 0 }

// UsesKarpenter reports whether we render pools for the cluster, whoever runs its Karpenter.
func (c *Cluster) UsesKarpenter() bool { return c.Autoscaled() && c.Karpenter != nil }

// InAutoMode reports whether EKS makes the cluster's nodes and load balancers.
func (c *Cluster) InAutoMode() bool { return c.Karpenter != nil && c.Karpenter.Mode == KarpenterAuto }

// ReachesGCP gives an external cluster the benefit of the doubt.
func (c *Cluster) ReachesGCP() bool { return ptr.Deref(c.GCPAccess, c.Role == RoleExternal) }

// RunsProw reports whether this is the service cluster.
func (c *Cluster) RunsProw() bool { return c.Role == RoleService || c.Role == RoleBoth }

// setDefaults sets those that depend on other fields. The schemas have the rest.
func (c *Cluster) setDefaults() {
	c.EKSName = cmp.Or(c.EKSName, c.Name)
	c.ArgoCDName = cmp.Or(c.ArgoCDName, c.Name)
	c.Autoscaler.Version = cmp.Or(c.Autoscaler.Version, defaultAutoscalers[Minor(c.Version)])
}

// Minor returns x of the version 1.x or 1.x.y, or 0.
func Minor(version string) int {
	text, _, _ := strings.Cut(strings.TrimPrefix(version, "1."), ".")
	minor, _ := strconv.Atoi(text)
	return minor
}
