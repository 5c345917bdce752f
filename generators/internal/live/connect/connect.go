// Package connect takes the steps of an install that neither the module nor Argo CD can: it makes the GitHub App,
// and introduces the clusters to you, to Prow and to Argo CD. Each step can be taken again.
package connect

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/cloud"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
)

// Session is one run of a command.
type Session struct {
	Fleet      *fleet.Fleet
	Files      output.Files
	Kubeconfig string
	Out        *kube.Printer

	account *cloud.Account
}

func (s *Session) signIn(ctx context.Context) (_ *cloud.Account, err error) {
	if s.account == nil {
		s.account, err = cloud.SignIn(ctx, s.Fleet)
	}
	return s.account, err
}

// home connects to the cluster that has Prow and Argo CD.
func (s *Session) home() (*kube.Cluster, error) {
	if s.Fleet.Home() == nil {
		return nil, errors.New("every cluster is external, so there is nothing to connect")
	}
	return kube.Target{Kubeconfig: s.Kubeconfig, Context: s.Fleet.Home().Name}.Connect()
}

func addNamespace(ctx context.Context, cluster *kube.Cluster, name string) error {
	return client.IgnoreAlreadyExists(cluster.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
}
