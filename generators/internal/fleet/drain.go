package fleet

import (
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Drain is a build cluster's removal controller and what it is told.
type Drain struct {
	Config           v1alpha1.DrainConfig `json:"-"`
	QueueURL         string               `json:"queueURL"`
	PlaceholderImage string               `json:"placeholderImage"`
	Controller       RemovalController    `json:"controller"`
}

// RemovalController is the settings of its Deployment.
type RemovalController struct {
	Workload
	NodeSelector map[string]string   `json:"nodeSelector"`
	Tolerations  []corev1.Toleration `json:"tolerations"`
}

// Queue returns the parts of https://sqs.REGION.amazonaws.com/ACCOUNT/NAME, which are empty without a queue.
func (d Drain) Queue() (region, account, name string) {
	if d.QueueURL == "" {
		return "", "", ""
	}
	host, path, _ := strings.Cut(strings.TrimPrefix(d.QueueURL, "https://sqs."), "/")
	region, _, _ = strings.Cut(host, ".")
	account, name, _ = strings.Cut(path, "/")
	return region, account, name
}

// resolveDrain layers each group's and pool's policy over the cluster's, which n has checked and without nulls.
func resolveDrain(cluster *Cluster, n *tree.Node, report diag.Reporter) bool {
	written := n.Get("drain")
	if !cluster.Autoscaled() {
		if written != nil && cluster.Role != "" {
			report.ByRule(SettingApplies).Warnf(written.Pos, "drain", "only build clusters get a removal controller, so this has no effect")
		}
		cluster.Drain = Drain{}
		return true
	}
	base := shapes().cluster.Fields["drain"].WithDefaults(written)
	var clusterWide v1alpha1.DrainPolicy
	err := base.Decode(&clusterWide)
	config := v1alpha1.DrainConfig{
		MaxConcurrent: clusterWide.MaxConcurrent, PlaceholderImage: cluster.Drain.PlaceholderImage,
		NodeGroups: map[string]v1alpha1.DrainPolicy{}, NodePools: map[string]v1alpha1.DrainPolicy{},
	}
	resolve := func(field string, home *tree.Node) (policy v1alpha1.DrainPolicy) {
		err = errors.Join(err, layerDrain(base, home.Get("drain")).Decode(&policy))
		if policy.MaxConcurrent > clusterWide.MaxConcurrent {
			report.ByRule(SettingApplies).Warnf(home.Get("drain", "maxConcurrent").Pos, field+"."+home.Key+".drain.maxConcurrent",
				"the cluster allows only %d at once; raise its drain.maxConcurrent too", clusterWide.MaxConcurrent)
		}
		return policy
	}
	for _, group := range n.Get("nodeGroups").Each() {
		policy := resolve("nodeGroups", group)
		policy.Min = cluster.NodeGroups[group.Key].Min
		config.NodeGroups[group.Key] = policy
	}
	for _, pool := range n.Get("nodePools").Each() {
		config.NodePools[pool.Key] = resolve("nodePools", pool)
	}
	cluster.Drain.Config = config
	if err != nil {
		report.Errorf(n.Pos, "drain", "%v", err)
		return false
	}
	if region, _, _ := cluster.Drain.Queue(); region != "" && region != cluster.Region {
		report.Errorf(written.Get("queueURL").Pos, "drain.queueURL", "the queue is in %s, and EC2 sends this cluster's notices in %s; make a queue there", region, cluster.Region)
		return false
	}
	return true
}

// layerDrain lays a group's fields over its cluster's. A group cannot weaken the two safeguards.
func layerDrain(cluster, group *tree.Node) *tree.Node {
	policy := cluster.Without()
	for _, field := range group.Each() {
		switch inherited := cluster.Get(field.Key); {
		case field.Key == "suspend" && inherited.True():
		case field.Key == "protected":
			policy.Set(field.Holding(tree.List, slices.Concat(inherited.Each(), field.Children)...))
		default:
			policy.Set(field)
		}
	}
	return policy
}

// checkOwnQueue reports a queue that an earlier cluster has. A message reaches only one reader.
func (b *builder) checkOwnQueue(cluster *Cluster, n *tree.Node, report diag.Reporter) {
	for _, other := range b.fleet.Clusters {
		if url := cluster.Drain.QueueURL; url != "" && url == other.Drain.QueueURL {
			report.Errorf(n.Get("drain", "queueURL").Pos, "drain.queueURL", "%s reads this queue already, and each would take the other's notices; give every cluster its own", other.Name)
			return
		}
	}
}

// QueueARN is the ARN of the queue with this URL, in the cluster's partition.
func (c *Cluster) QueueARN(url string) string {
	region, account, name := Drain{QueueURL: url}.Queue()
	return "arn:" + c.Partition() + ":sqs:" + region + ":" + account + ":" + name
}

// QueueURLs are those from which the cluster's programs read EC2's notices.
func (c *Cluster) QueueURLs() []string {
	return slices.DeleteFunc([]string{c.Drain.QueueURL, c.karpenterQueue()}, func(url string) bool { return url == "" })
}
