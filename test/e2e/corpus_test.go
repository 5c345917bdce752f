package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

// Of Prow's programs only sinker runs: it loads every job, but starts none and calls nothing.
const onlySinker = `package prow
installation: {
	bucket: "logs"
	crd: {repoURL: %q, revision: %q}
	for name in ["hook", "prow-controller-manager", "horologium", "tide", "crier", "deck", "status-reconciler", "ghproxy", "needs-rebase", "cherrypicker", "branchprotector"] {
		components: (name): replicas: 0
	}
}`

func TestKubernetesCorpus(t *testing.T) {
	if os.Getenv("BOWSPRIT_CORPUS") == "" || testing.Short() {
		t.Skip("this needs BOWSPRIT_CORPUS, and does not run with -short; see docs/development.md")
	}
	const corpusJobs, namespace = 3849, "default"
	corpus, err := filepath.Abs(filepath.Join(os.Getenv("BOWSPRIT_CORPUS"), "kubernetes"))
	must(t, err)
	// A lab holds one fleet, so this one has its own.
	l, err := lab.Start(labtest.Context(t), lab.Options{
		Dir: t.TempDir(), Clusters: []lab.ClusterOptions{{Name: lab.Service}}, Platform: shared.Options.Platform,
	})
	must(t, err)
	t.Cleanup(l.Stop)
	service := l.Cluster(lab.Service)

	must(t, operator.Bowsprit(t.Context(), l.Repo.Dir, "init", "--empty", "."))
	must(t, operator.Bowsprit(t.Context(), l.Repo.Dir, "import", "--jobs", filepath.Join(corpus, "jobs"),
		"--prow-config", filepath.Join(corpus, "config.yaml"), "--plugins", filepath.Join(corpus, "plugins.yaml")))
	for path, text := range (files{
		"clusters/eks-prow-build-cluster.cue": "package clusters\n" + `clusters: "eks-prow-build-cluster": role: "external"`,
		"prow/delivery.cue":                   fmt.Sprintf("package prow\ndelivery: repoURL: %q", l.Repo.URL()),
		"prow/installation.cue":               fmt.Sprintf(onlySinker, l.ProwRepo.URL(), l.ProwCommit),
	}) {
		must(t, l.Repo.Write(path, []byte(text)))
	}
	must(t, service.ApplySecret(t.Context(), namespace, "kubeconfigs", nil))
	revision, err := operator.Bootstrap(t.Context(), l)
	must(t, err)
	must(t, l.WaitSynced(labtest.Context(t), revision))

	jobs := awaitJobSets(t, l, func(jobSet) bool { return true })
	if len(jobs) != corpusJobs {
		t.Fatalf("Prow loads %d jobs, want %d", len(jobs), corpusJobs)
	}
	counts, _ := shardCounts(t, l, namespace)
	t.Logf("the shards, by count, are %v", counts)

	const shards = 16
	w := watchJobs(t, l, jobs)
	w.step(t, "an edit", func(t *testing.T) {
		deliver(t, l, files{"jobs/kubernetes/kubernetes/added.cue": `package jobs
periodics: added: {interval: "24h", image: "golang", command: ["make"]}`})
		awaitJobSets(t, l, func(jobs jobSet) bool { return jobs.Has("periodic added") })
	})
	w.step(t, "a change of jobShards", func(t *testing.T) {
		if counts[fmt.Sprint(shards)] > 0 {
			t.Fatalf("the import chose %d shards already", shards)
		}
		deliver(t, l, files{"prow/shards.cue": withShards(shards)})
		checkOnlyShards(t, l, namespace, shards)
	})

	t.Run("without the installation, the jobs and the CRD stay", func(t *testing.T) {
		deliver(t, l, files{"prow/installation.cue": removed})
		labtest.AwaitGone(t, service, object("apps/v1", "Deployment", namespace, "sinker"))
		labtest.AwaitGone(t, service, object("argoproj.io/v1alpha1", "Application", "argocd", "bowsprit-prowjob-crd"))
		mustLive(t, service, crd("prowjobs.prow.k8s.io"))
		checkOnlyShards(t, l, namespace, shards)
	})
}
