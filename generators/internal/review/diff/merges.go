package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/merging"
	"github.com/bowsprit-ci/bowsprit/generators/internal/review/report"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// mostInSentence is the most orgs and repos that a risk names in its message. More are listed below it.
const mostInSentence = 5

// mergeRisks has each change in what can merge once, with all the orgs and repos that it is true of.
func mergeRisks(before, after *config.Config) (risks []report.Risk) {
	targets := map[merging.Sentence][]string{}
	for _, change := range merging.Compare(before, after) {
		targets[change.Sentence] = append(targets[change.Sentence], change.Target)
	}
	for _, sentence := range slices.SortedFunc(maps.Keys(targets), func(a, b merging.Sentence) int { return cmp.Compare(a.In(""), b.In("")) }) {
		if places := targets[sentence]; len(places) > mostInSentence {
			risks = append(risks, report.Risk{Message: sentence.In(diag.Count(len(places), "place")), Places: places})
		} else {
			risks = append(risks, report.Risk{Message: sentence.In(strings.Join(places, ", "))})
		}
	}
	return risks
}
