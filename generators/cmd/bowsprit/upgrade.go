package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/upgrade"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

func newUpgradeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "upgrade",
		Short: "Move the workspace to the newest format",
		Long: `Move the workspace to the newest format. No job changes.

From format 2, check enforces the trust boundary. What crosses it already, and what a folder has waived
for itself, goes into the baseline and is listed. From format 3, the installation sets up what Prow's
settings call for, which is listed too, and a job's own containers do not get the role for logs.`,
		Example: "  bowsprit upgrade\n  bowsprit generate",
		Args:    cobra.NoArgs,
		RunE: work(func(cmd *cobra.Command, _ []string) error {
			return editWorkspace(func(root string, built *workspace.Built) error {
				if built.Fleet.Format == load.NewestFormat {
					_, err := fmt.Fprintf(cmd.OutOrStdout(), "The workspace has format %d, the newest, so there is nothing to do.\n", load.NewestFormat)
					return err
				}
				result, err := upgrade.Make(root, built)
				if err != nil {
					return err
				}
				_, err = io.WriteString(cmd.OutOrStdout(), describeUpgrade(built.Fleet.Format, result))
				return errors.Join(result.Warnings.WriteText(cmd.ErrOrStderr()), err)
			})
		}),
	}
}

func describeUpgrade(from int, r upgrade.Result) string {
	text := fmt.Sprintf("Upgraded the workspace from format %d to %d.\n", from, load.NewestFormat)
	if len(r.Excused) > 0 {
		text += fmt.Sprintf("Recorded %s of the trust rules in %s, so that check refuses only new ones:\n", diag.Count(len(r.Excused), "violation"), r.Baseline)
	}
	for _, entry := range r.Excused {
		rule, about, whom := entry[0], entry[1], entry[2]
		text += tree.Printable(fmt.Sprintf("  %s: %s: %s", whom, rule, about)) + "\n"
	}
	for _, feature := range r.Features {
		text += fmt.Sprintf("The installation now sets up %s, which Prow's settings call for.\n", feature)
	}
	return text + fmt.Sprintf("Changed %s. Next, run `bowsprit generate`.\n", diag.Count(len(r.Files), "file"))
}
