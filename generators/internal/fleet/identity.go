package fleet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// ID names one job, where several have its name.
func (j *Job) ID() string { return strings.TrimPrefix(j.Scope.Dir, "jobs/") + "/" + j.Own.Key }

// IsNamed reports whether a name on the command line means this job.
func (j *Job) IsNamed(name string) bool { return name == j.Name || name == j.Own.Key || name == j.ID() }

// JobNamed returns the first job that a name means.
func (f *Fleet) JobNamed(name string) (*Job, error) {
	var names []string
	for _, job := range f.Jobs {
		names = append(names, job.Name)
		if job.IsNamed(name) {
			return job, nil
		}
	}
	slices.Sort(names)
	return nil, fmt.Errorf("no job is called %q; %s", name, diag.Suggest(name, slices.Compact(names), "give its whole name"))
}
