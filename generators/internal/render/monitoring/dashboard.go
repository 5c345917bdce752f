package monitoring

import (
	"fmt"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/controllers"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
)

// The parts of Grafana's dashboard model that we write.
type (
	dashboard struct {
		Description   string                `json:"description"`
		UID           string                `json:"uid"`
		Title         string                `json:"title"`
		SchemaVersion int                   `json:"schemaVersion"`
		Templating    map[string][]variable `json:"templating"`
		Panels        []panel               `json:"panels"`
	}
	variable struct {
		Name       string      `json:"name"`
		Type       string      `json:"type"`
		Query      string      `json:"query"`
		Datasource *datasource `json:"datasource,omitempty"`
		Refresh    int         `json:"refresh"`
	}
	datasource struct {
		Type string `json:"type"`
		UID  string `json:"uid"`
	}
	panel struct {
		ID          int                          `json:"id"`
		Type        string                       `json:"type"`
		Title       string                       `json:"title"`
		Datasource  *datasource                  `json:"datasource"`
		GridPos     map[string]int               `json:"gridPos"`
		FieldConfig map[string]map[string]string `json:"fieldConfig"`
		Targets     []target                     `json:"targets"`
	}
	target struct {
		RefID  string `json:"refId"`
		Expr   string `json:"expr"`
		Legend string `json:"legendFormat"`
	}
)

// onTimeChange makes Grafana list a variable's values again for another time range.
const onTimeChange = 2

func dashboardFile(model *fleet.Fleet) encode.File {
	source := &datasource{"prometheus", "${datasource}"}
	pods := fmt.Sprintf("namespace=%q", model.PodNamespace())
	board := dashboard{
		Description: output.DescriptionMark + ". Do not edit.", UID: "bowsprit", Title: "Bowsprit", SchemaVersion: 39,
		Templating: map[string][]variable{"list": {
			{Name: "datasource", Type: "datasource", Query: "prometheus", Refresh: 1},
			{Name: "job", Type: "query", Query: "label_values(kube_pod_labels{" + pods + "}, label_prow_k8s_io_job)", Datasource: source, Refresh: onTimeChange},
		}},
	}
	add := func(title, unit string, targets ...target) {
		for i := range targets {
			targets[i].RefID = string(rune('A' + i))
		}
		n := len(board.Panels)
		board.Panels = append(board.Panels, panel{n + 1, "timeseries", title, source,
			map[string]int{"x": n % 2 * 12, "y": n / 2 * 8, "w": 12, "h": 8}, map[string]map[string]string{"defaults": {"unit": unit}}, targets})
	}
	hourly := func(by, selector, legend string) target {
		return target{Expr: fmt.Sprintf("sum by (%s) (increase(%s[1h]))", by, selector), Legend: legend}
	}
	ofJob := func(query, legend string) target {
		return target{Legend: "{{pod}} {{container}} " + legend,
			Expr: fmt.Sprintf(`max by (pod, container) (%s) and on (pod) kube_pod_labels{%s, label_prow_k8s_io_job="$job"}`, query, pods)}
	}
	limit := func(resource string) target {
		return ofJob(fmt.Sprintf("kube_pod_container_resource_limits{%s, resource=%q}", pods, resource), "limit")
	}
	containers := "{" + pods + `, container!="", container!="POD"}`

	add("Revivals in the last hour", "short", hourly("cluster, cause", "bowsprit_revivals_total", "{{cluster}} {{cause}}"))
	add("Job time lost in the last hour", "s", hourly("cluster", "bowsprit_revival_lost_seconds_total", "{{cluster}}"))
	add("Lost jobs not revived in the last hour", "short",
		hourly("cluster", "bowsprit_revival_budgets_exhausted_total", "{{cluster}} budget exhausted"), hourly("cluster", "bowsprit_revival_missed_total", "{{cluster}} missed"))
	add("The webhook failing open in the last hour", "short",
		hourly("name", controllers.FirstDoor.FailedOpen(), "first Service not reached"), hourly("name", controllers.SecondDoor.FailedOpen(), "second Service not reached"),
		hourly("cluster", `bowsprit_revival_gate_decisions_total{decision="failed-open"}`, "{{cluster}} not judged"))
	add("Removals, by what they wait for", "short", target{Expr: "sum by (group, phase, reason) (bowsprit_removals)", Legend: "{{group}} {{phase}} {{reason}}"})
	add("Removals ended in the last hour", "short", hourly("source, phase", "bowsprit_removals_finished_total", "{{source}} {{phase}}"))
	add("Wait for each stage, 90th percentile", "s", target{
		Expr: "histogram_quantile(0.9, sum by (condition, le) (rate(bowsprit_removal_stage_seconds_bucket[6h])))", Legend: "{{condition}}"})
	add("Notices from AWS in the last hour", "short", hourly("kind, outcome", "bowsprit_interruption_notices_total", "{{kind}} {{outcome}}"))
	add("CPU of $job", "short", ofJob("rate(container_cpu_usage_seconds_total"+containers+"[3m])", "used"), limit("cpu"))
	add("Memory of $job", "bytes", ofJob("container_memory_working_set_bytes"+containers, "used"), limit("memory"))

	return encode.JSON(folder+"/dashboard.json", board)
}
