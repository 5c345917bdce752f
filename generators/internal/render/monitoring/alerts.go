package monitoring

import (
	"fmt"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/controllers"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

const runbook = "https://github.com/bowsprit-ci/bowsprit/blob/main/docs/operations.md#"

type alert struct{ name, severity, wait, query, summary string }

// grew also catches a counter's first event, where the series starts with it and increase misses it.
func grew(selector string) string {
	return fmt.Sprintf("increase(%[1]s[15m]) > 0 or (%[1]s > 0 unless last_over_time(%[1]s[1h] offset 15m))", selector)
}

func leaderless(controller string) string {
	return fmt.Sprintf("absent(leader_election_master_status{name=%q} == 1)", controller)
}

var policyRefused = alert{"BowspritPolicyRefused", "warning", "", "bowsprit_policy_stale == 1", "A controller could not read its new policy, and keeps the old one."}

var revivalAlerts = []alert{
	{"BowspritRevivalDown", "critical", "5m", leaderless(names.Revival), "No revival controller leads, so a job that loses its node turns red."},
	{"BowspritRevivalClusterUnreachable", "critical", "5m", "max by (cluster) (bowsprit_revival_cluster_up) == 0", "Jobs on {{ $labels.cluster }} are not being revived."},
	{"BowspritWebhookFailingOpen", "warning", "",
		"(" + grew(controllers.FirstDoor.FailedOpen()) + ") and on () (" + grew(controllers.SecondDoor.FailedOpen()) + `) or increase(bowsprit_revival_gate_decisions_total{decision="failed-open"}[15m]) > 0`,
		"Plank may have ended a job without the revival controller's answer."},
	{"BowspritRevivalMissed", "warning", "", "sum by (cluster) (increase(bowsprit_revival_missed_total[15m])) > 0 or sum by (cluster) (increase(bowsprit_revival_holds_expired_total[15m])) > 0",
		"A job on {{ $labels.cluster }} turned red although a revival was due."},
	{"BowspritRevivalBudgetsExhausted", "warning", "", "sum by (cluster, cause) (increase(bowsprit_revival_budgets_exhausted_total[1h])) >= 5",
		"Jobs on {{ $labels.cluster }} keep losing their pods: {{ $labels.cause }}."},
	policyRefused,
}

var removalAlerts = []alert{
	{"BowspritRemovalDown", "critical", "5m", leaderless(names.Removal), "No removal controller leads, so requests and spot warnings are not acted on."},
	{"BowspritRemovalStuck", "warning", "30m", `sum by (cluster, group, phase, reason) (bowsprit_removals{reason!~"Queued|OutsideWindow|JobsRunning|Suspended"}) > 0`,
		"Removals in {{ $labels.group }} have waited in {{ $labels.phase }} for half an hour: {{ $labels.reason }}."},
	{"BowspritRemovalFailed", "warning", "", grew(`bowsprit_removals_finished_total{phase="Failed"}`), "A removal in {{ $labels.group }} failed: {{ $labels.reason }}."},
	{"BowspritAutoScalingFailing", "warning", "15m", `sum by (cluster, action) (increase(bowsprit_removal_aws_calls_total{result="error"}[10m])) > 0`, "The call {{ $labels.action }} to AWS keeps failing."},
	{"BowspritNoticesUnread", "warning", "10m", "sum by (cluster, api) (increase(bowsprit_interruption_errors_total[5m])) > 0", "Spot warnings are not acted on: calls to {{ $labels.api }} keep failing."},
	policyRefused,
}

var prowSymptoms = []alert{
	{"ProwRefusesWebhooks", "warning", "15m", `sum(rate(prow_webhook_response_codes{response_code=~"4..|5.."}[15m])) > 0 unless sum(rate(prow_webhook_response_codes{response_code="200"}[15m])) > 0`,
		"Hook refuses every event, so no job starts for a pull request."},
	{"ProwJobsNotStarting", "critical", "15m", `sum(min_over_time(prowjobs{state="triggered"}[15m])) > 0 unless sum(increase(prowjob_state_transitions{state="pending"}[15m])) > 0`,
		"Jobs wait to be started, and Plank starts none."},
	{"ProwTideStalled", "warning", "15m", `sum(increase(tidesyncheartbeat{controller="sync"}[15m])) == 0`, "Tide has stopped going through the pull requests, so none merges."},
	{"ProwGitHubQuotaLow", "warning", "5m", `min(github_token_usage{ratelimit_resource="core"}) < 500`, "Prow has nearly used up this hour's calls to GitHub."},
}

// prowAlerts go by the container's name, which the Prometheus operator puts on each series.
func prowAlerts(model *fleet.Fleet) []alert {
	var missing []string
	for _, program := range []string{"hook", "prow-controller-manager", "horologium", "sinker", "tide", "crier", "deck", "ghproxy"} {
		if model.Installation.Components[program].Replicas > 0 {
			missing = append(missing, fmt.Sprintf("absent(up{container=%q} == 1)", program))
		}
	}
	if missing == nil {
		return prowSymptoms
	}
	return append([]alert{{"ProwProgramDown", "critical", "10m", strings.Join(missing, " or "), "No replica of {{ $labels.container }} answers."}}, prowSymptoms...)
}

type rule struct {
	Alert       string            `json:"alert"`
	Expr        string            `json:"expr"`
	For         string            `json:"for,omitempty"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

type group struct {
	Name  string `json:"name"`
	Rules []rule `json:"rules"`
}

type rules struct {
	Groups []group `json:"groups"`
}

func groupOf(subject string, alerts []alert) group {
	g := group{Name: "bowsprit-" + subject}
	for _, a := range alerts {
		g.Rules = append(g.Rules, rule{a.name, a.query, a.wait,
			map[string]string{"severity": a.severity}, map[string]string{"summary": a.summary, "runbook_url": runbook + strings.ToLower(a.name)}})
	}
	return g
}

func ruleFile(subject string, alerts []alert) encode.File {
	return encode.YAML(folder+"/"+subject+"-alerts.yaml", encode.Header(paths.Clusters+"/"), encode.FromGo(rules{[]group{groupOf(subject, alerts)}}))
}
