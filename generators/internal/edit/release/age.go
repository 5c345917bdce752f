package release

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// The newest release is beta, and those before it stable1, stable2 and so on.
const firstTier = "beta"

var (
	tierSuffix = regexp.MustCompile(`-(beta|stable\d{1,3})$`)
	tierMarker = regexp.MustCompile(`\bk8s-(beta|stable\d{1,3})\b`)
)

func tierOf(name string) string { return strings.TrimPrefix(tierSuffix.FindString(name), "-") }

func (j *branchJob) hasTier() bool { return j.isTiered() && tierOf(j.Name) != "" }

// nextTier moves on text that ends in a tier.
func nextTier(text string) string {
	tier := tierOf(text)
	n, _ := strconv.Atoi(strings.TrimPrefix(tier, "stable")) // 0 for beta
	return strings.TrimSuffix(text, tier) + "stable" + strconv.Itoa(n+1)
}

// ageEarlierReleases gives their periodics the next schedule and the next tier.
func (c *cutter) ageEarlierReleases() {
	c.plan.Renames = map[*fleet.Job]string{}
	for _, j := range c.jobs {
		if c.earlier[j] == "" {
			continue
		}
		aged := j.stated.Clone()
		takeNextSchedule(aged, c.findings.About(diag.Job(j.Name)))
		// A job that only reads a marker, and was not forked, means that tier whichever release holds it.
		if j.isTiered() || j.isInFileOf(c.earlier[j]) {
			for _, argument := range arguments(aged) {
				argument.Text = tierMarker.ReplaceAllStringFunc(argument.Text, nextTier)
			}
		}
		if tab := aged.Get("annotations", tabKey); j.hasTier() && tierOf(tab.Value()) == tierOf(j.Name) {
			tab.Text = nextTier(tab.Text)
		}
		fields := changes(j.stated, aged)
		switch {
		case len(fields.Children) == 0 && !j.hasTier():
		case j.YAML != nil:
			c.leaveInYAML(j)
		case c.heldNames.Has(j.Name):
			c.plan.Waiting = append(c.plan.Waiting, j.Job)
		default:
			c.plan.Aged++
			if j.hasTier() {
				c.plan.Renames[j.Job] = nextTier(j.Name)
			}
			if len(fields.Children) > 0 {
				c.plan.Edits = append(c.plan.Edits, edit.Edit{Job: j.Job, Fields: fields})
			}
		}
	}
}

// takeNextSchedule moves the first of the schedules that a periodic lists for its releases into effect.
func takeNextSchedule(periodic *tree.Node, report diag.Reporter) {
	intervals, crons := periodic.Get("annotations", intervalsKey), periodic.Get("annotations", cronsKey)
	list, field := intervals, "interval"
	schedules, separator := strings.Fields(intervals.Value()), " "
	if crons.Value() != "" {
		if len(schedules) > 0 {
			report.Errorf(crons.Pos, "annotations."+cronsKey, "the job has %s too; keep one of them", intervalsKey)
		}
		list, field = crons, "cron"
		schedules, separator = splitList(crons.Text), ", "
	}
	if len(schedules) == 0 {
		return
	}
	if err := job.Form().Job[job.Periodic].Fields[field].Rule(tree.NewString(field, schedules[0])); err != nil {
		report.Errorf(list.Pos, "annotations."+list.Key, "%v", err)
	}
	periodic.Delete(slices.DeleteFunc(slices.Clone(job.Schedules), func(key string) bool { return key == field })...)
	periodic.Set(tree.NewString(field, schedules[0]))
	list.Text = strings.Join(schedules[1:], separator)
}

// changes returns the fields to lay over a struct to make it another.
func changes(from, to *tree.Node) *tree.Node {
	fields := tree.NewMap(to.Key)
	for _, field := range to.Children {
		if was := from.Get(field.Key); was.Is(tree.Map) && !tree.Equal(was, field) {
			fields.Set(changes(was, field))
		} else if !tree.Equal(was, field) {
			fields.Set(field)
		}
	}
	for _, key := range from.Without(to.Keys()...).Keys() {
		fields.Set(&tree.Node{Kind: tree.Null, Key: key})
	}
	return fields
}
