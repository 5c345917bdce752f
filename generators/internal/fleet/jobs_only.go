package fleet

import (
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// JobsOnly is the setting of a workspace that gives jobs to a Prow which is configured elsewhere.
type JobsOnly struct {
	// OtherJobs are folders of job YAML that Prow loads too.
	OtherJobs *tree.Node
}

// addJobsOnly puts the presets of other teams' files into the settings, which are checked and not rendered.
func (b *builder) addJobsOnly(pkg *tree.Node, others []*yamlsource.File) {
	written := pkg.Get("jobsOnly")
	if !written.Is(tree.Map) {
		return
	}
	b.fleet.JobsOnly = &JobsOnly{OtherJobs: written.Get("otherJobs")}
	report := b.findings.About(diag.Subject{})
	for _, key := range []string{"delivery", "installation", "revival", "aws", "externalSecrets", "monitoring"} {
		if section := pkg.Get(key); section.Is(tree.Map) {
			report.Errorf(section.Pos, key, "with jobsOnly nothing is rendered for this; remove one of the two")
		}
	}
	for _, cluster := range b.fleet.Clusters {
		if cluster.Role != RoleExternal {
			b.findings.About(diag.Subject{Kind: "cluster", Name: cluster.Name}).Errorf(cluster.Pos, "role", "with jobsOnly nothing is rendered for a cluster; make it %q, or remove it", RoleExternal)
		}
	}

	presets := tree.NewList("presets", b.fleet.Config.Get("presets").Each()...)
	for _, other := range others {
		file := readYAMLFile(other)
		b.findings = append(b.findings, file.findings.WithoutWarnings()...)
		for _, preset := range file.Presets {
			presets.Children = append(presets.Children, job.ExpandPreset(preset.Fields))
		}
	}
	b.fleet.Config = b.fleet.Config.Without()
	b.fleet.Config.Set(presets)
}

// warnOfUnrendered takes the fields of one level under jobs/.
func (b *builder) warnOfUnrendered(level *tree.Node, report diag.Reporter) {
	if b.fleet.JobsOnly == nil {
		return
	}
	for _, key := range []string{repo.Plugins, repo.Tide, repo.Protection} {
		if section := level.Get(key); section.Is(tree.Map) {
			report.ByRule(SettingApplies).Warnf(section.Pos, key, "with jobsOnly this does not reach Prow; move it to your Prow's own settings")
		}
	}
}
