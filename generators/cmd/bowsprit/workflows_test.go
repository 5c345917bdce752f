package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bowsprit-ci/bowsprit/internal/actions"
	"github.com/bowsprit-ci/bowsprit/internal/offline"
	"github.com/bowsprit-ci/bowsprit/internal/version"
)

func newRunner(t *testing.T, workspace string) *actions.Runner {
	return actions.NewRunner(t, workspace, slices.Concat(os.Environ(), plainGit, offline.Env))
}

func newWorkspaceInGit(t *testing.T) string {
	root := t.TempDir()
	run(t, root, "bowsprit", "init", ".")
	commitAll(t, root, "init")
	return root
}

func TestWorkflowsPassActionlint(t *testing.T) {
	workspace := newWorkspaceInGit(t)
	for _, root := range []string{repositoryRoot, workspace} {
		// Whether a machine has these two must not change the result.
		run(t, root, "actionlint", "-shellcheck=", "-pyflakes=")
	}
	ours := readTree(t, filepath.Join(repositoryRoot, ".github/workflows"))
	for name, text := range readTree(t, filepath.Join(workspace, ".github/workflows")) {
		if ours[name] != text {
			t.Errorf("this repository's %s is not the one that init writes", name)
		}
	}
}

func TestWorkflowsAreSafeForForks(t *testing.T) {
	dir := filepath.Join(repositoryRoot, ".github/workflows")
	for name, text := range readTree(t, dir) {
		runsForks := strings.Contains(text, "\n  pull_request:")
		if strings.Contains(text, "pull_request_target") || !strings.Contains(text, "\npermissions:") || runsForks && regexp.MustCompile(`: write|secrets\.`).MatchString(text) {
			t.Errorf("%s may give a fork more than the right to read", name)
		}
		for _, step := range actions.ReadSteps(t, filepath.Join(dir, name)) {
			if strings.Contains(step.Run, "${{") || step.With.Ref+step.With.Repository != "" {
				t.Errorf("%s puts an event's text into a script, or checks out other code: %+v", name, step)
			}
		}
	}
}

// Whoever can move an action's tag could run code with these workflows' rights.
func TestActionsArePinnedByCommit(t *testing.T) {
	for _, root := range []string{repositoryRoot, newWorkspaceInGit(t)} {
		dir, pins := filepath.Join(root, ".github"), 0
		for name, text := range readTree(t, dir) {
			if ext := filepath.Ext(name); ext != ".yml" && ext != ".yaml" {
				continue
			}
			for _, step := range actions.ReadSteps(t, filepath.Join(dir, name)) {
				if step.Uses == "" || strings.HasPrefix(step.Uses, "./") {
					continue
				}
				pins++
				if !regexp.MustCompile(`@[0-9a-f]{40}$`).MatchString(step.Uses) || !regexp.MustCompile(regexp.QuoteMeta(step.Uses)+` # v\d+\.\d+\.\d+\n`).MatchString(text) {
					t.Errorf("%s uses %s; want ACTION@COMMIT # vX.Y.Z", filepath.Join(dir, name), step.Uses)
				}
			}
		}
		if pins == 0 {
			t.Errorf("found no action in %s", dir)
		}
	}
}

func TestWorkflowsOnAPullRequest(t *testing.T) {
	const jobs = "jobs/example/widget/jobs.cue"
	for name, c := range map[string]struct {
		old, new     string
		generate     bool
		failed       []string
		log, comment string
	}{
		"good":    {"24h", "12h", true, nil, "", `+ interval: "12h"`},
		"stale":   {"24h", "12h", false, []string{"Check"}, "::error file=generated/prow/jobs/example/widget/", `+ interval: "12h"`},
		"bad job": {"24h", "daily", false, []string{"Check", "Diff"}, "::error file=" + jobs + ",line=", "could not be compared"},
		"removal": {"submits:", "submits: {}, _gone:", true, []string{"Diff"}, "Removes-Jobs: 2", "2 of 3 jobs are removed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := newWorkspaceInGit(t)
			runGit(t, root, "switch", "--create", "topic")
			writeTree(t, root, map[string]string{jobs: strings.ReplaceAll(readTree(t, root)[jobs], c.old, c.new)})
			if c.generate {
				run(t, root, "bowsprit", "generate")
			}
			commitAll(t, root, "change")
			runGit(t, root, "switch", "--detach", "main")
			runGit(t, root, "merge", "--no-ff", "--message", "trial merge", "topic")

			check := newRunner(t, root)
			if failed, log := check.Run(t, "workflows/fleet.yml"); !slices.Equal(failed, c.failed) || !strings.Contains(log, c.log) {
				t.Errorf("the steps that fail are %v, want %v, with %q in the log:\n%s", failed, c.failed, c.log, log)
			}
			results := readTree(t, check.Temp)
			if !strings.Contains(results["summary"], c.comment) {
				t.Errorf("the summary lacks %q:\n%s", c.comment, results["summary"])
			}

			runGit(t, root, "switch", "main")
			g, comment := startGitHub(t), newRunner(t, root)
			g.with(func() { g.head = push(1).commit() })
			comment.Env = append(comment.Env, g.actionsEnv(t, 1, 1)...)
			writeTree(t, comment.Temp, map[string]string{"untrusted/report.md": results["report.md"]})
			if failed, log := comment.Run(t, "workflows/fleet-comment.yml"); failed != nil || !strings.Contains(strings.Join(g.bodies(actionsBot), ""), c.comment) {
				t.Errorf("the comments are %q, and the log:\n%s", g.bodies(actionsBot), log)
			}
		})
	}
}

func TestDeliveryMovesOnlyForwardsAndToCheckedCommits(t *testing.T) {
	t.Parallel()
	origin := newWorkspaceInGit(t)
	deliver := func(commit string) (failed []string, followed string) {
		clone := t.TempDir()
		runGit(t, clone, "clone", "--quiet", origin, ".")
		runGit(t, clone, "switch", "--detach", commit)
		failed, _ = newRunner(t, clone).Run(t, "workflows/fleet-deliver.yml")
		branch := regexp.MustCompile(`targetRevision: (.*)`).FindStringSubmatch(readTree(t, clone)["generated/argocd/root.yaml"])[1]
		return failed, runGit(t, origin, "rev-parse", branch)
	}
	first := runGit(t, origin, "rev-parse", "HEAD")
	writeTree(t, origin, map[string]string{"jobs/example/gadget/jobs.cue": `package jobs
periodics: nightly: {interval: "24h", image: "golang:1.27", command: ["make"], size: "small"}`})
	stale := commitAll(t, origin, "add a job")
	run(t, origin, "bowsprit", "generate")
	mended := commitAll(t, origin, "generate")
	for i, step := range []struct {
		commit, followed string
		failed           []string
	}{{first, first, nil}, {stale, first, []string{"Check"}}, {mended, mended, nil}, {first, mended, nil}} {
		if failed, followed := deliver(step.commit); followed != step.followed || !slices.Equal(failed, step.failed) {
			t.Errorf("in run %d the steps %v fail and Argo CD gets %s; want %v and %s", i+1, failed, followed, step.failed, step.followed)
		}
	}
}

func TestRequiredCheckRunsInAMergeQueueUnderTheDocumentedName(t *testing.T) {
	workflow := readPage(t, ".github/workflows/fleet.yml")
	documented := regexp.MustCompile("require the status `(.*?)`").FindStringSubmatch(readPage(t, "docs/pull-requests.md"))
	if documented == nil || !strings.Contains(workflow, "\n  "+documented[1]+":\n") || !strings.Contains(workflow, "\n  merge_group:") {
		t.Errorf("the manual says %q, and the workflow is:\n%s", documented, workflow)
	}
}

// The source here is a program that only says that it ran.
func TestWorkspaceActionBuildsTheNamedCommit(t *testing.T) {
	source := t.TempDir()
	writeTree(t, source, map[string]string{"go.mod": "module example.com/b\n", "generators/cmd/bowsprit/main.go": `package main; func main() { print("named") }`})
	commit := commitAll(t, source, "named")
	writeTree(t, source, map[string]string{"generators/cmd/bowsprit/main.go": "broken"})
	commitAll(t, source, "later")

	r := newRunner(t, newWorkspaceInGit(t))
	for wrong, want := range map[string]string{
		"":                                     "Say where Bowsprit's source is",
		"URL@" + commit:                        "Say where Bowsprit's source is",
		"file://" + source + "@COMMIT":         "Say where Bowsprit's source is",
		"file://" + source + "@" + commit[:12]: "Say where Bowsprit's source is",
		"file://" + source + "@" + strings.Repeat("1", 40): "The commit must be pushed",
	} {
		r.Expressions = strings.NewReplacer("${{ inputs.source }}", wrong)
		if failed, log := r.Run(t, "actions/bowsprit/action.yml"); failed == nil || !strings.Contains(log, want) {
			t.Errorf("with the source %q, the log is:\n%s", wrong, log)
		}
	}
	r = newRunner(t, r.Workspace)
	r.Expressions = strings.NewReplacer("${{ inputs.source }}", "file://"+source+"@"+commit)
	if failed, log := r.Run(t, "actions/bowsprit/action.yml"); failed != nil {
		t.Fatal(log)
	}
	if got := run(t, r.Temp, filepath.Join(strings.TrimSpace(run(t, r.Temp, "cat", "path")), "bowsprit")); got != "named" {
		t.Errorf("the program on the PATH says %q", got)
	}
	if got := run(t, r.Temp, "cat", "output"); got != "commit="+commit+"\n" {
		t.Errorf("the cache's key is made from %q", got)
	}
}

func TestReleaseWorkflowAttestsBeforeItPublishes(t *testing.T) {
	const workflow = ".github/workflows/release.yml"
	steps := actions.ReadSteps(t, filepath.Join(repositoryRoot, workflow))
	attest := slices.IndexFunc(steps, func(s actions.Step) bool { return strings.HasPrefix(s.Uses, "actions/attest@") })
	if attest < 1 || steps[attest-1].Name != "Build and test" || steps[len(steps)-1].Name != "Publish" {
		t.Errorf("the attestation is not between the build and the publication: %+v", steps)
	}
	for _, needed := range []string{"id-token: write", "attestations: write", "subject-checksums: dist/archives/SHA256SUMS"} {
		if !strings.Contains(readPage(t, workflow), needed) {
			t.Errorf("%s lacks %q", workflow, needed)
		}
	}
}

// make and gh are scripts here that say how they were called. packaging/ tests what make would do.
func TestReleaseWorkflowPublishesItsOwnVersionOnce(t *testing.T) {
	for _, c := range []struct{ tag, released, log string }{
		{version.Release, "false", "make check test-unit dist image test-release\nmake push-image REPOSITORY=ghcr.io/acme/bowsprit-controller\ngh release create " + version.Release},
		{version.Release, "true", "::error::This is released already"},
		{"v999.0.0", "false", "::error file=internal/version/version.go"},
	} {
		r := newRunner(t, repositoryRoot)
		for _, program := range []string{"make", "gh"} {
			script := "#!/bin/sh\necho " + program + ` "$@"; [ "$2" != view ] || ` + c.released
			if err := os.WriteFile(filepath.Join(r.Temp, program), []byte(script), 0o777); err != nil {
				t.Fatal(err)
			}
		}
		r.Env = append(r.Env, "PATH="+r.Temp+":"+os.Getenv("PATH"), "GITHUB_REF_NAME="+c.tag, "GITHUB_REPOSITORY_OWNER=Acme")
		if failed, log := r.Run(t, "workflows/release.yml"); !strings.HasPrefix(log, c.log) || (failed != nil) != strings.HasPrefix(c.log, "::error") {
			t.Errorf("for the tag %s, %v fail and the log is:\n%s", c.tag, failed, log)
		}
	}
}
