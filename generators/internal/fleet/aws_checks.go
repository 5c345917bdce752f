package fleet

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/instance"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

func checkNetworkRange(text string) error {
	if prefix, err := netip.ParsePrefix(text); err != nil || !prefix.Addr().Is4() || prefix.Bits() != 16 || prefix != prefix.Masked() {
		return fmt.Errorf(`%q is not an IPv4 range of 16 bits, such as "10.0.0.0/16"; for another size, make the network yourself and list eks.subnets`, text)
	}
	return nil
}

// IAM and Auto Scaling take no other characters in a tag.
var tagText = regexp.MustCompile(`^[\pL\pZ\pN_.:/=+@-]*$`)

const longestTagKey, longestTagValue = 128, 256

func checkAWSTags(tags *tree.Node) error {
	for _, tag := range withoutNulls(tags).Children {
		switch {
		case tag.Key == "" || len(tag.Key) > longestTagKey || len(tag.Text) > longestTagValue:
			return fmt.Errorf("a tag's key must have 1 to %d characters, and its value at most %d", longestTagKey, longestTagValue)
		case strings.HasPrefix(strings.ToLower(tag.Key), "aws:"):
			return fmt.Errorf("AWS keeps the key %q for itself", tag.Key)
		case !tagText.MatchString(tag.Key + tag.Text):
			return fmt.Errorf("IAM would refuse the tag %q; use only letters, digits, spaces and _.:/=+@-", tag.Key)
		}
	}
	return nil
}

// checkInModule finds what the module could not make of a cluster. n is the cluster as it was written.
func checkInModule(cluster *Cluster, n *tree.Node, report diag.Reporter) {
	written := n.Get("eks")
	if cluster.AWS == nil {
		if written.Is(tree.Map) {
			report.ByRule(SettingApplies).Warnf(written.Pos, "eks", "this has no effect, as the module leaves the cluster out; that takes aws in prow/, and a role other than %q", RoleExternal)
		}
		return
	}
	if cluster.InModuleNetwork() && cluster.AWS.Network == nil {
		report.Errorf(written.Pos, "eks", `a new cluster needs a network; list its subnets, or set aws: network: cidr: "10.0.0.0/16" in prow/`)
	}
	if cluster.EKS.Create && len(cluster.EKS.Subnets) == 1 {
		report.Errorf(written.Get("subnets").Pos, "eks.subnets", "EKS needs subnets in two zones")
	}
	var firstNodes int32
	for _, group := range withoutNulls(n).Get("nodeGroups").Each() {
		firstNodes += cluster.NodeGroups[group.Key].Min
		if cluster.AWS.Makes("nodeGroups") {
			checkGroupInModule(cluster, group, report.Under("nodeGroups."+group.Key))
		}
	}
	if cluster.EKS.Create && firstNodes == 0 && !cluster.InAutoMode() {
		report.Errorf(written.Pos, "eks", `the new cluster would have no node for its own programs; give it a node group with a min, or set karpenter: mode: "auto"`)
	}
}

// checkFirstNodes knows every node of a cluster that the module makes with groups alone.
func (b *builder) checkFirstNodes(cluster *Cluster) {
	if cluster.AWS == nil || !cluster.EKS.Create || cluster.Karpenter != nil {
		return
	}
	need := func(what, arch string, selector map[string]string, tolerations []corev1.Toleration) {
		hasNodes := false
		for _, group := range cluster.NodeGroups {
			hasNodes = hasNodes || group.Min > 0
			if group.Min > 0 && group.suits(selector, tolerations) && (arch == "" || arch == instance.Arch(group.InstanceType)) {
				return
			}
		}
		if hasNodes { // Having none at all is an error already.
			b.findings.About(diag.Subject{}).ByRule(SettingsAgree).Warnf(cluster.Pos, "", "%s could not start on %s; it takes a group with a min that suits its nodeSelector and tolerations", what, cluster.Name)
		}
	}
	if in := b.fleet.Installation; in != nil && cluster.RunsProw() {
		need("Prow, which needs amd64,", "amd64", in.NodeSelector, in.Tolerations)
	}
	if cluster.Autoscaled() && cluster.RunsAutoscaler() {
		need("the autoscaler", "", cluster.Autoscaler.NodeSelector, cluster.Autoscaler.Tolerations)
	}
}

var (
	groupNameInEKS = regexp.MustCompile(`^[0-9A-Za-z][\w-]{0,62}$`)
	reservedLabel  = regexp.MustCompile(`^(kubernetes\.io|k8s\.io|eks\.amazonaws\.com|node-role\.kubernetes\.io)/`)
)

func checkGroupInModule(cluster *Cluster, n *tree.Node, report diag.Reporter) {
	const longestManagedLabel = 63
	group := cluster.NodeGroups[n.Key]
	if !groupNameInEKS.MatchString(n.Key) {
		report.Errorf(n.Pos, "", "AWS would refuse this name; use at most 63 letters, digits, hyphens and underscores")
	}
	if group.Managed && group.Max == 0 {
		report.Errorf(n.Get("max").Pos, "max", "EKS needs a managed group's max to be 1 or more; to be rid of the group, remove it")
	}
	if group.Zone != "" && !strings.HasPrefix(group.Zone, cluster.Region) {
		report.Errorf(n.Get("zone").Pos, "zone", "%s is not in %s", group.Zone, cluster.Region)
	}
	for _, label := range n.Get("labels").Each() {
		if reservedLabel.MatchString(label.Key) || group.Managed && len(label.Key) > longestManagedLabel {
			report.Errorf(cmp.Or(label, n).Pos, "labels", "a new node cannot be given the label %s; use a shorter key, under a domain of your own", label.Key)
		}
	}
}
