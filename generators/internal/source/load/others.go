package load

import (
	"os"
	"path/filepath"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// readOtherJobs looks only for presets, which are all that our own jobs take from other teams' files.
func (l *Loaded) readOtherJobs(source Source, findings *diag.List) {
	var names []string
	report := findings.About(diag.Subject{}).Under("jobsOnly.otherJobs")
	for _, folder := range l.Packages[paths.Prow].Get("jobsOnly", "otherJobs").Each() {
		if !folder.Is(tree.String) {
			continue
		}
		dir := filepath.Join(source.Root, folder.Text)
		switch _, err := os.Stat(dir); {
		case filepath.IsAbs(folder.Text):
			report.Errorf(folder.Pos, "", `write the path from the workspace's root, such as "config/jobs" or "../config/jobs"`)
		case err != nil:
			report.Errorf(folder.Pos, "", "there is no folder %q; write its path from the workspace's root", folder.Text)
		case source.overlapsOwnJobs(dir):
			report.Errorf(folder.Pos, "", "%q holds the workspace's own jobs; name a folder that holds only the others", folder.Text)
		default:
			found, err := yamlsource.FindJobFiles(dir, &diag.List{})
			if err != nil {
				report.Errorf(folder.Pos, "", "%v", err)
			}
			for _, name := range found {
				relative, _ := filepath.Rel(source.Root, name) // Both are absolute.
				names = append(names, filepath.ToSlash(relative))
			}
		}
	}
	var theirs diag.List
	l.OtherJobs = source.readYAML(names, []byte("presets"), &theirs)
	*findings = append(*findings, theirs.WithoutWarnings()...)
}

func (s Source) overlapsOwnJobs(dir string) bool {
	dir = filepath.ToSlash(dir)
	for _, name := range []string{paths.Jobs, output.Dir} {
		own := filepath.ToSlash(filepath.Join(s.Root, name))
		if paths.Within(dir, own) || paths.Within(own, dir) {
			return true
		}
	}
	return false
}
