package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Text that means something to YAML, CUE, Kubernetes or a shell.
var awkward = []string{
	"", " ", "\n", "\n\n", "\t", "\r\n", "\\", `\(x)`, `\#(x)`, `"`, `"""`, `"#`, `"""#`, "'", "#", " #", "// ", ": ", "- ", "? ", "|", ">",
	"&a", "*a", "!!str", "%", "@", "`", "{", "}", "[", ",", "---", "...", "<<", "=", "~", "null", "true", "yes", "No", "on", "y",
	"0400", "0o7", "0x1F", "0b1", "1e3", "1_000", "1.10", ".5", ".inf", "-1", "12:30", "2026-01-02", "2026-01-02T03:04:05Z",
	"$(A)", "$(B)", "$$(A)", "_x", "#X", "\x00", "\x1b[0m", "\x7f", "\u0085", "\u00a0", "\u2028", "\ufeff", "\ufffd", "é", "e\u0301", "日本", "🚀", "make test",
}

var (
	text = rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(awkward), rapid.StringN(0, 4, -1)), 1, 4).Draw(t, "parts"), "")
	})
	// Few enough that jobs share them, and awkward as keys.
	envName  = rapid.SampledFrom([]string{"A", "B", "C", "_hidden", "#def", "a.b", "for", "null", "on", "1", "a@b", "env", "name"})
	labelKey = rapid.SampledFrom([]string{"preset-a", "preset-b", "example.com/team", "y", "007", "size", "env", "volumes", "mode"})
	amount   = rapid.SampledFrom([]string{"1", "4", "500m", "0.5", "2Gi", "1288490188800m", "1e3"})
	branch   = rapid.SampledFrom([]string{"main", "^main$", `^release-1\.2$`, "^release-1.2$", `release-\d+`, `^a\+b$`, "^$"})
)

// drawJobBase takes its texts from a small pool, so that there is something to lift.
func drawJobBase(t *rapid.T, name string, pool *rapid.Generator[string]) config.JobBase {
	container := func(name string) corev1.Container {
		c := corev1.Container{
			Name: name, Image: pool.Draw(t, "image"), WorkingDir: pool.Draw(t, "dir"),
			Command: append([]string{"run"}, rapid.SliceOfN(pool, 0, 2).Draw(t, "command")...), Args: rapid.SliceOfN(text, 0, 2).Draw(t, "args"),
		}
		for _, name := range rapid.SliceOfNDistinct(envName, 0, 4, rapid.ID).Draw(t, "env") {
			c.Env = append(c.Env, corev1.EnvVar{Name: name, Value: pool.Draw(t, "value")})
		}
		for range rapid.IntRange(0, 2).Draw(t, "mounts") {
			c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: "scratch", MountPath: "/" + pool.Draw(t, "path") + "x"})
		}
		if rapid.Bool().Draw(t, "sized") {
			c.Resources.Requests = corev1.ResourceList{"cpu": resource.MustParse(amount.Draw(t, "cpu"))}
			c.Resources.Limits = rapid.SampledFrom([]corev1.ResourceList{nil, c.Resources.Requests, {"memory": resource.MustParse("1Gi")}}).Draw(t, "limits")
		}
		return c
	}
	job := config.JobBase{
		Name:        name,
		Cluster:     rapid.SampledFrom([]string{"", "eks-prow-build-cluster", "gke_old", "no"}).Draw(t, "cluster"),
		Labels:      rapid.MapOfN(labelKey, rapid.SampledFrom([]string{"true", "", "1.10"}), 0, 3).Draw(t, "labels"),
		Annotations: rapid.MapOfN(labelKey, pool, 0, 3).Draw(t, "annotations"),
		Spec: &corev1.PodSpec{
			Containers:   []corev1.Container{container("")},
			NodeSelector: rapid.MapOfN(rapid.SampledFrom(awkward[:60]), pool, 0, 2).Draw(t, "nodeSelector"),
			Volumes: []corev1.Volume{{Name: "scratch", VolumeSource: rapid.SampledFrom([]corev1.VolumeSource{
				{EmptyDir: &corev1.EmptyDirVolumeSource{}}, {Secret: &corev1.SecretVolumeSource{SecretName: "s", DefaultMode: new(int32(0o400))}},
			}).Draw(t, "volume")}},
		},
	}
	job.Decorate = rapid.Ptr(rapid.Bool(), true).Draw(t, "decorate")
	if job.Decorate != nil && *job.Decorate && rapid.Bool().Draw(t, "sidecar") {
		job.Spec.Containers = []corev1.Container{container("z"), container("b"), container("a")}
	}
	if rapid.Bool().Draw(t, "refs") {
		job.ExtraRefs = []prowapi.Refs{{Org: "acme", Repo: rapid.SampledFrom([]string{"app", "_lib"}).Draw(t, "repo"), BaseRef: pool.Draw(t, "ref")}}
	}
	return job
}

func drawJobFile(t *rapid.T, file int, pool *rapid.Generator[string]) config.JobConfig {
	jobs := config.JobConfig{PresubmitsStatic: map[string][]config.Presubmit{}, PostsubmitsStatic: map[string][]config.Postsubmit{}}
	if file < 2 {
		jobs.Presets = []config.Preset{{
			Labels: map[string]string{"preset-" + "ba"[file:file+1]: "true"},
			Env:    []corev1.EnvVar{{Name: "PRESET" + strconv.Itoa(file), Value: text.Draw(t, "preset")}},
		}}
	}
	for i := range rapid.IntRange(1, 8).Draw(t, "jobs") {
		base := drawJobBase(t, fmt.Sprintf("%s-%d-%d", rapid.SampledFrom([]string{"pull-unit", "1.10", "_e2e"}).Draw(t, "name"), file, i), pool)
		repo := rapid.SampledFrom([]string{"acme/app", "acme/app", "acme/App", "acme/.github", "https://gerrit.example.com/a/b"}).Draw(t, "repo")
		brancher := config.Brancher{Branches: rapid.SliceOfN(branch, 0, 2).Draw(t, "branches"), SkipBranches: rapid.SliceOfN(branch, 0, 1).Draw(t, "skip")}
		changes := config.RegexpChangeMatcher{RunIfChanged: regexp.QuoteMeta(rapid.OneOf(rapid.Just(""), pool).Draw(t, "changed"))}
		always := changes.RunIfChanged == "" && rapid.Bool().Draw(t, "always")
		switch rapid.IntRange(0, 3).Draw(t, "kind") {
		case 0, 1:
			jobs.PresubmitsStatic[repo] = append(jobs.PresubmitsStatic[repo], config.Presubmit{JobBase: base, Brancher: brancher, RegexpChangeMatcher: changes, AlwaysRun: always})
		case 2:
			jobs.PostsubmitsStatic[repo] = append(jobs.PostsubmitsStatic[repo], config.Postsubmit{JobBase: base, Brancher: brancher, RegexpChangeMatcher: changes, AlwaysRun: &always})
		default:
			periodic := config.Periodic{JobBase: base, Interval: "1h", Tags: rapid.SliceOfN(text, 0, 2).Draw(t, "tags")}
			if always {
				periodic.Interval, periodic.Cron = "", "*/5 * * * *"
			}
			jobs.Periodics = append(jobs.Periodics, periodic)
		}
	}
	return jobs
}

// Defaults that an import must work around, as in a workspace that is in use.
const busyDefaults = `package jobs
org: defaults: {
	image: "inherited"
	size: "small"
	env: {B: "$(A)", INHERITED: "x"}
	labels: "preset-a": "true"
	volumes: scratch: hostPath: path: "/"
	spec: nodeSelector: pool: "ci"
	presubmits: always_run: true
	periodics: cron: "0 0 * * *"
}`

// checkProperty uses a fixed seed, unless the command line gives one.
func checkProperty(t *testing.T, property func(rt *rapid.T, scratch string, check func(error))) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := flag.Set(name, value); err != nil {
				t.Fatal(err)
			}
		}
	}
	scratch := t.TempDir()
	rapid.Check(t, func(rt *rapid.T) {
		check := func(err error) {
			if err != nil {
				rt.Fatalf("%v", err)
			}
		}
		check(os.RemoveAll(scratch))
		property(rt, scratch, check)
	})
}

func TestRandomJobsComeBackUnchanged(t *testing.T) {
	checkProperty(t, func(rt *rapid.T, scratch string, check func(error)) {
		root, original := filepath.Join(scratch, "workspace"), filepath.Join(scratch, "original")
		check(createEmpty(root))
		if rapid.Bool().Draw(rt, "busy") {
			check(writeFile(filepath.Join(root, "jobs/acme/org.cue"), busyDefaults))
		}
		pool := rapid.SampledFrom(rapid.SliceOfN(text, 1, 4).Draw(rt, "pool"))
		var paths []string
		for i := range rapid.IntRange(1, 3).Draw(rt, "files") {
			jobs, err := tree.FromGo(drawJobFile(rt, i, pool))
			check(err)
			paths = append(paths, filepath.Join(original, fmt.Sprintf("%d_test.yaml", i)))
			check(writeFile(paths[i], flowYAML(jobs)))
		}
		if rapid.Bool().Draw(rt, "all at once") {
			paths = []string{original}
		}
		for _, path := range paths {
			_, err := importer.Import(root, importer.Input{Jobs: path})
			check(err)
		}
		built, err := workspace.Build(load.Source{Root: root})
		check(err)
		_, _, err = output.Write(root, built.Files)
		check(err)
		compareJobs(rt, loadProw(rt, filepath.Join(root, "generated/prow/config.yaml"), original), loadGenerated(rt, root))
	})
}

// flowYAML writes the input with every string escaped, so that it owes nothing to our own encoder.
func flowYAML(n *tree.Node) string {
	var parts []string
	for _, child := range n.Children {
		if n.Kind == tree.Map {
			parts = append(parts, strconv.QuoteToASCII(child.Key)+": "+flowYAML(child))
		} else {
			parts = append(parts, flowYAML(child))
		}
	}
	switch n.Kind {
	case tree.Map:
		return "{" + strings.Join(parts, ",\n ") + "}"
	case tree.List:
		return "[" + strings.Join(parts, ", ") + "]"
	case tree.String:
		return strconv.QuoteToASCII(n.Text)
	}
	return string(n.JSON())
}
