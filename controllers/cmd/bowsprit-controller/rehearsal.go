package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/config/secret"
	"sigs.k8s.io/prow/pkg/flagutil"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/rehearsal"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/rehearsal/commits"
)

type rehearsalFlags struct {
	github                                              flagutil.GitHubOptions
	namespace, repo, branch, path, address, hmacSecrets string
}

func rehearsalCommand() *cobra.Command {
	var settings rehearsalFlags
	command := &cobra.Command{
		Use: "rehearsal", Short: "Run the jobs that a pull request to the workspace changes", Args: cobra.NoArgs,
		Long: "Serve /rehearse as an external plugin of Prow's. It also takes the flags by which Prow's own programs sign in to GitHub as an App.",
		Example: `  bowsprit-controller rehearsal --namespace prow --repo example/fleet --hmac-secret-file /etc/webhook/hmac \
    --github-app-id 123 --github-app-private-key-path /etc/github/private-key`,
		RunE: func(command *cobra.Command, _ []string) error { return settings.run(command.Context()) },
	}
	flags, ofProw := command.Flags(), flag.NewFlagSet("", flag.ContinueOnError)
	settings.github.AddFlags(ofProw)
	flags.AddGoFlagSet(ofProw)
	ofProw.VisitAll(func(f *flag.Flag) { flags.Lookup(f.Name).Hidden = true })
	flags.StringVar(&settings.namespace, "namespace", "default", "the namespace of ProwJobs")
	flags.StringVar(&settings.repo, "repo", "", "the workspace's repo, as ORG/REPO")
	flags.StringVar(&settings.branch, "branch", "main", "the branch that its pull requests merge into")
	flags.StringVar(&settings.path, "path", "", "the workspace's folder in the repo")
	flags.StringVar(&settings.address, "address", ":8888", "where to serve hook's calls")
	flags.StringVar(&settings.hmacSecrets, "hmac-secret-file", "/etc/webhook/hmac", "the file with the secret that GitHub signs events with")
	return command
}

func (settings *rehearsalFlags) run(ctx context.Context) error {
	org, repo, _ := strings.Cut(settings.repo, "/")
	if org == "" || repo == "" {
		return fmt.Errorf("--repo: %q is not ORG/REPO", settings.repo)
	} else if settings.github.AppID == "" {
		return errors.New("--github-app-id is needed")
	}
	logrus.SetLevel(logrus.WarnLevel) // Prow's client tells of each call.
	if err := errors.Join(settings.github.Validate(false), secret.Add(settings.hmacSecrets)); err != nil {
		return err
	}
	gitHub, gitHubErr := settings.github.GitHubClient(false)
	home, homeErr := config.GetConfig()
	rehearsals, selectorErr := labels.Parse(rehearsal.PullLabel)
	scheme := runtime.NewScheme()
	if err := errors.Join(gitHubErr, homeErr, selectorErr, prowv1.AddToScheme(scheme)); err != nil {
		return err
	}
	gitHub.SetMax404Retries(0) // Each missing OWNERS file, and each stranger, would cost six seconds.
	mgr, err := manager.New(home, manager.Options{
		Scheme: scheme, Metrics: metricsserver.Options{BindAddress: "0"},
		Cache:  cache.Options{DefaultNamespaces: map[string]cache.Config{settings.namespace: {}}, DefaultLabelSelector: rehearsals},
		Client: client.Options{Cache: &client.CacheOptions{DisableFor: []client.Object{&prowv1.ProwJob{}}}},
	})
	if err != nil {
		return err
	}
	plugin := &rehearsal.Plugin{
		GitHub: gitHub, Commits: &commits.Reader{GitHub: gitHub, Org: org, Repo: repo, Path: settings.path}, Branch: settings.branch,
		Cluster: mgr.GetClient(), Namespace: settings.namespace,
	}
	if err := plugin.AddTo(mgr, settings.address, secret.GetTokenGenerator(settings.hmacSecrets)); err != nil {
		return err
	}
	return mgr.Start(ctx)
}
