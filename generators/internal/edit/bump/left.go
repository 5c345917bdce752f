package bump

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/imageref"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

var imageLike = regexp.MustCompile(`\w[\w./:@-]*\w`)

// Mentions warns of an old image in CUE where it is not a container's, as in a script. Only its author knows if it should follow.
func Mentions(model *fleet.Fleet, r Request) (warnings diag.List) {
	r.eachMention(model, func(subject diag.Subject, at diag.Pos, image string, isField bool) {
		if !isField && isCUE(at) && r.Replace(image) != image {
			warnings.About(subject).Warnf(at, "", "this mentions %s, and is left as it is", image)
		}
	})
	return warnings
}

// YAMLFiles returns those that have an old image anywhere in a job or preset.
func YAMLFiles(model *fleet.Fleet, r Request) []string {
	files := sets.New[string]()
	r.eachMention(model, func(_ diag.Subject, at diag.Pos, image string, _ bool) {
		if _, pinned := r.next(imageref.Split(image)); !isCUE(at) && (pinned || r.Replace(image) != image) {
			files.Insert(at.File)
		}
	})
	return sets.List(files)
}

func isCUE(at diag.Pos) bool { return at.File == "" || path.Ext(at.File) == ".cue" }

// eachMention visits the words in jobs and presets that a target covers.
func (r Request) eachMention(model *fleet.Fleet, visit func(subject diag.Subject, at diag.Pos, image string, isField bool)) {
	look := func(subject diag.Subject, fields *tree.Node) {
		images := job.Images(fields)
		fields.Walk(func(n *tree.Node) {
			if !slices.ContainsFunc(r.Targets, func(t Target) bool { return strings.Contains(n.Text, t.Name) }) {
				return
			}
			for _, word := range imageLike.FindAllString(n.Text, -1) {
				visit(subject, n.Pos, word, slices.Contains(images, n))
			}
		})
	}
	for _, j := range model.Jobs {
		look(diag.Job(j.Name), j.Written)
	}
	for _, preset := range model.AllPresets() {
		look(diag.Subject{Kind: "preset", Name: preset.Name}, preset.ProwForm)
	}
}

// LeavesProw reports whether the request would move Prow's own components, whose version is a setting and no image.
func LeavesProw(model *fleet.Fleet, r Request) bool {
	if model.Installation == nil {
		return false
	}
	hook := model.Installation.ImageRepository + "/hook:" + model.Installation.Version
	return r.Replace(hook) != hook
}
