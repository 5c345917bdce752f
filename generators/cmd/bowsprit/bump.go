package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/bump"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

func newBumpCommand() *cobra.Command {
	var request bump.Request
	var asksRegistry bool
	cmd := &cobra.Command{
		Use:   "bump IMAGE:TAG... [--from TAG] [--registry]",
		Short: "Edit the CUE to move jobs and settings to new versions of images",
		Long: `Edit the CUE in jobs/ and prow/ to move to new versions of images. An IMAGE that ends in / or * is a
prefix, and stands for every image that starts with it. Each use keeps its variant, such as -master or
-alpine, unless TAG has one: then only that variant moves. A digest may follow as @sha256:...`,
		Example: `  # Move every job that uses golang to 1.27, and node to 24.
  bowsprit bump golang:1.27 node:24

  # Move only the jobs that are on 1.25.
  bowsprit bump golang:1.26 --from 1.25

  # Move Prow's utility images, if the registry has the new tags.
  bowsprit bump --registry us-docker.pkg.dev/k8s-infra-prow/images/:v20261103-43ed23400`,
		Args: cobra.MinimumNArgs(1),
		PreRunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmd.Flags().Changed("from") && request.From == "" {
				return errors.New("--from is empty; leave it out to replace every version")
			}
			request.Targets, err = bump.ParseTargets(args)
			return err
		},
		RunE: work(func(cmd *cobra.Command, _ []string) error {
			return editWorkspace(func(root string, built *workspace.Built) error {
				planned, err := planBump(cmd.Context(), root, built.Fleet, request, asksRegistry)
				if err != nil {
					return err
				}
				return planned.apply(cmd, root, built)
			})
		}),
	}
	cmd.Flags().StringVar(&request.From, "from", "", "replace only this `TAG`, version or digest")
	cmd.Flags().BoolVar(&asksRegistry, "registry", false, "ask each image's registry, and move only to tags that it has")
	return cmd
}

func planBump(ctx context.Context, root string, before *fleet.Fleet, request bump.Request, asksRegistry bool) (routineEdit, error) {
	written, err := edit.WrittenImages(root, before)
	if err != nil {
		return routineEdit{}, err
	}
	plan, err := bump.NewPlan(before, written, request)
	if err == nil && asksRegistry {
		if request.Unpublished, err = bump.Unpublished(ctx, plan.NewImages()); err == nil {
			plan, err = bump.NewPlan(before, written, request)
		}
	}
	if err != nil {
		return routineEdit{}, err
	}
	planned := routineEdit{
		change:   edit.Change{Image: request.Replace},
		warnings: func(after *fleet.Fleet) diag.List { return bump.Mentions(after, request) },
	}
	for _, use := range plan.Uses {
		planned.sayf("%s", describeUse(use, request.HasOneName()))
	}
	if len(plan.Inferred) > 0 && !asksRegistry {
		planned.sayf("Put %s together from the new version and an old variant; see that each exists, as --registry does:", diag.Count(len(plan.Inferred), "tag"))
		for _, image := range plan.Inferred {
			planned.sayf("  %s", image)
		}
	}
	if files := bump.YAMLFiles(before, request); len(files) > 0 {
		planned.sayf("Left an old image in %s, which edits never rewrite:\n  %s", diag.Count(len(files), "YAML file"), strings.Join(files, "\n  "))
	}
	if bump.LeavesProw(before, request) {
		planned.sayf("Prow itself stays at %s; installation.version in prow/ sets that.", before.Installation.Version)
	}
	return planned, nil
}

func describeUse(use bump.Use, hasOneName bool) string {
	old, where := use.From.String(), "in "+diag.Count(use.Jobs, "job")
	if hasOneName {
		old = use.From.Label()
	}
	switch {
	case use.InSettings && use.Jobs > 0:
		where += " and prow/"
	case use.InSettings:
		where = "in prow/"
	case use.Jobs == 0:
		where = "where it is no job's image"
	}
	switch {
	case use.Moves():
		return old + " becomes " + use.To.Label() + " " + where
	case use.Unpublished:
		return old + " stays " + where + ", as the registry has no " + use.To.Label()
	}
	return old + " stays " + where
}
