package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace/scaffold"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

func newGenerateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "generate",
		Short: "Render generated/",
		Long: `Render generated/ from the CUE, once Prow's own loader has accepted the result.
Stale generated files are removed. Files that bowsprit did not generate are kept.`,
		Example: `  bowsprit generate

  # From outside the workspace:
  bowsprit -C fleet generate`,
		Args: cobra.NoArgs,
		RunE: work(func(cmd *cobra.Command, _ []string) error { return generate(cmd, ".") }),
	}
}

func generate(cmd *cobra.Command, dir string) error {
	// Encoding the jobs, and Prow's decoding of them, leave much garbage.
	collectGarbageAt(200)
	root, unlock, err := lockWorkspace(dir)
	if err != nil {
		return err
	}
	defer unlock()
	if refreshed, err := scaffold.RefreshSchemas(root); err != nil {
		return err
	} else if refreshed {
		cmd.PrintErrln("Updated the schemas in cue.mod/ to this release.")
	}
	built, err := workspace.Build(load.Source{Root: root})
	if err != nil {
		return err
	}
	changes, warnings, err := built.Write(root)
	if err != nil {
		return err
	}
	// The files are still right, and a sync that fails leaves Prow its old jobs. It is check that refuses.
	overfull, _ := prow.Overfull(built.Fleet, built.Files)
	if err := slices.Concat(built.Warnings, warnings, overfull.AsWarnings(), workspace.Strays(changes)).WriteText(cmd.ErrOrStderr()); err != nil {
		return err
	}
	outcome := "nothing changed"
	if !changes.None() {
		outcome = fmt.Sprintf("%d added, %d changed, %d removed", len(changes.Added), len(changes.Changed), len(changes.Removed))
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Generated %s and %s in %s: %s.\n",
		diag.Count(len(built.Fleet.Jobs), "job"), diag.Count(len(built.Fleet.Clusters), "cluster"), diag.Count(len(built.Files)+len(built.Owners), "file"), outcome)
	return err
}
