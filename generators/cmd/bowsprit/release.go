package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/release"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

func newReleaseCommand() *cobra.Command {
	var request release.CutRequest
	cmd := &cobra.Command{
		Use:   "release",
		Short: "Cut or retire the jobs of a release branch",
		Example: `  # Start testing a new release, and stop testing an old one.
  bowsprit release cut release-1.2 acme/app
  bowsprit release retire release-1.0 acme/app`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("release needs cut or retire") },
	}
	checkUsage := func(cmd *cobra.Command, args []string) (err error) {
		if len(args) < 2 {
			return fmt.Errorf("%s needs a branch and its repos, such as release-1.2 acme/app", cmd.Name())
		}
		if args[0] == request.From {
			return errors.New("--from names the new branch; give the one that it is cut from")
		}
		request.Repos = args[1:]
		request.Branch, err = release.ParseBranch(args[0])
		return err
	}
	editWith := func(plan func(*fleet.Fleet, release.CutRequest) (routineEdit, error)) func(*cobra.Command, []string) error {
		return work(func(cmd *cobra.Command, _ []string) error {
			return makeEdit(cmd, func(fleet *fleet.Fleet) (routineEdit, error) { return plan(fleet, request) })
		})
	}
	cut := &cobra.Command{
		Use:   "cut BRANCH REPO...",
		Short: "Edit the CUE to fork the jobs marked fork-per-release for a new branch",
		Example: `  bowsprit release cut release-1.2 acme/app

  # Fork every job of two repos that are released together.
  bowsprit release cut --all release-1.2 acme/app acme/docs`,
		PreRunE: checkUsage,
		RunE:    editWith(planCut),
	}
	cut.Flags().BoolVar(&request.All, "all", false, `fork unmarked jobs too, except those with fork-per-release: "false"`)
	cut.Flags().StringVar(&request.From, "from", "", "the `BRANCH` that it is cut from, if not main or master")
	cut.Flags().StringVar(&request.GoVersion, "go-version", "", "the `VERSION` for {{.GoVersion}} in replacements")
	cmd.AddCommand(cut, &cobra.Command{
		Use:     "retire BRANCH REPO...",
		Short:   "Edit the CUE to remove a branch's jobs",
		Example: "  bowsprit release retire release-1.0 acme/app",
		PreRunE: checkUsage,
		RunE:    editWith(planRetirement),
	})
	return cmd
}

func planCut(fleet *fleet.Fleet, request release.CutRequest) (routineEdit, error) {
	plan, err := release.PlanCut(fleet, request)
	edit := routineEdit{change: plan.Change, warnings: plan.Leftovers}
	if len(plan.Copies)+len(plan.InYAML)+len(plan.Waiting) == 0 {
		edit.sayf("%s has its jobs already.", request.Branch)
		return edit, err
	}
	edit.sayf("Forked %s for %s.", diag.Count(len(plan.Copies), "job"), request.Branch)
	if plan.Skipping > 0 {
		edit.sayf("Added the branch to skip_branches in %s.", diag.Count(plan.Skipping, "job"))
	}
	if plan.Aged > 0 {
		edit.sayf("Moved %s of earlier releases to the next schedule or tier.", diag.Count(plan.Aged, "periodic"))
	}
	edit.say(listJobs("Left %s of other repos, or of none. To fork one, name its repo too, or set a periodic's repo field:", "marked job", plan.Elsewhere))
	edit.say(leftInYAML(plan.InYAML))
	edit.say(listJobs("Left %s that would clash with one in YAML; change that one, and cut again:", "job", plan.Waiting))
	if len(plan.NewImages) > 0 {
		edit.sayf("No job used these images before; see that they exist:\n  %s", strings.Join(plan.NewImages, "\n  "))
	}
	return edit, err
}

func planRetirement(before *fleet.Fleet, request release.CutRequest) (routineEdit, error) {
	plan, err := release.PlanRetirement(before, request.Branch, request.Repos)
	edit := routineEdit{change: plan.Change, warnings: func(after *fleet.Fleet) diag.List {
		// Planned again, so that their lines are those of the edited files. A repo may have no job left.
		again, _ := release.PlanRetirement(after, request.Branch, request.Repos)
		return again.Warnings
	}}
	for _, job := range plan.Removals {
		edit.sayf("Removed the %s %s from %s.", job.Kind.Noun(), job.Name, job.Scope.Dir)
	}
	for _, shared := range plan.Edits {
		edit.sayf("Took the branch from the %s %s, which has others.", shared.Job.Kind.Noun(), shared.Job.Name)
	}
	edit.say(leftInYAML(plan.InYAML))
	if len(edit.lines) == 0 {
		edit.sayf("No job of %s is for %s.", strings.Join(request.Repos, " or "), request.Branch)
	}
	return edit, err
}
