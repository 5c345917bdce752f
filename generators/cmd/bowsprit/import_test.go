package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/prow/pkg/repoowners"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/prowloader"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

func TestImport(t *testing.T) { runOverEmptyWorkspace(t, "testdata/import") }

// approversOf reads OWNERS files with Prow's parser, from a file's folder up to the top.
func approversOf(top, file string) []string {
	approvers := sets.New[string]()
	for dir := filepath.Dir(file); strings.HasPrefix(dir, top); dir = filepath.Dir(dir) {
		text, err := os.ReadFile(filepath.Join(dir, "OWNERS"))
		if err != nil {
			continue
		}
		simple, _ := repoowners.LoadSimpleConfig(text)
		full, _ := repoowners.LoadFullConfig(text)
		approvers.Insert(simple.Approvers...).Insert(simple.RequiredReviewers...)
		for pattern, filter := range full.Filters {
			if regexp.MustCompile(pattern).MatchString(strings.TrimPrefix(file, dir+"/")) {
				approvers.Insert(filter.Approvers...).Insert(filter.RequiredReviewers...)
			}
		}
		if simple.Options.NoParentOwners {
			break
		}
	}
	return sets.List(approvers)
}

func checkApproversKept(t *testing.T, original, root string) {
	built, err := workspace.Build(load.Source{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	jobs := filepath.Join(original, "jobs")
	originals := indexJobs(loadProw(t, filepath.Join(original, "config.yaml"), jobs))
	owned, trusted := 0, 0
	for _, j := range built.Fleet.Jobs {
		final, err := prowloader.AsProwRunsIt(built.Prow, j)
		if err != nil {
			t.Fatal(err)
		}
		source := originals[jobKey(final)].Base().SourcePath
		if want := filepath.Join("jobs", strings.TrimPrefix(filepath.Dir(source), jobs)); j.Scope.Dir != want {
			t.Errorf("%s went from %s to %s", j.Name, want, j.Scope.Dir)
		}
		want := approversOf(jobs, source)
		if diff := cmp.Diff(want, approversOf(root, filepath.Join(root, j.Pos.File))); diff != "" {
			t.Errorf("the approvers of %s (-before +after):\n%s", j.Name, diff)
		}
		owned += min(len(want), 1)
		if built.Fleet.Cluster(j.Cluster()).Trusted {
			trusted++
		}
	}
	t.Logf("%d jobs have approvers, and %d are trusted, in %s", owned, trusted, built.Fleet.Rules.TrustedFolders.JSON())
	if owned < 3000 || trusted < 100 {
		t.Errorf("only %d jobs have approvers, and %d are trusted", owned, trusted)
	}
}

// checkCopiesPass gives every job a twin, and wants check to refuse only those whose original is in the baseline.
func checkCopiesPass(t *testing.T, root string) {
	built, err := workspace.Build(load.Source{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	checker, err := rules.NewChecker(built.Fleet, built.Prow)
	if err != nil {
		t.Fatal(err)
	}
	for _, j := range checker.Jobs {
		twin := *j.Job
		twin.Name = "z" + twin.Name[1:]
		twin.Fields = twin.Fields.Without("context", "trigger", "rerun_command")
		prepared, err := checker.Prepare(&twin)
		if err != nil {
			t.Fatal(err)
		}
		for _, v := range prepared.Violations() {
			isOfItsCluster := strings.HasSuffix(v.Rule.Name, "-offered") || slices.Contains([]string{"community-owned", "gcp-access", "resources", "fits-node", "trusted-folder", "trust-boundary"}, v.Rule.Name)
			brokeItToo := slices.ContainsFunc(j.Violations(), func(was rules.Violation) bool { return was.Rule == v.Rule })
			if v.Reported() && (isOfItsCluster || !brokeItToo) {
				t.Errorf("a copy of %s breaks %s: %s", j.Name, v.Rule.Name, v.What)
			}
		}
	}
}

func copyOf(t *testing.T, dir string) string {
	copied := t.TempDir()
	if err := os.CopyFS(copied, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	return copied
}

func checkNewBranchIsOneEdit(t *testing.T, imported string) {
	root := copyOf(t, imported)
	const lists = "jobs/kubernetes-sigs/jobset/lists.cue"
	writeTree(t, root, map[string]string{lists: strings.Replace(readTree(t, filepath.Join(root, filepath.Dir(lists)))["lists.cue"], `"release-0.12"]`, `"release-0.12", "release-0.13"]`, 1)})
	var last, next []string
	for _, j := range prowjob.Jobs(&generateAndCheck(t, root).JobConfig) {
		fields, _ := tree.FromGo(j.Value())
		switch name := j.Base().Name; {
		case !strings.Contains(name, "jobset"):
		case strings.Contains(name, "release-0-12"):
			last = append(last, strings.NewReplacer("0-12", "0-13", "0.12", "0.13").Replace(string(fields.JSON())))
		case strings.Contains(name, "release-0-13"):
			next = append(next, string(fields.JSON()))
		}
	}
	slices.Sort(last)
	slices.Sort(next)
	if diff := cmp.Diff(last, next); diff != "" || len(next) < 10 {
		t.Errorf("the new branch has %d jobs (-like the last release's +got):\n%s", len(next), diff)
	}
}

func checkBumpIsSmall(t *testing.T, imported string) {
	root := copyOf(t, imported)
	before := readTree(t, filepath.Join(root, "jobs"))
	const image = "gcr.io/k8s-staging-test-infra/kubekins-e2e"
	said := run(t, root, "bowsprit", "bump", image+":v20261201-0123456789-master")
	var changed, left []string
	for name, text := range readTree(t, filepath.Join(root, "jobs")) {
		if text != before[name] {
			changed = append(changed, name)
		}
		if filepath.Ext(name) == ".yaml" && strings.Contains(text, image+":v20260810-7619858115-master") {
			left = append(left, name)
		}
	}
	if len(left) == 0 || slices.ContainsFunc(left, func(name string) bool { return !strings.Contains(said, name) }) {
		t.Errorf("bump left %v, and says:\n%s", left, said)
	}
	t.Logf("bump changed %v", changed)
	if len(changed) == 0 || len(changed) > 5 || slices.ContainsFunc(changed, func(name string) bool { return filepath.Ext(name) != ".cue" }) {
		t.Errorf("bump changed %v, want one to five CUE files", changed)
	}
}
