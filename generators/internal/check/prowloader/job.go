package prowloader

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// Finalizer applies Prow's defaults, presets and validation to one job at a time, with Prow's code.
type Finalizer struct{ settings config.Config }

// NewFinalizer takes the settings of a loaded config, and all the presets.
func NewFinalizer(loaded *config.Config, presets []config.Preset) Finalizer {
	settings := config.Config{ProwConfig: loaded.ProwConfig}
	settings.Presets = slices.Clip(presets)
	settings.DecorateAllJobs = loaded.DecorateAllJobs
	settings.AllRepos = sets.New[string]()
	return Finalizer{settings}
}

// AsProwRunsIt returns a job with the defaults and presets of a loaded config.
func AsProwRunsIt(loaded *config.Config, job *fleet.Job) (prowjob.Job, error) {
	final := prowjob.New(job.Kind, job.Repo())
	if err := job.ProwForm().Decode(final.Value()); err != nil {
		return final, err
	}
	return final, NewFinalizer(loaded, loaded.Presets).Finalize(final)
}

// Finalize changes the job as the loader would, and returns the loader's complaints.
func (f Finalizer) Finalize(job prowjob.Job) (err error) {
	defer recoverLoader(&err)
	settings := f.settings
	if job.Periodic != nil {
		if err := settings.DefaultPeriodic(job.Periodic); err != nil {
			return err
		}
		settings.Periodics = []config.Periodic{*job.Periodic}
		return settings.ValidateJobConfig()
	}
	// The entry point for single presubmits is meant for in-repo jobs, whose clusters it limits.
	settings.InRepoConfig.AllowedClusters = map[string][]string{"*": {job.Base().Cluster, prowapi.DefaultClusterAlias}}
	var alone config.ProwYAML
	if job.Presubmit != nil {
		alone.Presubmits = []config.Presubmit{*job.Presubmit}
		defer func() { *job.Presubmit = alone.Presubmits[0] }()
	} else {
		alone.Postsubmits = []config.Postsubmit{*job.Postsubmit}
		defer func() { *job.Postsubmit = alone.Postsubmits[0] }()
	}
	return config.DefaultAndValidateProwYAML(&settings, &alone, job.Repo)
}
