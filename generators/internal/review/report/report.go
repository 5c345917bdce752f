// Package report describes what a change does, and prints that for people and for programs.
package report

import (
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/treediff"
)

// Report is what differs between a base and a workspace.
type Report struct {
	// Notes say where the comparison is less than it seems.
	Notes                   []string
	Risks                   []Risk
	Added, Removed, Changed []Job
	Renamed                 []Rename
	Settings                []Setting
	// Rehearsals say what can be tried before it merges. They are for people, and not in the JSON.
	Rehearsals []Group
}

// Group is the jobs that a heading is true of.
type Group struct {
	Heading string
	Jobs    []Job
}

// Empty reports whether nothing changes in effect.
func (r *Report) Empty() bool {
	return len(r.Added)+len(r.Removed)+len(r.Changed)+len(r.Renamed)+len(r.Settings)+len(r.Risks) == 0
}

// Risk is something for a reviewer to look at first, and the jobs that it is true of, if it is about jobs.
type Risk struct {
	Message string
	Jobs    []Job
	// Places are the orgs and repos that it is true of, if they are too many for the message.
	Places []string
}

// Rename is a job under a new name, with its other changes.
type Rename struct {
	Job
	From string
}

// Job names a job.
type Job struct {
	Name string
	Kind job.Kind
	Repo string
	// Branches and SkipBranches tell it from others of its name, which it has if Shared.
	Branches, SkipBranches []string
	Shared                 bool
	// Changes of an added job are its fields.
	Changes []treediff.Change
}

func (j Job) String() string {
	about := j.Kind.Noun()
	if j.Repo != "" {
		about += " of " + j.Repo
	}
	if j.Shared && len(j.Branches) > 0 {
		about += " on " + strings.Join(j.Branches, " ")
	} else if j.Shared && len(j.SkipBranches) > 0 {
		about += " not on " + strings.Join(j.SkipBranches, " ")
	}
	return j.Name + " (" + about + ")"
}

// Area is a group of settings.
type Area string

// The areas. Programs depend on these names.
const (
	Clusters   Area = "clusters"
	Autoscaler Area = "autoscaler"
	Policies   Area = "policies"
	AWS        Area = "aws"
	Prow       Area = "prow"
	Manifests  Area = "manifests"
	Findings   Area = "findings"
)

// Areas are in the order of the report.
var Areas = []Area{Clusters, Autoscaler, Policies, AWS, Prow, Manifests, Findings}

// Status says what happens to a setting.
type Status string

// The statuses. Programs depend on these names.
const (
	Added   Status = "added"
	Removed Status = "removed"
	Changed Status = "changed"
)

// Setting is something other than a job that differs.
type Setting struct {
	Area    Area
	Name    string
	Status  Status
	Changes []treediff.Change
}
