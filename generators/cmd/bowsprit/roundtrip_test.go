package main

import (
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"testing"
	"text/template"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/prow/pkg/plugins"

	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// These comparisons use Prow's loader and go-cmp alone, so that they share no mistake with the
// proof that import makes for itself.

var asProwSeesIt = cmp.Options{
	cmp.Exporter(func(reflect.Type) bool { return true }),
	cmp.Comparer(func(a, b resource.Quantity) bool { return a.Cmp(b) == 0 }),
	cmp.Comparer(func(a, b *regexp.Regexp) bool { return a == b || a != nil && b != nil && a.String() == b.String() }),
	cmpopts.IgnoreTypes(&template.Template{}, map[string]*template.Template{}), // compiled from strings that are compared
	cmpopts.IgnoreFields(config.JobBase{}, "SourcePath"),
}

type failer interface {
	Helper()
	Errorf(string, ...any)
	Fatalf(string, ...any)
}

func loadProw(t failer, configPath, jobs string) *config.Config {
	t.Helper()
	loaded, err := config.Load(configPath, []string{jobs}, nil, "")
	if err != nil {
		t.Fatalf("loading %s: %v", jobs, err)
	}
	return loaded
}

func loadGenerated(t failer, root string) *config.Config {
	t.Helper()
	return loadProw(t, filepath.Join(root, "generated/prow/config.yaml"), filepath.Join(root, "generated/prow/jobs"))
}

func jobKey(j prowjob.Job) string {
	return fmt.Sprint(j.Kind(), j.Repo, j.Base().Name, j.Brancher().Branches, j.Brancher().SkipBranches)
}

func indexJobs(c *config.Config) map[string]prowjob.Job {
	jobs := map[string]prowjob.Job{}
	for _, j := range prowjob.Jobs(&c.JobConfig) {
		jobs[jobKey(j)] = j
	}
	return jobs
}

// compareJobs returns the number of jobs in want.
func compareJobs(t failer, want, got *config.Config) int {
	t.Helper()
	wantJobs, gotJobs := indexJobs(want), indexJobs(got)
	if len(gotJobs) != len(wantJobs) {
		t.Errorf("got %d jobs, want %d", len(gotJobs), len(wantJobs))
	}
	for key, job := range wantJobs {
		if !cmp.Equal(job, gotJobs[key], asProwSeesIt) {
			t.Fatalf("%s (-original +generated):\n%s", key, cmp.Diff(job, gotJobs[key], asProwSeesIt))
		}
	}
	return len(wantJobs)
}

func compareSettings(t *testing.T, original, root string, want, got *config.Config) {
	t.Helper()
	unordered := cmpopts.SortSlices(func(a, b config.TideQuery) bool { return fmt.Sprint(a) < fmt.Sprint(b) })
	if diff := cmp.Diff(want.ProwConfig, got.ProwConfig, asProwSeesIt, unordered); diff != "" {
		t.Errorf("config.yaml (-original +generated):\n%s", diff)
	}
	if diff := cmp.Diff(want.Presets, got.Presets, asProwSeesIt); diff != "" {
		t.Errorf("presets (-original +generated):\n%s", diff)
	}
	loadPlugins := func(path string) *plugins.Configuration {
		var agent plugins.ConfigAgent
		if err := agent.Load(path, nil, "", true, false); err != nil {
			t.Fatal(err)
		}
		return agent.Config()
	}
	wantPlugins, gotPlugins := loadPlugins(filepath.Join(original, "plugins.yaml")), loadPlugins(filepath.Join(root, "generated/prow/plugins.yaml"))
	if diff := cmp.Diff(wantPlugins, gotPlugins, asProwSeesIt); diff != "" {
		t.Errorf("plugins.yaml (-original +generated):\n%s", diff)
	}
}

// importInstallation imports a folder that has config.yaml, plugins.yaml and jobs/, compares the
// result with it, and returns the workspace and the number of jobs.
func importInstallation(t *testing.T, original string, flags []string, jobPaths ...string) (root string, jobs int) {
	t.Helper()
	root = initWorkspace(t, nil)
	for _, path := range jobPaths {
		settings := []string{"--prow-config", filepath.Join(original, "config.yaml"), "--plugins", filepath.Join(original, "plugins.yaml")}
		run(t, root, "bowsprit", slices.Concat([]string{"import", "--jobs", path}, settings, flags)...)
	}
	run(t, root, "bowsprit", "generate")
	want, got := loadProw(t, filepath.Join(original, "config.yaml"), filepath.Join(original, "jobs")), loadGenerated(t, root)
	compareSettings(t, original, root, want, got)
	run(t, root, "checkconfig", checkconfigArgs...)
	run(t, root, "cue", "fmt", "--check", "./...")
	return root, compareJobs(t, want, got)
}
