package main

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/google/go-github/v60/github"
	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/review/comment"
)

func newCommentCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "comment FILE",
		Short: "Post a diff to its pull request, from GitHub Actions",
		Long: `Post FILE, from diff --format markdown, as the one comment that bowsprit keeps on a pull request.
It runs in a workflow on workflow_run, and reads GITHUB_EVENT_PATH, GITHUB_API_URL and GITHUB_TOKEN.`,
		Example: `  # In the pull request's workflow, which uploads the file:
  bowsprit diff --base origin/main --format markdown >report.md

  # In the workflow that follows it:
  bowsprit comment report.md`,
		Args: cobra.ExactArgs(1),
		RunE: work(func(cmd *cobra.Command, args []string) error {
			for _, name := range []string{"GITHUB_EVENT_PATH", "GITHUB_API_URL", "GITHUB_TOKEN"} {
				if os.Getenv(name) == "" {
					return fmt.Errorf("%s is not set; comment runs in GitHub Actions, in the workflow that init writes", name)
				}
			}
			client, err := gitHubClient(os.Getenv("GITHUB_API_URL"))
			if err != nil {
				return err
			}
			run, err := comment.ReadEvent(os.Getenv("GITHUB_EVENT_PATH"))
			if err != nil {
				return err
			}
			text, err := comment.ReadReport(args[0])
			if err != nil {
				return err
			}
			outcome, err := comment.Post(cmd.Context(), client.WithAuthToken(os.Getenv("GITHUB_TOKEN")), run, text, func(warning string) { cmd.PrintErrln(warning) })
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), outcome)
			return err
		}),
	}
}

// gitHubClient takes the value of GITHUB_API_URL.
func gitHubClient(address string) (*github.Client, error) {
	api, err := url.Parse(strings.TrimSuffix(address, "/") + "/")
	if err != nil || api.Host == "" {
		return nil, fmt.Errorf("GITHUB_API_URL is %q, which is not a URL", address)
	}
	client := github.NewClient(&http.Client{Timeout: time.Minute})
	client.BaseURL = api
	return client, nil
}
