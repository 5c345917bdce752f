package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// routineEdit is a change to the CUE, and what to say once it is made.
type routineEdit struct {
	change edit.Change
	lines  []string
	// warnings may be nil. It is given the fleet as the change leaves it.
	warnings func(*fleet.Fleet) diag.List
}

func (e *routineEdit) sayf(format string, args ...any) {
	e.lines = append(e.lines, fmt.Sprintf(format, args...))
}

func (e *routineEdit) say(lines []string) { e.lines = append(e.lines, lines...) }

func makeEdit(cmd *cobra.Command, plan func(*fleet.Fleet) (routineEdit, error)) error {
	return editWorkspace(func(root string, built *workspace.Built) error {
		edit, err := plan(built.Fleet)
		if err != nil {
			return err
		}
		return edit.apply(cmd, root, built)
	})
}

func (e *routineEdit) apply(cmd *cobra.Command, root string, built *workspace.Built) error {
	result, err := edit.Make(root, built, e.change)
	if err != nil {
		return err
	}
	if result.Excused > 0 {
		e.sayf("Carried %s of the baseline over.", diag.Count(result.Excused, "line"))
	}
	if len(result.Files) == 0 {
		e.sayf("Nothing changed.")
	} else {
		e.sayf("Changed %s. Next, run `bowsprit generate`.", diag.Count(len(result.Files), "file"))
	}
	if e.warnings != nil {
		result.Warnings = slices.Concat(result.Warnings, e.warnings(result.Fleet))
	}
	_, err = io.WriteString(cmd.OutOrStdout(), strings.Join(e.lines, "\n")+"\n")
	return errors.Join(result.Warnings.WriteText(cmd.ErrOrStderr()), err)
}

func leftInYAML(jobs []*fleet.Job) []string {
	return listJobs("Left %s in YAML, which edits never rewrite:", "job", jobs)
}

// listJobs returns a heading, whose verb takes the count, and a line for each job. Without jobs it returns nothing.
func listJobs(heading, noun string, jobs []*fleet.Job) []string {
	if len(jobs) == 0 {
		return nil
	}
	lines := []string{fmt.Sprintf(heading, diag.Count(len(jobs), noun))}
	for _, job := range slices.SortedStableFunc(slices.Values(jobs), func(a, b *fleet.Job) int { return a.Pos.Compare(b.Pos) }) {
		lines = append(lines, tree.Printable(fmt.Sprintf("  %s: %s %s", job.Pos, job.Kind.Noun(), job.Name)))
	}
	return lines
}
