package release

import (
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// fork returns a job's fields for the release. It changes a whole copy, so that a field it does not know is kept.
func (c *cutter) fork(original *branchJob) *tree.Node {
	fork := original.stated.Clone()
	report := c.findings.About(diag.Job(original.Name))
	c.replace(fork, report)
	if original.Kind != job.Periodic {
		fork.Delete("skip_branches")
		fork.Set(tree.NewList("branches", tree.NewString("", string(c.Branch))))
	}
	name := c.forkName(original)
	for _, key := range []string{"trigger", "rerun_command"} {
		if command := fork.Get(key); command != nil {
			command.Text = strings.ReplaceAll(command.Text, original.Name, name)
		}
	}
	// A context that is the job's name stays so.
	if context := fork.Get("context"); context.Value() == original.Name {
		context.Text = name
	} else if context != nil {
		context.Text = c.withVersion(context.Text, "-", "")
	}
	for _, ref := range fork.Get("extra_refs").Each() {
		if base := ref.Get("base_ref"); c.owns(repoOf(ref)) && c.isTrunk(base.Value()) {
			base.Text = string(c.Branch)
		}
	}
	for _, container := range job.Containers(fork) {
		c.retarget(container, original.isMarked())
	}
	if labels := fork.Get("labels"); labels != nil {
		labels.Delete(splitList(original.annotation(deletionsKey))...)
	}
	if original.Kind == job.Periodic {
		takeNextSchedule(fork, report)
		// Nothing else would tell a later cut or retirement whose it is.
		if original.Home() == "" && original.statedRepo() == "" && len(c.cloned(original)) == 0 {
			fork.Set(tree.NewString("repo", c.Repos[0]))
		}
	}
	c.annotate(fork, original.Kind, name == original.Name)
	for _, key := range []string{"labels", "annotations"} {
		if len(fork.Get(key).Each()) == 0 && len(original.stated.Get(key).Each()) > 0 {
			fork.Delete(key)
		}
	}
	return fork
}

// withVersion puts the version in place of a trunk's name, where that is a word between before and after.
func (c *cutter) withVersion(text, before, after string) string {
	for _, trunk := range c.trunks {
		text = word(before+trunk+after).ReplaceAllLiteralString(text, before+c.Branch.version()+after)
	}
	return text
}

// retarget leaves the image of an unmarked job, whose variants may follow another project's releases.
func (c *cutter) retarget(container *tree.Node, marked bool) {
	if image := container.Get("image"); marked && image != nil {
		for _, trunk := range c.trunks {
			if rest, found := strings.CutSuffix(image.Text, "-"+trunk); found && strings.LastIndex(rest, ":") > strings.LastIndex(rest, "/") {
				image.Text = rest + "-" + c.Branch.version()
			}
		}
	}
	for name, value := range variables(container) {
		if strings.Contains(strings.ToUpper(*name), "BRANCH") && c.isTrunk(*value) {
			*value = string(c.Branch)
		}
	}
}

// strayDashboard is where the Kubernetes project wants a release's jobs that are on none of its dashboards.
const strayDashboard = "sig-release-job-config-errors"

func (c *cutter) annotate(fork *tree.Node, kind job.Kind, keepsName bool) {
	annotations := fork.Get("annotations")
	if annotations == nil {
		return
	}
	annotations.Children = slices.DeleteFunc(annotations.Children, func(n *tree.Node) bool {
		switch n.Key {
		case markKey, replacementsKey, deletionsKey:
			return true
		case intervalsKey, cronsKey:
			return n.Text == ""
		}
		// TestGrid knows a job by its name, so the original's tab has the fork's runs too.
		return keepsName && strings.HasPrefix(n.Key, "testgrid-")
	})
	if tab := annotations.Get(tabKey); tab != nil {
		// Two tabs of one dashboard cannot share a name.
		if versioned := c.withVersion(tab.Text, "", ""); versioned != tab.Text {
			tab.Text = versioned
		} else {
			tab.Text += "-" + c.Branch.version()
		}
	}
	if dashboards := annotations.Get(dashboardsKey); dashboards != nil {
		dashboards.Text = c.withVersion(c.withVersion(dashboards.Text, "", "-blocking"), "", "-informing")
	}
	dashboards := annotations.Get(dashboardsKey).Value()
	isListed := strings.Contains(dashboards, "sig-release-"+c.Branch.version()) || hasWord(dashboards, strayDashboard)
	if kind != job.Presubmit && !isListed && c.usesStrayDashboard() {
		annotations.Set(tree.NewString(dashboardsKey, strings.TrimPrefix(dashboards+", "+strayDashboard, ", ")))
	}
}

func (c *cutter) usesStrayDashboard() bool {
	for j := range c.earlier {
		if strings.Contains(j.annotation(dashboardsKey), strayDashboard) {
			return true
		}
	}
	return false
}

// splitList splits at a comma and a space, since a cron line or an argument can hold a bare comma.
func splitList(text string) []string {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil
	}
	return strings.Split(text, ", ")
}
