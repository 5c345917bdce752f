// Package prowform reads jobs in Prow's YAML, and turns them into the form of package job.
package prowform

import (
	"slices"
	"strings"

	"sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/yaml"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// File is the jobs and presets of one YAML file.
type File struct {
	Jobs    []*WrittenJob
	Presets []*WrittenPreset
	// Comments are those that belong to no job or preset.
	Comments []string
}

// WrittenJob is a job as Prow read it, and the same in our form with nothing inherited.
type WrittenJob struct {
	prowjob.Job
	Fields *tree.Node
	// Comments are all that its YAML has, so that none is lost on the way.
	Comments []string
	// Ignored are the fields in it that Prow does not know.
	Ignored diag.List
}

// WrittenPreset is a preset as Prow read it, and the same in our form.
type WrittenPreset struct {
	config.Preset
	Fields *tree.Node
}

// Decode reads a file into one of Prow's types, as Prow does. Each warning is a field that Prow ignores.
func Decode[T any](file *yamlsource.File, into *T) (findings diag.List) {
	refusal := yaml.Unmarshal(file.Data, into)
	for _, ignored := range shape.Of[T]().CheckAsProwReads(file.Root, findings.About(diag.Subject{}), refusal != nil) {
		ignored.Comments = append(ignored.Comments, asComment(ignored)...)
	}
	switch {
	case refusal == nil:
	case strings.Contains(refusal.Error(), "yaml: "):
		return yamlsource.SyntaxError(file.Name, file.Data, refusal)
	case findings.Errors() == 0:
		findings.Errorf(diag.Pos{File: file.Name, Line: 1}, "Prow cannot read this file: %v", refusal)
	}
	return findings
}

func asComment(ignored *tree.Node) []string {
	const mostLines = 30
	text, _ := tree.NewMap("", ignored).YAML() // it was read from YAML
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	if len(lines) > mostLines {
		lines = append(lines[:mostLines], "...")
	}
	return append([]string{"Not imported, because Prow ignores it:"}, lines...)
}

// InRepoJobs returns the list by which a file shows itself to be a repo's own .prow.yaml, or nil.
func InRepoJobs(file *yamlsource.File) *tree.Node {
	for _, kind := range []job.Kind{job.Presubmit, job.Postsubmit} {
		if section := getFold(file.Root, string(kind)); section.Is(tree.List) {
			return section
		}
	}
	return nil
}

// InRepoAdvice goes with InRepoJobs.
const InRepoAdvice = "this is in-repo config, which Prow reads from the repo that it tests; it keeps working there while in_repo_config is enabled. " +
	"To move its jobs here, put a line `ORG/REPO:` between this key and its list"

// ReadJobFile returns an empty File if Prow could not read it.
func ReadJobFile(file *yamlsource.File) (_ *File, findings diag.List, err error) {
	if list := InRepoJobs(file); list != nil {
		findings.Errorf(list.Pos, "%s", InRepoAdvice)
		return &File{}, findings, nil
	}
	var content config.JobConfig
	if findings = Decode(file, &content); findings.Errors() > 0 {
		return &File{}, findings, nil
	}
	if field := getFold(file.Root, "decorate_all_jobs"); content.DecorateAllJobs && field != nil {
		findings.Warnf(field.Pos, "Prow ignores decorate_all_jobs outside config.yaml")
	}
	read := &File{}
	var placed []string
	for i := range content.Presets {
		prowForm, err := Transcribe(&content.Presets[i], item(getFold(file.Root, "presets"), i), false)
		if err != nil {
			return nil, nil, err
		}
		read.Presets = append(read.Presets, &WrittenPreset{content.Presets[i], CollapsePreset(prowForm)})
		placed = append(placed, tree.CommentsIn(prowForm)...)
	}
	if read.Jobs, err = ReadJobs(file, &content, &findings); err != nil {
		return nil, nil, err
	}
	for _, j := range read.Jobs {
		placed = append(placed, j.Comments...)
	}
	read.Comments = tree.CommentsWithout(tree.CommentsIn(file.Root), placed)
	return read, findings, nil
}

// ReadJobs takes what Decode gave and found.
func ReadJobs(file *yamlsource.File, content *config.JobConfig, findings *diag.List) (jobs []*WrittenJob, _ error) {
	type list struct {
		kind job.Kind
		repo string
	}
	ignoredAt := map[diag.Pos]diag.Finding{}
	for _, finding := range *findings {
		ignoredAt[finding.Pos] = finding
	}
	counts := map[list]int{}
	for _, original := range prowjob.Jobs(content) {
		in := list{original.Kind(), original.Repo}
		written := getFold(file.Root, string(original.Kind()))
		if in.kind != job.Periodic {
			written = written.Get(in.repo)
		}
		written = item(written, counts[in])
		counts[in]++

		prowForm, err := Transcribe(original.Value(), written, false)
		if err != nil {
			return nil, err
		}
		if written == nil {
			prowForm.Pos = diag.Pos{File: file.Name, Line: 1}
		}
		refuseRepeats(prowForm, findings.About(diag.Job(original.Base().Name)))
		j := &WrittenJob{Job: original, Fields: Collapse(prowForm), Comments: tree.CommentsIn(written)}
		written.Walk(func(n *tree.Node) {
			if finding, found := ignoredAt[n.Pos]; found && n != written {
				j.Ignored = append(j.Ignored, finding)
			}
		})
		jobs = append(jobs, j)
	}
	return jobs, nil
}

// refuseRepeats finds what Prow refuses and our form cannot hold, as it keeps such lists by name.
func refuseRepeats(prowForm *tree.Node, report diag.Reporter) {
	containers := prowForm.Get("spec", "containers")
	lists := []*tree.Node{containers, prowForm.Get("spec", "volumes")}
	for _, container := range containers.Each() {
		lists = append(lists, container.Get("env"))
	}
	for _, list := range lists {
		lines := map[string]int32{}
		for _, entry := range list.Each() {
			name := entry.Get("name").Value()
			if line, repeated := lines[name]; repeated && name != "" {
				report.Errorf(entry.Pos, list.Key, "%s is on line %d too, and Prow refuses that; remove one", name, line)
			}
			lines[name] = entry.Pos.Line
		}
	}
}

func getFold(n *tree.Node, key string) *tree.Node {
	if i := slices.IndexFunc(n.Each(), func(field *tree.Node) bool { return strings.EqualFold(field.Key, key) }); i >= 0 {
		return n.Children[i]
	}
	return nil
}

func item(list *tree.Node, i int) *tree.Node {
	if !list.Is(tree.List) || i >= len(list.Children) {
		return nil
	}
	return list.Children[i]
}
