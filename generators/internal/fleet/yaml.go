package fleet

import (
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/prowform"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// yamlFile is a declared file, as Prow reads it.
type yamlFile struct {
	*prowform.File
	presetOrder int
	findings    diag.List
}

func (b *builder) readYAML(declared map[string][]load.DeclaredYAML) map[string][]yamlFile {
	all := slices.Concat(slices.Collect(maps.Values(declared))...)
	files, _ := parallel.Map(all, func(d load.DeclaredYAML) (yamlFile, error) {
		file := readYAMLFile(d.File)
		file.presetOrder, _ = strconv.Atoi(d.Declaration.Get("presetOrder").Value()) // 0 if it is not set
		return file, nil
	})
	byFolder := map[string][]yamlFile{}
	for i, file := range files {
		dir := path.Dir(all[i].Name)
		byFolder[dir] = append(byFolder[dir], file)
	}
	return byFolder
}

func readYAMLFile(file *yamlsource.File) yamlFile {
	read, findings, err := prowform.ReadJobFile(file)
	if err != nil {
		read = &prowform.File{}
		findings.Errorf(diag.Pos{File: file.Name}, "%v", err)
	}
	// The fields that Prow ignores in a job are left to a rule, which the baseline can excuse.
	for _, j := range read.Jobs {
		findings = slices.DeleteFunc(findings, func(f diag.Finding) bool { return slices.Contains(j.Ignored, f) })
	}
	return yamlFile{File: read, findings: findings}
}

// addYAML applies no defaults, so that the file means what it means to Prow.
func (b *builder) addYAML(scope *Scope, file yamlFile) {
	b.findings = append(b.findings, file.findings...)
	if file.findings.Errors() > 0 {
		b.fleet.Partial = true
		return
	}
	for _, preset := range file.Presets {
		fields := preset.Fields.Uncommented()
		b.fleet.Presets = append(b.fleet.Presets, &Preset{
			Name: fields.Key, Pos: fields.Pos, Order: file.presetOrder, ProwForm: job.InReadingOrder(job.ExpandPreset(fields)), Dir: scope.Dir, Own: fields,
		})
	}
	for _, written := range file.Jobs {
		fields := written.Fields
		fields.Walk(func(n *tree.Node) { n.Comments = nil })
		if written.Kind() != job.Periodic {
			fields.Set(tree.NewString("repo", written.Repo))
		}
		j := &Job{Kind: written.Kind(), Name: fields.Key, Pos: fields.Pos, Scope: scope, Fields: fields, Own: fields, YAML: written}
		errorsBefore := len(b.findings)
		r := resolver{scope: scope, report: b.findings.About(diag.Job(j.Name)), complete: true}
		b.checkCluster(j, r)
		checkContradictions(j, r.report)
		checkNothingMissing(j, r.report)
		if b.findings[errorsBefore:].Errors() == 0 {
			b.addJob(j)
		}
	}
}
