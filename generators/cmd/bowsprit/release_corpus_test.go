package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// What the manual lets a fork differ in. The loader derives the trigger and rerun command from the name.
var mayDifferInFork = regexp.MustCompile(`^(name|context|branches|skip_branches|interval|cron|tags` +
	`|annotations\.(fork-per-release|testgrid-).*|extra_refs\.base_ref|spec\.containers\.(image|command|args|env\.value))$`)

// differingFields goes by position in lists, so an item that is dropped shows.
func differingFields(field string, a, b *tree.Node) (fields []string) {
	switch {
	case tree.Equal(a, b):
	case a.Is(tree.Map) || b.Is(tree.Map):
		for _, key := range append(a.Keys(), b.Keys()...) {
			fields = append(fields, differingFields(strings.TrimPrefix(field+"."+key, "."), a.Get(key), b.Get(key))...)
		}
	case a.Is(tree.List) && len(a.Each()) == len(b.Each()):
		for i, item := range a.Children {
			fields = append(fields, differingFields(field, item, b.Children[i])...)
		}
	case a.Is(tree.List) && !strings.HasSuffix(field, "branches"):
		return []string{field + " (length)"}
	default:
		return []string{field}
	}
	return fields
}

// checkCorpusCut cuts the Kubernetes project's next release, in a copy of its imported workspace.
func checkCorpusCut(t *testing.T, imported string) {
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS(imported)); err != nil {
		t.Fatal(err)
	}
	before := loadGenerated(t, root)
	commitAll(t, root, "import")
	run(t, root, "bowsprit", "release", "cut", "release-1.38", "kubernetes/kubernetes", "kubernetes/perf-tests", "--go-version", "1.27.3")
	after := generateAndCheck(t, root)

	stem := regexp.MustCompile(`-(master|1-38|beta)$`)
	forks := map[string]prowjob.Job{}
	for _, j := range prowjob.Jobs(&after.JobConfig) {
		fields, _ := tree.FromGo(j.Value())
		if strings.Contains(string(fields.Without("skip_branches").JSON()), "1.38") || strings.HasSuffix(j.Base().Name, "-1-38") ||
			len(j.Brancher().Branches) == 1 && j.Brancher().Branches[0] == `^release-1\.38$` {
			forks[j.Repo+" "+stem.ReplaceAllString(j.Base().Name, "")] = j
		}
	}
	compared := 0
	for _, original := range prowjob.Jobs(&before.JobConfig) {
		fork, found := forks[original.Repo+" "+stem.ReplaceAllString(original.Base().Name, "")]
		if !found || original.Base().Annotations["fork-per-release"] != "true" {
			continue
		}
		compared++
		was, _ := tree.FromGo(original.Value())
		is, _ := tree.FromGo(fork.Value())
		for _, field := range differingFields("", was, is) {
			if !mayDifferInFork.MatchString(field) && original.Base().Annotations["fork-per-release-deletions"] == "" {
				t.Errorf("the fork of %s differs in %s:\n%s", original.Base().Name, field, cmp.Diff(original, fork, asProwSeesIt))
			}
		}
	}
	added := len(prowjob.Jobs(&after.JobConfig)) - len(prowjob.Jobs(&before.JobConfig))
	t.Logf("the cut adds %d jobs", added)
	if compared != added || added < 50 {
		t.Errorf("compared %d forks of the %d that were added", compared, added)
	}
	// One periodic's name moves to the next tier.
	if diff := run(t, root, "bowsprit", "diff", "--base", "HEAD"); !strings.HasPrefix(diff, fmt.Sprint(added+1, " jobs added, 1 removed")) || strings.Contains(diff, `^\\^`) {
		t.Errorf("diff says:\n%.3000s", diff)
	}
}
