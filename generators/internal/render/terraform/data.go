package terraform

import (
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/aws"
)

// Data is what the module makes. Each key of its maps is part of an address in users' state, so none may change.
type Data struct {
	Description string            `json:"description"`
	Name        string            `json:"name"`
	Account     string            `json:"account"`
	Partition   string            `json:"partition"`
	Region      string            `json:"region"`
	Tags        map[string]string `json:"tags"`

	Buckets      map[string]Bucket      `json:"buckets"`
	Repositories map[string]InRegion    `json:"repositories"`
	Networks     map[string]Network     `json:"networks"`
	Clusters     map[string]Cluster     `json:"clusters"`
	Groups       map[string]Group       `json:"groups"`
	AddOns       map[string]AddOn       `json:"addOns"`
	Roles        map[string]Role        `json:"roles"`
	Access       map[string]Access      `json:"access"`
	Queues       map[string]Queue       `json:"queues"`
	Secrets      map[string]InRegion    `json:"secrets"`
	Certificates map[string]Certificate `json:"certificates"`
}

// InRegion is something that needs only its name and region.
type InRegion struct {
	Region string `json:"region"`
}

// Bucket holds logs.
type Bucket struct {
	LogDays int32 `json:"logDays"`
}

// Certificate is for the host that is its key.
type Certificate struct {
	Zone string `json:"zone"`
}

// Queue gets the events that match its pattern.
type Queue struct {
	Region  string `json:"region"`
	Pattern string `json:"pattern"`
}

// Of works the data out.
func Of(model *fleet.Fleet) *Data {
	account, home := model.AWS, model.Home()
	d := &Data{
		Description: output.DescriptionMark + ". The .tf files beside this one read it.",
		Name:        account.Name, Account: account.Account, Partition: home.Partition(), Region: home.Region, Tags: orEmpty(account.Tags),
		Buckets: map[string]Bucket{}, Repositories: map[string]InRegion{}, Networks: map[string]Network{}, Clusters: map[string]Cluster{},
		Groups: map[string]Group{}, AddOns: map[string]AddOn{}, Roles: map[string]Role{}, Access: map[string]Access{},
		Queues: map[string]Queue{}, Secrets: map[string]InRegion{}, Certificates: map[string]Certificate{},
	}
	if model.Installation != nil && account.Makes("bucket") {
		d.Buckets[model.Installation.Bucket] = Bucket{account.LogDays}
	}
	if account.Makes("repository") {
		d.Repositories[account.Repository()] = InRegion{home.Region}
	}
	if ingress := model.Ingress(); ingress != nil && ingress.Zone != "" && ingress.CertificateARN == "" {
		d.Certificates[ingress.Host] = Certificate{ingress.Zone}
	}
	for _, cluster := range model.Rendered() {
		d.addCluster(cluster)
		d.addNodes(cluster)
		d.addClusterRoles(model, cluster)
		d.addQueue(cluster, fleet.NoticeQueue, cluster.Drain.QueueURL)
		if cluster.Karpenter != nil {
			d.addQueue(cluster, fleet.KarpenterQueue, cluster.Karpenter.QueueURL)
		}
		for _, secret := range model.DeliveredSecrets(cluster) {
			d.Secrets[secret.Remote] = InRegion{cluster.Region}
		}
	}
	if model.Service() != nil {
		d.addServiceRoles(model)
	}
	d.addArgoCD(model)
	return d
}

func (d *Data) addQueue(cluster *fleet.Cluster, purpose, url string) {
	if url == cluster.ModuleQueue(purpose) {
		d.Queues[cluster.NameInAWS(purpose)] = Queue{cluster.Region, aws.NoticePattern}
	}
}

// orEmpty and orNone keep null out of what the HCL loops over.
func orEmpty(m map[string]string) map[string]string {
	if m == nil {
		return map[string]string{}
	}
	return m
}

func orNone[T any](list []T) []T { return append([]T{}, list...) }
