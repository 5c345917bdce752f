package main

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/health"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

func newHealthCommand() *cobra.Command {
	var request health.Request
	var write printer[health.Report]
	var apply bool
	var headers []string
	var discount string
	cmd := &cobra.Command{
		Use:   "health [JOB...]",
		Short: "Judge jobs by their runs: moves, sizes, spot, and which should block merges",
		Example: `  # Judge every job by the runs that the service cluster still has.
  bowsprit health --context service

  # Add an older snapshot of Deck's runs, and usage from Prometheus.
  bowsprit health --runs monday.js --runs https://prow.example.com --prometheus http://localhost:9090

  # See which jobs should run on spot, if it costs 65% less.
  bowsprit health --context service --spot-discount 65

  # Write one job's proposals into the CUE.
  bowsprit health --runs https://prow.example.com --apply pull-widget-test`,
		ValidArgsFunction: completeJobs,
		PreRunE: func(*cobra.Command, []string) (err error) {
			if request.Headers, err = parseHeaders(headers); err == nil && discount != "" {
				request.SpotDiscount, err = parseDiscount(discount)
			}
			return err
		},
		RunE: work(func(cmd *cobra.Command, jobs []string) error {
			request.Jobs = jobs
			open := readWorkspace
			if apply {
				open = editWorkspace
			}
			return open(func(root string, built *workspace.Built) error {
				report, err := examine(cmd, built, request, write)
				if err != nil || !apply {
					return err
				}
				return applyProposals(cmd, root, built, report)
			})
		}),
	}
	cmd.Flags().StringArrayVar(&request.Snapshots, "runs", nil, "read runs from this `SOURCE`, a file or Deck's URL, and not from the cluster; may be repeated")
	cmd.Flags().StringArrayVar(&request.Prometheus, "prometheus", nil, "read usage from the Prometheus at this `URL`; may be repeated")
	cmd.Flags().StringArrayVar(&headers, "prometheus-header", nil, "send each Prometheus this `HEADER`, such as \"X-Scope-OrgID: ci\"; may be repeated")
	cmd.Flags().StringVar(&discount, "spot-discount", "", "propose capacities, given that spot costs this `PERCENT` less than on-demand")
	addFormatFlag(cmd, &write, "the report", []outputFormat[health.Report]{{"text", health.Report.WriteText}, {"json", health.Report.WriteJSON}})
	cmd.Flags().BoolVar(&apply, "apply", false, "write the proposals into the CUE")
	addClusterFlags(cmd, &request.Cluster)
	return cmd
}

// parseHeaders does not quote a wrong one, which may hold a token.
func parseHeaders(lines []string) (http.Header, error) {
	headers := http.Header{}
	for _, line := range lines {
		name, value, found := strings.Cut(line, ":")
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New(`write --prometheus-header as "NAME: VALUE"`)
		}
		headers.Add(name, strings.TrimSpace(value))
	}
	return headers, nil
}

func parseDiscount(text string) (float64, error) {
	percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if inRange := percent >= 1 && percent <= 99; err != nil || !inRange {
		return 0, fmt.Errorf("--spot-discount is %q; give a percentage from 1 to 99, such as 65", text)
	}
	return percent, nil
}

func examine(cmd *cobra.Command, built *workspace.Built, request health.Request, write printer[health.Report]) (health.Report, error) {
	report, err := health.Examine(cmd.Context(), built, request)
	if _, inCUE := errors.AsType[diag.List](err); inCUE {
		return report, err
	} else if err != nil {
		return report, errors.New(kube.Escape(err.Error())) // It may quote a server.
	}
	if err := write(report, cmd.OutOrStdout()); err != nil {
		return report, err
	}
	if len(report.Problems) > 0 {
		return report, errors.New(kube.Escape(strings.Join(report.Problems, "; ")) + "; the report leaves that usage out, and nothing was written")
	}
	return report, nil
}

func applyProposals(cmd *cobra.Command, root string, built *workspace.Built, report health.Report) error {
	for _, line := range leftInYAML(report.InYAML()) {
		cmd.PrintErrln(line)
	}
	edits := report.Edits()
	if len(edits) == 0 {
		cmd.PrintErrln("There is nothing to apply; nothing changed.")
		return nil
	}
	result, err := edit.Make(root, built, edit.Change{Edits: edits})
	if err != nil {
		return err
	}
	cmd.PrintErrf("Edited %s, in %s. Next, run `bowsprit generate` and review the change.\n", diag.Count(len(edits), "job"), diag.Count(len(result.Files), "file"))
	return result.Warnings.WriteText(cmd.ErrOrStderr())
}
