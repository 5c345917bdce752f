package rules

import (
	"cmp"
	"fmt"
	"maps"
	"net/mail"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

const (
	dashboardsKey = "testgrid-dashboards"
	tabKey        = "testgrid-tab-name"
	groupKey      = "testgrid-create-test-group"
)

// valueType is what an annotation must hold.
type valueType struct {
	want    string
	accepts func(string) bool
}

var (
	anyText     = valueType{"text", func(string) bool { return true }}
	wholeNumber = valueType{"a whole number", func(text string) bool {
		n, err := strconv.ParseInt(text, 10, 32)
		return err == nil && n >= 0
	}}
	truth = valueType{`"true" or "false"`, func(text string) bool { return text == "true" || text == "false" }}
)

// testGridAnnotations are those that TestGrid's configurator reads from a job.
var testGridAnnotations = map[string]valueType{
	dashboardsKey: {"names with commas between them", func(text string) bool { return !slices.Contains(items(text), "") }},
	tabKey:        {"a name", func(text string) bool { return normalized(text) != "" }},
	groupKey:      truth,
	"testgrid-alert-email": {"addresses with commas between them", func(text string) bool {
		_, err := mail.ParseAddressList(text)
		return err == nil || text == ""
	}},
	"testgrid-alert-stale-results-hours": wholeNumber,
	"testgrid-base-options":              anyText,
	"testgrid-days-of-results":           wholeNumber,
	"testgrid-disable-prowjob-analysis":  truth,
	"testgrid-in-cell-metric":            anyText,
	"testgrid-num-columns-recent":        wholeNumber,
	"testgrid-num-failures-to-alert":     wholeNumber,
}

func items(list string) []string {
	items := strings.Split(list, ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}

// TestGrid compares names by their letters and digits, in any case.
func normalized(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func testGridAnnotation(j *Job) (found []Violation) {
	for _, annotation := range j.Fields.Get("annotations").Each() {
		key, what := annotation.Key, ""
		if wanted, known := testGridAnnotations[key]; known && !wanted.accepts(annotation.Text) {
			what = fmt.Sprintf("%s must be %s, not %q", key, wanted.want, annotation.Text)
		} else if !known {
			what = misspeltAnnotation(key)
		}
		if what != "" {
			found = append(found, Violation{About: key, What: what, field: []string{"annotations", key}, aboutPart: true})
		}
	}
	return found
}

// misspeltAnnotation returns "" for a key that is not meant for TestGrid.
func misspeltAnnotation(key string) string {
	plain := normalized(key)
	if strings.Contains(key, "/") || !strings.HasPrefix(plain, "t") && !strings.Contains(plain, "grid") {
		return ""
	}
	nearest, likely := diag.Nearest(key, slices.Collect(maps.Keys(testGridAnnotations)))
	switch {
	case plain == "testgriddescription":
		nearest = "description"
	case !likely && strings.HasPrefix(plain, "testgrid"):
		return "TestGrid reads no annotation called " + key
	case !likely:
		return ""
	}
	return fmt.Sprintf("TestGrid reads no annotation called %s; did you mean %q?", key, nearest)
}

func (j *Job) dashboards() []string {
	listed := j.Final.Base().Annotations[dashboardsKey]
	return slices.DeleteFunc(items(listed), func(name string) bool { return name == "" })
}

func testGridDashboard(j *Job) (found []Violation) {
	listed := j.checker.fleet.Rules.Dashboards
	if listed == nil {
		return nil
	}
	for _, name := range j.dashboards() {
		if slices.ContainsFunc(listed.Children, func(known *tree.Node) bool { return known.Text == name }) {
			continue
		}
		what := fmt.Sprintf("rules.dashboards does not list %q", name)
		var known []string
		for _, dashboard := range listed.Children {
			known = append(known, dashboard.Text)
		}
		if nearest, likely := diag.Nearest(name, known); likely {
			what += fmt.Sprintf("; did you mean %q?", nearest)
		}
		found = append(found, Violation{About: name, What: what, field: []string{"annotations", dashboardsKey}})
	}
	return found
}

// tab is a dashboard, and the normalized name of a tab on it.
type tab struct{ dashboard, name string }

func (j *Job) tabs() (tabs []tab) {
	annotations := j.Final.Base().Annotations
	if annotations[groupKey] == "false" {
		return nil
	}
	for _, dashboard := range j.dashboards() {
		tabs = append(tabs, tab{dashboard, normalized(cmp.Or(annotations[tabKey], j.Name))})
	}
	return tabs
}

// firstWithTab gives each tab to the first job that asks for it.
func firstWithTab(jobs []*Job) map[tab]*Job {
	first := map[tab]*Job{}
	for _, j := range jobs {
		for _, t := range j.tabs() {
			first[t] = cmp.Or(first[t], j)
		}
	}
	return first
}

func testGridTab(j *Job) (found []Violation) {
	tabs := j.tabs()
	for i, t := range tabs {
		if slices.Contains(tabs[:i], t) {
			found = addOnce(found, Violation{About: t.dashboard, What: "it lists the dashboard " + t.dashboard + " twice", field: []string{"annotations", dashboardsKey}})
		} else if first := j.checker.tabs[t]; first != nil && first.Own != j.Own {
			what := fmt.Sprintf("the job %s at %s has a tab of the same name on %s", first.Name, first.Pos, t.dashboard)
			found = addOnce(found, Violation{About: t.dashboard, What: what, field: []string{"annotations", tabKey}})
		}
	}
	return found
}
