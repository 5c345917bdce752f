package prowloader

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// Prow's loader uses one core, and slows with files times repos and with the square of a repo's jobs. So it
// gets the files in batches, each with the settings and all the presets. What it checks between
// jobs is checked again over the batches.
const jobsInBatch = 300

// A file with more jobs than this is rendered again in parts.
const mostJobsInFile = 1000

type batch struct {
	dir   string
	files output.Files
	jobs  []*fleet.Job
}

func planBatches(model *fleet.Fleet, files output.Files, scratch string) ([]*batch, error) {
	byFile := map[string][]*fleet.Job{}
	for _, job := range model.Jobs {
		name := prow.JobPath(model, job)
		byFile[name] = append(byFile[name], job)
	}
	var batches []*batch
	open := func() *batch {
		if len(batches) == 0 || len(batches[len(batches)-1].jobs) >= jobsInBatch {
			batches = append(batches, &batch{dir: filepath.Join(scratch, strconv.Itoa(len(batches))), files: output.Files{}})
		}
		return batches[len(batches)-1]
	}
	open()
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		size := mostJobsInFile
		if len(byFile[name]) > mostJobsInFile {
			size = jobsInBatch
		}
		for jobs := range slices.Chunk(byFile[name], size) {
			text := files[name]
			if len(jobs) < len(byFile[name]) {
				var err error
				if text, err = prow.JobFile(jobs); err != nil {
					return nil, err
				}
			}
			b := open()
			b.files[filepath.Base(name)] = text
			b.jobs = append(b.jobs, jobs...)
		}
	}
	return batches, nil
}

// refusal is Prow's error, as opposed to a failure to ask it.
type refusal struct{ error }

// load lays the files out flat, as Prow's pods mount them.
func (b *batch) load(configPath, presetsPath string) (loaded *config.Config, err error) {
	if err := output.WriteScratch(b.dir, b.files); err != nil {
		return nil, err
	}
	if loaded, err = config.Load(configPath, []string{presetsPath, b.dir}, nil, ""); err != nil {
		return nil, refusal{err}
	}
	return loaded, os.RemoveAll(b.dir)
}

func loadAll(model *fleet.Fleet, files output.Files, scratch string, keep Keep) (*config.Config, error) {
	batches, err := planBatches(model, files, scratch)
	if err := cmp.Or(err, checkBaseNames(files), checkBetweenJobs(model)); err != nil {
		return nil, err
	}
	configPath, presetsPath := filepath.Join(scratch, paths.ProwConfig), filepath.Join(scratch, prow.PresetsPath(model))
	var whole *config.Config
	parts, err := parallel.Map(batches, func(b *batch) (jobs config.JobConfig, err error) {
		part, err := b.load(configPath, presetsPath)
		if err != nil {
			return jobs, err
		}
		if b == batches[0] {
			whole = part
		}
		if keep == KeepJobs {
			return part.JobConfig, nil
		}
		return config.JobConfig{AllRepos: part.AllRepos}, nil
	})
	if err != nil {
		return nil, err
	}
	whole.PresubmitsStatic, whole.PostsubmitsStatic, whole.Periodics = map[string][]config.Presubmit{}, map[string][]config.Postsubmit{}, nil
	for _, part := range parts {
		for repo, jobs := range part.PresubmitsStatic {
			whole.PresubmitsStatic[repo] = append(whole.PresubmitsStatic[repo], jobs...)
		}
		for repo, jobs := range part.PostsubmitsStatic {
			whole.PostsubmitsStatic[repo] = append(whole.PostsubmitsStatic[repo], jobs...)
		}
		whole.Periodics = append(whole.Periodics, part.Periodics...)
		whole.AllRepos = whole.AllRepos.Insert(part.AllRepos.UnsortedList()...)
	}
	return whole, nil
}

// checkBetweenJobs needs only each job's name, context and branches.
func checkBetweenJobs(model *fleet.Fleet) error {
	jobs := make([]Located, len(model.Jobs))
	for i, j := range model.Jobs {
		jobs[i].Job = prowjob.New(j.Kind, j.Repo())
		identifying := tree.NewMap("", tree.NewString("context", j.Context()), j.Fields.Get("branches"), j.Fields.Get("skip_branches"))
		if err := job.Expand(j.Name, identifying).Decode(jobs[i].Value()); err != nil {
			return refusal{err}
		}
	}
	if clashes := Clashes(jobs); clashes != nil {
		return refusal{errors.New(clashes[0].Text())}
	}
	return nil
}

func checkBaseNames(files output.Files) error {
	owners := map[string]string{}
	for _, name := range files.Paths() {
		if !strings.HasPrefix(name, paths.ProwJobs+"/") {
			continue
		}
		if owner, taken := owners[filepath.Base(name)]; taken {
			return fmt.Errorf("%s and %s would have one base name, which Prow refuses; rename one of their folders", owner, name)
		}
		owners[filepath.Base(name)] = name
	}
	return nil
}
