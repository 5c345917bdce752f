package main

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/api"
	prometheus "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
	"sigs.k8s.io/yaml"
)

// signal is a series over two hours, by the minute. It is absent where its value is negative.
type signal func(minute int) float64

func steady(value float64) signal { return func(int) float64 { return value } }
func climbing(minute int) float64 { return float64(minute) }
func justAppeared(minute int) float64 {
	if minute < 115 {
		return -1
	}
	return 1
}

// A healthy fleet, which has had trouble in the past.
var quietFleet = map[string]signal{
	`up{container="hook"}`:                                                                steady(1),
	`up{container="prow-controller-manager"}`:                                             steady(1),
	`up{container="horologium"}`:                                                          steady(1),
	`up{container="sinker"}`:                                                              steady(1),
	`up{container="tide"}`:                                                                steady(1),
	`up{container="crier"}`:                                                               steady(1),
	`up{container="deck"}`:                                                                steady(1),
	`up{container="ghproxy"}`:                                                             steady(1),
	`prow_webhook_response_codes{response_code="200"}`:                                    climbing,
	`prow_webhook_response_codes{response_code="403"}`:                                    climbing,
	`prowjobs{state="triggered"}`:                                                         steady(2),
	`prowjob_state_transitions{state="pending"}`:                                          climbing,
	`tidesyncheartbeat{controller="sync"}`:                                                climbing,
	`github_token_usage{ratelimit_resource="core"}`:                                       steady(4000),
	`leader_election_master_status{name="bowsprit-revival"}`:                              steady(1),
	`leader_election_master_status{name="bowsprit-removal"}`:                              steady(1),
	`bowsprit_revival_cluster_up{cluster="a"}`:                                            steady(1),
	`bowsprit_revivals_total{cluster="a"}`:                                                climbing,
	`bowsprit_revival_lost_seconds_total{cluster="a"}`:                                    climbing,
	`bowsprit_revival_missed_total{cluster="a"}`:                                          steady(2),
	`bowsprit_revival_budgets_exhausted_total{cluster="a"}`:                               steady(9),
	`bowsprit_revival_gate_decisions_total{decision="failed-open"}`:                       steady(3),
	`apiserver_admission_webhook_fail_open_count{name="revival.bowsprit.dev"}`:            steady(1),
	`apiserver_admission_webhook_fail_open_count{name="second.revival.bowsprit.dev"}`:     climbing, // As with one replica.
	`bowsprit_policy_stale`:                                                               steady(0),
	`bowsprit_removals{reason="JobsRunning"}`:                                             steady(4),
	`bowsprit_removals_finished_total{phase="Succeeded"}`:                                 climbing,
	`bowsprit_removal_stage_seconds_bucket{le="+Inf"}`:                                    climbing,
	`bowsprit_removal_aws_calls_total{result="ok"}`:                                       climbing,
	`bowsprit_interruption_notices_total{kind="SpotInterruption"}`:                        climbing,
	`kube_pod_labels{namespace="test-pods",pod="p",label_prow_k8s_io_job="unit"}`:         steady(1),
	`kube_pod_container_resource_limits{namespace="test-pods",pod="p",resource="cpu"}`:    steady(4),
	`kube_pod_container_resource_limits{namespace="test-pods",pod="p",resource="memory"}`: steady(8),
	`container_cpu_usage_seconds_total{namespace="test-pods",pod="p",container="test"}`:   climbing,
	`container_memory_working_set_bytes{namespace="test-pods",pod="p",container="test"}`:  steady(5),
}

var troubles = map[string]map[string]signal{
	"ProwProgramDown":                   {`up{container="tide"}`: steady(0)},
	"ProwRefusesWebhooks":               {`prow_webhook_response_codes{response_code="200"}`: steady(9)},
	"ProwJobsNotStarting":               {`prowjob_state_transitions{state="pending"}`: steady(9)},
	"ProwTideStalled":                   {`tidesyncheartbeat{controller="sync"}`: steady(9)},
	"ProwGitHubQuotaLow":                {`github_token_usage{ratelimit_resource="core"}`: steady(20)},
	"BowspritRevivalDown":               {`leader_election_master_status{name="bowsprit-revival"}`: steady(0)},
	"BowspritRevivalClusterUnreachable": {`bowsprit_revival_cluster_up{cluster="b"}`: steady(0)},
	"BowspritWebhookFailingOpen":        {`apiserver_admission_webhook_fail_open_count{name="revival.bowsprit.dev"}`: justAppeared},
	"BowspritRevivalMissed":             {`bowsprit_revival_holds_expired_total{cluster="b"}`: climbing},
	"BowspritRevivalBudgetsExhausted":   {`bowsprit_revival_budgets_exhausted_total{cluster="b"}`: climbing},
	"BowspritPolicyRefused":             {`bowsprit_policy_stale`: steady(1)},
	"BowspritRemovalDown":               {`leader_election_master_status{name="bowsprit-removal"}`: steady(-1)},
	"BowspritRemovalStuck":              {`bowsprit_removals{reason="EvictionBlocked"}`: steady(1)},
	"BowspritRemovalFailed":             {`bowsprit_removals_finished_total{phase="Failed"}`: justAppeared},
	"BowspritAutoScalingFailing":        {`bowsprit_removal_aws_calls_total{result="error"}`: climbing},
	"BowspritNoticesUnread":             {`bowsprit_interruption_errors_total{api="sqs"}`: climbing},
}

// serveSignals returns a function that says whether a query finds anything in them.
func serveSignals(t *testing.T, signals map[string]signal) func(query string) bool {
	s := &simulation{T: t, now: time.Now()}
	for selector, value := range signals {
		name, _, _ := strings.Cut(selector, "{")
		one := series{Labels: map[string]string{"__name__": name}}
		for _, label := range regexp.MustCompile(`(\w+)="([^"]*)"`).FindAllStringSubmatch(selector, -1) {
			one.Labels[label[1]] = label[2]
		}
		for minute := range 120 {
			if value(minute) >= 0 {
				one.Samples = append(one.Samples, [2]float64{float64(s.now.Unix() + int64(minute-120)*60), value(minute)})
			}
		}
		s.series = append(s.series, one)
	}
	client, err := api.NewClient(api.Config{Address: s.prometheus()})
	if err != nil {
		t.Fatal(err)
	}
	return func(query string) bool {
		result, _, _, err := prometheus.NewAPI(client).Query(t.Context(), query, s.now)
		if err != nil {
			t.Fatalf("%s: %v", query, err)
		}
		return len(result.(model.Vector)) > 0
	}
}

func TestEachAlertFiresForItsTroubleAloneAndHasARunbookEntry(t *testing.T) {
	manual, queries := readTree(t, filepath.Join(repositoryRoot, "docs"))["operations.md"], map[string]string{}
	for name, text := range readTree(t, filepath.Join(repositoryRoot, "generated", "monitoring")) {
		var file struct {
			Groups []struct {
				Rules []struct{ Alert, Expr string }
			}
		}
		if err := yaml.Unmarshal([]byte(text), &file); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, group := range file.Groups {
			for _, rule := range group.Rules {
				queries[rule.Alert] = rule.Expr
			}
		}
	}
	if alerts := slices.Sorted(maps.Keys(queries)); !slices.Equal(alerts, slices.Sorted(maps.Keys(troubles))) {
		t.Fatalf("each of these needs a trouble, and no other: %v", alerts)
	}
	for expected, trouble := range troubles {
		signals := maps.Clone(quietFleet)
		maps.Copy(signals, trouble)
		finds := serveSignals(t, signals)
		for alert, query := range queries {
			if fires := finds(query); fires != (alert == expected) {
				t.Errorf("with the trouble for %s, %s fires: %t", expected, alert, fires)
			}
		}
		if !strings.Contains(manual, "\n### "+expected+"\n") {
			t.Errorf("the runbook lacks %s", expected)
		}
	}
}

func TestEachQueryOfTheDashboardFindsData(t *testing.T) {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	if err := json.Unmarshal([]byte(readTree(t, filepath.Join(repositoryRoot, "generated", "monitoring"))["dashboard.json"]), &dashboard); err != nil || len(dashboard.Panels) == 0 {
		t.Fatalf("the dashboard has no panels: %v", err)
	}
	finds := serveSignals(t, quietFleet)
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			if !finds(strings.ReplaceAll(target.Expr, "$job", "unit")) {
				t.Errorf("%s finds nothing", target.Expr)
			}
		}
	}
}
