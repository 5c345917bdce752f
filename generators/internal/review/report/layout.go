package report

import (
	"fmt"
	"slices"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// section is a heading of ours, over lines that may hold anybody's text.
type section struct {
	heading string
	lines   []string
}

const (
	summaryHeading = "Effects of this change"
	risksHeading   = "Risks"
	jobsHeading    = "Jobs"
	triesHeading   = "Rehearsals"
	listsHeading   = "Long lists"
	addedHeading   = "Added jobs, as they will run"
)

var areaHeadings = map[Area]string{
	AWS:      "AWS",
	Clusters: "Clusters", Autoscaler: "Autoscaler flags", Policies: "Policies", Prow: "Prow's settings", Manifests: "Manifests",
	Findings: "What check finds",
}

// A longer list goes to the end, where a cut takes it first.
const (
	longestList = 10
	listSample  = 3
)

type layout struct{ longLists [][]string }

func (r *Report) sections() []section {
	var l layout
	var risks []string
	for _, risk := range r.Risks {
		risks = append(risks, "! "+risk.Message)
		risks = append(risks, l.list("    ", append(jobNames(risk.Jobs), risk.Places...))...)
	}
	var changed []subject
	for _, job := range r.Changed {
		changed = append(changed, subject{job.String(), job.Changes})
	}
	var renames []string
	for _, rename := range r.Renamed {
		renames = append(renames, rename.From+" is renamed to "+rename.String())
		changed = append(changed, subject{rename.String(), rename.Changes})
	}
	sections := []section{
		{summaryHeading, append([]string{r.summary()}, r.Notes...)},
		{risksHeading, risks},
		{jobsHeading, paragraphs(l.list("~ ", renames), l.changes(jobNames(r.Added), jobNames(r.Removed), changed, "job"))},
	}
	for _, area := range Areas {
		sections = append(sections, section{areaHeadings[area], l.settings(r.Settings, area)})
	}
	var rehearsals []string
	for _, group := range r.Rehearsals {
		rehearsals = slices.Concat(rehearsals, []string{group.Heading}, l.list("    ", jobNames(group.Jobs)))
	}
	sections = append(sections, section{triesHeading, rehearsals})
	var lists [][]string
	for i, names := range l.longLists {
		lists = append(lists, append([]string{fmt.Sprintf("List %d:", i+1)}, prefixed("    ", names)...))
	}
	sections = append(sections, section{listsHeading, paragraphs(lists...)}, section{addedHeading, r.addedJobs()})
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.lines) == 0 })
}

func (r *Report) summary() string {
	if r.Empty() {
		return "Nothing changes in effect."
	}
	renamed := ""
	if len(r.Renamed) > 0 {
		renamed = fmt.Sprintf(", %d renamed", len(r.Renamed))
	}
	return fmt.Sprintf("%s added, %d removed%s and %d changed; %s; %s.", diag.Count(len(r.Added), "job"), len(r.Removed), renamed, len(r.Changed),
		diag.Count(len(r.Settings), "other change"), diag.Count(len(r.Risks), "risk"))
}

// addedJobs come last, where a cut takes them first.
func (r *Report) addedJobs() []string {
	var blocks [][]string
	for _, job := range r.Added {
		block := []string{job.String() + ":"}
		for _, field := range job.Changes {
			block = append(block, prefixed("+ ", fieldLines(field.After))...)
		}
		blocks = append(blocks, block)
	}
	return paragraphs(blocks...)
}

func (l *layout) settings(settings []Setting, area Area) []string {
	names := map[Status][]string{}
	var changed []subject
	for _, s := range settings {
		if s.Area == area && len(s.Changes) > 0 {
			name := s.Name
			if s.Status != Changed {
				name += " (" + string(s.Status) + ")"
			}
			changed = append(changed, subject{name, s.Changes})
		} else if s.Area == area {
			names[s.Status] = append(names[s.Status], s.Name)
		}
	}
	return l.changes(names[Added], names[Removed], changed, "place")
}

func (l *layout) changes(added, removed []string, changed []subject, noun string) []string {
	blocks := [][]string{l.list("+ ", added), l.list("- ", removed)}
	for _, g := range groupChanges(changed) {
		if len(g.names) == 1 {
			blocks = append(blocks, append([]string{"In " + g.names[0] + ":"}, g.lines...))
		} else {
			blocks = append(blocks, slices.Concat([]string{"In " + diag.Count(len(g.names), noun) + ":"}, l.list("    ", g.names), g.lines))
		}
	}
	return paragraphs(blocks...)
}

func (l *layout) list(prefix string, names []string) []string {
	if len(names) <= longestList {
		return prefixed(prefix, names)
	}
	i := slices.IndexFunc(l.longLists, func(other []string) bool { return slices.Equal(other, names) })
	if i < 0 {
		i = len(l.longLists)
		l.longLists = append(l.longLists, names)
	}
	return append(prefixed(prefix, names[:listSample]), fmt.Sprintf("%sand %d more, in list %d", prefix, len(names)-listSample, i+1))
}

func jobNames(jobs []Job) (names []string) {
	for _, job := range jobs {
		names = append(names, job.String())
	}
	return names
}

func prefixed(prefix string, lines []string) (out []string) {
	for _, line := range lines {
		out = append(out, prefix+line)
	}
	return out
}

// paragraphs puts an empty line between the blocks that are not empty.
func paragraphs(blocks ...[]string) (lines []string) {
	for _, block := range blocks {
		if len(lines) > 0 && len(block) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	return lines
}
