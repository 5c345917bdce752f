package fleet

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

func (b *builder) addClusters(pkg *tree.Node) {
	shapes().clusters.Check(pkg, b.findings.About(diag.Subject{}))
	declared := pkg.Get("clusters")
	if !isUnreadable(pkg) {
		b.clusterNames = []string{}
	}
	var service *Cluster
	for _, n := range declared.Each() {
		if n.Kind == tree.Null {
			continue
		}
		if b.clusterNames != nil {
			b.clusterNames = append(b.clusterNames, n.Key)
		}
		report := b.findings.About(diag.Subject{Kind: "cluster", Name: n.Key})
		cluster := b.readCluster(n, report)
		if cluster == nil {
			continue
		}
		if cluster.RunsProw() && service != nil {
			report.Errorf(n.Get("role").Pos, "role", "%s is the service cluster already, and a fleet has one; make this one %q", service.Name, RoleBuild)
		} else if cluster.RunsProw() {
			service = cluster
		}
		b.checkOwnQueue(cluster, n, report)
		b.checkKarpenterQueue(cluster, n, report)
		if !b.awsIsBroken {
			checkInModule(cluster, n, report)
		}
		b.fleet.Clusters = append(b.fleet.Clusters, cluster)
	}
	for _, cluster := range b.fleet.Clusters {
		cluster.followAccount()
	}
	slices.SortFunc(b.fleet.Clusters, func(a, b *Cluster) int { return cmp.Compare(a.Name, b.Name) })
}

// The name becomes part of an Application's, which Argo CD puts in a label of 63 characters.
const longestClusterName = 46

// readCluster returns nil for a cluster with errors.
func (b *builder) readCluster(n *tree.Node, report diag.Reporter) *Cluster {
	s := shapes().cluster
	if slices.Contains([]Role{RoleService, RoleBuild, RoleBoth}, Role(n.Get("role").Value())) {
		s = s.Requiring("version", "region")
	}
	s.Check(n, report)
	n = withoutNulls(n)
	cluster := &Cluster{Name: n.Key, Pos: n.Pos}
	// The revival policy is a layer: what it leaves out comes from the fleet's, not from the defaults.
	if err := s.With(shape.Fields{"revival": shape.Any}).WithDefaults(n).Decode(cluster); err != nil {
		report.Errorf(n.Pos, "", "%v", err)
		return nil
	}
	cluster.setDefaults()
	cluster.Drain.Controller.noteLimits(n.Get("drain", "controller"))
	cluster.Autoscaler.Flags = n.Get("autoscaler", "flags")
	isRendered := cluster.Role != RoleExternal && cluster.Role != ""
	fitsLabel := len(validation.IsDNS1123Label(n.Key)) == 0 && len(n.Key) <= longestClusterName
	if isRendered && !fitsLabel {
		report.Errorf(n.Pos, "", "the name must be at most %d lower-case letters, digits and hyphens; if EKS calls it something else, set eksName", longestClusterName)
		return nil
	}
	if isRendered {
		cluster.AWS = b.fleet.AWS
	}
	hasNodes := checkHasNodes(cluster, n, report)
	autoscalerIsSound := checkAutoscaler(cluster, n, report)
	karpenterIsSound := resolveKarpenter(cluster, n, report)
	if !hasNodes || !autoscalerIsSound || !karpenterIsSound || n.Broken() {
		return nil
	}
	if !sizeGroups(cluster, n, report) || !resolvePools(cluster, n, report) || !b.checkNodeRole(cluster, n, report) || !resolveDrain(cluster, n, report) {
		return nil
	}
	return cluster
}

func (b *builder) checkNodeRole(cluster *Cluster, n *tree.Node, report diag.Reporter) bool {
	if cluster.rendersNodeClass() && cluster.Karpenter.NodeRole == "" && b.lacksAWS() {
		report.Errorf(cmp.Or(n.Get("karpenter"), n.Get("nodePools")).Pos, "karpenter", "nodeRole is missing; set it to the name of the IAM role that the pools' nodes have")
		return false
	}
	return true
}

func checkHasNodes(cluster *Cluster, n *tree.Node, report diag.Reporter) bool {
	groups, pools := n.Get("nodeGroups"), n.Get("nodePools")
	// A field that was refused may be either of them, misspelt.
	someFieldIsRefused := slices.ContainsFunc(n.Children, func(field *tree.Node) bool { return field.Kind == tree.Invalid })
	if !cluster.Autoscaled() || someFieldIsRefused || len(groups.Each())+len(pools.Each()) > 0 {
		return true
	}
	report.Errorf(cmp.Or(groups, pools, n).Pos, "nodeGroups", "a build cluster needs at least one node group, or a pool in nodePools")
	return false
}

func checkAutoscaler(cluster *Cluster, n *tree.Node, report diag.Reporter) bool {
	settings, minor := n.Get("autoscaler"), Minor(cluster.Version)
	switch {
	case !cluster.Autoscaled():
		if settings != nil && cluster.Role != "" {
			report.ByRule(SettingApplies).Warnf(settings.Pos, "autoscaler", "only build clusters get an autoscaler, so this has no effect")
		}
		return true
	case cluster.Version == "":
		return false
	case n.Get("nodePools") != nil && len(n.Get("nodeGroups").Each()) == 0:
		if settings != nil {
			report.ByRule(SettingApplies).Warnf(settings.Pos, "autoscaler", "only a cluster with nodeGroups gets an autoscaler, so this has no effect")
		}
		return true
	case minor < OldestAutoscaler || minor > NewestAutoscaler:
		report.Errorf(n.Get("version").Pos, "version", "this release knows the autoscalers of Kubernetes 1.%d to 1.%d, not %s; upgrade bowsprit, or make the cluster %q",
			OldestAutoscaler, NewestAutoscaler, cluster.Version, RoleExternal)
		return false
	}
	flags := cluster.Autoscaler.Flags
	autoscalerFlagsShape(minor, flags.Keys()).Check(flags, report.Under("autoscaler.flags"))
	if Minor(cluster.Autoscaler.Version) != minor {
		report.Errorf(settings.Get("version").Pos, "autoscaler.version", "the autoscaler must have the cluster's minor version; use %s.x", cluster.Version)
		return false
	}
	return checkAutoscalerRelease(cluster.Autoscaler, settings, report)
}
