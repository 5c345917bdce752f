package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	prowio "sigs.k8s.io/prow/pkg/io"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/kubeconfigs"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/servingcert"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

type revivalFlags struct {
	managerFlags
	kubeconfigs                   kubeconfigs.Source
	s3Credentials, gcsCredentials string
	podNamespace, webhook         string
	maxHold, certificateLifetime  time.Duration
}

func revivalCommand() *cobra.Command {
	var settings revivalFlags
	command := &cobra.Command{
		Use: "revival", Short: "Give a new pod to each job that loses its node", Args: cobra.NoArgs,
		Example: `  # Watch the build clusters that Prow's own kubeconfigs name.
  bowsprit-controller revival --namespace prow --pod-namespace test-pods --kubeconfig-dir /etc/kubeconfigs

  # Give a slow revival five minutes before Plank may end the job.
  bowsprit-controller revival --namespace prow --pod-namespace test-pods --kubeconfig-dir /etc/kubeconfigs \
    --max-hold 5m`,
		RunE: func(command *cobra.Command, _ []string) error { return settings.run(command.Context()) },
	}
	flags := command.Flags()
	settings.addTo(flags)
	flags.StringVar(&settings.kubeconfigs.File, "kubeconfig", "", "a kubeconfig with a context for each build cluster")
	flags.StringVar(&settings.kubeconfigs.Dir, "kubeconfig-dir", "", "a folder of such files")
	flags.StringVar(&settings.kubeconfigs.Suffix, "kubeconfig-suffix", "", "read only the files in that folder that end with this")
	flags.StringVar(&settings.podNamespace, "pod-namespace", "default", "the namespace of job pods")
	flags.StringVar(&settings.webhook, "webhook-address", ":9443", "where to serve the webhook")
	flags.DurationVar(&settings.maxHold, "max-hold", 2*time.Minute, "the longest that Plank is kept from ending a job")
	flags.DurationVar(&settings.certificateLifetime, "certificate-lifetime", 365*24*time.Hour, "how long each serving certificate is valid")
	flags.StringVar(&settings.s3Credentials, "s3-credentials-file", "", "as Crier's, for the buckets of lost builds; default: the pod's IAM role")
	flags.StringVar(&settings.gcsCredentials, "gcs-credentials-file", "", "the same for buckets in Google's storage")
	return command
}

func (settings *revivalFlags) run(ctx context.Context) error {
	host, portText, err := net.SplitHostPort(settings.webhook)
	port, portErr := strconv.Atoi(portText)
	switch {
	case err != nil || portErr != nil:
		return fmt.Errorf("--webhook-address: %q is not an address such as :9443", settings.webhook)
	case settings.maxHold <= 0:
		return errors.New("--max-hold must be more than zero")
	case settings.certificateLifetime < servingcert.ShortestLifetime:
		return fmt.Errorf("--certificate-lifetime must be at least %s", servingcert.ShortestLifetime)
	}
	policy, err := openReloaded(settings.policy, revivalpolicy.Parse)
	if err != nil {
		return err
	}
	home, err := settings.kubeconfigs.Home()
	if err != nil {
		return err
	}
	client, err := kubernetes.NewForConfig(home)
	if err != nil {
		return err
	}
	keeper := &servingcert.Keeper{
		Client: client, Namespace: settings.namespace, Name: names.Revival, Lifetime: settings.certificateLifetime,
		Services: []string{names.Revival, names.RevivalSecond},
	}
	controller, err := revival.New(revival.Options{
		Home: home, Kubeconfigs: &settings.kubeconfigs, Policy: policy.Get,
		Namespace: settings.namespace, PodNamespace: settings.podNamespace, MaxHold: settings.maxHold,
		OpenStorage: func() (prowio.Opener, error) {
			return prowio.NewOpener(ctx, settings.gcsCredentials, settings.s3Credentials)
		},
	})
	if err != nil {
		return err
	}
	mgr, err := settings.newManager(home, names.Revival, manager.Options{WebhookServer: webhook.NewServer(webhook.Options{
		Host: host, Port: port, TLSOpts: []func(*tls.Config){func(c *tls.Config) { c.GetCertificate = keeper.Certificate }},
	})})
	if err != nil {
		return err
	}
	if err := errors.Join(mgr.Add(policy), mgr.Add(keeper), mgr.AddReadyzCheck("certificate", keeper.Ready), controller.AddTo(mgr)); err != nil {
		return err
	}
	return mgr.Start(ctx)
}
