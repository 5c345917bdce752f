// Command bowsprit-controller runs one of Bowsprit's controllers.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bowsprit-ci/bowsprit/internal/version"
)

func main() {
	logger := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, nil))
	log.SetLogger(logger)
	klog.SetLogger(logger)

	status := 2 // Until a command starts, an error is one of usage.
	root := newRootCommand()
	root.PersistentPreRun = func(*cobra.Command, []string) { status = 1 }

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := root.ExecuteContext(log.IntoContext(ctx, logger))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bowsprit-controller:", err)
		os.Exit(status)
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "bowsprit-controller", Short: "Keep Prow's jobs alive while nodes come and go", Version: version.Describe(),
		Example: `  # In the service cluster, beside Prow.
  bowsprit-controller revival --namespace prow --pod-namespace test-pods --kubeconfig-dir /etc/kubeconfigs

  # In each build cluster.
  bowsprit-controller removal --namespace bowsprit --cluster eks-prow-build-cluster`,
		SilenceUsage: true, SilenceErrors: true, CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.AddCommand(revivalCommand(), removalCommand(), rehearsalCommand(), artifactsCommand())
	return root
}
