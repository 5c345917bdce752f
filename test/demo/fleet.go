package demo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
)

// hostFleet puts a copy of the workspace on GitHub. Argo CD does not follow that one.
func (s *Stage) hostFleet(ctx context.Context) (err error) {
	if s.workspace, err = readFiles(s.Repo.Dir); err != nil {
		return err
	}
	_, err = s.fleet.PushFiles(ctx, s.workspace)
	return err
}

func readFiles(dir string) (github.Files, error) {
	files := github.Files{}
	return files, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		} else if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(text)
		return err
	})
}

// generate returns the edits, with what they change under generated/.
func (s *Stage) generate(ctx context.Context, edits github.Files) (_ github.Files, err error) {
	dir, err := os.MkdirTemp(s.Dir, "clone-")
	if err != nil {
		return nil, err
	}
	files := maps.Clone(s.workspace)
	maps.Copy(files, edits)
	for name, text := range files {
		if path := filepath.Join(dir, name); text != "" {
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
		}
	}
	if err := errors.Join(err, operator.Bowsprit(ctx, dir, "generate")); err != nil {
		return nil, err
	}
	files, err = readFiles(dir)
	for name, text := range s.workspace {
		switch files[name] {
		case text:
			delete(files, name)
		case "":
			files[name] = "" // It is removed.
		}
	}
	return files, errors.Join(err, os.RemoveAll(dir))
}

func rehearsalOf(pull *github.Pull) choice {
	return func(run *prowv1.ProwJob) bool {
		return run.Labels["bowsprit.dev/rehearsal"] == strconv.Itoa(pull.Number)
	}
}

func summaries(pull *github.Pull) []string {
	return slices.DeleteFunc(pull.Comments(), func(text string) bool { return !strings.HasPrefix(text, "<!-- bowsprit rehearsals") })
}

// awaitSummary waits until the plugin's one comment has each phrase.
func (s *Stage) awaitSummary(ctx context.Context, pull *github.Pull, phrases ...string) error {
	return s.await(ctx, fmt.Sprintf("the summary to say %q", phrases), func() error {
		all := summaries(pull)
		if len(all) != 1 || slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(all[0], phrase) }) {
			return fmt.Errorf("the summaries are %s", all)
		}
		return nil
	})
}

// awaitNoticed waits until the plugin knows the head, and so would take a command.
func (s *Stage) awaitNoticed(ctx context.Context, pull *github.Pull) error {
	return s.awaitSummary(ctx, pull, "the jobs that "+pull.Head()[:12])
}
