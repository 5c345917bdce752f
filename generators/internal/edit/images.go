package edit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// ReplaceImages changes the strings that a folder's image fields come from.
func (d *Draft) ReplaceImages(dir string, replace func(string) string) error {
	return d.eachImage(dir, func(home *source, written ast.Expr, image string) {
		if next := replace(image); next != image && !home.replaced[written] {
			d.newImages[image] = next
			home.replace(written, cuetext.Value(tree.NewString("", next)))
		}
	})
}

// WrittenImages returns every string that Change.Image is applied to, even where no job uses it.
func WrittenImages(root string, model *fleet.Fleet) (images []*tree.Node, _ error) {
	d := NewDraft(root)
	for _, dir := range foldersWithImages(model) {
		err := d.eachImage(dir, func(_ *source, written ast.Expr, image string) {
			at := written.Pos().Position()
			images = append(images, &tree.Node{Kind: tree.String, Text: image, Pos: diag.Pos{File: at.Filename, Line: int32(at.Line), Column: int32(at.Column)}})
		})
		if err != nil {
			return nil, err
		}
	}
	return images, nil
}

func foldersWithImages(model *fleet.Fleet) []string {
	return append(slices.Sorted(maps.Keys(model.Scopes)), paths.Prow)
}

// eachImage visits a string once for each field that refers to it.
func (d *Draft) eachImage(dir string, visit func(home *source, written ast.Expr, image string)) error {
	visible, err := d.visibleFrom(dir)
	if err != nil {
		return err
	}
	files, err := d.folder(dir)
	for _, s := range files {
		for _, field := range imageFields(s.syntax) {
			for _, value := range visible.resolve(field.Value, map[ast.Expr]bool{}) {
				if image, ok := stringIn(value); ok {
					visit(d.opened[value.Pos().Filename()], value, image)
				}
			}
		}
	}
	return err
}

// In these structs the keys are the user's, so one called image is no image.
var freeKeys = []string{"env", "labels", "annotations", "nodeSelector"}

func imageFields(file *ast.File) (found []*ast.Field) {
	ast.Walk(file, func(n ast.Node) bool {
		field, ok := n.(*ast.Field)
		if !ok {
			return true
		}
		name, _, _ := ast.LabelName(field.Label)
		nested := literalOf(field.Value)
		switch {
		case name == "image", name == "controllerImage":
			found = append(found, field)
		case name == "utility_images" && nested == nil:
			// A reference to a struct: any of its fields.
			found = append(found, &ast.Field{Value: &ast.IndexExpr{X: field.Value}})
		case nested != nil && (name == "utility_images" || name == ImagesField):
			found = append(found, fieldsIn(nested.Elts)...)
		case slices.Contains(freeKeys, name):
			return false
		}
		return true
	}, nil)
	return found
}

func fieldsIn(declarations []ast.Decl) (fields []*ast.Field) {
	for _, declaration := range declarations {
		if field, ok := declaration.(*ast.Field); ok {
			fields = append(fields, field)
		}
	}
	return fields
}

// imageReplacer makes in any text the replacements that ReplaceImages has made in the CUE.
func (d *Draft) imageReplacer() *strings.Replacer {
	made := maps.Clone(d.newImages)
	for _, next := range d.newImages {
		made[next] = next // so that an old tag is not found in a longer new one
	}
	var pairs []string
	for _, old := range slices.SortedFunc(maps.Keys(made), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, old, made[old])
	}
	return strings.NewReplacer(pairs...)
}

func (all intents) replaceImages(replace func(string) string) {
	if replace == nil {
		return
	}
	for id, in := range all {
		if in.origin.YAML != nil {
			continue
		}
		in.want = in.want.Clone()
		for _, image := range job.Images(in.want) {
			if next := replace(image.Text); next != image.Text {
				image.Text = next
				in.chosen = true
			}
		}
		all[id] = in
	}
}

// proveImages has a better message than prove for an image that is put together.
func (all intents) proveImages(before, after *fleet.Fleet, replace func(string) string) (findings diag.List) {
	if replace == nil {
		return nil
	}
	const computed = "this is worked out from other values, and would be %s, not %s; change those values by hand first"
	for _, edited := range after.Jobs {
		want, got := job.Images(all[identify(edited)].want), job.Images(edited.Stated())
		for i := range min(len(want), len(got)) {
			if want[i].Text != got[i].Text {
				findings.About(diag.Job(edited.Name)).Errorf(want[i].Pos, want[i].Key, computed, got[i].Text, want[i].Text)
			}
		}
	}
	were, are := before.SettingsImages(), after.SettingsImages()
	for i := range min(len(were), len(are)) {
		// One without a line may be a default, which has no text.
		if want := replace(were[i].Text); want != are[i].Text && were[i].Pos.Line > 0 {
			findings.About(diag.Subject{}).Errorf(were[i].Pos, were[i].Key, computed, are[i].Text, want)
		}
	}
	return findings
}
