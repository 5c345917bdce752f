package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
)

// onCluster makes cmd a command that works on a live cluster, with kubectl's flags for choosing it.
func onCluster(cmd *cobra.Command, run func(kube.Session) error) *cobra.Command {
	var target kube.Target
	addClusterFlags(cmd, &target)
	cmd.RunE = work(func(cmd *cobra.Command, _ []string) (err error) {
		session := kube.Session{Results: &kube.Printer{To: cmd.OutOrStdout()}, Notes: &kube.Printer{To: cmd.ErrOrStderr()}}
		if session.Cluster, err = target.Connect(); err == nil {
			err = cmp.Or(run(session), session.Results.Err)
		}
		if err != nil {
			return errors.New(kube.Escape(err.Error())) // It may quote the cluster.
		}
		return nil
	})
	return cmd
}

func addClusterFlags(cmd *cobra.Command, target *kube.Target) {
	addKubeconfigFlag(cmd, &target.Kubeconfig)
	cmd.Flags().StringVar(&target.Context, "context", "", "use the context of this `NAME`, not the current one")
}

func addKubeconfigFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "kubeconfig", "", "use this kubeconfig `FILE`, not $KUBECONFIG or ~/.kube/config")
}
