package prow

import (
	"maps"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/aws"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Program is what one of the service cluster's programs needs outside it.
type Program struct {
	Name, Account string
	Identity      fleet.Identity
	Bucket        aws.BucketUse
	// KubeconfigSecret is empty unless we run it, and it reaches other clusters.
	KubeconfigSecret string
	// Rights are by cluster. It has them as a member of its Group.
	Rights map[string]Rights
}

// Rights are by namespace. Those under metav1.NamespaceAll are for the whole cluster.
type Rights map[string][]rbacv1.PolicyRule

// Group is the one to which an EKS access entry or a client certificate maps it.
func (p Program) Group() string { return names.AccessGroup(p.Name) }

// Roles gives it its rights on a cluster.
func (p Program) Roles(cluster *fleet.Cluster) (objects []runtime.Object) {
	rights := p.Rights[cluster.Name]
	for _, namespace := range slices.Backward(slices.Sorted(maps.Keys(rights))) {
		objects = append(objects, k8s.GrantToGroup(metav1.ObjectMeta{Name: p.Group(), Namespace: namespace}, rights[namespace])...)
	}
	return objects
}

// Programs lists Prow's. Those of a Prow that the user runs have only their rights.
func Programs(model *fleet.Fleet) (programs []Program) {
	for _, c := range componentsOf(model) {
		programs = append(programs, c.program(model))
	}
	return programs
}

func (c component) program(model *fleet.Fleet) Program {
	p := Program{Name: c.name, Account: c.name, Bucket: c.bucket, Rights: map[string]Rights{}}
	for _, cluster := range model.Clusters {
		if c.onJobPods != nil && cluster.Role != fleet.RoleService {
			p.Rights[cluster.Name] = Rights{model.PodNamespace(): c.onJobPods}
			if c.onBuildCluster != nil {
				p.Rights[cluster.Name][metav1.NamespaceAll] = c.onBuildCluster
			}
		}
	}
	if c.name == hook {
		p.Rights = updaterRights(model, true)
	}
	if model.Installation == nil || model.Service() == nil {
		return p
	}
	settings, reachesClusters := model.Installation.Components[c.name], c.onJobPods != nil || len(p.Rights) > 0
	if reachesClusters {
		p.KubeconfigSecret = settings.KubeconfigSecret
	}
	if reachesClusters || c.bucket != aws.NoBucket {
		p.Identity = model.ProwIdentity(c.name, settings)
	} else if settings.RoleARN != "" {
		p.Identity = fleet.Identity{ARN: settings.RoleARN, ByIRSA: true}
	}
	return p
}

// updaterRights are those that config-updater needs, by cluster: through kubeconfigs, or else where hook runs.
func updaterRights(model *fleet.Fleet, byKubeconfig bool) map[string]Rights {
	all := map[string]Rights{}
	if !model.Serves(fleet.ConfigUpdater) {
		return all
	}
	for _, to := range model.UpdatedConfigMaps() {
		if to.Cluster == nil || to.ByKubeconfig != byKubeconfig {
			continue
		}
		if all[to.Cluster.Name] == nil {
			all[to.Cluster.Name] = Rights{}
		}
		rights := all[to.Cluster.Name]
		if !model.HasNamespace(to.Cluster, to.Namespace) {
			continue
		} else if rights[to.Namespace] == nil {
			// A right to create cannot be limited by name.
			rights[to.Namespace] = []rbacv1.PolicyRule{k8s.Rule("", "configmaps", "get update"), k8s.Rule("", "configmaps", "create")}
		}
		if named := &rights[to.Namespace][0]; !slices.Contains(named.ResourceNames, to.Name.Text) {
			named.ResourceNames = append(named.ResourceNames, to.Name.Text)
		}
	}
	return all
}

// updaterRoles give hook's own account those rights.
func updaterRoles(model *fleet.Fleet, account metav1.ObjectMeta) (objects []runtime.Object) {
	rights := updaterRights(model, false)[model.Service().Name]
	for _, namespace := range slices.Sorted(maps.Keys(rights)) {
		meta := metav1.ObjectMeta{Name: "bowsprit-config-updater", Namespace: namespace, Labels: account.Labels}
		objects = append(objects, k8s.Grant(meta, rights[namespace], k8s.AccountSubject(account))...)
	}
	return objects
}
