package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/migrate"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

func newMigrateCommand() *cobra.Command {
	var request migrate.Request
	var write printer[[]migrate.Judgement]
	cmd := &cobra.Command{
		Use:   "migrate",
		Short: "Move jobs to another cluster",
		Example: `  # See which jobs can move, then move those that are ready.
  bowsprit migrate plan --to eks-prow-build-cluster
  bowsprit migrate apply --to eks-prow-build-cluster`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("migrate needs plan or apply") },
	}
	cmd.PersistentFlags().StringVar(&request.To, "to", "", "the `CLUSTER` to move jobs to")
	cmd.PersistentFlags().StringVar(&request.From, "from", "", "take only the jobs on this `CLUSTER`")
	completeFlag(cmd, "to", completeClusters)
	completeFlag(cmd, "from", completeClusters)
	checkUsage := func(_ *cobra.Command, jobs []string) error {
		request.Jobs = jobs
		switch request.To {
		case "":
			return errors.New("--to is needed: the cluster to move jobs to")
		case request.From:
			return errors.New("--from and --to name the same cluster")
		}
		return nil
	}
	plan := &cobra.Command{
		Use:   "plan --to CLUSTER [--from CLUSTER] [JOB...]",
		Short: "Say which jobs can move, and what the others need",
		Example: `  bowsprit migrate plan --to eks-prow-build-cluster

  # Only the jobs of one cluster, as a table for a tracking issue:
  bowsprit migrate plan --from gke --to eks-prow-build-cluster --format markdown`,
		PreRunE:           checkUsage,
		ValidArgsFunction: completeJobs,
		RunE:              work(func(cmd *cobra.Command, _ []string) error { return planMigration(cmd, request, write) }),
	}
	addFormatFlag(plan, &write, "the plan", []outputFormat[[]migrate.Judgement]{
		{"text", migrate.WriteText}, {"markdown", migrate.WriteMarkdown}, {"json", migrate.WriteJSON},
	})
	cmd.AddCommand(plan, &cobra.Command{
		Use:   "apply --to CLUSTER [--from CLUSTER] [JOB...]",
		Short: "Edit the CUE to move the named jobs, or all that are ready",
		Example: `  # Move every job that is ready.
  bowsprit migrate apply --to eks-prow-build-cluster

  # Move one job, even if its verdict is needs-action.
  bowsprit migrate apply --to eks-prow-build-cluster pull-widget-test`,
		PreRunE:           checkUsage,
		ValidArgsFunction: completeJobs,
		RunE: work(func(cmd *cobra.Command, _ []string) error {
			return editWorkspace(func(root string, built *workspace.Built) error { return applyMigration(cmd, root, built, request) })
		}),
	})
	return cmd
}

func planMigration(cmd *cobra.Command, request migrate.Request, write printer[[]migrate.Judgement]) error {
	return readWorkspace(func(_ string, built *workspace.Built) error {
		plan, err := migrate.Plan(built, request)
		if err != nil {
			return err
		}
		return write(plan, cmd.OutOrStdout())
	})
}

func applyMigration(cmd *cobra.Command, root string, built *workspace.Built, request migrate.Request) error {
	r, err := migrate.Apply(root, built, request)
	if err != nil {
		return err
	}
	text := "No job is left to move; nothing changed.\n"
	if r.Moved > 0 {
		text = fmt.Sprintf("Moved %s to %s, in %s. Next, run `bowsprit generate`.\n", diag.Count(r.Moved, "job"), request.To, diag.Count(len(r.Files), "file"))
	} else if len(r.InYAML) > 0 {
		text = "No job in CUE is left to move; nothing changed.\n"
	}
	if r.Guessed > 0 {
		text += fmt.Sprintf("Guessed the size of %s, and marked each guess with a comment.\n", diag.Count(r.Guessed, "job"))
	}
	if r.Left > 0 {
		text += fmt.Sprintf("Left %s; `bowsprit migrate plan` says why.\n", diag.Count(r.Left, "job"))
	}
	for _, line := range leftInYAML(r.InYAML) {
		text += line + "\n"
	}
	_, err = io.WriteString(cmd.OutOrStdout(), text)
	return errors.Join(r.Warnings.WriteText(cmd.ErrOrStderr()), err)
}
