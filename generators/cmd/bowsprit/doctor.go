package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/live/doctor"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

func newDoctorCommand() *cobra.Command {
	var write printer[doctor.Report]
	var patient doctor.Doctor
	var patience time.Duration
	var runsJob bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Look at the live fleet, and say what is wrong and how to mend it",
		Long: `Compare the live fleet with the workspace, and say what is wrong and how to mend it. It reaches each cluster by the
context of that name, and AWS by your credentials if you have some. Without --job it changes nothing.`,
		Example: `  bowsprit doctor

  # At the end of an install:
  bowsprit doctor --wait 30m --job`,
		Args: cobra.NoArgs,
		RunE: work(func(cmd *cobra.Command, _ []string) error {
			return readWorkspace(func(root string, built *workspace.Built) error {
				patient.Root, patient.Built = root, built
				notes := &kube.Printer{To: cmd.ErrOrStderr()}
				report := patient.Await(cmd.Context(), patience, notes)
				if runsJob && report.Failures() == 0 {
					report = patient.RunJob(cmd.Context(), notes)
				}
				if err := write(report, cmd.OutOrStdout()); err != nil || report.Failures() == 0 {
					return err
				}
				return fmt.Errorf("%s failed", diag.Count(report.Failures(), "check"))
			})
		}),
	}
	addKubeconfigFlag(cmd, &patient.Kubeconfig)
	cmd.Flags().DurationVar(&patience, "wait", 0, "look again until no check fails, for at most this `LONG`")
	cmd.Flags().BoolVar(&runsJob, "job", false, "if no check fails, start one small job and follow it to its log")
	addFormatFlag(cmd, &write, "the results", []outputFormat[doctor.Report]{{"text", doctor.Report.WriteText}, {"json", doctor.Report.WriteJSON}})
	return cmd
}
