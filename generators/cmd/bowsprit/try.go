package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/try"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
)

func newTryCommand() *cobra.Command {
	var request try.Request
	var target kube.Target
	var printed string
	cmd := &cobra.Command{
		Use:   "try JOB",
		Short: "Run a job as the working tree defines it",
		Long: `Run a job on its build cluster, with its defaults and presets, before it is committed. It prints the job's log,
and exits 1 unless the job passes. Ctrl-C aborts the job. The run reports nowhere, and does not count as one of the job's.

The context must be the service cluster's. The log comes through the context that is named as the build cluster.`,
		Example: `  bowsprit try pull-widget-test --context service

  # Against a pull request of the job's repo, on another cluster.
  bowsprit try pull-widget-test --pull 12 --cluster eks-prow-build-cluster

  # Start nothing, and show the pod.
  bowsprit try pull-widget-test --print=pod`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeJobs,
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("print") && !slices.Contains([]string{"prowjob", "pod"}, printed) {
				return fmt.Errorf("--print is %q, and must be prowjob or pod", printed)
			} else if cmd.Flags().Changed("pull") && request.Pull < 1 {
				return errors.New("--pull must be the number of a pull request")
			}
			return nil
		},
		RunE: work(func(cmd *cobra.Command, args []string) error {
			return readWorkspace(func(_ string, built *workspace.Built) error {
				request.Job = args[0]
				run, err := request.ProwJob(built)
				if err != nil {
					return err
				}
				if printed != "" {
					text, err := try.YAML(run, printed == "pod")
					if err == nil {
						_, err = cmd.OutOrStdout().Write(text)
					}
					return err
				}
				if err := request.CheckTrust(built.Fleet, run); err != nil {
					return err
				}
				return try.Run(cmd.Context(), target, run, cmd.OutOrStdout(), &kube.Printer{To: cmd.ErrOrStderr()})
			})
		}),
	}
	addClusterFlags(cmd, &target)
	flags := cmd.Flags()
	flags.StringVar(&request.Branch, "branch", "", "test this `BRANCH` of the job's repo; default: main, or else one that the job runs on")
	flags.IntVar(&request.Pull, "pull", 0, "test the pull request of this `NUMBER`, merged into the branch")
	flags.StringVar(&request.Cluster, "cluster", "", "run on the cluster of this `NAME`, not the job's own")
	flags.StringVar(&printed, "print", "", "start nothing, and print this `KIND` as YAML: prowjob or pod")
	flags.Lookup("print").NoOptDefVal = "prowjob"
	return cmd
}
