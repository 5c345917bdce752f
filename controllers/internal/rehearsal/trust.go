package rehearsal

import (
	"cmp"
	"errors"
	"strings"

	"sigs.k8s.io/prow/pkg/github"
	"sigs.k8s.io/prow/pkg/plugins"
	"sigs.k8s.io/prow/pkg/plugins/trigger"
	"sigs.k8s.io/yaml"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/rehearsal/decide"
	"github.com/bowsprit-ci/bowsprit/internal/rehearsable"
)

// isTrusted is the trigger plugin's own test, with the base's settings for it.
func (v *visit) isTrusted(pull *github.PullRequest) (bool, error) {
	var settings plugins.Configuration
	text, err := v.Commits.Generated(v.base, "prow/plugins.yaml")
	if err := errors.Join(err, yaml.Unmarshal(text, &settings)); err != nil {
		return false, err
	}
	org, repo := pull.Base.Repo.Owner.Login, pull.Base.Repo.Name
	_, trusted, err := trigger.TrustedPullRequest(v.GitHub, settings.TriggerFor(org, repo), pull.User.Login, org, repo, pull.Number, nil)
	return trusted, err
}

func (v *visit) needTrust(pull *github.PullRequest) error {
	if trusted, err := v.isTrusted(pull); err != nil || trusted {
		return err
	}
	return decide.Refuse("%s#%d is not trusted; a member can comment /ok-to-test there", pull.Base.Repo.FullName, pull.Number)
}

// approver answers no once a call has failed, and keeps the error.
type approver struct {
	*visit
	login  string
	byFile map[string]bool
	err    error
}

// approves goes by where the base has the job, so moving it to a folder of one's own gains nothing.
func (a *approver) approves(c rehearsable.Candidate) bool {
	file := cmp.Or(c.Before, c.After).Base().SourcePath
	if a.byFile == nil {
		a.byFile = map[string]bool{}
	}
	if _, known := a.byFile[file]; !known && a.err == nil {
		a.byFile[file], a.err = a.approvesFile(file)
	}
	return a.byFile[file]
}

func (a *approver) approvesFile(file string) (bool, error) {
	approvers, err := a.Commits.Approvers(a.base, file, a.policy.Owners)
	if err != nil || approvers.Has(github.NormLogin(a.login)) {
		return err == nil, err
	}
	for handle := range approvers {
		if org, team, isTeam := strings.Cut(handle, "/"); isTeam && strings.EqualFold(org, a.org) {
			if has, err := a.GitHub.TeamBySlugHasMember(a.org, team, a.login); err != nil || has {
				return err == nil, err
			}
		}
	}
	return false, nil
}
