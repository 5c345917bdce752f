package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// plainGit keeps the settings of whoever runs the tests out of them.
var plainGit = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
	"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
}

func runGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return strings.TrimSpace(run(t, dir, "env", slices.Concat(plainGit, []string{"git"}, args)...))
}

func commitAll(t *testing.T, dir, message string) (id string) {
	t.Helper()
	runGit(t, dir, "init", "--quiet", "--initial-branch=main")
	runGit(t, dir, "add", "--all")
	runGit(t, dir, "-c", "gc.auto=0", "commit", "--quiet", "--message", message)
	return runGit(t, dir, "rev-parse", "HEAD")
}

// TestDiff runs scripts over an empty workspace, in which `commit PARAGRAPH...` generates and commits,
// and `risks` prints that part of the diff since.
func TestDiff(t *testing.T) {
	params := scriptParams("testdata/diff", func(env *testscript.Env) error {
		env.Vars = append(env.Vars, plainGit...)
		return createEmpty(env.WorkDir)
	})
	params.Cmds["commit"] = func(ts *testscript.TestScript, _ bool, paragraphs []string) {
		ts.Check(ts.Exec("bowsprit", "generate"))
		for _, args := range [][]string{{"init", "--quiet"}, {"add", "--all"}, {"commit", "--message", strings.Join(paragraphs, "\n\n")}} {
			ts.Check(ts.Exec("git", args...))
		}
	}
	params.Cmds["risks"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Check(ts.Exec("bowsprit", "diff", "--base", "HEAD"))
		_, rest, _ := strings.Cut(ts.ReadFile("stdout"), "\nRisks\n-----\n")
		risks, _, _ := strings.Cut(rest, "\n\n")
		_, err := fmt.Fprintln(ts.Stdout(), risks)
		ts.Check(err)
	}
	testscript.Run(t, params)
}

// checkCorpusDiff takes the imported and generated Kubernetes jobs, and changes them.
func checkCorpusDiff(t *testing.T, original, root string) {
	commitAll(t, root, "import")

	// Every file of jobs gets another name, other indentation and Windows line ends.
	for name, text := range readTree(t, filepath.Join(root, "jobs")) {
		name = filepath.Join(root, "jobs", name)
		if filepath.Ext(name) != ".cue" {
			continue
		}
		moved := filepath.Join(filepath.Dir(name), "moved-"+filepath.Base(name))
		text = strings.NewReplacer("\n\t", "\r\n    ", "\n", "\r\n").Replace(text)
		if err := writeFile(moved, text); err != nil {
			t.Fatal(err)
		} else if err := os.Remove(name); err != nil {
			t.Fatal(err)
		}
	}
	if got := run(t, root, "bowsprit", "diff", "--base", "HEAD"); got != "Nothing changes in effect.\n" {
		t.Errorf("after moving and reformatting:\n%.2000s", got)
	}

	const preset, variable = "preset-dind-enabled", `"DOCKER_IN_DOCKER_ENABLED", value: `
	settings := readTree(t, filepath.Join(root, "prow"))["config.cue"]
	writeTree(t, root, map[string]string{"prow/config.cue": strings.Replace(settings, variable+`"true"`, variable+`"yes"`, 1)})
	type job struct {
		Name, Kind, Repo string
		Branches         []string
	}
	var diff struct{ Added, Removed, Changed []job }
	if err := json.Unmarshal([]byte(run(t, root, "bowsprit", "diff", "--base", "HEAD", "--format", "json")), &diff); err != nil {
		t.Fatal(err)
	}
	want, got := map[string]int{}, map[string]int{}
	for _, j := range prowjob.Jobs(&loadProw(t, filepath.Join(original, "config.yaml"), filepath.Join(original, "jobs")).JobConfig) {
		if j.Base().Labels[preset] == "true" {
			want[fmt.Sprint(job{j.Base().Name, j.Kind().Noun(), j.Repo, j.Brancher().Branches})]++
		}
	}
	for _, j := range diff.Changed {
		got[fmt.Sprint(j)]++
	}
	t.Logf("%s reaches %d jobs", preset, len(diff.Changed))
	if difference := cmp.Diff(want, got); difference != "" || len(want) < 800 || len(diff.Added)+len(diff.Removed) > 0 {
		t.Errorf("%d jobs have the preset, %d are added and %d removed (-with the label +changed):\n%s", len(want), len(diff.Added), len(diff.Removed), difference)
	}
}
