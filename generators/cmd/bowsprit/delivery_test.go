package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/yaml"

	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
	"github.com/bowsprit-ci/bowsprit/internal/version"
)

// jobsCUE returns presubmits and periodics numbered from first to last.
func jobsCUE(repo string, first, last, padding int) string {
	text := "package jobs\n"
	for i := first; i <= last; i++ {
		body := fmt.Sprintf(`image: "golang:1", size: "small", command: ["run", "%d%s"]`, i, strings.Repeat("x", padding))
		text += fmt.Sprintf("presubmits: \"pull-%d\": {%s}\nperiodics: \"ci-%s-%d\": {interval: \"1h\", %s}\n", i, body, repo, i, body)
	}
	return text
}

func newWorkspace(t *testing.T, shards int, files map[string]string) string {
	t.Helper()
	root := initWorkspace(t, files)
	writeTree(t, root, map[string]string{"prow/shards.cue": fmt.Sprintf("package prow\n\njobShards: %d\n", shards)})
	run(t, root, "bowsprit", "generate")
	return root
}

// delivered builds the service cluster, and returns each job's ConfigMap and all the Deployments.
func delivered(t *testing.T, root string) (shardOf map[string]string, deployments string) {
	t.Helper()
	objects, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), filepath.Join(root, "generated/clusters/service"))
	if err != nil {
		t.Fatal(err)
	}
	shardOf = map[string]string{}
	for _, object := range objects.Resources() {
		if object.GetKind() == "Deployment" {
			deployments += object.MustYaml()
		}
		if !strings.HasPrefix(object.GetName(), "bowsprit-jobs-") {
			continue
		}
		var shard corev1.ConfigMap
		if err := yaml.UnmarshalStrict([]byte(object.MustYaml()), &shard); err != nil {
			t.Fatal(err)
		}
		for _, text := range shard.Data {
			var file config.JobConfig
			if err := yaml.UnmarshalStrict([]byte(text), &file); err != nil {
				t.Fatal(err)
			}
			for _, job := range prowjob.Jobs(&file) {
				shardOf[job.Repo+" "+job.Base().Name] = shard.Name
			}
		}
	}
	return shardOf, deployments
}

func TestEditsMoveNoJobAndRestartNothing(t *testing.T) {
	root := newWorkspace(t, 4, map[string]string{"jobs/acme/app/jobs.cue": jobsCUE("app", 1, 20, 0)})
	shards, deployments := delivered(t, root)
	if len(shards) != 40 {
		t.Fatalf("%d jobs are delivered, want 40", len(shards))
	}
	// Every job is edited, the file is split, and half of it moves to another team's folder.
	writeTree(t, root, map[string]string{
		"jobs/acme/app/jobs.cue": jobsCUE("app", 1, 5, 9), "jobs/acme/app/more.cue": jobsCUE("app", 6, 10, 9),
		"jobs/team/app/jobs.cue": jobsCUE("app", 11, 20, 9) + `repo: "acme/app"`,
	})
	run(t, root, "bowsprit", "generate")
	shardsAfter, deploymentsAfter := delivered(t, root)
	if diff := cmp.Diff(shards, shardsAfter) + cmp.Diff(deployments, deploymentsAfter); diff != "" {
		t.Error(diff)
	}

	writeTree(t, root, map[string]string{"prow/shards.cue": "package prow\n\njobShards: 5\n"})
	run(t, root, "bowsprit", "generate")
	shardsAfter, deploymentsAfter = delivered(t, root)
	for job, shard := range shardsAfter {
		if strings.Contains(deployments, shard) || !strings.Contains(deploymentsAfter, shard) {
			t.Errorf("%s is in %s, which only the new pods should mount", job, shard)
		}
	}
}

func TestFullShardSaysWhatToChange(t *testing.T) {
	root := newWorkspace(t, 1, map[string]string{"jobs/acme/app/jobs.cue": jobsCUE("app", 1, 100, 4700), "jobs/acme/org.cue": "package jobs\norg: plugins: trigger: true"})
	check := func() string {
		cmd := exec.CommandContext(t.Context(), "bowsprit", "-C", root, "check")
		out, _ := cmd.Output()
		if cmd.ProcessState.ExitCode() != 1 {
			t.Fatalf("check exited %d, want 1", cmd.ProcessState.ExitCode())
		}
		return string(out)
	}
	said := check()
	advice := regexp.MustCompile(`^prow/shards.cue:3:1: jobShards: bowsprit-jobs-1-of-1 takes 9\d\d KiB of the 1024 KiB that a ConfigMap can hold; set (jobShards: \d+) in prow/\n$`).FindStringSubmatch(said)
	if advice == nil {
		t.Fatalf("check said: %s", said)
	}
	writeTree(t, root, map[string]string{"prow/shards.cue": "package prow\n\n" + advice[1]})
	run(t, root, "bowsprit", "generate")
	run(t, root, "bowsprit", "check")

	root = newWorkspace(t, 20, map[string]string{"jobs/acme/app/jobs.cue": jobsCUE("app", 1, 1, 1<<20)})
	if said := check(); !strings.Contains(said, "more shards will not help; shorten the largest entries of generated/prow/jobs/acme/app/") {
		t.Errorf("of one huge job, check said: %s", said)
	}
}

func TestBranchesOnDifferentReposMerge(t *testing.T) {
	for _, shards := range []int{1, 4} {
		t.Run(fmt.Sprint(shards, " shards"), func(t *testing.T) {
			root := newWorkspace(t, shards, map[string]string{"jobs/acme/app/jobs.cue": jobsCUE("app", 1, 2, 0), "jobs/acme/lib/jobs.cue": jobsCUE("lib", 1, 2, 0)})
			commitAll(t, root, "Start")
			// Each branch changes a job, removes one, adds several, adds a file, and adds a repo.
			for _, repo := range []string{"app", "lib"} {
				runGit(t, root, "switch", "--create", repo, "main")
				writeTree(t, root, map[string]string{
					"jobs/acme/" + repo + "/jobs.cue":     jobsCUE(repo, 2, 6, 3),
					"jobs/acme/" + repo + "/more.cue":     jobsCUE(repo, 7, 7, 0),
					"jobs/acme/new-" + repo + "/jobs.cue": jobsCUE("new-"+repo, 1, 1, 0),
				})
				run(t, root, "bowsprit", "generate")
				commitAll(t, root, "Edit")
			}
			runGit(t, root, "merge", "--no-edit", "app")
			run(t, root, "bowsprit", "check")
			if jobs, _ := delivered(t, root); len(jobs) != 28 {
				t.Errorf("the merge delivers %d jobs, want 28", len(jobs))
			}
		})
	}
}

func TestProwVersionIsTheOneBuiltIn(t *testing.T) {
	module := run(t, repositoryRoot, "go", "list", "-m", "-f", "{{.Version}}", "sigs.k8s.io/prow")
	parts := strings.Split(strings.TrimSpace(module), "-")
	if tag := fmt.Sprintf("v%.8s-%.9s", parts[1], parts[2]); len(version.ProwCommit) != 40 || !strings.HasPrefix(version.ProwCommit, parts[2]) || version.Prow != tag {
		t.Errorf("go.mod has Prow %s, tagged %s; package version has %s and %s", parts[2], tag, version.ProwCommit, version.Prow)
	}
	for _, workspace := range []string{repositoryRoot, newWorkspace(t, 1, nil)} {
		if !strings.Contains(readTree(t, filepath.Join(workspace, "generated/prow"))["config.yaml"], "/sidecar:"+version.Prow) {
			t.Errorf("the pod utilities of %s are not %s", workspace, version.Prow)
		}
	}
}
