package prowloader

import (
	"slices"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// trace finds everything that Prow refuses: in the settings, in each job, and between jobs.
func trace(fleet *fleet.Fleet, configPath, presetsPath string) diag.List {
	var findings diag.List
	partial := fleet.Partial
	settings, err := config.Load(configPath, []string{presetsPath}, nil, "")
	if err != nil {
		findings = CheckConfig(fleet.Config)
		partial = true
		settings = &config.Config{ProwConfig: config.ProwConfig{PodNamespace: "default"}}
	}
	finalizer := NewFinalizer(settings, settings.Presets)
	var sound []Located
	for _, source := range fleet.Jobs {
		job := prowjob.New(source.Kind, source.Repo())
		report := findings.About(diag.Job(source.Name))
		if err := source.ProwForm().Decode(job.Value()); err != nil {
			report.Errorf(source.Pos, "", "Prow cannot read it: %v", err)
			continue
		}
		if err := finalizer.Finalize(job); err != nil {
			Explain(err, source.Fields, partial, report)
		}
		sound = append(sound, Located{job, source.Pos})
	}
	return append(findings, Clashes(sound)...)
}

// Located is a finalized job and where it is written.
type Located struct {
	prowjob.Job
	Pos diag.Pos
}

// Clashes reports the jobs that Prow cannot tell apart.
func Clashes(jobs []Located) diag.List {
	type identity struct {
		kind                job.Kind
		repo, name, context string
	}
	var findings diag.List
	earlier := map[identity][]Located{}
	clash := func(job Located, id identity) (Located, bool) {
		others := earlier[id]
		earlier[id] = append(others, job)
		i := slices.IndexFunc(others, func(other Located) bool { return Intersects(other.Brancher(), job.Brancher()) })
		if i < 0 {
			return Located{}, false
		}
		return others[i], true
	}
	for _, job := range jobs {
		name := job.Base().Name
		report := findings.About(diag.Job(job.Base().Name))
		other, sameName := clash(job, identity{kind: job.Kind(), repo: job.Repo, name: name})
		switch {
		case sameName && job.Periodic != nil:
			report.Errorf(job.Pos, "", "this name is taken by the periodic at %s; rename one", other.Pos)
		case sameName:
			report.Errorf(job.Pos, "", "the job at %s has the same name and can run on the same branch; rename one, or give them different branches", other.Pos)
		case job.Context() != "":
			if other, found := clash(job, identity{kind: job.Kind(), repo: job.Repo, context: job.Context()}); found {
				report.Errorf(job.Pos, "context", "the job at %s reports as %q too; give each its own context", other.Pos, job.Context())
			}
		}
	}
	return findings
}

// Intersects is Prow's test, for jobs whose expressions Prow may have failed to compile.
func Intersects(a, b config.Brancher) bool {
	compiled := []config.Postsubmit{{Brancher: a}, {Brancher: b}}
	return config.SetPostsubmitRegexes(compiled) == nil && compiled[0].Intersects(compiled[1].Brancher)
}
