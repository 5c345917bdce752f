package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/source/gitrev"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace/scaffold"
)

func newInitCommand() *cobra.Command {
	var empty bool
	var site scaffold.Site
	var options scaffold.Options
	cmd := &cobra.Command{
		Use:   "init [--empty] DIR",
		Short: "Make a new workspace",
		Long: `Make a workspace with a service cluster, a build cluster and sample jobs, and generate it.

With --account, --region, --domain and --repo, the workspace is for a new AWS account: it makes the network, the
clusters and all that runs on them. It then has no sample jobs, and is committed to a new git repository.`,
		Example: `  # With sample jobs to learn from:
  bowsprit init fleet

  # Without them, for an import:
  bowsprit init --empty fleet

  # To install from nothing:
  bowsprit init fleet --account 111122223333 --region us-east-2 --domain example.com --repo example/fleet`,
		Args: cobra.ExactArgs(1),
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			options.SampleJobs = !empty
			if site == (scaffold.Site{}) {
				return scaffold.CheckSource(options.Source)
			}
			options.Site = &site
			return errors.Join(site.Check(), scaffold.CheckSource(options.Source))
		},
		RunE: work(func(cmd *cobra.Command, args []string) error { return initialize(cmd, args[0], options) }),
	}
	flags := cmd.Flags()
	flags.BoolVar(&empty, "empty", false, "leave out the sample jobs")
	flags.StringVar(&options.Source, "source", "", "the git `URL` from which the workflows build Bowsprit, and perhaps @COMMIT (default: where this program came from)")
	flags.StringVar(&site.Account, "account", "", "the twelve `DIGITS` of the AWS account")
	flags.StringVar(&site.Region, "region", "", "the AWS `REGION`")
	flags.StringVar(&site.Domain, "domain", "", "a `ZONE` in the account's Route 53; Prow will be at prow.ZONE")
	flags.StringVar(&site.Repo, "repo", "", "the `ORG/NAME` that this workspace will have on GitHub")
	return cmd
}

func initialize(cmd *cobra.Command, dir string, options scaffold.Options) error {
	advice, err := scaffold.Create(dir, options)
	if err != nil {
		return err
	}
	if err := generate(cmd, dir); err != nil {
		return err
	}
	next := "Edit its CUE, or bring jobs in with `bowsprit import`; then run `bowsprit generate`."
	if options.Site != nil {
		next = "Commit and push it, and apply generated/aws/."
		if committed, err := gitrev.Begin(dir, "Add the fleet"); err != nil {
			return fmt.Errorf("the workspace is made, but you must commit it: %w", err)
		} else if committed {
			next = "It is committed. Push it, and apply generated/aws/."
		}
	}
	if advice != "" {
		next += "\n" + advice
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Made a workspace in %s. %s\n", dir, next)
	return err
}
