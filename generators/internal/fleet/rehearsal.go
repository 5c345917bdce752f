package fleet

import (
	"regexp"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Rehearsal is the policy of the plugin that runs a pull request's changed jobs.
type Rehearsal struct {
	Limit    int      `json:"limit"`
	Required bool     `json:"required"`
	Pos      diag.Pos `json:"-"`
}

var gitHubRepo = regexp.MustCompile(`[:/]([\w-]+/[\w.-]+?)(?:\.git)?/?$`)

// OwnRepo returns where pull requests to the workspace itself merge, if that is known.
func (f *Fleet) OwnRepo() (repo, branch string) {
	if f.Delivery != nil {
		if match := gitHubRepo.FindStringSubmatch(f.Delivery.RepoURL); match != nil {
			return match[1], f.Delivery.Revision
		}
	}
	return "", ""
}

func (b *builder) addRehearsal(pkg *tree.Node) {
	f, written := b.fleet, pkg.Get("rehearsal")
	rehearsal := decodeSection[Rehearsal](written, shapes().settings.Fields["rehearsal"])
	if rehearsal == nil || pkg.Get("installation").Broken() || pkg.Get("delivery").Broken() {
		return
	}
	if repo, _ := f.OwnRepo(); repo == "" || f.Installation == nil {
		b.findings.About(diag.Subject{}).Errorf(written.Pos, "rehearsal", "this takes installation in %s/, and a delivery whose repoURL ends in ORG/REPO", paths.Prow)
		return
	}
	if f.Installation.Components[string(Rehearse)].Replicas > 0 {
		rehearsal.Pos = written.Pos
		f.Rehearsal = rehearsal
	}
}
