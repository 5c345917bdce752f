package prow

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/aws"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
)

// need is something that a program must be given, as flags and files.
type need uint8

const (
	needsConfig need = 1 << iota
	needsPlugins
	needsGitHub
	needsWebhookSecret
	needsSlack
	// needsSignIn is for Deck, to learn from GitHub who asks for a rerun.
	needsSignIn
	// needsBotToken takes the place of the App.
	needsBotToken
)

func (n need) has(other need) bool { return n&other != 0 }

// component describes one of Prow's programs.
type component struct {
	name  string
	needs need
	// bucket is what it does there.
	bucket aws.BucketUse
	// optional means that it runs only if the fleet serves the feature of its name.
	optional bool
	// schedule makes it a CronJob.
	schedule string
	// In args, BUCKET stands for the bucket's folder for Prow's state.
	args []string
	// serves is the port behind its Service, if it has one.
	serves int32
	// Not every program has Prow's health server; the others are probed at probePath on probePort.
	probePort int32
	probePath string
	// rules apply in Prow's namespace; onJobPods and onBuildCluster apply on each build cluster.
	rules, onJobPods, onBuildCluster []rbacv1.PolicyRule
}

const (
	act   = "--dry-run=false"
	hook  = "hook"
	plank = "prow-controller-manager"
)

var components = []component{{
	name: hook, needs: needsConfig | needsPlugins | needsGitHub | needsWebhookSecret, args: []string{act},
	serves: 8888, probePort: k8s.HealthPort,
	rules: k8s.ProwJobRules("create get list update patch"),
}, {
	name: plank, needs: needsConfig, args: []string{act, "--enable-controller=plank"},
	probePort: k8s.HealthPort,
	rules:     k8s.WithLease("prow-controller-manager-leader-lock", k8s.ProwJobRules(k8s.ReadVerbs+" patch")), onJobPods: k8s.JobPodRules("create delete patch"),
}, {
	name: "horologium", needs: needsConfig, args: []string{act},
	probePort: k8s.MetricsPort, probePath: "/metrics",
	rules: k8s.ProwJobRules("create list watch"),
}, {
	name: "sinker", needs: needsConfig, args: []string{act},
	probePort: k8s.MetricsPort, probePath: "/metrics",
	rules: k8s.WithLease("prow-sinker-leaderlock", k8s.ProwJobRules("delete list watch")), onJobPods: k8s.JobPodRules("delete patch"),
}, {
	name: "tide", needs: needsConfig | needsGitHub, bucket: aws.KeepsState,
	args:   []string{act, "--history-uri=BUCKET/tide-history.json", "--status-path=BUCKET/tide-status.yaml"},
	serves: 8888, probePort: k8s.MetricsPort, probePath: "/metrics",
	rules: k8s.ProwJobRules("create list watch"),
}, {
	name: "crier", needs: needsConfig | needsGitHub, bucket: aws.WritesLogs,
	args:      []string{"--github-workers=5", "--blob-storage-workers=5", "--kubernetes-blob-storage-workers=5"},
	probePort: k8s.MetricsPort, probePath: "/metrics",
	rules:          k8s.ProwJobRules(k8s.ReadVerbs + " patch"),
	onJobPods:      []rbacv1.PolicyRule{k8s.Rule("", "pods", "get patch"), k8s.Rule("", "events", "list")},
	onBuildCluster: []rbacv1.PolicyRule{k8s.Rule("", "nodes", "get")},
}, {
	name: "deck", needs: needsConfig | needsPlugins | needsGitHub, bucket: aws.ReadsLogs,
	args:   []string{"--spyglass", "--tide-url=http://tide/", "--hook-url=http://hook/plugin-help"},
	serves: 8080, probePort: k8s.HealthPort,
	rules: k8s.ProwJobRules(k8s.ReadVerbs), onJobPods: []rbacv1.PolicyRule{k8s.Rule("", "pods/log", "get")},
}, {
	// It opens no port, so there is nothing to probe.
	name: "status-reconciler", needs: needsConfig | needsPlugins | needsGitHub, bucket: aws.KeepsState,
	args:  []string{act, "--continue-on-error", "--status-path=BUCKET/status-reconciler.yaml"},
	rules: k8s.ProwJobRules("create"),
}, {
	name:   "ghproxy",
	args:   []string{"--cache-dir=" + scratchPath, "--cache-sizeGB=5", "--serve-metrics", "--legacy-disable-disk-cache-partitions-by-auth-header=false"},
	serves: 8888, probePort: k8s.HealthPort,
}, {
	name: string(fleet.Artifacts), optional: true, bucket: aws.ReadsLogs,
	serves: 8888, probePort: 8888, probePath: "/",
}, {
	name: string(fleet.NeedsRebase), optional: true, needs: needsPlugins | needsGitHub | needsWebhookSecret, args: []string{act, "--log-level=info"},
	serves: 8888, probePort: k8s.HealthPort,
}, {
	name: string(fleet.Cherrypicker), optional: true, needs: needsBotToken | needsWebhookSecret, args: []string{act, "--log-level=info"},
	serves: 8888, probePort: k8s.HealthPort,
}, {
	name: string(fleet.BranchProtector), optional: true, needs: needsConfig | needsGitHub, args: []string{"--confirm"},
	schedule: "54 * * * *",
}, {
	name: string(fleet.Rehearse), optional: true, needs: needsGitHub | needsWebhookSecret,
	serves: 8888, probePort: 8888, probePath: "/healthz",
	rules: k8s.ProwJobRules(k8s.ReadVerbs + " create patch"),
}}

// componentsOf returns the programs that the fleet runs, with what its settings add to them.
func componentsOf(model *fleet.Fleet) (running []component) {
	for _, c := range components {
		switch {
		case c.optional && !model.Serves(fleet.Feature(c.name)):
			continue
		case c.name == hook && model.Serves(fleet.SlackEvents):
			c.needs |= needsSlack
		case c.name == "crier" && model.Serves(fleet.SlackReports):
			c.needs, c.args = c.needs|needsSlack, append(slices.Clip(c.args), "--slack-workers=1")
		case c.name == "deck" && model.Serves(fleet.Rerun):
			c.needs, c.args = c.needs|needsSignIn, append(slices.Clip(c.args), "--rerun-creates-job")
			c.rules = k8s.ProwJobRules(k8s.ReadVerbs + " create patch")
		case c.name == plank:
			if model.Config.Get("scheduler", "enabled").True() {
				c.args = append(slices.Clip(c.args), "--enable-controller=scheduler")
			}
			if model.Config.Get("plank", "build_cluster_status_file") != nil {
				c.bucket = aws.WritesLogs
			}
		}
		running = append(running, c)
	}
	return running
}
