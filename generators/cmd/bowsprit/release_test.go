package main

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

func TestRoutineEditScripts(t *testing.T) { runOverEmptyWorkspace(t, "testdata/edits") }

func TestRoutineEditsGuide(t *testing.T) { runGuide(t, "routine-edits.md") }

// editTwice wants a command's second run to change nothing, and returns the jobs that Prow then loads.
func editTwice(t *testing.T, root string, args ...string) *config.Config {
	t.Helper()
	run(t, root, "bowsprit", args...)
	once := readTree(t, root)
	run(t, root, "bowsprit", args...)
	if !maps.Equal(once, readTree(t, root)) {
		t.Errorf("%s changed the workspace again", args)
	}
	return generateAndCheck(t, root)
}

func generateAndCheck(t *testing.T, root string) *config.Config {
	t.Helper()
	run(t, root, "bowsprit", "generate")
	if said := run(t, root, "bowsprit", "check"); strings.Contains(said, "remove it from the baseline") {
		t.Errorf("the baseline has idle lines:\n%s", said)
	}
	return withPlainBranches(loadGenerated(t, root))
}

// withPlainBranches drops the skip_branches that are there only for Prow's comparison of siblings, and match no branch.
func withPlainBranches(loaded *config.Config) *config.Config {
	for _, j := range prowjob.Jobs(&loaded.JobConfig) {
		plain := config.Brancher{Branches: j.Brancher().Branches}
		for _, expression := range j.Brancher().SkipBranches {
			if !strings.HasPrefix(expression, `^\^`) {
				plain.SkipBranches = append(plain.SkipBranches, expression)
			}
		}
		if j.Presubmit != nil {
			j.Presubmit.Brancher = plain
		} else if j.Postsubmit != nil {
			j.Postsubmit.Brancher = plain
		}
	}
	return loaded
}

// contextsOn lists what reports on a pull request to a branch, as Prow decides it from the generated files.
func contextsOn(t *testing.T, root, repo, branch string) (contexts []string) {
	for _, job := range loadGenerated(t, root).PresubmitsStatic[repo] {
		if job.CouldRun(branch) {
			contexts = append(contexts, job.Context)
		}
	}
	slices.Sort(contexts)
	return contexts
}

func TestReleaseOfImportedRepo(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/release.txtar")
	if err != nil {
		t.Fatal(err)
	}
	root, yaml, files := initWorkspace(t, nil), t.TempDir(), map[string]string{}
	expect := func(step string) *config.Config {
		for _, file := range archive.Files {
			name, isEdit := strings.CutSuffix(path.Base(file.Name), ".edit")
			if old, text, _ := strings.Cut(strings.TrimSuffix(string(file.Data), "\n"), "\n"); path.Dir(file.Name) == step && isEdit {
				files[name] = strings.Replace(files[name], old, strings.ReplaceAll(text, `\n`, "\n"), 1)
			} else if path.Dir(file.Name) == step {
				files[name] = string(file.Data)
			}
		}
		writeTree(t, yaml, files)
		return withPlainBranches(loadProw(t, filepath.Join(root, "generated/prow/config.yaml"), yaml))
	}
	expect("before")
	run(t, root, "bowsprit", "import", "--jobs", yaml)

	if jobs := compareJobs(t, expect("cut"), editTwice(t, root, "release", "cut", "release-1.10", "acme/app", "acme/perf", "--go-version", "1.27.3")); jobs != 18 {
		t.Errorf("compared %d jobs, want 18", jobs)
	}
	for branch, want := range map[string][]string{
		"master": {"e2e-master", "unit", "unmarked"}, "release-1.10": {"e2e-1.10", "unit", "unmarked"}, "release-1.1": {"e2e", "unit", "unmarked"},
	} {
		if diff := cmp.Diff(want, contextsOn(t, root, "acme/app", branch)); diff != "" {
			t.Errorf("on %s (-want +got):\n%s", branch, diff)
		}
	}
	compareJobs(t, expect("retired"), editTwice(t, root, "release", "retire", "release-1.1", "acme/app", "acme/perf"))
	run(t, root, "cue", "fmt", "--check", "./...")
	run(t, root, "cue", "vet", "./jobs/...")
}

func TestRoutineEditsKeepLineEndsAndByteOrderMark(t *testing.T) {
	const jobs = "package jobs\n\ndefaults: {image: \"i:1\", size: \"small\"}\n\n// Old.\npresubmits: old: {\n\tbranches: [\"release-1\"]\n\tcommand: [\"c\"]\n}\n\n" +
		"presubmits: unit: {\n\t// Two lines.\n\tcommand: [\"\"\"\n\t\ta\n\t\tb\n\t\t\"\"\"]\n}\n"
	edited := func(text string) map[string]string {
		root := initWorkspace(t, map[string]string{"jobs/acme/app/jobs.cue": text})
		run(t, root, "bowsprit", "release", "cut", "--all", "release-2", "acme/app")
		run(t, root, "bowsprit", "release", "retire", "release-1", "acme/app")
		run(t, root, "bowsprit", "bump", "i:2")
		return readTree(t, filepath.Join(root, "jobs/acme/app"))
	}
	crlf, plain := strings.NewReplacer("\n", "\r\n"), edited(jobs)
	want := map[string]string{"jobs.cue": "\ufeff" + crlf.Replace(plain["jobs.cue"]), "release-2.cue": crlf.Replace(plain["release-2.cue"])}
	if diff := cmp.Diff(want, edited("\ufeff"+crlf.Replace(jobs))); diff != "" || plain["jobs.cue"] == jobs {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// The example fleet needs no command: each of these edits is one line.
func TestOneLineEditsOfTheExampleFleet(t *testing.T) {
	root := t.TempDir()
	for _, dir := range []string{"cue.mod", "jobs", "clusters", "prow"} {
		writeTree(t, filepath.Join(root, dir), readTree(t, filepath.Join(repositoryRoot, dir)))
	}
	want := generateAndCheck(t, root)
	for name, change := range map[string][2]string{
		"jobs/example/widget/jobs.cue": {`["main", "release-1.2", "release-1.1"]`, `["main", "release-1.3", "release-1.2"]`},
		"jobs/fleet.cue":               {"golang:1.27", "golang:1.28"},
	} {
		text := readTree(t, root)[name]
		if strings.Count(text, change[0]) != 1 {
			t.Fatalf("%s does not have %s once", name, change[0])
		}
		writeTree(t, root, map[string]string{name: strings.Replace(text, change[0], change[1], 1)})
	}
	for _, j := range prowjob.Jobs(&want.JobConfig) {
		container := &j.Base().Spec.Containers[0]
		container.Image = strings.Replace(container.Image, "golang:1.27", "golang:1.28", 1)
		if slices.Equal(j.Brancher().Branches, []string{`^release-1\.1$`}) {
			j.Presubmit.Branches = []string{`^release-1\.3$`}
		}
	}
	compareJobs(t, want, generateAndCheck(t, root))
}
