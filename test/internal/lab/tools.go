package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/gitrepo"
)

// ProwCRDPath is the folder of Prow's repository that holds the ProwJob CRD.
const ProwCRDPath = "config/prow/cluster/prowjob-crd"

// Platform is a release of Argo CD.
type Platform string

// The values are folders of .tools.
const (
	// Current is what `make tools` builds.
	Current Platform = ""
	// ArgoCD214 is what `make test-argocd-2.14` builds.
	ArgoCD214 Platform = "argocd-2.14"
)

// tools is what make has built.
type tools struct {
	// bin holds Prow and our own programs, and platformBin the control plane and Argo CD.
	bin, platformBin string
	// Module folders.
	prow, argoCD string
}

// Root returns the top of the checkout that holds the working folder.
func Root() (string, error) {
	dir, err := os.Getwd()
	for err == nil {
		if _, err := os.Stat(filepath.Join(dir, "test", "tools", "tools.mk")); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			err = errors.New("the lab runs only inside a checkout of Bowsprit")
		}
		dir = filepath.Dir(dir)
	}
	return "", err
}

// Bin returns the folder that holds the platform's programs.
func (p Platform) Bin() (string, error) {
	t, err := findTools(p)
	return t.platformBin, err
}

func findTools(platform Platform) (tools, error) {
	root, err := Root()
	if err != nil {
		return tools{}, err
	}
	dir := filepath.Join(root, ".tools")
	platformDir := filepath.Join(dir, string(platform))
	prow, prowErr := os.ReadFile(filepath.Join(dir, "prow.dir"))
	argoCD, argoErr := os.ReadFile(filepath.Join(platformDir, "argocd.dir"))
	if err := errors.Join(prowErr, argoErr); err != nil {
		target := "tools"
		if platform != Current {
			target = "test-" + string(platform)
		}
		return tools{}, fmt.Errorf("run `make %s` first: %w", target, err)
	}
	return tools{
		bin: filepath.Join(dir, "bin"), platformBin: filepath.Join(platformDir, "bin"),
		prow: strings.TrimSpace(string(prow)), argoCD: strings.TrimSpace(string(argoCD)),
	}, nil
}

// linkDeckData lays out in dir the files that Deck's image has. The scripts are not compiled.
func (t tools) linkDeckData(dir string) error {
	err := os.MkdirAll(dir, 0o700)
	for _, path := range []string{"cmd/deck/template", "cmd/deck/static", "pkg/spyglass/lenses"} {
		err = errors.Join(err, os.Symlink(filepath.Join(t.prow, path), filepath.Join(dir, filepath.Base(path))))
	}
	return err
}

// prowRepo makes a repository that stands for Prow's. Its one commit cannot have the pinned commit's id.
func (t tools) prowRepo(ctx context.Context, dir string) (*gitrepo.Repo, error) {
	repo, err := gitrepo.Init(ctx, dir)
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(filepath.Join(dir, ProwCRDPath), os.DirFS(filepath.Join(t.prow, ProwCRDPath))); err != nil {
		return nil, err
	}
	_, err = repo.Commit(ctx, "Add the ProwJob CRD")
	return repo, err
}

// AddCRDs applies files from a module whose folder make has recorded.
func (c *Cluster) AddCRDs(ctx context.Context, module string, files ...string) error {
	root, rootErr := Root()
	dir, err := os.ReadFile(filepath.Join(root, ".tools", module+".dir"))
	if err := errors.Join(rootErr, err); err != nil {
		return fmt.Errorf("run `make tools` first: %w", err)
	}
	for _, file := range files {
		crd, readErr := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), file))
		err = errors.Join(err, readErr, c.Apply(ctx, crd))
	}
	return err
}
