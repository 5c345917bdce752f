// Package commits reads a workspace's generated files at a commit, through GitHub's API. It runs no git and no CUE.
package commits

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sirupsen/logrus"
	"sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/prow/pkg/github"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/rehearsal/decide"
	"github.com/bowsprit-ci/bowsprit/internal/jobdiff"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// GitHub is the part of Prow's client that this needs.
type GitHub interface {
	GetFile(org, repo, filepath, commit string) ([]byte, error)
	GetDirectory(org, repo, dirpath, commit string) ([]github.DirectoryContent, error)
}

// Reader is not for use by several goroutines.
type Reader struct {
	GitHub    GitHub
	Org, Repo string
	// Path is the workspace's folder in the repo, or "".
	Path string

	cache *cache
}

// The paths from the workspace's top.
const (
	generated = "generated"
	prowDir   = generated + "/prow"
	settings  = prowDir + "/config.yaml"
	jobsDir   = prowDir + "/jobs"
)

// Settings is the path of Prow's config.yaml in the repo.
func (r *Reader) Settings() string { return path.Join(r.Path, settings) }

// SettingsAt returns that file's text, or nil if the commit has none.
func (r *Reader) SettingsAt(commit string) ([]byte, error) { return r.optional(commit, r.Settings()) }

// IsLoaded reports whether Jobs reads a file of the repo.
func (r *Reader) IsLoaded(file string) bool {
	return file == r.Settings() || strings.HasPrefix(file, path.Join(r.Path, jobsDir)+"/") && isYAML(file)
}

func isYAML(file string) bool { return path.Ext(file) == ".yaml" || path.Ext(file) == ".yml" }

// Generated returns a file under generated/, or nil if there is none.
func (r *Reader) Generated(commit, name string) ([]byte, error) {
	return r.optional(commit, path.Join(r.Path, generated, name))
}

func (r *Reader) optional(commit, file string) ([]byte, error) {
	data, err := r.GitHub.GetFile(r.Org, r.Repo, file, commit)
	return data, unlessMissing(err)
}

func unlessMissing(err error) error {
	if _, missing := errors.AsType[*github.FileNotFound](err); missing {
		return nil
	}
	return err
}

// Jobs has Prow load a commit's jobs. The SourcePath of each is from the repo's top. otherSettings, if not nil,
// take the place of its config.yaml.
func (r *Reader) Jobs(commit string, otherSettings []byte) (none jobdiff.Side, err error) {
	dir, err := os.MkdirTemp("", "rehearsal-")
	if err != nil {
		return none, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := r.fetch(commit, dir); err != nil {
		return none, err
	}
	if otherSettings != nil {
		if err := os.WriteFile(filepath.Join(dir, r.Settings()), otherSettings, 0o600); err != nil {
			return none, err
		}
	}
	defer logrus.SetLevel(logrus.GetLevel()) // The loader sets it from the file.
	loaded, err := config.Load(filepath.Join(dir, r.Settings()), []string{filepath.Join(dir, r.Path, jobsDir)}, nil, "")
	if err != nil {
		reason, _, _ := strings.Cut(strings.ReplaceAll(err.Error(), dir+"/", ""), "\ngoroutine ")
		return none, decide.Refuse("Prow refuses %.12s: %s", commit, reason)
	}
	for _, job := range prowjob.Jobs(&loaded.JobConfig) {
		job.Base().SourcePath = strings.TrimPrefix(job.Base().SourcePath, dir+"/")
	}
	return jobdiff.SideOf(loaded), nil
}
