package rules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/robfig/cron/v3"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

func timing(j *Job) (found []Violation) {
	own := j.ownPlace()
	for _, at := range []place{own.down(tree.Key("interval")), own.down(tree.Key("minimum_interval")), own.down(tree.Key("decoration_config"), tree.Key("timeout"))} {
		if length, err := time.ParseDuration(at.node.Value()); err == nil && length <= 0 {
			found = append(found, at.violation(at.node.Text+" is no time at all"))
		}
	}
	if at := own.down(tree.Key("cron")); at.node.Value() != "" {
		if slip := slipIn(at.node.Text); slip != "" {
			found = append(found, at.violation(fmt.Sprintf("%q %s", at.node.Text, slip)))
		}
	}
	return found
}

// A schedule has a bit for each minute, hour, day and month that it fires in. Days and months count from 1.
const (
	allMinutes  = 1<<60 - 1
	allHours    = 1<<24 - 1
	allDays     = 1<<32 - 2
	allMonths   = 1<<13 - 2
	allWeekdays = 1<<7 - 1
)

// slipIn finds none in "* * * * *", which can only be meant, nor in 30 February, the usual way to write a job that is run by hand.
func slipIn(schedule string) string {
	parsed, _ := job.ParseCron(schedule)
	s, ok := parsed.(*cron.SpecSchedule)
	if !ok {
		return ""
	}
	has := func(bits, all uint64) bool { return bits&all == all }
	allYear := has(s.Hour, allHours) && has(s.Dom, allDays) && has(s.Month, allMonths) && has(s.Dow, allWeekdays)
	switch {
	case has(s.Minute, allMinutes) && !allYear:
		return "fires in every minute of its hours; for once an hour, write a number for the minute"
	case has(s.Second, allMinutes):
		return "fires in every second of its minutes; of six fields, the first is the second"
	}
	return ""
}

var agents = []string{string(prowapi.KubernetesAgent), string(prowapi.JenkinsAgent), string(prowapi.TektonAgent)}

func knownValues(j *Job) (found []Violation) {
	if agent := j.Final.Base().Agent; !slices.Contains(agents, agent) {
		what := fmt.Sprintf("Prow has no agent called %q; %s", agent, diag.Suggest(agent, agents, ""))
		found = append(found, Violation{About: agent, What: what, field: []string{"agent"}})
	}
	for _, state := range j.Fields.Get("reporter_config", "slack", "job_states_to_report").Each() {
		if err := job.CheckState(state.Text); err != nil {
			found = append(found, Violation{About: state.Text, What: err.Error(), at: state.Pos})
		}
	}
	return found
}

// sizeWhole finds a size that names only some of what an inherited one has. A size replaces the other whole.
func sizeWhole(j *Job) (found []Violation) {
	size := j.Fields.Get("size")
	if size == nil || j.YAML != nil || j.containers() == nil {
		return nil
	}
	resources := j.containers()[0].Resources
	for _, name := range Sized {
		_, requested := resources.Requests[name]
		if _, limited := resources.Limits[name]; requested || limited {
			continue
		}
		if dropped := j.inheritedAmount(string(name)); dropped != nil {
			what := fmt.Sprintf("size has no %s, and so drops the inherited %s of %s", name, name, dropped.Text)
			found = append(found, Violation{About: string(name), What: what, field: []string{"size"}, aboutPart: true})
		}
	}
	return found
}

// inheritedAmount returns the amount of a resource in the nearest of the job's layers that has one, or nil.
func (j *Job) inheritedAmount(name string) *tree.Node {
	layers := []*tree.Node{j.Own, j.Inherited()}
	for dir := range paths.Upwards(j.Scope.Dir) {
		if scope := j.checker.fleet.Scopes[dir]; scope != nil {
			layers = append(layers, scope.Defaults[j.Kind])
		}
	}
	for _, layer := range layers {
		size := layer.Get("size")
		if size.Is(tree.String) {
			size = j.Scope.Sizes[size.Text]
		}
		if amount := cmp.Or(size.Get(name), layer.Get("resources", "requests", name)); amount.Value() != "" {
			return amount
		}
	}
	return nil
}

// nullDrops catches a misspelt attempt to drop an inherited variable, label or the like.
func nullDrops(j *Job) (found []Violation) {
	if hasNull(j.Own) {
		found = idleNulls(place{node: j.Own}, j.Inherited())
	}
	if hasNull(j.Override) {
		found = append(found, idleNulls(place{node: j.Override}, j.BelowOverride())...)
	}
	return found
}

func hasNull(n *tree.Node) bool { return n.Is(tree.Null) || slices.ContainsFunc(n.Each(), hasNull) }

func idleNulls(own place, inherited *tree.Node) (found []Violation) {
	for _, field := range own.node.Each() {
		switch {
		case field.Kind == tree.Map:
			found = append(found, idleNulls(own.at(tree.Key(field.Key), field), inherited.Get(field.Key))...)
		case field.Kind == tree.Null && inherited.Get(field.Key) == nil && len(own.path) > 0:
			if nearest, likely := diag.Nearest(field.Key, inherited.Keys()); likely {
				found = append(found, own.at(tree.Key(field.Key), field).violation(fmt.Sprintf("null drops an inherited value, and this one is not inherited; did you mean %q?", nearest)))
			}
		}
	}
	return found
}

// siblingsApart has the cases that disjoint-branches leaves out: postsubmits, and jobs that share only a context.
func siblingsApart(j *Job) (found []Violation) {
	for _, overlap := range j.Overlaps {
		if j.Kind != job.Presubmit || overlap.Sibling.Name != j.Name {
			what := fmt.Sprintf("the job at %s has the same name or context, and runs on %s too", overlap.Sibling.Pos, overlap.Branch.Text)
			found = addOnce(found, Violation{About: overlap.Branch.Text, What: what, at: overlap.Branch.Pos})
		}
	}
	return found
}
