package demo

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
)

// BenchmarkRehearsal changes a preset that reaches many of the Kubernetes jobs, and times a comment until its ProwJobs exist.
// The first comment finds the plugin with no file of either commit, and the second with all.
func BenchmarkRehearsal(b *testing.B) {
	if os.Getenv("BOWSPRIT_CORPUS") == "" {
		b.Skip("this needs BOWSPRIT_CORPUS; see docs/development.md")
	}
	shared.Get(b)
	base := importCorpus(b, filepath.Join(os.Getenv("BOWSPRIT_CORPUS"), "kubernetes"))
	_, err := stage.fleet.PushFiles(b.Context(), base)
	must(b, err)
	const presets = "generated/prow/config.yaml"
	changed := regexp.MustCompile(`(DOCKER_IN_DOCKER_ENABLED\s+value: )"true"`).ReplaceAllString(base[presets], `$1"yes"`)
	pull, err := stage.fleet.Propose(b.Context(), github.Contributor, github.Files{presets: changed})
	must(b, errors.Join(err, stage.awaitNoticed(labtest.Context(b), pull)))
	for i, login := range []string{github.Contributor, github.Maintainer} {
		calls, asked := len(stage.GitHub.Requests()), time.Now()
		pull.Comment(login, "/rehearse")
		must(b, stage.awaitSummary(labtest.Context(b), pull, "To "+login+":", "Started "))
		which := []string{"first", "second"}[i]
		b.ReportMetric(time.Since(asked).Seconds(), which+"-s")
		b.ReportMetric(float64(countContents(stage.GitHub.Requests()[calls:])), which+"-calls")
		_, started, _ := strings.Cut(summaries(pull)[0], "> Started ")
		if strings.HasPrefix(started, "0") {
			b.Fatal(started)
		}
		b.Log(started)
		pull.Comment(login, "/rehearse abort")
		must(b, stage.awaitSummary(labtest.Context(b), pull, "The rehearsals are aborted."))
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", stage.service.Workloads.Deployment(operator.ProwNamespace, "rehearse")[0].PID()))
	must(b, err)
	peak, err := strconv.ParseFloat(regexp.MustCompile(`VmHWM:\s+(\d+)`).FindStringSubmatch(string(status))[1], 64)
	must(b, err)
	b.ReportMetric(peak/1024, "peak-MiB")
	b.ReportMetric(0, "ns/op")
}

func countContents(requests []github.Request) (count int) {
	for _, r := range requests {
		if strings.Contains(r.Path, "/contents/") {
			count++
		}
	}
	return count
}

// importCorpus returns the files that replace the fleet's generated/prow.
func importCorpus(b *testing.B, corpus string) github.Files {
	dir := b.TempDir()
	must(b, operator.Bowsprit(b.Context(), dir, "init", "--empty", "."))
	must(b, operator.Bowsprit(b.Context(), dir, "import", "--jobs", filepath.Join(corpus, "jobs"), "--prow-config", filepath.Join(corpus, "config.yaml")))
	must(b, operator.Bowsprit(b.Context(), dir, "generate"))
	imported, err := readFiles(filepath.Join(dir, "generated/prow"))
	must(b, err)
	files := maps.Clone(stage.workspace)
	for name := range files {
		if strings.HasPrefix(name, "generated/prow/jobs/") {
			files[name] = ""
		}
	}
	for name, text := range imported {
		files[path.Join("generated/prow", name)] = text
	}
	files["generated/prow/plugins.yaml"] = stage.workspace["generated/prow/plugins.yaml"]
	files["generated/prow/rehearsal.yaml"] = "limit: 10\nclusters: [default, eks-prow-build-cluster, k8s-infra-prow-build]\n"
	for _, repo := range regexp.MustCompile(`(?m)^  ([\w-]+/[\w.-]+):$`).FindAllStringSubmatch(strings.Join(slices.Collect(maps.Values(imported)), "\n"), -1) {
		if !stage.GitHub.HasRepo(repo[1]) {
			org, _, _ := strings.Cut(repo[1], "/")
			stage.GitHub.Install(org)
			_, err := stage.GitHub.AddRepo(b.Context(), repo[1])
			must(b, err)
		}
	}
	return files
}
