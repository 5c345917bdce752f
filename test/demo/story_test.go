package demo

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

func TestStory(t *testing.T) {
	shared.Get(t)
	// Some series exist only while a removal is under way.
	exported := workload.Samples{}
	must(t, stage.Tell(labtest.Context(t), func(who, what string) {
		t.Logf("%-8s %s", who, what)
		samples, err := workload.Scrape(slices.Concat(
			operator.RevivalReplicas(stage.Lab), stage.build.Workloads.Deployment(names.RemovalNamespace, "bowsprit-removal"))...)
		must(t, err)
		maps.Copy(exported, samples)
	}))
	if failed := stage.GitHub.Failed(); len(failed) > 0 {
		t.Errorf("calls to GitHub failed: %v", failed)
	}
	t.Run("Deck lists the job", checkDeck)
	t.Run("alerts and the dashboard name what is exported", func(t *testing.T) { checkMetrics(t, exported) })
}

func checkDeck(t *testing.T) {
	runs, err := stage.runs(t.Context(), presubmitNamed(presubmit))
	if err != nil || len(runs) != 1 {
		t.Fatalf("%s ran %d times: %v", presubmit, len(runs), err)
	}
	address := labtest.DeckAddress(t, stage.Lab)
	labtest.Eventually(t, "Deck's list", func() error {
		list, err := labtest.Send(t, http.MethodGet, "http://"+address+"/prowjobs.js", nil, "")
		if err == nil && !strings.Contains(list, runs[0].Name) {
			err = fmt.Errorf("it is %.300s", list)
		}
		return err
	})
}

var (
	ourSelector = regexp.MustCompile(`\b((?:bowsprit|leader_election)_\w+)(\{[^}]*\})?`)
	matcher     = regexp.MustCompile(`(\w+)[=!]`)
)

func checkMetrics(t *testing.T, exported workload.Samples) {
	files, err := filepath.Glob(filepath.Join(stage.Repo.Dir, "generated", "monitoring", "*"))
	must(t, err)
	selectors := 0
	for _, name := range files {
		text, err := os.ReadFile(name)
		must(t, err)
		for _, selector := range ourSelector.FindAllStringSubmatch(string(text), -1) {
			selectors++
			if !slices.ContainsFunc(slices.Collect(maps.Keys(exported)), func(series string) bool {
				metric, labels, _ := strings.Cut(series, "{")
				return metric == selector[1] && !slices.ContainsFunc(matcher.FindAllStringSubmatch(selector[2], -1), func(label []string) bool {
					return !strings.Contains(","+labels, ","+label[1]+"=")
				})
			}) {
				t.Errorf("%s has %s, which no controller exports", filepath.Base(name), selector[0])
			}
		}
	}
	if selectors < 20 {
		t.Errorf("found only %d selectors in %v", selectors, files)
	}
}
