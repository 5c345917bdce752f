package commits

import (
	"path"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/prow/pkg/repoowners"
)

// Approvers returns the lower-case logins and org/teams that approve a file of the repo at a commit. They are in the
// OWNERS files of its folder and those above, or in codeOwners, which is by folder from the workspace's top.
func (r *Reader) Approvers(commit, file string, codeOwners map[string][]string) (sets.Set[string], error) {
	approvers := sets.New[string]()
	for folder, handles := range codeOwners {
		if top := path.Join(r.Path, folder); top == "." || strings.HasPrefix(file, top+"/") {
			approvers = approvers.Union(repoowners.NormLogins(handles))
		}
	}
	for folder, isLast := file, false; folder != "." && !isLast; {
		folder = path.Dir(folder)
		text, err := r.optional(commit, path.Join(folder, "OWNERS"))
		if err != nil {
			return nil, err
		}
		// As in Prow, a file that cannot be parsed names nobody.
		simple, _ := repoowners.LoadSimpleConfig(text)
		approvers, isLast = approvers.Union(repoowners.NormLogins(simple.Approvers)), simple.Options.NoParentOwners
		if full, err := repoowners.LoadFullConfig(text); err == nil && simple.Empty() {
			for pattern, owners := range full.Filters {
				if matches, _ := regexp.MatchString(pattern, strings.TrimPrefix(file, folder+"/")); matches {
					approvers = approvers.Union(repoowners.NormLogins(owners.Approvers))
				}
			}
		}
	}
	text, err := r.optional(commit, "OWNERS_ALIASES")
	aliases, _ := repoowners.ParseAliasesConfig(text)
	return aliases.ExpandAliases(approvers), err
}
