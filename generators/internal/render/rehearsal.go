package render

import (
	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/internal/rehearsable"
)

// rehearsalPolicy is in no cluster: the plugin reads it from a pull request's base.
func rehearsalPolicy(model *fleet.Fleet) encode.File {
	policy := rehearsable.Policy{Limit: model.Rehearsal.Limit, Required: model.Rehearsal.Required, Clusters: []string{}, Owners: map[string][]string{}}
	for _, cluster := range model.Clusters {
		if !cluster.Trusted && cluster.Role != fleet.RoleService {
			policy.Clusters = append(policy.Clusters, cluster.Name)
		}
	}
	for dir, scope := range model.Scopes {
		if model.OwnersFormat != fleet.GitHubOwners {
			break // The plugin reads OWNERS files itself.
		}
		folders := ownedFolders(dir)
		generated := folders[len(folders)-1]
		for _, owner := range scope.Owners.Each() {
			policy.Owners[generated] = append(policy.Owners[generated], owner.Text)
		}
	}
	return encode.File{Path: rehearsable.PolicyFile, Encode: func() ([]byte, error) {
		return encode.Documents(encode.Header(model.Rehearsal.Pos.File, paths.Clusters+"/", paths.Jobs+"/"), encode.FromGo(policy))
	}}
}
