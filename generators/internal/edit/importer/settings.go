package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"path"

	"sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/prow/pkg/plugins"
	"sigs.k8s.io/yaml"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/prowloader"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/record"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/prowform"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace/scaffold"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// settings is Prow's config.yaml or plugins.yaml, with its supplemental files merged in.
type settings struct {
	kind        *settingsKind
	path        string
	supplements []string
	fields      *tree.Node
	// jobs are those that older installations keep in config.yaml, or nil. They become jobs like any other.
	jobs     *source
	findings diag.List
	// isEdited means that the workspace's file is not replaced whole.
	isEdited bool
	// isFollowed means that the workspace is to come out just as the source.
	isFollowed bool
}

type settingsKind struct {
	key, rendered string
	// suffix ends the names of its supplemental files, unless Prow is told otherwise.
	suffix string
	// empty returns a pointer to decode into, and read is that with findings at their lines.
	empty func() any
	read  func(*yamlsource.File) (fields *tree.Node, jobs []*prowform.WrittenJob, _ diag.List, _ error)
	check func(*tree.Node) diag.List
}

var (
	configKind  = &settingsKind{"config", paths.ProwConfig, "_prowconfig.yaml", func() any { return &config.Config{} }, readConfig, prowloader.CheckConfig}
	pluginsKind = &settingsKind{"plugins", paths.ProwPlugins, "_pluginconfig.yaml", func() any { return &plugins.Configuration{} }, readPlugins, prowloader.CheckPlugins}
)

func (s *settings) file() string { return path.Join(paths.Prow, s.kind.key+".cue") }

func readConfig(file *yamlsource.File) (fields *tree.Node, jobs []*prowform.WrittenJob, findings diag.List, err error) {
	var content config.Config
	if findings = prowform.Decode(file, &content); findings.Errors() > 0 {
		return nil, nil, findings, nil
	}
	if jobs, err = prowform.ReadJobs(file, &content.JobConfig, &findings); err != nil {
		return nil, nil, nil, err
	}
	content.PresubmitsStatic, content.PostsubmitsStatic, content.Periodics, content.ProwIgnored = nil, nil, nil, nil
	fields, err = transcribe(&content, file.Root.Without("presubmits", "postsubmits", "periodics"))
	return fields, jobs, findings, err
}

func readPlugins(file *yamlsource.File) (fields *tree.Node, _ []*prowform.WrittenJob, findings diag.List, err error) {
	var content plugins.Configuration
	if findings = prowform.Decode(file, &content); findings.Errors() == 0 {
		fields, err = transcribe(&content, file.Root)
	}
	return fields, nil, findings, err
}

func transcribe(content any, guide *tree.Node) (*tree.Node, error) {
	fields, err := prowform.Transcribe(content, guide, true)
	fields.Comments = append(fields.Comments, tree.CommentsWithout(tree.CommentsIn(guide), tree.CommentsIn(fields))...)
	return fields, err
}

func (im *importer) readSettings() error {
	for _, s := range []*settings{{kind: configKind, path: im.Config}, {kind: pluginsKind, path: im.Plugins}} {
		if s.path == "" {
			continue
		}
		im.settings = append(im.settings, s)
		fields, jobs, err := s.readFile(s.path)
		if err != nil {
			return err
		} else if fields == nil {
			continue
		}
		fields.Pos = diag.Pos{File: s.path, Line: 1}
		if len(fields.Children) == 0 && len(jobs) == 0 && len(s.findings) > 0 {
			s.findings = nil
			s.findings.Errorf(fields.Pos, "this has none of the fields of Prow's %s; is it the right file, and not wrapped in a ConfigMap?", path.Base(s.kind.rendered))
		}
		s.fields = fields.As(s.kind.key)
		if jobs != nil {
			s.jobs = &source{File: &prowform.File{Jobs: jobs}, path: s.path, inSettings: true}
			s.jobs.addItems()
		}
		if err := s.addSupplements(im.root); err != nil {
			return err
		}
		if s.findings.Errors() == 0 {
			s.findings = append(s.findings, s.kind.check(s.fields)...)
		}
	}
	return nil
}

// readFile returns nil if Prow could not read the file.
func (s *settings) readFile(name string) (*tree.Node, []*prowform.WrittenJob, error) {
	file, findings := yamlsource.Read(name)
	if s.findings = append(s.findings, findings...); file == nil {
		return nil, nil, nil
	}
	fields, jobs, findings, err := s.kind.read(file)
	s.findings = append(s.findings, findings...)
	return fields, jobs, err
}

// replaceSettings writes each file afresh, unless that would undo a user's edits.
func (im *importer) replaceSettings() error {
	for _, s := range im.settings {
		packageName, err := im.draft.Package(paths.Prow)
		if err != nil {
			return err
		}
		body, err := cuetext.File(packageName, tree.NewMap("", s.fields))
		if err != nil {
			return err
		}
		present, err := im.draft.Read(s.file())
		if err != nil {
			return err
		}
		fresh := scaffold.Stamp(body)
		if s.isEdited = present != nil && !scaffold.Unedited(present); !s.isEdited {
			if !bytes.Equal(present, fresh) {
				im.draft.Put(s.file(), fresh)
			}
			// After the first import, what other files add is an edit like any other.
			s.isFollowed = im.record.Settings[s.kind.key] == nil
		}
		// The stamp tells that the source is what the edits were made to.
		if !s.isEdited || scaffold.SameStamp(present, fresh) && im.record.Settings[s.kind.key] == nil {
			im.record.Settings[s.kind.key] = record.Of(s.fields)
		}
	}
	return nil
}

// mergeSettings brings the source's changes into the files that were edited here.
func (im *importer) mergeSettings() error {
	before := im.draft.Source()
	for _, s := range im.settings {
		if !s.isEdited {
			continue
		}
		base, ours := im.record.Settings[s.kind.key], s.written(im.model).As(s.kind.key)
		switch {
		case im.Update:
			merged := record.Merge(base, ours, s.fields, im.Prefer)
			im.result.Conflicts = append(im.result.Conflicts, asFindings(diag.Subject{}, merged.Conflicts)...)
			if merged.Base != nil {
				im.record.Settings[s.kind.key] = merged.Base
			}
			if err := im.set(s.file(), []string{s.kind.key}, ours, merged.Fields); err != nil {
				return err
			}
		case base == nil:
			im.findings.Errorf(diag.Pos{File: s.file()}, "this file has edits that %s would replace; remove it first, or import without that file", s.path)
		case !base.Has(nil, s.fields):
			im.stale.others++
		}
	}
	return im.reload(before)
}

// written is the workspace's settings without what the folders under jobs/ add, which is not the import's doing.
func (s *settings) written(model *fleet.Fleet) *tree.Node {
	if s.kind == configKind {
		return model.WrittenConfig
	}
	return model.WrittenPlugins
}

// proveSettings checks that Prow decodes the workspace's settings to what it decodes from the source's.
func (im *importer) proveSettings(imported *workspace.Built) error {
	for _, s := range im.settings {
		original, result := s.kind.empty(), s.kind.empty()
		text, err := s.written(imported.Fleet).YAML()
		if err := cmp.Or(err, s.fields.Decode(original), yaml.Unmarshal(text, result)); err != nil {
			return fmt.Errorf("reading back %s: %w", s.kind.rendered, err)
		}
		where, err := prowform.Difference(original, result)
		switch {
		case err != nil:
			return err
		case where == nil:
			im.result.Settings = append(im.result.Settings, s.path)
			im.result.Supplements += len(s.supplements)
		case s.isFollowed:
			im.findings.About(diag.Subject{}).Errorf(s.fields.Pos, where.String(), "this would not come out the same; does another file in %s/ set it?", paths.Prow)
		}
	}
	return nil
}
