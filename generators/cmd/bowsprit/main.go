// Command bowsprit renders a Prow fleet from CUE.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/interrupt"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/version"
)

// Exit codes. Programs depend on them.
const (
	exitFindings = 1
	exitUsage    = 2
)

func main() {
	interrupt.ExitOnSignal()
	root := newRootCommand()
	failed, err := root.ExecuteC()
	if work, ok := errors.AsType[workError](err); ok {
		printError(os.Stderr, work.cause)
		os.Exit(exitFindings)
	} else if err != nil {
		fmt.Fprintf(os.Stderr, "bowsprit: %v\nRun `%s --help` for usage.\n", err, failed.CommandPath())
		os.Exit(exitUsage)
	}
}

func newRootCommand() *cobra.Command {
	var dir string
	root := &cobra.Command{
		Use:   "bowsprit",
		Short: "Run a Prow CI fleet from one git repository",
		Example: `  # Make a workspace, and look at one of its sample jobs.
  bowsprit init fleet
  bowsprit -C fleet explain pull-widget-test

  # After each edit of the CUE:
  bowsprit -C fleet generate
  bowsprit -C fleet check`,
		Version:       version.Describe(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: work(func(*cobra.Command, []string) error {
			return os.Chdir(dir)
		}),
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.PrintErrln(cmd.UsageString())
			return errors.New("a command is needed")
		},
	}
	root.SetVersionTemplate("bowsprit {{.Version}}\n")
	root.PersistentFlags().StringVarP(&dir, "directory", "C", ".", "run as if started in `DIR`")
	root.AddCommand(
		newInitCommand(), newImportCommand(), newGenerateCommand(), newCheckCommand(), newExplainCommand(), newTryCommand(),
		newDrainCommand(), newStatusCommand(), newMigrateCommand(), newHealthCommand(), newConnectCommand(), newDoctorCommand(),
		newDiffCommand(), newCommentCommand(), newReleaseCommand(), newBumpCommand(), newUpgradeCommand(), newVersionCommand(),
	)
	addCompletionCommand(root)
	addHelpCommand(root)
	return root
}

func addHelpCommand(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Example = "  bowsprit help migrate plan"
}

// workError is a failure of a command's work. Any other error is wrong usage.
type workError struct{ cause error }

func (e workError) Error() string { return e.cause.Error() }

func work(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := run(cmd, args); err != nil {
			return workError{err}
		}
		return nil
	}
}

func printError(w io.Writer, err error) {
	summary := err.Error()
	if findings, ok := errors.AsType[diag.List](err); ok {
		_ = findings.WriteText(w) // there is nowhere else to say so
		summary = strings.TrimSuffix(summary, findings.Error()) + diag.Count(findings.Sorted().Errors(), "error") + "; nothing was written"
	}
	_, _ = fmt.Fprintln(w, "bowsprit:", summary)
}

// collectGarbageAt trades memory for time, unless the user has set GOGC.
func collectGarbageAt(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
