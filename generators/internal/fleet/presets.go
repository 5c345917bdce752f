package fleet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

func (b *builder) addPreset(n *tree.Node, dir string, keys []string) {
	if n.Broken() {
		b.fleet.Partial = true
		return
	}
	order, _ := strconv.Atoi(orDefault(n, job.Form().Preset, "order").Text) // checked against its shape
	b.fleet.Presets = append(b.fleet.Presets, &Preset{Name: n.Key, Pos: n.Pos, Order: order, ProwForm: job.InReadingOrder(job.ExpandPreset(n)), Dir: dir, Keys: keys, Own: n})
}

// orderPresets sorts the presets, and drops any that has a label of an earlier one: Prow refuses that.
func (b *builder) orderPresets() {
	// Those of one YAML file stay as the file has them.
	rank := func(p *Preset) string {
		if p.Keys == nil {
			return p.Pos.File
		}
		return p.Name
	}
	slices.SortStableFunc(b.fleet.Presets, func(p, q *Preset) int { return cmp.Or(cmp.Compare(p.Order, q.Order), cmp.Compare(rank(p), rank(q))) })
	owners := map[[2]string]diag.Pos{}
	repeats := func(name string, at diag.Pos, preset *tree.Node) bool {
		for _, label := range preset.Get("labels").Each() {
			pair := [2]string{label.Key, label.Text}
			if owner, taken := owners[pair]; taken {
				b.findings.About(diag.Subject{Kind: "preset", Name: name}).Errorf(at, "",
					"the preset at %s has the label %s: %q too; presets belong to the whole fleet, so rename one", owner, label.Key, label.Text)
				return true
			}
			owners[pair] = at
		}
		return false
	}
	for _, preset := range b.fleet.Config.Get("presets").Each() {
		if repeats("", preset.Pos, preset) {
			preset.Kind = tree.Invalid
		}
	}
	b.fleet.Presets = slices.DeleteFunc(b.fleet.Presets, func(p *Preset) bool { return repeats(p.Name, p.Pos, p.ProwForm) })
}

// AllPresets returns those in Prow's settings, which are named after their labels, and then those under jobs/.
func (f *Fleet) AllPresets() []*Preset {
	var all []*Preset
	for _, preset := range f.Config.Get("presets").Each() {
		all = append(all, &Preset{Name: cmp.Or(strings.Join(preset.Get("labels").Keys(), ", "), "for every job"), Pos: preset.Pos, ProwForm: preset})
	}
	return append(all, f.Presets...)
}

// PresetsFor returns the presets that a job with the labels takes.
func (f *Fleet) PresetsFor(labels map[string]string) []*Preset {
	return slices.DeleteFunc(f.AllPresets(), func(preset *Preset) bool {
		return slices.ContainsFunc(preset.ProwForm.Get("labels").Each(), func(label *tree.Node) bool {
			value, ok := labels[label.Key]
			return !ok || value != label.Text
		})
	})
}
