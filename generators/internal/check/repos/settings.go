package repos

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/labels"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// checkSettings finds single values that Prow loads and cannot use.
func (c *checker) checkSettings() {
	c.checkQueryLabels()
	c.checkWebhooks()
	c.checkRestrictedLabels()
	c.checkUpdaterRepos()
	if link := c.fleet.Config.Get("status_error_link"); link != nil {
		if _, err := url.Parse(link.Text); err != nil {
			c.add(settingUsable, link.Key, link.Pos, "", fmt.Sprintf("%q is not a URL. The status of a job that cannot start would link nowhere. Correct it.", link.Text))
		}
	}
	for _, reporter := range c.fleet.Config.Get("slack_reporter_configs").Each() {
		for _, state := range reporter.Get("job_states_to_report").Each() {
			if err := job.CheckState(state.Text); err != nil {
				c.add(settingUsable, state.Text, state.Pos, "", "Slack would never hear of it, as "+err.Error())
			}
		}
		for _, kind := range reporter.Get("job_types_to_report").Each() {
			if !slices.Contains(jobTypes, kind.Text) {
				c.add(settingUsable, kind.Text, kind.Pos, "", fmt.Sprintf("Slack would never hear of it, as no job has the type %q; %s", kind.Text, diag.Suggest(kind.Text, jobTypes, "")))
			}
		}
	}
}

var jobTypes = []string{string(prowapi.PresubmitJob), string(prowapi.PostsubmitJob), string(prowapi.PeriodicJob), string(prowapi.BatchJob)}

func (c *checker) checkQueryLabels() {
	for _, query := range c.fleet.Config.Get("tide", "queries").Each() {
		c.checkSomeoneAccepts(query)
		if forbidden := item(query.Get("missingLabels"), labels.NeedsOkToTest); forbidden != nil && item(query.Get("labels"), labels.LGTM) != nil {
			c.add(lgtmSuffices, forbidden.Text, forbidden.Pos, "",
				"Tide requires lgtm and forbids needs-ok-to-test. A pull request that a reviewer has accepted would still wait for /ok-to-test. Stop forbidding that label.")
		}
		for _, label := range slices.Concat(query.Get("labels").Each(), query.Get("missingLabels").Each()) {
			if err := repo.CheckSearchable(label.Text); err != nil {
				c.add(settingUsable, fmt.Sprintf("label %q", label.Text), label.Pos, "", err.Error()+".")
			}
		}
	}
}

// checkSomeoneAccepts finds a query that merges without any person's word.
func (c *checker) checkSomeoneAccepts(query *tree.Node) {
	isGuarded := len(query.Get("labels").Each()) > 0 || query.Get("reviewApprovedRequired").True() || query.Get("author").Value() != "" || query.Get("milestone").Value() != ""
	if targets := slices.Concat(query.Get("orgs").Each(), query.Get("repos").Each()); !isGuarded && len(targets) > 0 {
		c.addGraded(labelRequired, "labels", query.Pos, targets[0].Text, !c.inProw[query.Pos],
			"no label is required. Tide would merge anyone's pull request once its tests pass. Require one, such as lgtm.")
	}
}

func (c *checker) checkWebhooks() {
	hooks := c.fleet.Config.Get("managed_webhooks", "org_repo_config")
	for _, hook := range hooks.Each() {
		if org, _, isRepo := strings.Cut(hook.Key, "/"); isRepo && hooks.Get(org) != nil {
			c.add(settingUsable, "managed_webhooks", hook.Pos, hook.Key, "its org has a managed webhook too. Prow would get each event twice. Remove one.")
		}
	}
}

func (c *checker) checkRestrictedLabels() {
	options := c.fleet.Plugins.Get("label")
	for _, list := range options.Get("restricted_labels").Each() {
		for _, restricted := range list.Each() {
			switch label := restricted.Get("label").Value(); {
			case label == "":
				c.add(settingUsable, "restricted_labels", restricted.Pos, "", "this restricted label has no name. It restricts nothing. Set label.")
			case item(options.Get("additional_labels"), label) != nil:
				c.add(settingUsable, label, restricted.Pos, "", fmt.Sprintf("the label %q is restricted, and also among additional_labels, which are for anyone. Remove one.", label))
			}
		}
	}
}

var orgOrRepo = regexp.MustCompile(`^[^/]+(/[^/]*)?$`)

func (c *checker) checkUpdaterRepos() {
	for _, spec := range c.fleet.Plugins.Get("config_updater", "maps").Each() {
		for _, name := range slices.Concat(spec.Get("allowed_repos").Each(), spec.Get("denied_repos").Each()) {
			if !orgOrRepo.MatchString(name.Text) {
				c.add(settingUsable, fmt.Sprintf("repo %q", name.Text), name.Pos, "", fmt.Sprintf("%q is not an org or a repo. config-updater would match nothing to it. Write ORG or ORG/REPO.", name.Text))
			}
		}
	}
}
