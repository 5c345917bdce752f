package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

func newCheckCommand() *cobra.Command {
	var write printer[diag.List]
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Validate the CUE, and fail if generated/ is out of date",
		Long:  "Validate the CUE, and fail if generated/ is out of date. Nothing is written.",
		Example: `  bowsprit check

  # In GitHub Actions, annotate the lines of the pull request.
  bowsprit check --format github`,
		Args: cobra.NoArgs,
		RunE: work(func(cmd *cobra.Command, _ []string) error {
			// Every job stays in memory, and making its pod leaves much garbage.
			collectGarbageAt(250)
			findings := check()
			if err := write(findings, cmd.OutOrStdout()); err != nil {
				return err
			}
			if n := findings.Sorted().Errors(); n > 0 {
				return fmt.Errorf("check found %s", diag.Count(n, "error"))
			}
			cmd.PrintErrln("The CUE is valid and generated/ is up to date.")
			return nil
		}),
	}
	addFormatFlag(cmd, &write, "findings", []outputFormat[diag.List]{
		{"text", diag.List.WriteText}, {"json", diag.List.WriteJSON}, {"github", diag.List.WriteGitHub},
	})
	return cmd
}

// check returns every failure as a finding, so that a program always gets the format it asked for.
func check() diag.List {
	root, err := findWorkspace()
	var findings diag.List
	if err == nil {
		findings, err = workspace.Check(root)
	}
	if mistakes, ok := errors.AsType[diag.List](err); ok {
		return append(findings, mistakes...)
	} else if err != nil {
		findings.Errorf(diag.Pos{}, "%v", err)
	}
	return findings
}
