package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/record"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

func newImportCommand() *cobra.Command {
	var input importer.Input
	cmd := &cobra.Command{
		Use:   "import [--update] [--jobs PATH] [--prow-config FILE] [--plugins FILE]",
		Short: "Turn existing Prow YAML into CUE, or follow its changes",
		Long: `Turn existing Prow YAML into CUE, and prove through Prow's loader that each job comes out the same.
Jobs that the workspace has already are left as they are, so you can import one folder at a time.
With --update they follow the source, and keep what was edited here.`,
		Example: `  # A whole installation:
  bowsprit import --jobs ../test-infra/config/jobs \
    --prow-config ../test-infra/config/prow/config.yaml \
    --plugins ../test-infra/config/prow/plugins.yaml

  # Later, bring in what has changed there:
  bowsprit import --update --jobs ../test-infra/config/jobs

  # Move in as YAML, and then convert one team's folder:
  bowsprit import --convert none --jobs ../test-infra/config/jobs
  bowsprit import --jobs jobs/kubernetes/sig-node`,
		Args: cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			if input.Jobs+input.Config+input.Plugins == "" {
				return errors.New("say what to import, with --jobs, --prow-config or --plugins")
			}
			if input.Prefer != "" && !input.Update {
				return errors.New("--prefer settles the conflicts of --update, so it needs that flag")
			}
			return nil
		},
		RunE: work(func(cmd *cobra.Command, _ []string) error {
			root, unlock, err := lockWorkspace(".")
			if err != nil {
				return err
			}
			defer unlock()
			result, err := importer.Import(root, input)
			if err != nil {
				return err
			}
			if err := slices.Concat(result.Warnings, result.Conflicts).WriteText(cmd.ErrOrStderr()); err != nil {
				return err
			}
			if _, err := io.WriteString(cmd.OutOrStdout(), describeImport(result, input.Update)); err != nil || result.Conflicts == nil {
				return err
			}
			return fmt.Errorf("the update left %s open, and did all the rest", diag.Count(len(result.Conflicts.Sorted()), "conflict"))
		}),
	}
	cmd.Flags().StringVar(&input.Jobs, "jobs", "", "the `PATH` of a job file, or of a folder of them")
	cmd.Flags().StringVar(&input.Config, "prow-config", "", "Prow's config.yaml `FILE`, to replace prow/config.cue")
	cmd.Flags().StringVar(&input.Plugins, "plugins", "", "Prow's plugins.yaml `FILE`, to replace prow/plugins.cue")
	cmd.Flags().BoolVar(&input.Update, "update", false, "also follow the source's changes, renames and deletions")
	addChoiceFlag(cmd, "prefer", "the `SIDE` that wins an update's conflicts", &input.Prefer, record.Source, record.Workspace)
	addChoiceFlag(cmd, "layout", "the `LAYOUT`: keep the source's folders (the default where it has OWNERS), or give each repo one",
		&input.Layout, importer.ByFolder, importer.ByRepo)
	addChoiceFlag(cmd, "convert", "`WHICH` files become CUE (by default those that do not say they are generated)",
		&input.Convert, importer.ConvertHandWritten, importer.ConvertAll, importer.ConvertNone)
	return cmd
}

func describeImport(r importer.Result, isUpdate bool) string {
	var text strings.Builder
	line := func(when bool, format string, args ...any) {
		if when {
			fmt.Fprintf(&text, format+"\n", args...)
		}
	}
	list := func(heading string, names []string) {
		const most = 10
		if len(names) > most {
			names = append(names[:most:most], fmt.Sprintf("and %d more", len(names)-most))
		}
		line(len(names) > 0, "%s: %s.", heading, strings.Join(names, ", "))
	}
	for _, move := range r.Moves {
		line(true, "Took %s for what was imported from %s.", move.To, move.From)
	}
	line(isUpdate, "Added %s, changed %d and removed %d, in %s.", diag.Count(r.Added, "job"), r.Changed, r.Removed, diag.Count(r.Files, "file"))
	line(isUpdate && r.Presets > 0, "Followed %s.", diag.Count(r.Presets, "preset"))
	list("Removed", r.RemovedNames)
	list("Renamed, with the edits made here", r.Renamed)
	line(!isUpdate, "Imported %s and %s into %s.", diag.Count(r.Added, "job"), diag.Count(r.Presets, "preset"), diag.Count(r.Files, "file"))
	line(!isUpdate && r.Jobs-r.Added == 1, "Left 1 job as the workspace had it.")
	line(!isUpdate && r.Jobs-r.Added > 1, "Left %d jobs as the workspace had them.", r.Jobs-r.Added)
	line(r.YAMLFiles > 0, "Copied %s as YAML. A script that writes one can now write it under jobs/.", diag.Count(r.YAMLFiles, "job file"))
	line(r.OwnersFiles > 0, "Copied %s.", diag.Count(r.OwnersFiles, "OWNERS file"))
	line(r.JobShards > 0, "Raised jobShards to %d, so that the jobs fit their ConfigMaps.", r.JobShards)
	line(r.Violations > 0, "Recorded %s of rules in %s, so that check refuses only new ones.", diag.Count(r.Violations, "violation"), importer.BaselineFile)
	line(r.TrustViolations > 0, "The trust rules account for %d of those; review them.", r.TrustViolations)
	var external, trusted, samples []string
	for _, cluster := range r.Clusters {
		external = append(external, cluster.Name)
		if cluster.Trusted {
			trusted = append(trusted, cluster.Name)
		}
		if cluster.ReplacesSample {
			samples = append(samples, cluster.Name)
		}
	}
	list("Declared as external clusters", external)
	list("In place of the sample from init", samples)
	list("Marked as trusted, because of the name", trusted)
	list("Listed as trusted folders", r.TrustedFolders)
	line(r.Offers > 0, "Listed %s in clusters/: the secrets, accounts and pools that the jobs use.", diag.Count(r.Offers, "offer"))
	list("Settings that come out the same", r.Settings)
	line(r.Supplements > 0, "Merged %s into them.", diag.Count(r.Supplements, "supplemental file"))
	line(isUpdate && r.Same < r.Jobs, "The workspace keeps its own edits to %s.", diag.Count(r.Jobs-r.Same, "job"))
	line(true, "%d of %s came out the same through Prow's loader. Next, run `bowsprit generate`.", r.Same, diag.Count(r.Jobs, "job"))
	return text.String()
}
