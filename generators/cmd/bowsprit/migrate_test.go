package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

const (
	eks = "eks-prow-build-cluster"
	// oldOfEKS is where TestMigrateCorpus puts the jobs that really run on EKS. Jobs share names, so
	// only their cluster picks them out of the plan.
	oldOfEKS = "old-of-eks"
)

func TestMigrationGuide(t *testing.T) { runGuide(t, "migrate.md") }

func TestMigrateKeepsLineEndsAndByteOrderMark(t *testing.T) {
	const job = "\ufeffpackage jobs\n\nperiodics: a: {\n\tcluster:  %q\n\tinterval: \"1h\"\n\timage:    \"i:1\"\n\tcommand: [\"c\"]\n\tsize: \"small\"\n}\n"
	saved := func(cluster string) string { return strings.ReplaceAll(fmt.Sprintf(job, cluster), "\n", "\r\n") }
	root := initWorkspace(t, map[string]string{"jobs/acme/app/jobs.cue": saved("old"), "clusters/old.cue": "package clusters\nclusters: old: role: \"external\""})
	run(t, root, "bowsprit", "migrate", "apply", "--to", eks)
	if got := readTree(t, filepath.Join(root, "jobs/acme/app"))["jobs.cue"]; got != saved(eks) {
		t.Errorf("the file is now %q", got)
	}
}

// The Kubernetes project has made this move, so where each job runs today is the answer.
func TestMigrateCorpus(t *testing.T) {
	original, before := corpus(t, "kubernetes"), t.TempDir()
	today := loadProw(t, filepath.Join(original, "config.yaml"), filepath.Join(original, "jobs"))
	untrusted := regexp.MustCompile(`(?m)^(\s*(?:- )?cluster:) +["']?[\w-]+-(?:build|cluster)["']?( .*)?$`)
	onEKS := regexp.MustCompile(`(?m)^(\s*(?:- )?cluster:) +["']?` + eks + `["']?( .*)?$`)
	for name, text := range readTree(t, filepath.Join(original, "jobs")) {
		text = onEKS.ReplaceAllString(text, "$1 "+oldOfEKS)
		if err := writeFile(filepath.Join(before, name), untrusted.ReplaceAllString(text, "$1 old")); err != nil {
			t.Fatal(err)
		}
	}
	root := initWorkspace(t, map[string]string{"clusters/go.cue": fmt.Sprintf("package clusters\nclusters: %q: setGOMAXPROCS: true", eks)})
	run(t, root, "bowsprit", "import", "--convert", "all", "--jobs", before, "--prow-config", filepath.Join(original, "config.yaml"), "--plugins", filepath.Join(original, "plugins.yaml"))
	ready := checkVerdicts(t, run(t, root, "bowsprit", "migrate", "plan", "--to", eks, "--format", "json"), prowjob.Jobs(&today.JobConfig))

	run(t, root, "bowsprit", "migrate", "apply", "--to", eks)
	run(t, root, "bowsprit", "generate")
	run(t, root, "bowsprit", "check")
	want, got := loadProw(t, filepath.Join(original, "config.yaml"), before), loadGenerated(t, root)
	moved, movedJobs := map[string]int{}, map[string]bool{}
	for _, j := range prowjob.Jobs(&got.JobConfig) {
		if j.Base().Cluster == eks {
			moved[j.Base().Name]++
			movedJobs[jobKey(j)] = true
			if !slices.ContainsFunc(j.Base().Spec.Containers[0].Env, isGOMAXPROCS) {
				t.Errorf("%s lacks GOMAXPROCS", j.Base().Name)
			}
		}
	}
	if diff := cmp.Diff(ready, moved); diff != "" {
		t.Errorf("(-ready +moved):\n%s", diff)
	}
	for _, j := range slices.Concat(prowjob.Jobs(&want.JobConfig), prowjob.Jobs(&got.JobConfig)) {
		for i := range j.Base().Spec.Containers {
			if c := &j.Base().Spec.Containers[i]; movedJobs[jobKey(j)] {
				j.Base().Cluster, c.Env = "", append([]corev1.EnvVar{}, slices.DeleteFunc(c.Env, isGOMAXPROCS)...)
			}
		}
	}
	compareJobs(t, want, got)

	once := readTree(t, filepath.Join(root, "jobs"))
	if run(t, root, "bowsprit", "migrate", "apply", "--to", eks); !maps.Equal(once, readTree(t, filepath.Join(root, "jobs"))) {
		t.Error("a second run changed the CUE")
	}
	checkUndefinedPresets(t, root)
}

func isGOMAXPROCS(v corev1.EnvVar) bool { return v.Name == "GOMAXPROCS" }

// checkVerdicts returns how many jobs of each name are ready.
func checkVerdicts(t *testing.T, planJSON string, today []prowjob.Job) (ready map[string]int) {
	var plan struct {
		Jobs []struct {
			Name, Cluster, Verdict string
			Reasons                []string
		}
	}
	if err := json.Unmarshal([]byte(planJSON), &plan); err != nil || len(plan.Jobs) != len(today) {
		t.Fatalf("the plan has %d of %d jobs: %v", len(plan.Jobs), len(today), err)
	}
	ready = map[string]int{}
	totals, totalsOnEKS := map[string]int{}, map[string]int{}
	onEKS, lackOnlyOffers := 0, 0
	for _, j := range plan.Jobs {
		totals[j.Verdict]++
		if j.Verdict == "ready" {
			ready[j.Name]++
		}
		if j.Cluster == oldOfEKS {
			onEKS++
			totalsOnEKS[j.Verdict]++
			if j.Verdict == "needs-action" && areAllAboutOffers(j.Reasons) {
				lackOnlyOffers++
			}
		}
		if strings.Contains(j.Cluster, "trusted") && j.Verdict != "blocked" {
			t.Errorf("the trusted job %s is %s", j.Name, j.Verdict)
		}
	}
	usesGCP := regexp.MustCompile(`--(cloud-)?provider=gce|--gcp-zone|--gcp-project|kubetest2 gce`)
	gcp := 0
	for _, j := range today {
		base := j.Base()
		if !usesGCP.MatchString(fmt.Sprint(base.Spec.Containers[0].Command, base.Spec.Containers[0].Args, base.Spec.Containers[0].Env)) {
			continue
		}
		gcp++
		// Where jobs share a name, this assumes the worst.
		if ready[base.Name] > 0 {
			t.Errorf("the GCP job %s is ready", base.Name)
		}
	}
	t.Logf("all %d jobs: %v", len(plan.Jobs), totals)
	t.Logf("the %d that run on EKS: %v; %d need only what the cluster does not declare in offers", onEKS, totalsOnEKS, lackOnlyOffers)
	if gcp != 531 || onEKS != 1930 || totalsOnEKS["blocked"]*100 > onEKS || len(ready) == 0 {
		t.Errorf("found %d GCP jobs and %d on EKS, of which %d are blocked", gcp, onEKS, totalsOnEKS["blocked"])
	}
	return ready
}

func areAllAboutOffers(reasons []string) bool {
	for _, reason := range reasons {
		rule, _, _ := strings.Cut(reason, ":")
		if !strings.HasSuffix(rule, "-offered") {
			return false
		}
	}
	return true
}

func checkUndefinedPresets(t *testing.T, root string) {
	if err := os.Remove(filepath.Join(root, "prow", "baseline.cue")); err != nil {
		t.Fatal(err)
	}
	if err := writeFile(filepath.Join(root, "prow/rules.cue"), "package prow\nrules: severity: {\"preset-defined\": \"warning\", \"trust-boundary\": \"off\"}"); err != nil {
		t.Fatal(err)
	}
	// Every such job has this label, and some have a second.
	jobs := 0
	for _, match := range regexp.MustCompile(`(?: \(and (\d+) more\))?: preset-defined: no preset has the label preset-pull-kubernetes-e2e[,.]`).FindAllStringSubmatch(run(t, root, "bowsprit", "check", "--format", "json"), -1) {
		others := 0
		_, _ = fmt.Sscan(match[1], &others)
		jobs += 1 + others
	}
	if jobs != 73 {
		t.Errorf("check finds %d jobs with an undefined preset, want 73", jobs)
	}
}
