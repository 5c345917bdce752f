package terraform

import (
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
)

// Network is a VPC in the region that is its key.
type Network struct {
	CIDR string `json:"cidr"`
}

// Cluster is made, or else looked up by its name in EKS.
type Cluster struct {
	EKSName string   `json:"eksName"`
	Region  string   `json:"region"`
	Subnets []string `json:"subnets"`
	IRSA    bool     `json:"irsa"`
	// Create is nil for a cluster that is adopted.
	Create *NewCluster `json:"create"`
}

// NewCluster is what a cluster is made with.
type NewCluster struct {
	Version string `json:"version"`
	Role    string `json:"role"`
	// AutoModeRole is that of its nodes, and is empty unless it is in Auto Mode.
	AutoModeRole  string   `json:"autoModeRole"`
	AutoModePools []string `json:"autoModePools"`
}

// AddOn is one of EKS's.
type AddOn struct {
	Cluster string `json:"cluster"`
	Name    string `json:"name"`
	// IRSARole is empty unless the add-on must annotate its service account.
	IRSARole string       `json:"irsaRole"`
	Settings *DNSSettings `json:"settings"`
}

// DNSSettings are those of external-dns.
type DNSSettings struct {
	DomainFilters []string `json:"domainFilters"`
	TxtOwnerID    string   `json:"txtOwnerId"`
}

func (d *Data) addCluster(cluster *fleet.Cluster) {
	described := Cluster{EKSName: cluster.EKSName, Region: cluster.Region, Subnets: orNone(cluster.EKS.Subnets), IRSA: cluster.AWS.ByIRSA()}
	addOns := slices.Clone(cluster.EKS.AddOns)
	if cluster.EKS.Create {
		described.Create = d.newCluster(cluster)
		if !cluster.AWS.ByIRSA() && !cluster.InAutoMode() {
			addOns = append(addOns, "eks-pod-identity-agent")
		}
	}
	if cluster.InModuleNetwork() && cluster.AWS.Network != nil {
		d.Networks[cluster.Region] = Network{cluster.AWS.Network.CIDR}
	}
	for _, name := range addOns {
		d.AddOns[cluster.Name+"/"+name] = AddOn{Cluster: cluster.Name, Name: name}
	}
	for _, admin := range cluster.EKS.Admins {
		d.admit(cluster, admin, Access{Type: "STANDARD", Policy: clusterAdmin})
	}
	d.Clusters[cluster.Name] = described
}

func (d *Data) newCluster(cluster *fleet.Cluster) *NewCluster {
	made := &NewCluster{Version: cluster.Version, Role: cluster.NameInAWS("cluster"), AutoModePools: []string{}}
	policies := []string{"AmazonEKSClusterPolicy"}
	if cluster.InAutoMode() {
		policies = append(policies, "AmazonEKSBlockStoragePolicy", "AmazonEKSComputePolicy", "AmazonEKSLoadBalancingPolicy", "AmazonEKSNetworkingPolicy")
		made.AutoModeRole, made.AutoModePools = cluster.Karpenter.NodeRole, []string{"system"}
		// Where jobs run, they would land on this pool too, which no policy of ours covers.
		if !cluster.Autoscaled() {
			made.AutoModePools = append(made.AutoModePools, "general-purpose")
		}
	}
	d.addServiceRole(cluster, made.Role, "eks", policies...)
	return made
}
