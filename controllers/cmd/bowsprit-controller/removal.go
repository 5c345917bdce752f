package main

import (
	"context"
	"errors"
	"fmt"

	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kubeconfig "sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/aws"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/decide"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/interruption"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/karpenter"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

type removalFlags struct {
	managerFlags
	cluster, queueURL string
	karpenter         bool
}

func removalCommand() *cobra.Command {
	var settings removalFlags
	command := &cobra.Command{
		Use: "removal", Short: "Drain and terminate the nodes that NodeRemovals name", Args: cobra.NoArgs,
		Example: `  # Remove the nodes that people ask for.
  bowsprit-controller removal --namespace bowsprit --cluster eks-prow-build-cluster

  # Also act on spot warnings and other notices from AWS.
  bowsprit-controller removal --namespace bowsprit --cluster eks-prow-build-cluster \
    --queue-url https://sqs.us-east-2.amazonaws.com/111122223333/eks-prow-build-cluster-notices`,
		RunE: func(command *cobra.Command, _ []string) error { return settings.run(command.Context()) },
	}
	flags := command.Flags()
	settings.addTo(flags)
	flags.StringVar(&settings.cluster, "cluster", "", "the cluster's name in the tags of its Auto Scaling groups")
	flags.StringVar(&settings.queueURL, "queue-url", "", "the SQS queue with EC2's notices for the cluster")
	flags.BoolVar(&settings.karpenter, "karpenter", false, "also remove and renew the nodes of Karpenter's pools; its CRDs must exist")
	return command
}

func (settings *removalFlags) run(ctx context.Context) error {
	if settings.cluster == "" {
		return errors.New("--cluster is required")
	}
	policy, err := openReloaded(settings.policy, decide.ParseConfig)
	if err != nil {
		return err
	}
	cloud, err := awsconfig.LoadDefaultConfig(ctx)
	if err != nil {
		return fmt.Errorf("loading the settings for AWS: %w", err)
	}
	home, err := kubeconfig.GetConfig()
	if err != nil {
		return err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), policyv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme), karpenter.AddToScheme(scheme)); err != nil {
		return err
	}
	mgr, err := settings.newManager(home, names.Removal, manager.Options{Scheme: scheme, Cache: removal.CacheOptions()})
	if err != nil {
		return err
	}
	if err := errors.Join(mgr.Add(policy), mgr.AddReadyzCheck("ping", healthz.Ping), removal.Add(ctx, mgr, aws.NewAutoScaling(cloud, settings.cluster), settings.karpenter, policy.Get)); err != nil {
		return err
	}
	if settings.queueURL != "" {
		if err := interruption.Add(ctx, mgr, sqs.NewFromConfig(cloud), settings.queueURL); err != nil {
			return err
		}
	}
	return mgr.Start(ctx)
}
