package diff

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/prowloader"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/jobdiff"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// Snapshot is what a workspace does.
type Snapshot struct {
	prow     *config.Config
	jobs     []prowjob.Job
	files    output.Files
	settings settings
	repos    repoRules
	presets  presets
	waivers  waivers
	// judge runs the checks. It is nil where there is no CUE to check.
	judge func() (diag.List, error)
	// trusted has every cluster. It is nil where only generated/ could be read.
	trusted map[string]bool
	// jobsOnlySettings are Prow's config.yaml, if generated/ leaves that out.
	jobsOnlySettings []byte
}

func (s *Snapshot) side() jobdiff.Side {
	return jobdiff.Side{Prow: s.prow, Jobs: s.jobs, Waivers: s.waivers}
}

func emptySnapshot() *Snapshot {
	return &Snapshot{prow: &config.Config{}, settings: settings{}, trusted: map[string]bool{}, waivers: waivers{}}
}

// FromCUE builds a workspace, and writes nothing to it.
func FromCUE(root string) (*Snapshot, error) {
	built, err := workspace.BuildWithJobs(load.Source{Root: root})
	if err != nil {
		return nil, err
	}
	// The snapshot changes the skip_branches by which this knows a job.
	waived, err := findWaivers(built.Fleet, prowjob.Jobs(&built.Prow.JobConfig))
	if err != nil {
		return nil, err
	}
	s, err := newSnapshot(root, built.Prow, built.Files)
	if err != nil {
		return nil, err
	}
	s.judge, s.waivers = built.Judge, waived
	if built.Fleet.JobsOnly != nil {
		s.jobsOnlySettings = built.Settings
	}
	s.trusted = map[string]bool{}
	for _, cluster := range built.Fleet.Clusters {
		s.trusted[cluster.Name] = cluster.Trusted
	}
	return s, s.settings.addFleet(built.Fleet)
}

// fromGenerated writes the files under root, which is a scratch folder, for Prow to load. It takes
// spareSettings if they have no config.yaml.
func fromGenerated(root string, files output.Files, spareSettings []byte) (*Snapshot, error) {
	if err := output.WriteScratch(filepath.Join(root, output.Dir), files); err != nil {
		return nil, err
	}
	settings := files[paths.ProwConfig]
	if settings == nil {
		settings = spareSettings
	}
	if settings == nil {
		return nil, fmt.Errorf("it has no %s", paths.ProwConfig)
	}
	loaded, err := prowloader.LoadFolders(root, settings, path.Join(output.Dir, paths.ProwJobs))
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return nil, errors.New(reason)
	}
	return newSnapshot(root, loaded, files)
}

func newSnapshot(root string, loaded *config.Config, files output.Files) (*Snapshot, error) {
	s := &Snapshot{prow: loaded, jobs: jobdiff.SideOf(loaded).Jobs, files: files, settings: settings{}}
	for name, data := range files {
		s.settings.addGenerated(name, data)
	}
	s.repos = s.settings.takeRepoRules()
	var err error
	if s.presets, err = presetsOf(loaded, s.jobs); err != nil {
		return nil, err
	}
	return s, s.settings.addOwnFiles(root)
}

// addOwnFiles reads the user's own manifests, which Argo CD builds from where they are.
func (s settings) addOwnFiles(root string) error {
	return fs.WalkDir(os.DirFS(root), paths.Clusters, func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil || entry.IsDir() {
			return err
		}
		if path.Dir(name) == paths.Clusters || isLitter(filepath.Join(root, name)) {
			return nil
		}
		data, err := yamlsource.ReadLimited(filepath.Join(root, name))
		if err != nil {
			return &fs.PathError{Op: "read", Path: name, Err: err}
		}
		s.addOwn(name, data)
		return nil
	})
}

// isLitter tells what editors leave behind from a hidden file that a kustomization names, such as .env.
func isLitter(file string) bool {
	if !strings.HasPrefix(filepath.Base(file), ".") {
		return false
	}
	kustomization, _ := yamlsource.ReadLimited(filepath.Join(filepath.Dir(file), paths.Kustomization))
	return !bytes.Contains(kustomization, []byte(filepath.Base(file)))
}

// renders reports whether the committed files include all that the snapshot's CUE gives.
func (s *Snapshot) renders(committed output.Files) bool {
	for name, data := range s.files {
		if !bytes.Equal(bytes.ReplaceAll(committed[name], []byte("\r\n"), []byte("\n")), data) {
			return false
		}
	}
	for name, data := range committed {
		if s.files[name] == nil && path.Base(name) != paths.Owners && bytes.HasPrefix(data, []byte(output.YAMLMark)) {
			return false
		}
	}
	return true
}

// splitGenerated names the generated files from their own folder.
func splitGenerated(files output.Files) (sources, generated output.Files) {
	sources, generated = output.Files{}, output.Files{}
	for name, data := range files {
		if below, ok := strings.CutPrefix(name, output.Dir+"/"); ok {
			generated[below] = data
		} else {
			sources[name] = data
		}
	}
	return sources, generated
}
