package bump

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/imageref"
	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Use is what uses one version of an image.
type Use struct {
	// From and To are equal if it stays.
	From, To imageref.Image
	// Unpublished means that it stays all the same, as the registry lacks To.
	Unpublished bool
	// Jobs counts those in CUE.
	Jobs       int
	InSettings bool

	inCUE bool
}

// Moves reports whether the use changes.
func (u Use) Moves() bool { return u.From != u.To && !u.Unpublished }

// Plan is what a request does to a fleet.
type Plan struct {
	// Uses are those in CUE, and the ones that move come first.
	Uses []Use
	// Inferred are the new images whose tag is put together from a version and a variant, and that nothing uses yet.
	Inferred []imageref.Image
}

// NewImages returns those that the uses move to.
func (p Plan) NewImages() (images []imageref.Image) {
	for _, use := range p.Uses {
		if use.Moves() && !slices.Contains(images, use.To) {
			images = append(images, use.To)
		}
	}
	return images
}

// NewPlan takes the images that are written in the CUE, since one that no job uses moves too.
func NewPlan(model *fleet.Fleet, written []*tree.Node, r Request) (Plan, error) {
	s := survey{request: r, uses: map[imageref.Image]*Use{}}
	s.addFleet(model, written)
	if s.findings != nil {
		return Plan{}, s.findings
	}
	var moving, staying []Use
	for _, image := range slices.SortedFunc(maps.Keys(s.uses), func(a, b imageref.Image) int { return cmp.Compare(a.String(), b.String()) }) {
		if use := *s.uses[image]; use.Moves() {
			moving = append(moving, use)
		} else {
			staying = append(staying, use)
		}
	}
	all := slices.Concat(moving, staying)
	for _, target := range r.Targets {
		if err := checkTarget(model, target, all); err != nil {
			return Plan{}, err
		}
	}
	var plan Plan
	for _, use := range all {
		target, covered := r.targetOf(use.From)
		isIdle := use.Jobs == 0 && !use.InSettings && use.From == use.To
		if !covered || !use.inCUE || isIdle {
			continue
		}
		plan.Uses = append(plan.Uses, use)
		if use.Moves() && use.To.Tag != target.Tag && s.uses[use.To] == nil && !slices.Contains(plan.Inferred, use.To) {
			plan.Inferred = append(plan.Inferred, use.To)
		}
	}
	return plan, nil
}

// survey gathers the uses of every image.
type survey struct {
	request  Request
	uses     map[imageref.Image]*Use
	findings diag.List
}

func (s *survey) addFleet(model *fleet.Fleet, written []*tree.Node) {
	for _, user := range model.Jobs {
		used := sets.New[*Use]()
		for _, field := range job.Images(user.Written) {
			if use := s.useOf(field); user.YAML == nil {
				s.checkPin(field, diag.Job(user.Name))
				used.Insert(use)
			}
		}
		for use := range used {
			use.Jobs++
			use.inCUE = true
		}
	}
	for _, field := range slices.Concat(model.SettingsImages(), written) {
		// One without a line may be a default, which has no text.
		if field.Pos.Line == 0 {
			continue
		}
		use := s.useOf(field)
		use.inCUE = true
		if paths.Within(field.Pos.File, paths.Prow) && !use.InSettings {
			use.InSettings = true
			s.checkPin(field, diag.Subject{})
		}
	}
}

func (s *survey) useOf(field *tree.Node) *Use {
	image := imageref.Split(field.Text)
	if s.uses[image] == nil {
		next, _ := s.request.next(image)
		s.uses[image] = &Use{From: image, To: next, Unpublished: next != image && s.request.Unpublished.Has(next)}
	}
	return s.uses[image]
}

func (s *survey) checkPin(field *tree.Node, user diag.Subject) {
	if _, pinned := s.request.next(imageref.Split(field.Text)); pinned {
		s.findings.About(user).Errorf(field.Pos, field.Key, "%s is pinned by its digest; bump it first as NAME:TAG@DIGEST, or leave it out with --from", field.Text)
	}
}

// checkTarget refuses one that is likely a slip: it does nothing, and is not done already.
func checkTarget(model *fleet.Fleet, target Target, all []Use) error {
	uses := slices.DeleteFunc(slices.Clone(all), func(use Use) bool { return !target.covers(use.From.Name) })
	if len(uses) == 0 {
		return unused(model, target, all)
	}
	hasEffect := slices.ContainsFunc(uses, func(use Use) bool {
		movesHere := use.Moves() && use.inCUE
		return movesHere || target.isReached(use.From)
	})
	var inUse []string
	for _, use := range uses {
		if use.Unpublished && (!hasEffect || use.To == target.Image) {
			return fmt.Errorf("the registry has no %s; nothing was written", use.To)
		}
		inUse = append(inUse, use.From.Label())
	}
	if hasEffect || slices.ContainsFunc(uses, Use.Moves) {
		return nil
	}
	slices.Sort(inUse)
	return fmt.Errorf("no use of %s fits; jobs have %s; name the one to replace with --from", target.Pattern(), strings.Join(slices.Compact(inUse), ", "))
}

func unused(model *fleet.Fleet, target Target, all []Use) error {
	if controller := imageref.Split(model.ControllerImage).Name; target.covers(controller) {
		return fmt.Errorf("%s is not written out in prow/; set controllerImage there to choose its version", controller)
	}
	if target.IsPrefix {
		return fmt.Errorf("no job or setting uses an image that starts with %s", target.Name)
	}
	names := sets.New[string]()
	for _, use := range all {
		names.Insert(use.From.Name)
	}
	return fmt.Errorf("no job uses the image %s; %s", target.Name, diag.Suggest(target.Name, sets.List(names), "write its name as the jobs do"))
}
