package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// KarpenterMode says who runs a cluster's Karpenter.
type KarpenterMode string

// The modes.
const (
	KarpenterRendered KarpenterMode = "rendered"
	KarpenterOwn      KarpenterMode = "own"
	KarpenterAuto     KarpenterMode = "auto"
)

// Karpenter is what a cluster's pools share, and the settings of the program if we render it.
type Karpenter struct {
	Mode           KarpenterMode `json:"mode"`
	NodeRole       string        `json:"nodeRole"`
	Subnets        Selection     `json:"subnets"`
	SecurityGroups Selection     `json:"securityGroups"`
	ProtectJobs    bool          `json:"protectJobs"`
	QueueURL       string        `json:"queueURL"`

	Workload
	Version      string              `json:"version"`
	Image        string              `json:"image"`
	NodeSelector map[string]string   `json:"nodeSelector"`
	Tolerations  []corev1.Toleration `json:"tolerations"`
	Settings     *tree.Node          `json:"-"`
}

// Selection picks subnets or security groups: those with all of the tags, and those with the IDs.
type Selection struct {
	Tags map[string]string `json:"tags"`
	IDs  []string          `json:"ids"`
}

// ProviderGroup is the API group of its node classes, and the domain of the labels that describe an instance.
func (k *Karpenter) ProviderGroup() string {
	if k.Mode == KarpenterAuto {
		return "eks.amazonaws.com"
	}
	return "karpenter.k8s.aws"
}

// FamilyLabel has a node's instance family.
func (k *Karpenter) FamilyLabel() string { return k.ProviderGroup() + "/instance-family" }

// AllTolerations are those of its pods.
func (k *Karpenter) AllTolerations() []corev1.Toleration {
	return append([]corev1.Toleration{{Key: "CriticalAddonsOnly", Operator: corev1.TolerationOpExists}}, k.Tolerations...)
}

// programFields are those of #Karpenter that only a rendered one uses.
var programFields = []string{"version", "image", "replicas", "roleARN", "size", "nodeSelector", "tolerations", "settings"}

// resolveKarpenter takes a cluster as it was checked, without nulls. It returns false after an error.
func resolveKarpenter(cluster *Cluster, n *tree.Node, report diag.Reporter) bool {
	written, k := n.Get("karpenter"), cluster.Karpenter
	if cluster.Role == RoleService {
		for _, field := range n.Children {
			onlySaysAuto := cluster.InAutoMode() && len(written.Children) == 1
			if field.Key == "karpenter" && !onlySaysAuto || field.Key == "nodePools" {
				report.ByRule(SettingApplies).Warnf(field.Pos, field.Key, "only build clusters get node pools, so this has no effect")
			}
		}
	}
	if written == nil && len(cluster.NodePools) == 0 {
		cluster.Karpenter = nil
		return true
	}
	if k == nil || k.Mode == "" {
		return false // It was refused.
	}
	k.noteLimits(written)
	k.Settings = written.Get("settings")
	k.placeNodes(cluster)
	if !cluster.Autoscaled() {
		return true
	}
	report = report.Under("karpenter")
	if k.Mode == KarpenterRendered {
		selectsOtherNodes := checkKarpenterSelector(written.Get("nodeSelector"), report)
		return checkKarpenterRelease(cluster, n, report) && selectsOtherNodes
	}
	for _, name := range programFields {
		if field := written.Get(name); field != nil {
			report.ByRule(SettingApplies).Warnf(field.Pos, name, "with the mode %q Karpenter is not rendered, so this has no effect", k.Mode)
		}
	}
	if queue := written.Get("queueURL"); queue != nil && k.Mode == KarpenterAuto {
		report.ByRule(SettingApplies).Warnf(queue.Pos, "queueURL", "Auto Mode needs no queue, so this has no effect")
	}
	return true
}

// placeNodes sets the nodes' role, subnets and security groups, where they are not written. A written role means a
// Karpenter that was there before the module, whose nodes would drift if the other defaults changed.
func (k *Karpenter) placeNodes(cluster *Cluster) {
	subnets := Selection{Tags: map[string]string{"karpenter.sh/discovery": cluster.EKSName}}
	securityGroups := subnets
	if cluster.AWS != nil && (k.NodeRole == "" || cluster.EKS.Create) {
		securityGroups = Selection{Tags: map[string]string{"aws:eks:cluster-name": cluster.EKSName}}
		if len(cluster.EKS.Subnets) > 0 {
			subnets = Selection{IDs: cluster.EKS.Subnets}
		} else if cluster.InModuleNetwork() {
			subnets = Selection{Tags: map[string]string{NetworkTag: cluster.AWS.Name}}
		}
		k.NodeRole = cmp.Or(k.NodeRole, cluster.NameInAWS(k.NodePurpose()))
	}
	if len(k.Subnets.Tags)+len(k.Subnets.IDs) == 0 {
		k.Subnets = subnets
	}
	if len(k.SecurityGroups.Tags)+len(k.SecurityGroups.IDs) == 0 {
		k.SecurityGroups = securityGroups
	}
}

// NodePurpose is the end of the name of the module's role for its nodes.
func (k *Karpenter) NodePurpose() string {
	if k.Mode == KarpenterAuto {
		return "auto-nodes"
	}
	return OwnNodes
}

func checkKarpenterSelector(selector *tree.Node, report diag.Reporter) bool {
	for _, label := range selector.Each() {
		if isKarpenterLabel(label.Key) {
			report.Errorf(label.Pos, "nodeSelector", "only a pool's nodes have %s, and Karpenter cannot run on the nodes that it ends; select a node group", label.Key)
			return false
		}
	}
	return true
}

// checkKarpenterQueue reports a queue that Karpenter would share. It deletes every message that it reads.
func (b *builder) checkKarpenterQueue(cluster *Cluster, n *tree.Node, report diag.Reporter) {
	const advice = "and each would take the other's notices; give each its own, and send the notices to both"
	ours := cluster.karpenterQueue()
	at := n.Get("karpenter", "queueURL")
	if region, _, _ := (Drain{QueueURL: ours}).Queue(); region != "" && region != cluster.Region {
		report.Errorf(at.Pos, "karpenter.queueURL", "the queue is in %s, and EC2 sends this cluster's notices in %s; make a queue there", region, cluster.Region)
	}
	if ours != "" && ours == cluster.Drain.QueueURL {
		report.Errorf(at.Pos, "karpenter.queueURL", "the removal controller reads this queue too, %s", advice)
	}
	for _, other := range b.fleet.Clusters {
		theirs := other.karpenterQueue()
		if ours != "" && (ours == theirs || ours == other.Drain.QueueURL) {
			report.Errorf(at.Pos, "karpenter.queueURL", "%s reads this queue already, %s", other.Name, advice)
		}
		if theirs != "" && theirs == cluster.Drain.QueueURL {
			report.Errorf(n.Get("drain", "queueURL").Pos, "drain.queueURL", "the Karpenter of %s reads this queue already, %s", other.Name, advice)
		}
	}
}

func (c *Cluster) karpenterQueue() string {
	if !c.UsesKarpenter() || c.Karpenter.Mode == KarpenterAuto {
		return ""
	}
	return c.Karpenter.QueueURL
}

func checkSelection(n *tree.Node) error {
	const mostTerms = 30
	n = withoutNulls(n)
	switch terms := min(len(n.Get("tags").Each()), 1) + len(n.Get("ids").Each()); {
	case terms == 0:
		return errors.New("this selects nothing; give tags or ids")
	case terms > mostTerms:
		return fmt.Errorf("there are %d choices, and Karpenter takes at most %d; select them by a tag", terms, mostTerms)
	}
	return nil
}

func checkSelectorTags(n *tree.Node) error {
	const mostTags = 20
	tags := withoutNulls(n).Children
	if len(tags) > mostTags {
		return fmt.Errorf("there are %d tags, and Karpenter takes at most %d", len(tags), mostTags)
	}
	for _, tag := range tags {
		if strings.TrimSpace(tag.Key) == "" || tag.Text == "" {
			return errors.New(`a tag needs a key and a value; write "*" for any value`)
		}
	}
	return nil
}
