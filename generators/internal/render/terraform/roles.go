package terraform

import (
	"cmp"
	"path"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/addons"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/aws"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/controllers"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/karpenter"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Role is assumed by one of AWS's services, or else by service accounts of a cluster.
type Role struct {
	Cluster   string   `json:"cluster"`
	Service   string   `json:"service"`
	Namespace string   `json:"namespace"`
	Accounts  []string `json:"accounts"`
	// Managed are the names of policies that AWS keeps.
	Managed []string    `json:"managed"`
	Policy  *aws.Policy `json:"policy"`
}

// Access is an access entry, which lets a role into a cluster.
type Access struct {
	Cluster string   `json:"cluster"`
	Role    string   `json:"role"`
	Type    string   `json:"type"`
	Groups  []string `json:"groups"`
	// Policy names one of EKS's access policies, if it is not empty.
	Policy string `json:"policy"`
}

const clusterAdmin = "AmazonEKSClusterAdminPolicy"

// ArgoCDAccounts are those of its programs that reach clusters.
var ArgoCDAccounts = []string{"argocd-application-controller", "argocd-server"}

// ArgoCDIdentity is that of an Argo CD that we install.
func ArgoCDIdentity(model *fleet.Fleet) fleet.Identity {
	return model.Service().Identity("argocd", model.Delivery.ArgoCD.RoleARN)
}

func (d *Data) addServiceRole(cluster *fleet.Cluster, name, service string, managed ...string) {
	d.Roles[name] = Role{Cluster: cluster.Name, Service: service + ".amazonaws.com", Accounts: []string{}, Managed: managed}
}

// addPodRole leaves alone a role that the user has written.
func (d *Data) addPodRole(cluster *fleet.Cluster, identity fleet.Identity, rights []aws.Statement, namespace string, accounts ...string) {
	if identity.Name != "" {
		d.Roles[identity.Name] = Role{Cluster: cluster.Name, Namespace: namespace, Accounts: accounts, Managed: []string{}, Policy: aws.NewPolicy(rights...)}
	}
}

// admit adds to the entry that the role has already, since a cluster takes only one for each.
func (d *Data) admit(cluster *fleet.Cluster, roleARN string, entry Access) {
	key := cluster.Name + "/" + path.Base(roleARN)
	earlier := d.Access[key]
	entry.Cluster, entry.Role, entry.Policy = cluster.Name, roleARN, cmp.Or(entry.Policy, earlier.Policy)
	entry.Groups = orNone(slices.Concat(earlier.Groups, entry.Groups))
	d.Access[key] = entry
}

// admitProgram passes over a role of the user's on a cluster of the user's, whose entry is theirs too.
func (d *Data) admitProgram(cluster *fleet.Cluster, identity fleet.Identity, entry Access) {
	if identity.Name != "" || identity.ARN != "" && cluster.EKS.Create {
		entry.Type = "STANDARD"
		d.admit(cluster, identity.ARN, entry)
	}
}

func (d *Data) addClusterRoles(model *fleet.Fleet, cluster *fleet.Cluster) {
	for _, chart := range addons.Charts(model, cluster) {
		d.addPodRole(cluster, chart.Identity, chart.Rights, chart.Namespace, chart.Name)
	}
	if !cluster.Autoscaled() {
		return
	}
	d.addPodRole(cluster, cluster.JobIdentity(), aws.BucketRights(cluster, model.Installation, aws.WritesLogs), model.PodNamespace(), fleet.JobServiceAccount)
	d.addPodRole(cluster, cluster.RemovalIdentity(), aws.RemovalRights(cluster), names.RemovalNamespace, names.Removal)
	if cluster.RunsAutoscaler() {
		d.addPodRole(cluster, cluster.AutoscalerIdentity(), aws.AutoscalerRights(cluster), metav1.NamespaceSystem, names.Autoscaler)
	}
	if cluster.UsesKarpenter() && cluster.Karpenter.Mode == fleet.KarpenterRendered {
		d.addPodRole(cluster, cluster.KarpenterIdentity(), aws.KarpenterRights(cluster), metav1.NamespaceSystem, karpenter.Program)
	}
}

func (d *Data) addServiceRoles(model *fleet.Fleet) {
	service := model.Service()
	for _, program := range controllers.ServicePrograms(model) {
		d.addPodRole(service, program.Identity, aws.BucketRights(service, model.Installation, program.Bucket), model.ProwNamespace(), program.Account)
		for _, cluster := range model.Rendered() {
			if program.Rights[cluster.Name] != nil {
				d.admitProgram(cluster, program.Identity, Access{Groups: []string{program.Group()}})
			}
		}
	}
	if ingress := model.Ingress(); ingress != nil && ingress.ExternalDNS {
		const name = "external-dns"
		identity := service.Identity("dns", "")
		d.addPodRole(service, identity, aws.DNSRights(service, ingress), name, name)
		addOn := AddOn{Cluster: service.Name, Name: name, Settings: &DNSSettings{DomainFilters: []string{ingress.Zone}, TxtOwnerID: d.Name}}
		if identity.ByIRSA {
			addOn.IRSARole = identity.ARN
		}
		d.AddOns[service.Name+"/"+name] = addOn
	}
}

func (d *Data) addArgoCD(model *fleet.Fleet) {
	if model.Delivery == nil {
		return
	}
	argoCD := model.Delivery.ArgoCD
	identity := fleet.Identity{ARN: argoCD.RoleARN}
	if argoCD.IsInstalled() && model.Service() != nil {
		identity = ArgoCDIdentity(model)
		d.addPodRole(model.Service(), identity, nil, model.Delivery.Namespace, ArgoCDAccounts...)
	}
	for _, cluster := range model.Rendered() {
		// It reaches its own cluster by its service account, and EKS admits the managed one to its own.
		if cluster != model.Home() {
			d.admitProgram(cluster, identity, Access{Policy: clusterAdmin})
		}
	}
}
