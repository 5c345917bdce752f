package diff

import (
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/base/treediff"
)

// asItWillRun lists a new job's fields. Of the decoration that Prow gives any job, it keeps the timeout.
func asItWillRun(fields, given *tree.Node) (changes []treediff.Change) {
	fields = fields.Without("name")
	if decoration := fields.Get("decoration_config").Without(); decoration != nil {
		decoration.Children = slices.DeleteFunc(decoration.Children, func(n *tree.Node) bool {
			return n.Key != "timeout" && tree.Equal(n, given.Get("decoration_config", n.Key))
		})
		fields.Set(decoration)
	}
	for _, field := range job.InReadingOrder(fields).Children {
		changes = append(changes, treediff.Change{Field: field.Key, After: field})
	}
	return changes
}
