// Package addons describes the programs that a new account lacks, and that Argo CD installs from their Helm charts.
package addons

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/aws"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Chart is one release of a chart, for one cluster. Its service account has its name.
type Chart struct {
	Name, Repository, Version, Namespace string
	// Short is for names that have a limit.
	Short    string
	Identity fleet.Identity
	Rights   []aws.Statement
	Values   *tree.Node
}

// LoadBalancerChart makes a new certificate for its webhook each time that it is rendered.
const LoadBalancerChart = "aws-load-balancer-controller"

// Charts lists those that a cluster gets.
func Charts(model *fleet.Fleet, cluster *fleet.Cluster) (charts []Chart) {
	if cluster.AWS == nil {
		return nil
	}
	if model.InstallsExternalSecrets(cluster) {
		charts = append(charts, externalSecrets(model, cluster))
	}
	if model.InstallsLoadBalancer() && cluster.RunsProw() {
		charts = append(charts, loadBalancer(model, cluster))
	}
	return charts
}

func externalSecrets(model *fleet.Fleet, cluster *fleet.Cluster) Chart {
	chart := Chart{
		Name: "external-secrets", Short: "secrets", Repository: "https://charts.external-secrets.io", Version: "2.6.0", Namespace: "external-secrets",
		Rights: aws.SecretsRights(model, cluster),
	}
	chart.Identity = cluster.Identity(chart.Short, "")
	chart.Values = tree.NewMap("", chart.account(), placement(model, cluster).As("global"))
	return chart
}

func loadBalancer(model *fleet.Fleet, cluster *fleet.Cluster) Chart {
	chart := Chart{
		Name: LoadBalancerChart, Short: "ingress", Repository: "https://aws.github.io/eks-charts", Version: "3.8.0", Namespace: metav1.NamespaceSystem,
		Rights: aws.LoadBalancerRights(cluster),
	}
	chart.Identity = cluster.Identity(chart.Short, "")
	chart.Values = tree.NewMap("", append(placement(model, cluster).Children,
		chart.account(), tree.NewString("clusterName", cluster.EKSName), tree.NewString("region", cluster.Region),
		// With it, no Service can be made while the controller is down.
		tree.NewBool("enableServiceMutatorWebhook", false),
		tree.NewBool("enableShield", false), tree.NewBool("enableWaf", false), tree.NewBool("enableWafv2", false))...)
	if cluster.InModuleNetwork() {
		chart.Values.Set(tree.NewMap("vpcTags", tree.NewString(fleet.NetworkTag, cluster.AWS.Name)))
	}
	return chart
}

func (c Chart) account() *tree.Node {
	account := tree.NewMap("serviceAccount", tree.NewString("name", c.Name))
	if c.Identity.ByIRSA {
		account.Set(tree.NewMap("annotations", tree.NewString(k8s.RoleAnnotation, c.Identity.ARN)))
	}
	return account
}

// placement puts a chart's pods where the cluster's other programs are.
func placement(model *fleet.Fleet, cluster *fleet.Cluster) *tree.Node {
	var where struct {
		NodeSelector map[string]string   `json:"nodeSelector,omitempty"`
		Tolerations  []corev1.Toleration `json:"tolerations,omitempty"`
	}
	where.NodeSelector, where.Tolerations = cluster.Drain.Controller.NodeSelector, cluster.Drain.Controller.Tolerations
	if in := model.Installation; in != nil && cluster.RunsProw() {
		where.NodeSelector, where.Tolerations = in.NodeSelector, in.Tolerations
	}
	return encode.FromGo(where)
}
