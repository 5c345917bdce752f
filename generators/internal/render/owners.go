package render

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Owners returns the files that say who owns each folder, by their path from the workspace's root.
func Owners(model *fleet.Fleet) (output.Files, error) {
	files := output.Files{}
	var lines []byte
	// A folder sorts after its parent, and in CODEOWNERS the last line that matches counts.
	for _, dir := range slices.Sorted(maps.Keys(model.Scopes)) {
		owners := model.Scopes[dir].Owners
		if owners == nil {
			continue
		}
		var handles []string
		for _, owner := range owners.Children {
			handles = append(handles, owner.Text)
		}
		for _, folder := range ownedFolders(dir) {
			if model.OwnersFormat == fleet.GitHubOwners {
				lines = fmt.Appendf(lines, "%s %s\n", codeOwnersPattern(folder), strings.Join(handles, " "))
				continue
			}
			text, err := prowOwners(owners.Pos.File, handles)
			if err != nil {
				return nil, err
			}
			files[path.Join(folder, string(fleet.ProwOwners))] = text
		}
	}
	if model.Format >= load.TeamsFormat {
		copyOwners(model, files)
	}
	if lines != nil {
		files[output.CodeOwners] = append(encode.Header("the owners under "+paths.Jobs+"/"), lines...)
	}
	return files, nil
}

// copyOwners lets whoever approves a folder approve the files that are generated from it.
func copyOwners(model *fleet.Fleet, files output.Files) {
	for _, dir := range slices.Sorted(maps.Keys(model.OwnersFiles)) {
		text := model.OwnersFiles[dir]
		copied := path.Join(output.Dir, prow.JobsDir(dir), paths.Owners)
		if !output.IsOurs(text) && files[copied] == nil {
			files[copied] = append(encode.Header(path.Join(dir, paths.Owners)), text...)
		}
	}
}

// ownedFolders returns a folder and the one that is generated from it. The fleet's owners have the whole workspace.
func ownedFolders(dir string) []string {
	if dir == paths.Jobs {
		return []string{"."}
	}
	return []string{dir, path.Join(output.Dir, prow.JobsDir(dir))}
}

func codeOwnersPattern(folder string) string {
	if folder == "." {
		return "*"
	}
	return "/" + folder + "/"
}

func prowOwners(source string, handles []string) ([]byte, error) {
	logins := tree.NewList("approvers")
	for _, handle := range handles {
		logins.Children = append(logins.Children, tree.NewString("", strings.TrimPrefix(handle, "@")))
	}
	return encode.Documents(encode.Header(source), tree.NewMap("", logins, logins.As("reviewers")))
}
