package main

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer"
	"github.com/bowsprit-ci/bowsprit/generators/internal/review/diff"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// disturb removes, moves or alters one value. Some of that matters to Prow, and some does not.
func disturb(t *rapid.T, jobs *tree.Node) {
	var parents []*tree.Node
	jobs.Walk(func(n *tree.Node) {
		if len(n.Children) > 0 && n != jobs {
			parents = append(parents, n)
		}
	})
	parent := parents[rapid.IntRange(0, len(parents)-1).Draw(t, "parent")]
	i := rapid.IntRange(0, len(parent.Children)-1).Draw(t, "child")
	switch child, how := parent.Children[i], rapid.SampledFrom([]string{"alter", "move", "remove"}).Draw(t, "how"); {
	case how == "remove":
		parent.Children = slices.Delete(parent.Children, i, i+1)
	case how == "alter" && child.Kind == tree.String:
		child.Text += "0"
	case how == "alter" && child.Kind == tree.Bool:
		child.Text = map[string]string{"true": "false", "false": "true"}[child.Text]
	default:
		parent.Children = append(slices.Delete(parent.Children, i, i+1), child)
	}
}

func TestDiffIsEmptyExactlyWhenProwLoadsTheSameJobs(t *testing.T) {
	empty := initWorkspace(t, nil)
	var alike, different int
	checkProperty(t, func(rt *rapid.T, scratch string, check func(error)) {
		// Each side's CUE is laid out differently: other files, and other defaults to work around.
		build := func(side string, jobs *tree.Node) (*diff.Snapshot, *config.Config) {
			root, yaml := filepath.Join(scratch, side), filepath.Join(scratch, side+".yaml")
			check(createEmpty(root))
			check(writeFile(yaml, flowYAML(jobs)))
			// This rule judges what a job inherits, so it can find fault with only one of two jobs that are the same.
			check(writeFile(filepath.Join(root, "prow/rules.cue"), "package prow\n"+`rules: severity: "size-whole": "off"`))
			if rapid.Bool().Draw(rt, "busy") {
				check(writeFile(filepath.Join(root, "jobs/acme/org.cue"), busyDefaults))
			}
			loaded, err := config.Load(filepath.Join(empty, "generated/prow/config.yaml"), []string{yaml}, nil, "")
			if err != nil || len(indexJobs(loaded)) == 0 {
				rt.Skip("Prow has no jobs from this")
			}
			_, err = importer.Import(root, importer.Input{Jobs: yaml})
			check(err)
			snapshot, err := diff.FromCUE(root)
			check(err)
			return snapshot, loaded
		}
		jobs, err := tree.FromGo(drawJobFile(rt, 0, rapid.SampledFrom(rapid.SliceOfN(text, 1, 4).Draw(rt, "pool"))))
		check(err)
		before, was := build("before", jobs)
		disturb(rt, jobs)
		after, is := build("after", jobs)

		changes, err := diff.Compare(before, after)
		check(err)
		same := cmp.Equal(indexJobs(was), indexJobs(is), asProwSeesIt)
		listed := len(changes.Added) + len(changes.Removed) + len(changes.Changed) + len(changes.Renamed)
		invents := same && cmp.Equal(was.Presets, is.Presets, asProwSeesIt) && !changes.Empty()
		misses := !same && listed == 0
		if invents || misses {
			rt.Fatalf("diff has %+v, and Prow's jobs differ by:\n%s", changes, cmp.Diff(indexJobs(was), indexJobs(is), asProwSeesIt))
		}
		if same {
			alike++
		} else {
			different++
		}
	})
	// There are 100 cases, and 20 with -short.
	if least := (alike + different) / 10; alike < least || different < least {
		t.Errorf("the jobs were the same in %d cases and differed in %d; want at least %d of each", alike, different, least)
	}
}
