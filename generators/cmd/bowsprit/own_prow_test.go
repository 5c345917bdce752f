package main

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/sirupsen/logrus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
	"sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/prow/pkg/git/v2"
	"sigs.k8s.io/prow/pkg/github"
	"sigs.k8s.io/prow/pkg/plugins"

	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// mergedChanges is as much of GitHub as config-updater uses.
type mergedChanges struct {
	plugins.PluginGitHubClient
	changes []github.PullRequestChange
}

func (g mergedChanges) GetPullRequestChanges(string, string, int) ([]github.PullRequestChange, error) {
	return g.changes, nil
}

func (mergedChanges) CreateComment(string, string, int, string) error { return nil }

// ownProw is the repository acme/infra, and a Prow that gets its jobs from there through config-updater.
type ownProw struct {
	repo    string
	plugins plugins.ConfigAgent
	clones  git.ClientFactory
	cluster *fake.Clientset
}

func startOwnProw(t *testing.T) *ownProw {
	t.Helper()
	settings := regexp.MustCompile("(?s)```yaml\n(config_updater:.*?)```").FindStringSubmatch(readPage(t, "docs/delivery.md"))
	if settings == nil {
		t.Fatal("the manual has no settings for config-updater")
	}
	dir := t.TempDir()
	p := &ownProw{repo: filepath.Join(dir, "acme", "infra"), cluster: fake.NewClientset()}
	writeTree(t, p.repo, map[string]string{
		"plugins.yaml": settings[1] + "plugins: {acme/infra: {plugins: [config-updater]}}\n",
		"config.yaml":  "prowjob_namespace: prow\n",
	})
	commitAll(t, p.repo, "Start")
	err := p.plugins.Load(filepath.Join(p.repo, "plugins.yaml"), nil, "", true, false)
	if err != nil {
		t.Fatal(err)
	}
	author := func() (name, email string, _ error) { return "test", "test@example.com", nil }
	if p.clones, err = git.NewLocalClientFactory(dir, author, func(text []byte) []byte { return text }); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.clones.Clean() })
	return p
}

// merge commits the working tree, and hands the event to the plugin.
func (p *ownProw) merge(t *testing.T) {
	t.Helper()
	commit := commitAll(t, p.repo, "Change")
	statuses := map[byte]string{'A': github.PullRequestFileAdded, 'M': string(github.PullRequestFileModified), 'D': github.PullRequestFileRemoved, 'R': github.PullRequestFileRenamed}
	var gitHub mergedChanges
	for line := range strings.Lines(runGit(t, p.repo, "diff", "--name-status", "--find-renames", "HEAD^")) {
		fields := strings.Fields(line)
		gitHub.changes = append(gitHub.changes, github.PullRequestChange{Status: statuses[line[0]], PreviousFilename: fields[1], Filename: fields[len(fields)-1]})
	}
	agent := plugins.Agent{
		GitHubClient: gitHub, GitClient: p.clones, KubernetesClient: p.cluster, PluginConfig: p.plugins.Config(),
		Config: &config.Config{ProwConfig: config.ProwConfig{ProwJobNamespace: "prow"}}, Metrics: &plugins.Metrics{}, Logger: logrus.NewEntry(logrus.StandardLogger()),
	}
	base := github.PullRequestBranch{Ref: "main", Repo: github.Repo{Owner: github.User{Login: "acme"}, Name: "infra", DefaultBranch: "main"}}
	event := github.PullRequestEvent{Action: github.PullRequestActionClosed, PullRequest: github.PullRequest{Merged: true, MergeSHA: &commit, Base: base}}
	if err := p.plugins.PullRequestHandlers("acme", "infra")["config-updater"](agent, event); err != nil {
		t.Fatal(err)
	}
}

// wantJobs mounts the ConfigMap, and wants Prow's loader to find these jobs in it, each with these variables.
func (p *ownProw) wantJobs(t *testing.T, want map[string][]string) {
	t.Helper()
	configMap, err := p.cluster.CoreV1().ConfigMaps("prow").Get(t.Context(), "job-config", metav1.GetOptions{})
	if err != nil {
		t.Fatal(err)
	}
	mount, files := t.TempDir(), maps.Clone(configMap.Data)
	for key, data := range configMap.BinaryData {
		files[key] = string(data)
	}
	writeTree(t, mount, files)
	got := map[string][]string{}
	for _, j := range prowjob.Jobs(&loadProw(t, filepath.Join(p.repo, "config.yaml"), mount).JobConfig) {
		var names []string
		for _, variable := range j.Base().Spec.Containers[0].Env {
			names = append(names, variable.Name)
		}
		got[j.Base().Name] = slices.Sorted(slices.Values(names))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +loaded):\n%s", diff)
	}
}

func TestConfigUpdaterDeliversJobsBesideOtherTeams(t *testing.T) {
	const pod = "spec: {containers: [{image: golang, command: [make]}]}"
	p := startOwnProw(t)
	// Their files have the names that ours would have in another workspace.
	writeTree(t, p.repo, map[string]string{
		"config/jobs/presets.yaml":       "presets: [{labels: {preset-theirs: 'true'}, env: [{name: THEIRS, value: '1'}]}]",
		"config/jobs/acme/acme_app.yaml": "periodics: [{name: theirs, interval: 1h, labels: {preset-theirs: 'true'}, " + pod + "}]",
		"config/jobs/acme/moving.yaml":   "periodics: [{name: moving, interval: 1h, " + pod + "}]",
	})
	p.merge(t)
	p.wantJobs(t, map[string][]string{"theirs": {"THEIRS"}, "moving": nil})

	root := filepath.Join(p.repo, "fleet")
	run(t, p.repo, "bowsprit", "init", "--empty", "fleet")
	runShell(t, root, "rm clusters/service.cue clusters/eks-prow-build-cluster.cue prow/delivery.cue prow/config.cue prow/plugins.cue")
	writeTree(t, root, map[string]string{
		"prow/delivery.cue":     "package prow\n" + `jobsOnly: otherJobs: ["../config/jobs"]`,
		"clusters/clusters.cue": "package clusters\n" + `clusters: default: role: "external"`,
		"jobs/fleet.cue":        "package jobs\n" + `fleet: defaults: {image: "golang", command: ["make"], periodics: interval: "1h"}`,
		"jobs/acme/app/OWNERS":  "approvers: [lead]",
		"jobs/acme/app/jobs.cue": `package jobs
			presets: "preset-ours": env: OURS: "1"
			presubmits: ours: labels: {"preset-ours": "true", "preset-theirs": "true"}`,
	})
	runShell(t, root, "bowsprit generate && bowsprit check")
	p.merge(t)
	want := map[string][]string{"theirs": {"THEIRS"}, "moving": nil, "ours": {"OURS", "THEIRS"}}
	p.wantJobs(t, want)

	// A job is converted. While it is in both places, check refuses.
	writeTree(t, root, map[string]string{"jobs/acme/lib/jobs.cue": "package jobs\nperiodics: moving: env: MOVED: \"1\""})
	if said := runShell(t, root, "bowsprit generate && ! bowsprit check"); !strings.Contains(said, "moving") {
		t.Errorf("of a job in both places, check said: %s", said)
	}
	if err := os.Remove(filepath.Join(p.repo, "config/jobs/acme/moving.yaml")); err != nil {
		t.Fatal(err)
	}
	run(t, root, "bowsprit", "check")
	p.merge(t)
	want["moving"] = []string{"MOVED"}
	p.wantJobs(t, want)

	// A renamed folder leaves no key behind, and a removed one no job.
	runShell(t, root, "mv jobs/acme/lib jobs/acme/library && bowsprit generate")
	p.merge(t)
	p.wantJobs(t, want)
	runShell(t, root, "rm -r jobs/acme/library && bowsprit generate")
	p.merge(t)
	delete(want, "moving")
	p.wantJobs(t, want)

	// The base of a diff has the other teams' presets as they were.
	runShell(t, p.repo, "sed -i.old s/THEIRS/RENAMED/ config/jobs/presets.yaml")
	const wantDiff = `0 jobs added, 0 removed and 1 changed; 0 other changes; 0 risks.

Jobs
----
In ours (presubmit of acme/app):
- spec.containers[0].env[THEIRS]: {value: "1"}
+ spec.containers[0].env[RENAMED]: {value: "1"}
`
	if diff := cmp.Diff(wantDiff, run(t, root, "bowsprit", "diff", "--base", "HEAD")); diff != "" {
		t.Error(diff)
	}
}
