package repos

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// checkServed finds settings that Prow accepts, and that the installation cannot act on.
func (c *checker) checkServed() {
	f := c.fleet
	if f.Installation == nil || f.Service() == nil {
		return
	}
	for _, feature := range slices.Sorted(maps.Keys(f.Wanted)) {
		if !f.Serves(feature) {
			c.add(settingServed, string(feature), f.Wanted[feature].Pos, "", fmt.Sprintf(
				"this calls for %s, which is not set up in a workspace of format %d. It would have no effect. Run `bowsprit upgrade`, unless you have set it up yourself.", feature, f.Format))
		}
	}
	for _, tracker := range []string{"bugzilla", "jira"} {
		if on := f.PluginListing(tracker); on != nil && !f.Installation.HasFlag("hook", "--"+tracker+"-endpoint") {
			c.add(settingServed, tracker, on.Pos, "", fmt.Sprintf(
				"the %s plugin is on, and has no endpoint. Hook would exit at its start. Add --%[1]s-endpoint to installation.components.hook.args, or turn the plugin off.", tracker))
		}
	}
	for _, plugin := range f.ExternalPlugins() {
		name := plugin.Get("name")
		if _, isOurs := f.Installation.Components[name.Value()]; name != nil && !isOurs && fleet.AtDefaultEndpoint(plugin) && !f.Service().Customized {
			c.add(settingServed, name.Text, name.Pos, "", fmt.Sprintf(
				"nothing deploys the external plugin %s. Hook's calls to it would fail. Add it in clusters/%s/, or give its endpoint.", name.Text, f.Service().Name))
		}
	}
	if own := f.JobField("reporter_config", "slack"); own != nil && f.Config.Get("slack_reporter_configs") == nil {
		c.report(diag.Finding{Severity: diag.Warning, Pos: own.Pos, Rule: settingServed,
			Message: "a job names a Slack channel, and Prow has no slack_reporter_configs. Slack would hear nothing. Add them under config in prow/."}, "reporter_config", true)
	}
	c.checkDeliveryUnprotected()
	c.checkBuckets()
	for _, cluster := range f.Rendered() {
		c.checkJobRole(cluster)
	}
}

func (c *checker) checkBuckets() {
	f := c.fleet
	var inS3 *tree.Node
	f.Config.Get("plank").Walk(func(n *tree.Node) {
		switch {
		case n.Key != "bucket" || n.Text == "":
		case strings.HasPrefix(n.Text, "s3://"):
			inS3 = cmp.Or(inS3, n)
		case !strings.Contains(n.Text, "://"):
			c.add(settingServed, "bucket "+n.Text, n.Pos, "", fmt.Sprintf(`a bucket with no scheme is in Google's storage. Jobs would not upload their logs to S3. Write "s3://%s", or "gs://%[1]s" if you mean that.`, n.Text))
		}
	})
	if inS3 == nil {
		return
	}
	if dashboards := f.JobField("annotations", "testgrid-dashboards"); dashboards != nil {
		c.report(diag.Finding{Severity: diag.Warning, Pos: dashboards.Pos, Rule: settingServed,
			Message: "jobs name TestGrid dashboards, and TestGrid cannot read S3. The dashboards would stay empty. Copy the logs to Google's storage and excuse this, or remove them."}, "testgrid", true)
	}
	hasOwnRegion := false
	f.Config.Get("plank").Walk(func(n *tree.Node) { hasOwnRegion = hasOwnRegion || n.Key == "s3_credentials_secret" })
	for _, cluster := range f.Rendered() {
		if home := f.Service().Region; cluster.Autoscaled() && cluster.Region != home && !hasOwnRegion {
			c.add(settingServed, "region of "+cluster.Name, cluster.Pos, "", fmt.Sprintf(
				"the bucket is in %s, and the pods of %s look for it in %s. Their logs would not be uploaded. Give its decoration an s3_credentials_secret that names the region.", home, cluster.Name, cluster.Region))
		}
	}
}

func (c *checker) checkJobRole(cluster *fleet.Cluster) {
	f := c.fleet
	jobs := f.JobsWithTheRole(cluster)
	const annotate = `Give the jobs the annotation "` + fleet.SkipContainers + `": "test"`
	if len(jobs) > 0 && f.WantsRoleKeptFromTests(cluster) {
		c.add(settingServed, "role on "+cluster.Name, cluster.Pos, "", fmt.Sprintf(
			"only Kubernetes 1.36 and later can keep the role for logs from a job's own containers. On %s, the tests of %s could write to the bucket. %s, or set jobRoleInTests: true.",
			cluster.Name, diag.Count(len(jobs), "job"), annotate))
		return
	}
	const variable = "AWS_SHARED_CREDENTIALS_FILE"
	namesFile := func(n *tree.Node) (found bool) {
		n.Walk(func(n *tree.Node) { found = found || n.Key == variable || n.Text == variable })
		return found
	}
	byPreset := slices.ContainsFunc(f.Presets, func(preset *fleet.Preset) bool { return namesFile(preset.ProwForm) })
	byJob := slices.ContainsFunc(jobs, func(job *fleet.Job) bool { return namesFile(job.Fields.Get("env")) })
	if len(jobs) > 0 && cluster.JobIdentity().ByIRSA && (byPreset || byJob) {
		c.add(settingServed, "credentials on "+cluster.Name, cluster.Pos, "", fmt.Sprintf(
			"jobs on %s get the role for logs, which AWS's tools prefer to %s. Those that set it would sign in as the wrong one. %s, or set jobRoleInTests: false.", cluster.Name, variable, annotate))
	}
}
