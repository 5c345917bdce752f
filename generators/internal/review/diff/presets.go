package diff

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/review/report"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// presets mostly show in the jobs that they reach. These are for the rest.
type presets struct {
	all []*tree.Node
	// idle has the names of those that reach no job.
	idle map[string]bool
	// forInRepoJobs means that jobs which we cannot list take them too.
	forInRepoJobs bool
}

func presetsOf(loaded *config.Config, jobs []prowjob.Job) (presets, error) {
	p := presets{idle: map[string]bool{}, forInRepoJobs: slices.ContainsFunc(slices.Collect(maps.Values(loaded.InRepoConfig.Enabled)), func(on *bool) bool { return on != nil && *on })}
	for _, preset := range loaded.Presets {
		fields, err := tree.FromGo(preset)
		if err != nil {
			return p, err
		}
		name := strings.Join(slices.Sorted(maps.Keys(preset.Labels)), ",")
		fields.Children = slices.DeleteFunc(fields.Children, func(c *tree.Node) bool { return c.Is(tree.Null) })
		fields.Set(tree.NewString("name", name))
		p.all = append(p.all, fields)
		if !slices.ContainsFunc(jobs, func(j prowjob.Job) bool { return reaches(preset, j.Base()) }) {
			p.idle[name] = true
		}
	}
	return p, nil
}

func reaches(preset config.Preset, job *config.JobBase) bool {
	for label, value := range preset.Labels {
		if has, ok := job.Labels[label]; !ok || has != value {
			return false
		}
	}
	return job.Spec != nil
}

// addPresets takes the same presets from both sides, so that one is no change when a job merely starts or stops using it.
func addPresets(old, next settings, before, after presets) {
	nameOf := func(preset *tree.Node) string { return preset.Get("name").Text }
	idle := maps.Clone(before.idle)
	for _, preset := range after.all {
		delete(idle, nameOf(preset))
	}
	for _, side := range []struct {
		settings
		presets
	}{{old, before}, {next, after}} {
		if side.forInRepoJobs {
			side.settings[piece{area: report.Prow, name: "presets for in-repo jobs"}] = tree.NewMap("", tree.NewList("presets", side.all...))
		}
		if !after.forInRepoJobs {
			unused := slices.DeleteFunc(slices.Clone(side.all), func(preset *tree.Node) bool { return !idle[nameOf(preset)] && !after.idle[nameOf(preset)] })
			slices.SortStableFunc(unused, func(a, b *tree.Node) int { return strings.Compare(nameOf(a), nameOf(b)) })
			side.settings[piece{area: report.Prow, name: "presets that reach no job"}] = tree.NewMap("", tree.NewList("presets", unused...))
		}
	}
}
