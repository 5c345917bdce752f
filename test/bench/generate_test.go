// Package bench measures whole commands against a baseline in the same run. It links little,
// because Linux counts a parent's memory in the peak of the process that it starts.
package bench

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/bowsprit-ci/bowsprit/internal/offline"
)

// The targets for generate's wall time and peak memory, as multiples of Prow's loader.
const (
	mostTime   = 2.0
	mostMemory = 2.0
)

// prepare returns the Kubernetes installation, and a folder with the programs.
func prepare(b *testing.B) (corpus, bin string) {
	if os.Getenv("BOWSPRIT_CORPUS") == "" {
		b.Skip("this needs BOWSPRIT_CORPUS; see docs/development.md")
	}
	bin = b.TempDir()
	run(b, "go", "build", "-o", bin, "../../generators/cmd/bowsprit", "./prowload")
	return filepath.Join(os.Getenv("BOWSPRIT_CORPUS"), "kubernetes"), bin
}

func importJobs(b *testing.B, bowsprit, corpus, jobs string) (root string) {
	root = b.TempDir()
	run(b, bowsprit, "init", "--empty", root)
	run(b, bowsprit, "-C", root, "import", "--jobs", jobs, "--prow-config", filepath.Join(corpus, "config.yaml"), "--plugins", filepath.Join(corpus, "plugins.yaml"))
	return root
}

func BenchmarkGenerate(b *testing.B) {
	corpus, bin := prepare(b)
	bowsprit, config := filepath.Join(bin, "bowsprit"), filepath.Join(corpus, "config.yaml")
	for _, size := range []struct {
		name           string
		copies, rounds int
		moreRepos      bool
	}{{"1x", 1, 7, false}, {"10x-more-repos", 10, 3, true}, {"10x-same-repos", 10, 3, false}} {
		b.Run(size.name, func(b *testing.B) {
			jobs := b.TempDir()
			multiply(b, filepath.Join(corpus, "jobs"), jobs, size.copies, size.moreRepos)
			root := importJobs(b, bowsprit, corpus, jobs)
			var loads, generates []usage
			for range size.rounds {
				if err := os.RemoveAll(filepath.Join(root, "generated")); err != nil {
					b.Fatal(err)
				}
				loads = append(loads, run(b, filepath.Join(bin, "prowload"), config, jobs))
				generates = append(generates, run(b, bowsprit, "-C", root, "generate"))
			}
			if loaded := strings.TrimSpace(loads[0].output); !strings.Contains(generates[0].output, "Generated "+loaded) {
				b.Fatalf("Prow loaded %s, but: %s", loaded, generates[0].output)
			}
			compare(b, "s", mostTime, series{"load", loads}, series{"generate", generates}, seconds)
			report(b, "cpu-s", series{"load", loads}, series{"generate", generates}, cpuSeconds)
			compare(b, "MiB", mostMemory, series{"load", loads}, series{"generate", generates}, mebibytes)
			b.ReportMetric(0, "ns/op")
		})
	}
}

// series is the rounds of one command.
type series struct {
	name   string
	rounds []usage
}

func seconds(u usage) float64    { return u.seconds }
func cpuSeconds(u usage) float64 { return u.cpuSeconds }
func mebibytes(u usage) float64  { return u.mebibytes }

func (s series) median(of func(usage) float64) float64 {
	var values []float64
	for _, u := range s.rounds {
		values = append(values, of(u))
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// report gives both medians, and their ratio.
func report(b *testing.B, unit string, baseline, ours series, of func(usage) float64) {
	base, cost := baseline.median(of), ours.median(of)
	b.ReportMetric(base, unit+"-"+baseline.name)
	b.ReportMetric(cost, unit+"-"+ours.name)
	b.ReportMetric(cost/base, unit+"-ratio")
}

// compare reports, and fails if the ratio is over the target.
func compare(b *testing.B, unit string, target float64, baseline, ours series, of func(usage) float64) {
	report(b, unit, baseline, ours, of)
	base, cost := baseline.median(of), ours.median(of)
	if cost/base > target {
		b.Errorf("%s takes %.2f %s, %.2f times as much as %s; the target is %v", ours.name, cost, unit, cost/base, baseline.name, target)
	}
}

type usage struct {
	// seconds is wall time. cpuSeconds is user plus system time, on all cores together.
	seconds, cpuSeconds float64
	mebibytes           float64
	output              string
}

func run(b *testing.B, program string, args ...string) usage {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), program, args...)
	cmd.Env = slices.Concat(os.Environ(), offline.Env)
	start := time.Now()
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	state := cmd.ProcessState
	return usage{
		seconds:    time.Since(start).Seconds(),
		cpuSeconds: (state.UserTime() + state.SystemTime()).Seconds(),
		mebibytes:  float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024,
		output:     string(out),
	}
}

// multiply copies an installation's jobs, and adds renamed copies: beside their originals, or for other repos in folders of their own.
func multiply(b *testing.B, from, to string, copies int, moreRepos bool) {
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		b.Fatal(err)
	}
	err := filepath.WalkDir(from, func(name string, _ fs.DirEntry, err error) error {
		for n := 1; n < copies && err == nil && filepath.Ext(name) == ".yaml"; n++ {
			prefix := "c" + strconv.Itoa(n) + "-"
			folder, file := filepath.Split(strings.TrimPrefix(name, from+"/"))
			if moreRepos && folder != "" {
				folder = prefix + folder
			}
			err = writeCopy(name, filepath.Join(to, folder, prefix+file), prefix, moreRepos)
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
}

func writeCopy(name, to, prefix string, moreRepos bool) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	type job = map[string]any
	var file struct {
		Presubmits  map[string][]job `json:"presubmits,omitempty"`
		Postsubmits map[string][]job `json:"postsubmits,omitempty"`
		Periodics   []job            `json:"periodics,omitempty"`
	}
	if err := yaml.Unmarshal(data, &file); err != nil {
		return err
	}
	rename := func(fields job, keys ...string) {
		for _, key := range keys {
			if value, ok := fields[key].(string); ok {
				fields[key] = prefix + value
			}
		}
	}
	for _, byRepo := range []map[string][]job{file.Presubmits, file.Postsubmits} {
		for repo, jobs := range maps.Clone(byRepo) {
			for _, j := range jobs {
				rename(j, "name", "context")
			}
			if moreRepos {
				delete(byRepo, repo)
				byRepo[prefix+repo] = jobs
			}
		}
	}
	for _, j := range file.Periodics {
		rename(j, "name")
		if refs, ok := j["extra_refs"].([]any); ok && moreRepos {
			for _, ref := range refs {
				rename(ref.(job), "org")
			}
		}
	}
	if data, err = yaml.Marshal(file); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o666)
}
