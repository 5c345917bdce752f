package workspace

import (
	"path"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/prowloader"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

var generatedJobs = path.Join(output.Dir, paths.ProwJobs)

// checkBesideOthers has Prow load the generated jobs together with other teams', as the user's own Prow will.
func checkBesideOthers(root string, built *Built) (findings diag.List) {
	if built.Fleet.JobsOnly == nil || len(built.Fleet.JobsOnly.OtherJobs.Each()) == 0 {
		return nil
	}
	others := built.Fleet.JobsOnly.OtherJobs
	folders := []string{generatedJobs}
	for _, folder := range others.Children {
		folders = append(folders, folder.Text)
	}
	// The rendered settings hold the others' presets, which Prow now reads from their own files.
	settings, err := built.Fleet.WrittenConfig.YAML()
	if err == nil {
		_, err = prowloader.LoadFolders(root, settings, folders...)
	}
	if err != nil {
		findings.About(diag.Subject{}).Errorf(others.Pos, "jobsOnly.otherJobs", "Prow refuses these jobs beside the generated ones: %v", err)
	}
	return findings
}
