package fleet

import (
	"path"
	"regexp"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// OwnersFormat is the name of the files that say who owns a folder.
type OwnersFormat string

// The formats.
const (
	GitHubOwners OwnersFormat = "CODEOWNERS"
	ProwOwners   OwnersFormat = "OWNERS"
)

// CODEOWNERS reads other characters as patterns, and cannot escape them all.
var plainFolder = regexp.MustCompile(`^[\w./-]+$`)

func (b *builder) addOwners(scope *Scope, owners *tree.Node, field string) {
	if !owners.Is(tree.List) || owners.Broken() {
		return
	}
	scope.Owners = owners
	report := b.findings.About(diag.Subject{}).Under(field).Under("owners")
	if b.fleet.OwnersFormat == ProwOwners {
		for _, owner := range owners.Children {
			if strings.Contains(owner.Text, "/") {
				report.Errorf(owner.Pos, "", "Prow's OWNERS files cannot name a team; list its members, or an alias from OWNERS_ALIASES")
			}
		}
		return
	}
	if !plainFolder.MatchString(scope.Dir) {
		report.Errorf(owners.Pos, "", "CODEOWNERS cannot name the folder %q; rename it with letters, digits, dots and hyphens", scope.Dir)
	}
	if d := b.fleet.Delivery; d != nil && path.Clean(d.Path) != "." {
		report.Errorf(owners.Pos, "", `GitHub reads CODEOWNERS only at the top of a repository, and this workspace is in %s; set ownersFormat: "OWNERS" in prow/`, d.Path)
	}
}

// addRepoSettings takes the fields of one level, which have been checked.
func (b *builder) addRepoSettings(scope *Scope, level *tree.Node, field string) {
	b.addOwners(scope, level.Get("owners"), field)
	set, report := &b.fleet.RepoSettings, b.findings.About(diag.Subject{}).Under(field)
	b.warnOfUnrendered(level, report)
	switch field {
	case paths.LevelFields[0]:
		set.AddFleet(level)
	case paths.LevelFields[1]:
		set.AddOrg(path.Base(scope.Dir), level, report)
	default:
		if scope.Repo != "" { // A team's folder has been told that it can have none.
			set.AddRepo(scope.Repo, level, report)
		}
	}
}
