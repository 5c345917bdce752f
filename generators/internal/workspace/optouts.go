package workspace

import (
	"maps"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/prowloader"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

// idleOptOuts warns of each revival rule that matches no job, since the job that it was meant for is then revived.
func idleOptOuts(built *Built) (findings diag.List, err error) {
	model := built.Fleet
	if model.Revival == nil || model.HasUnseenJobs() {
		return nil, nil
	}
	idle := maps.Clone(model.Revival.Config.OptOut)
	for _, job := range model.Jobs {
		if len(idle) == 0 {
			break
		}
		final, err := prowloader.AsProwRunsIt(built.Prow, job)
		if err != nil {
			return nil, err
		}
		run := final.Run()
		maps.DeleteFunc(idle, func(_ string, rule revivalpolicy.Rule) bool {
			return rule.Matches(revivalpolicy.Job{Labels: run.Labels, Spec: &run.Spec}, model.Cluster(run.ClusterAlias()).Trusted)
		})
	}
	for name := range idle {
		findings.About(diag.Subject{}).ByRule(fleet.SettingApplies).Warnf(model.Revival.OptOut.Get(name).Pos, "revival.optOut."+name, "no job meets all of this rule's conditions")
	}
	return findings, nil
}
