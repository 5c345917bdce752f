// Package doctor looks at a live fleet, and says what differs from the workspace and how to mend it.
package doctor

import (
	"context"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/discovery"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/cloud"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/argocd"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
)

// The commands that mend most.
const (
	applyModule     = "tofu -chdir=generated/aws apply"
	connectClusters = "bowsprit connect clusters"
	connectGitHub   = "bowsprit connect github"
)

// Doctor examines the fleet of one workspace.
type Doctor struct {
	Root string
	*workspace.Built
	Kubeconfig string

	report Report
	// reached has the clusters that answer.
	reached map[*fleet.Cluster]*kube.Cluster
	// account is nil without credentials.
	account *cloud.Account
}

// Await examines the fleet until nothing fails or the time is up, and notes each thing that it waits for.
func (d *Doctor) Await(ctx context.Context, patience time.Duration, notes *kube.Printer) Report {
	const pause = 5 * time.Second
	var shown Result
	for deadline := time.Now().Add(patience); ; time.Sleep(pause) {
		report := d.examine(ctx)
		first, hasFailed := report.firstFailure()
		if !hasFailed || time.Now().Add(pause).After(deadline) {
			return report
		} else if first != shown {
			shown = first
			notes.Linef("Waiting: %s", first)
		}
	}
}

// examine changes nothing: its only writes are questions to the API server about rights, and a dry run.
func (d *Doctor) examine(ctx context.Context) Report {
	d.report, d.reached, d.account = Report{}, map[*fleet.Cluster]*kube.Cluster{}, nil
	if d.Fleet.Home() == nil {
		d.check("clusters", nil).skip("all are external, so nothing of Bowsprit's runs there")
		return d.report
	}
	d.checkAccount(ctx)
	for _, cluster := range d.Fleet.Rendered() {
		d.reach(cluster)
	}
	onEach := func(examine func(context.Context, *fleet.Cluster, *kube.Cluster)) {
		for _, cluster := range d.Fleet.Rendered() {
			if live := d.reached[cluster]; live != nil {
				examine(ctx, cluster, live)
			}
		}
	}
	service := d.reached[d.Fleet.Service()]
	d.checkDelivery(ctx)
	onEach(d.checkSecrets)
	if service != nil {
		d.checkAccess(ctx, service)
	}
	onEach(d.checkPrograms)
	onEach(d.checkNodes)
	if service != nil {
		d.checkGate(ctx, service)
		d.checkIngress(ctx, service)
	}
	for _, cluster := range d.Fleet.Clusters {
		if cluster.Role == fleet.RoleExternal {
			d.check("cluster", cluster).skip("it is external")
		}
	}
	d.check("GitHub", nil).skip("whether the App is installed, and its webhook arrives; see Recent Deliveries in the App's settings")
	return d.report
}

func (d *Doctor) check(name string, cluster *fleet.Cluster) *check {
	c := &check{report: &d.report, name: name}
	if cluster != nil {
		c.cluster = cluster.Name
	}
	return c
}

func (d *Doctor) reach(cluster *fleet.Cluster) {
	c := d.check("cluster", cluster)
	live, err := kube.Target{Kubeconfig: d.Kubeconfig, Context: cluster.Name}.Connect()
	if err != nil {
		c.fail(connectClusters, "the kubeconfig has no usable context %s (%v)", cluster.Name, err)
		return
	}
	api, err := discovery.NewDiscoveryClientForConfig(live.Config)
	if err != nil {
		c.fail(connectClusters, "%v", err)
		return
	}
	version, err := api.ServerVersion()
	if err != nil {
		c.fail("see that you are signed in to AWS, and among the cluster's eks.admins", "it does not answer: %v", err)
		return
	}
	d.reached[cluster] = live
	// Some of what is rendered needs the version that the CUE states, and a newer one has it too.
	if running := version.Major + "." + strings.TrimSuffix(version.Minor, "+"); fleet.Minor(running) < fleet.Minor(cluster.Version) {
		c.fail(fmt.Sprintf("upgrade the cluster, or at %s set version: %q", cluster.Pos, running), "it runs Kubernetes %s, and the CUE says %s", running, cluster.Version)
	}
	c.pass("it answers, with Kubernetes %s", version.GitVersion)
}

// isMissing tells an object that is not there from one that could not be read, which it reports as not checked.
func (c *check) isMissing(err error) bool {
	missing := apierrors.IsNotFound(err) || meta.IsNoMatchError(err)
	if err != nil && !missing {
		c.skip("%v", err)
	}
	return missing
}

// sync is the advice for an object that Argo CD should have made.
func (d *Doctor) sync(cluster *fleet.Cluster) string {
	if d.Fleet.Delivery == nil {
		return fmt.Sprintf("kubectl --context %s apply --server-side -k generated/clusters/%[1]s", cluster.Name)
	}
	return "argocd app sync " + argocd.ClusterApplication(cluster)
}
