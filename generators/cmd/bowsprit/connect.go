package main

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/live/connect"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
)

func newConnectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "connect",
		Short:   "Take the steps of an install that the module and Argo CD cannot",
		Example: "  bowsprit connect github\n  bowsprit connect clusters",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return errors.New("say what to connect: github or clusters") },
	}
	cmd.AddCommand(newConnectGitHubCommand(), newConnectClustersCommand())
	return cmd
}

func newConnectGitHubCommand() *cobra.Command {
	var org, address string
	cmd := &cobra.Command{
		Use:   "github",
		Short: "Make Prow's GitHub App, and store its credentials",
		Long: `Make Prow's GitHub App from generated/github/app-manifest.json, with one visit in your browser. Its credentials go to
Secrets Manager if the fleet has externalSecrets, and otherwise to the service cluster. If some are there, it does nothing.`,
		Example: "  bowsprit connect github",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().StringVar(&org, "org", "", "the `ORG` that owns the App (default: the only one that has plugins)")
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:0", "the `ADDRESS` at which your browser reaches this command")
	return connecting(cmd, func(s *connect.Session) error {
		api, err := gitHubClient(cmp.Or(os.Getenv("GITHUB_API_URL"), "https://api.github.com"))
		if err != nil {
			return err
		}
		return s.GitHub(cmd.Context(), api, org, address)
	})
}

func newConnectClustersCommand() *cobra.Command {
	var manifest string
	cmd := &cobra.Command{
		Use:   "clusters",
		Short: "Introduce the clusters to you, to Prow and to Argo CD",
		Long: `Look each cluster up in EKS. Give your kubeconfig a context for it, give Prow a kubeconfig, and register it with Argo CD.
Then apply the root Application. If delivery.argoCD.mode is "installed", Argo CD is installed or upgraded first.

Run it again after you add a cluster. What is right already stays as it is.`,
		Example: "  bowsprit connect clusters",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().StringVar(&manifest, "argocd-manifest", connect.ArgoCDManifest, "the file or `URL` of Argo CD's install.yaml, whose checksum must match")
	return connecting(cmd, func(s *connect.Session) error { return s.Clusters(cmd.Context(), manifest) })
}

func connecting(cmd *cobra.Command, run func(*connect.Session) error) *cobra.Command {
	var session connect.Session
	addKubeconfigFlag(cmd, &session.Kubeconfig)
	cmd.RunE = work(func(cmd *cobra.Command, _ []string) error {
		return readWorkspace(func(_ string, built *workspace.Built) error {
			session.Fleet, session.Files, session.Out = built.Fleet, built.Files, &kube.Printer{To: cmd.OutOrStdout()}
			if err := cmp.Or(run(&session), session.Out.Err); err != nil {
				return errors.New(kube.Escape(err.Error())) // It may quote a cluster.
			}
			return nil
		})
	})
	return cmd
}
