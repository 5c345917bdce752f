package diff

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/review/report"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

var commentLines = regexp.MustCompile(`(?m)^[ \t]*#.*\n`)

// rewritten notes the files that differ though nothing changes in effect, as when a folder moves.
func rewritten(before, after output.Files) []string {
	all := maps.Clone(after)
	maps.Copy(all, before)
	names := slices.DeleteFunc(all.Paths(), func(name string) bool {
		return bytes.Equal(before[name], after[name]) || bytes.Equal(commentLines.ReplaceAll(before[name], nil), commentLines.ReplaceAll(after[name], nil))
	})
	if len(names) == 0 {
		return nil
	}
	return []string{"The same is written in another way in " + someFiles(names) + "."}
}

// strayEdits finds what is in generated/ and comes from neither side. Argo CD would deliver it.
func strayEdits(root string, committed, rendered output.Files) []report.Risk {
	// Where the folder cannot be compared, check says why.
	sinceBase, baseErr := output.Compare(root, committed)
	stale, staleErr := output.Compare(root, rendered)
	if baseErr != nil || staleErr != nil {
		return nil
	}
	edited := slices.Concat(sinceBase.Added, sinceBase.Changed, sinceBase.Removed)
	names := slices.DeleteFunc(slices.Concat(stale.Added, stale.Changed, stale.Removed), func(name string) bool { return !slices.Contains(edited, name) })
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	return []report.Risk{{Message: "the CUE does not account for what has changed in " + someFiles(names) + "; run `bowsprit generate`"}}
}

func someFiles(names []string) string {
	first := path.Join(output.Dir, names[0])
	if len(names) == 1 {
		return first
	}
	return fmt.Sprintf("%s and %s", first, diag.Count(len(names)-1, "more file"))
}
