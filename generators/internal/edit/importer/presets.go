package importer

import (
	"cmp"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Numbering presets in steps leaves room for those that the source puts between them later.
const presetStep = 10

// orderPresets numbers the presets, because their order is the order of every job's env. A plain import puts new
// ones last. An update keeps the numbers that are in the source's order, and changes the others.
func (im *importer) orderPresets() {
	present, highest := map[*sourceItem]int{}, 0
	orderOfFile := map[string]int{}
	for _, p := range im.model.Presets {
		highest, orderOfFile[p.Pos.File] = max(highest, p.Order), p.Order
	}
	for _, m := range im.matches {
		if m.ours != nil && m.ours.preset != nil {
			present[m.theirs] = m.ours.preset.Order
		}
	}
	// slot is a preset in CUE, or a YAML file, all of whose presets share a number.
	type slot struct {
		order     *int
		was       int
		isPresent bool
		size      int
	}
	var slots []slot
	for _, s := range im.sources {
		switch {
		case len(s.Presets) == 0:
		case s.copy != nil:
			was, isPresent := orderOfFile[s.copy.to]
			slots = append(slots, slot{&s.copy.presetOrder, was, isPresent, len(s.Presets)})
		case s.inPlace:
			for i, theirs := range s.items[:len(s.Presets)] {
				theirs.order = orderOfFile[s.key] + i
			}
		default:
			for _, theirs := range s.items[:len(s.Presets)] {
				was, isPresent := present[theirs]
				slots = append(slots, slot{&theirs.order, was, isPresent, 1})
			}
		}
	}
	last := math.MinInt32
	for i, s := range slots {
		isBeforeKept := slices.ContainsFunc(slots[i:], func(later slot) bool { return later.isPresent })
		switch {
		case s.isPresent && (!im.Update || s.was > last):
			*s.order = s.was
		case im.Update && isBeforeKept:
			*s.order = max(last, 0) + 1
		default:
			*s.order = (max(highest, last)/presetStep + 1) * presetStep
		}
		last = *s.order + s.size - 1
	}
}

// presetsOfSource returns the presets that the source's jobs are to be judged with: its own, in its own
// order, among those that the workspace has from elsewhere.
func (im *importer) presetsOfSource(inSettings []config.Preset) ([]config.Preset, error) {
	type placed struct {
		order  int
		preset *config.Preset
	}
	var all []placed
	isReplaced, replacedFiles := map[*fleet.Preset]bool{}, map[string]bool{}
	for _, m := range im.matches {
		if m.known().isPreset() {
			im.presetsDiffer = im.presetsDiffer || m.theirs == nil && m.want != nil || m.theirs != nil && !job.Same(m.want, m.theirs.fields)
			if m.ours != nil {
				isReplaced[m.ours.preset] = true
			}
		}
	}
	for _, c := range im.copies {
		replacedFiles[c.to] = true
		im.presetsDiffer = im.presetsDiffer || !c.inStep && !c.isOwners()
	}
	var theirs []config.Preset
	last := math.MinInt32
	for _, s := range im.sources {
		replacedFiles[s.key] = s.inPlace
		for _, item := range s.items[:len(s.Presets)] {
			report, order := im.findings.About(item.subject()), item.order
			if s.copy != nil {
				order = s.copy.presetOrder
			}
			if slices.ContainsFunc(slices.Concat(inSettings, theirs), func(earlier config.Preset) bool { return shareALabel(earlier, item.preset.Preset) }) {
				report.Errorf(item.fields.Pos, "", "an earlier preset has the same label, and Prow refuses that; remove one")
			}
			if order < last && !s.inPlace {
				im.presetsDiffer = true
				report.Warnf(item.fields.Pos, "", "in the workspace this comes before a preset that it follows here; `bowsprit import --update` puts them in order")
			}
			theirs, all, last = append(theirs, item.preset.Preset), append(all, placed{order: order}), order
		}
	}
	for _, p := range im.model.Presets {
		if isReplaced[p] || replacedFiles[p.Pos.File] {
			continue
		}
		other := placed{p.Order, &config.Preset{}}
		if err := p.ProwForm.Decode(other.preset); err != nil {
			return nil, err
		}
		all = append(all, other)
		im.warnOfLateVariables(other.preset, other.order)
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Compare(a.order, b.order) })
	presets := slices.Clone(inSettings)
	for _, p := range all {
		if p.preset == nil {
			p.preset, theirs = &theirs[0], theirs[1:]
		}
		presets = append(presets, *p.preset)
	}
	return presets, nil
}

func shareALabel(a, b config.Preset) bool {
	for label, value := range a.Labels {
		if theirs, ok := b.Labels[label]; ok && theirs == value {
			return true
		}
	}
	return false
}

// warnOfLateVariables finds a new preset that belongs before one of the workspace's.
func (im *importer) warnOfLateVariables(earlier *config.Preset, order int) {
	for _, s := range im.sources {
		for _, item := range s.items[:len(s.Presets)] {
			for _, variable := range item.preset.Env {
				uses := func(other corev1.EnvVar) bool { return strings.Contains(other.Value, "$("+variable.Name+")") }
				if item.order > order && slices.ContainsFunc(earlier.Env, uses) {
					im.findings.About(item.subject()).Warnf(item.fields.Pos, "", "a preset imported earlier uses $(%s), which this one sets too late; give this one a lower order", variable.Name)
				}
			}
		}
	}
}

// presetFields returns a preset as its CUE has it, under a key.
func presetFields(m *match, key string) *tree.Node {
	fields := m.want.Without().As(key)
	fields.Set(tree.NewInt("order", m.theirs.order))
	fields.Set(m.theirs.preset.Fields.Get("labels"))
	if suggested := m.theirs.preset.Fields.Key; key != suggested && fields.Get("labels") == nil {
		fields.Set(tree.NewMap("labels", tree.NewString(suggested, "true")))
	}
	return fields
}
