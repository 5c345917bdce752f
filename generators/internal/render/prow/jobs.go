package prow

import (
	"maps"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

func jobFiles(model *fleet.Fleet) (files []encode.File) {
	byFile := map[string][]*fleet.Job{}
	for _, job := range model.Jobs {
		name := JobPath(model, job)
		byFile[name] = append(byFile[name], job)
	}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		files = append(files, encode.File{Path: name, Encode: func() ([]byte, error) { return JobFile(byFile[name]) }})
	}
	return files
}

// presetsFile exists even when empty, since git keeps no empty folder and Prow needs this one.
func presetsFile(model *fleet.Fleet) encode.File {
	list := tree.NewList("presets")
	for _, preset := range model.Presets {
		item := preset.ProwForm.As("")
		item.Comments = []string{preset.Name + ", from " + preset.Pos.File}
		list.Children = append(list.Children, item)
	}
	return encode.YAML(PresetsPath(model), encode.Header("the presets under "+paths.Jobs+"/"), tree.NewMap("", list))
}

// JobFile names its source in the header, or above each run of jobs if there are several.
func JobFile(jobs []*fleet.Job) ([]byte, error) {
	source := jobs[0].Pos.File
	several := slices.ContainsFunc(jobs, func(job *fleet.Job) bool { return job.Pos.File != source })
	if slices.ContainsFunc(jobs, func(job *fleet.Job) bool { return job.YAML != nil }) && several {
		source = jobs[0].Scope.Dir + "/"
	} else if several {
		source = jobs[0].Scope.Dir + "/*.cue"
	}
	doc := tree.NewMap("")
	for _, kind := range job.Kinds {
		byRepo := map[string][]*fleet.Job{}
		for _, job := range jobs {
			if job.Kind == kind {
				byRepo[job.Repo()] = append(byRepo[job.Repo()], job)
			}
		}
		section := tree.NewMap(string(kind))
		for _, repo := range slices.Sorted(maps.Keys(byRepo)) {
			section.Children = append(section.Children, jobList(byRepo[repo], several).As(repo))
		}
		switch {
		case len(byRepo) == 0:
		case kind == job.Periodic:
			doc.Set(section.Children[0].As(string(kind)))
		default:
			doc.Set(section)
		}
	}
	return encode.Documents(encode.Header(source), doc)
}

func jobList(jobs []*fleet.Job, nameSources bool) *tree.Node {
	list := tree.NewList("")
	for i, job := range jobs {
		item := job.ProwForm()
		beginsRun := i == 0 || job.Pos.File != jobs[i-1].Pos.File
		if nameSources && beginsRun {
			item.Comments = []string{"From " + job.Pos.File}
		}
		list.Children = append(list.Children, item)
	}
	return list
}
