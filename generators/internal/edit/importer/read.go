package importer

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/record"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/prowform"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// Convert says which job files become CUE. The others are copied, and declared as YAML.
type Convert string

// The choices.
const (
	ConvertAll         Convert = "all"
	ConvertNone        Convert = "none"
	ConvertHandWritten Convert = "hand-written"
)

// source is one YAML file of the installation.
type source struct {
	*prowform.File
	// path is as the user named it, and key as the record does.
	path, key   string
	data        []byte
	isGenerated bool
	findings    diag.List
	items       []*sourceItem

	// inSettings means that it is config.yaml, of which only the jobs count here.
	inSettings bool
	// inPlace means that it is one of the workspace's own YAML files, to be converted where it is.
	inPlace bool
	// copy is set if it stays YAML.
	copy *fileCopy
}

const presetsSection = "presets"

// item is a job or a preset, in the form in which the source and the workspace can be compared.
type item struct {
	id     record.ID
	fields *tree.Node
	print  record.Fingerprint
}

func newItem(id record.ID, fields *tree.Node) item {
	fields = fields.As("")
	return item{id, fields, record.Of(fields)}
}

func (i item) isPreset() bool { return i.id.Section == presetsSection }

func (i item) subject() diag.Subject {
	if i.isPreset() {
		return diag.Subject{Kind: "preset", Name: cmp.Or(strings.TrimSuffix(i.id.Name, "=true"), "for every job")}
	}
	return diag.Job(i.id.Name)
}

// sourceItem has either a job or a preset.
type sourceItem struct {
	item
	source *source
	job    *prowform.WrittenJob
	preset *prowform.WrittenPreset
	// order is a preset's place among the workspace's.
	order int
}

// presetID is made of the labels, since those are all that Prow knows a preset by.
func presetID(labels map[string]string) record.ID {
	var pairs []string
	for _, label := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, label+"="+labels[label])
	}
	return record.ID{Section: presetsSection, Name: strings.Join(pairs, ",")}
}

func jobID(j prowjob.Job) record.ID {
	return record.ID{Section: string(j.Kind()), Repo: j.Repo, Name: j.Base().Name}
}

func (im *importer) read() error {
	text, err := im.draft.Read(record.File)
	if err != nil {
		return err
	}
	if im.record, err = record.Parse(text); err != nil {
		return err
	}
	if err := cmp.Or(im.readSettings(), im.readJobFiles(), im.readOwners()); err != nil {
		return err
	}
	for _, s := range im.settings {
		im.findings = append(im.findings, s.findings...)
		if s.jobs != nil {
			im.sources = append(im.sources, s.jobs)
		}
	}
	for _, s := range im.sources {
		im.findings = append(im.findings, s.findings...)
		s.key = im.keyOf(s.path)
	}
	return nil
}

// keyOf names a source file from the workspace's root, so that the record means the same on another machine.
func (im *importer) keyOf(name string) string {
	absolute, _ := filepath.Abs(name)              // The working directory is known: it led to the root.
	relative, _ := filepath.Rel(im.root, absolute) // Both are absolute.
	return filepath.ToSlash(relative)
}

func (im *importer) readJobFiles() error {
	if im.Jobs == "" {
		return nil
	}
	names, err := yamlsource.FindJobFiles(im.Jobs, &im.findings)
	if err != nil {
		return err
	}
	isSettings := map[string]bool{}
	for _, s := range im.settings {
		for _, name := range append([]string{s.path}, s.supplements...) {
			isSettings[im.keyOf(name)] = true
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return isSettings[im.keyOf(name)] })
	if len(names) == 0 && im.settings == nil {
		im.findings.Errorf(diag.Pos{File: im.Jobs}, "there is no .yaml or .yml file here that Prow would read")
	}
	im.sources, err = parallel.Map(names, func(name string) (*source, error) { return readJobFile(name, len(names)+len(im.settings) > 1) })
	return err
}

func readJobFile(name string, hasOthers bool) (s *source, err error) {
	s = &source{path: name, File: &prowform.File{}}
	var file *yamlsource.File
	if file, s.findings = yamlsource.Read(name); file == nil {
		return s, nil
	}
	if list := prowform.InRepoJobs(file); list != nil && hasOthers {
		s.findings.Warnf(list.Pos, "not imported: %s", prowform.InRepoAdvice)
		return s, nil
	}
	read, findings, err := prowform.ReadJobFile(file)
	if err != nil {
		return nil, err
	}
	s.File, s.data, s.isGenerated, s.findings = read, file.Data, file.SaysGenerated(), append(s.findings, findings...)
	s.addItems()
	return s, nil
}

func (s *source) addItems() {
	for _, p := range s.Presets {
		s.items = append(s.items, &sourceItem{item: newItem(presetID(p.Labels), p.Fields.Without("labels")), source: s, preset: p})
	}
	for _, j := range s.Jobs {
		s.items = append(s.items, &sourceItem{item: newItem(jobID(j.Job), j.Fields), source: s, job: j})
	}
}

func (im *importer) sourceItems() (items []*sourceItem) {
	for _, s := range im.sources {
		items = append(items, s.items...)
	}
	return items
}

// The CUE is meant to be edited, whatever wrote the YAML.
var banner = regexp.MustCompile(`(?i)do not (manually )?(edit|modify)|automatically generated|to regenerate|^[# ]*#$`)

func (s *source) heading() []string {
	return tree.CommentsWithout(slices.DeleteFunc(slices.Clone(s.Comments), banner.MatchString), nil)
}

// stem is what the file is called in the workspace, before its extension.
func (s *source) stem() string {
	return strings.TrimSuffix(filepath.Base(s.path), filepath.Ext(s.path))
}

func (s *source) cueName() string { return paths.CUEName(strings.TrimSuffix(s.stem(), ".gen")) }
