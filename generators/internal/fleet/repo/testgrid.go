package repo

import (
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/schema"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// WithTestGrid lays a level's testgrid over the defaults of a kind of job. Each field becomes the
// annotation of the same name, with hyphens.
func WithTestGrid(defaults, testGrid *tree.Node) *tree.Node {
	if testGrid == nil || testGrid.Broken() {
		return defaults
	}
	annotations := testGrid.Holding(tree.Map).As("annotations")
	for _, name := range schema.Definition("#TestGrid").FieldNames() {
		field := testGrid.Get(name)
		if testGrid.Kind == tree.Null {
			field = testGrid
		} else if field == nil {
			continue
		}
		annotation := &tree.Node{Key: "testgrid-" + strings.ReplaceAll(name, "_", "-"), Pos: field.Pos}
		annotation.Text = field.Text
		if field.Kind == tree.List {
			annotation.Text = strings.Join(texts(field), ", ")
		}
		if annotation.Text != "" {
			annotation.Kind = tree.String
		}
		annotations.Set(annotation)
	}
	merged := job.Merge(defaults, testGrid.Holding(tree.Map, annotations))
	if len(merged.Get("annotations").Each()) == 0 {
		merged.Delete("annotations")
	}
	return merged
}
