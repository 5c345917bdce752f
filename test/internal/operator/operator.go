// Package operator does in a lab what docs/install.md asks of an operator.
package operator

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/argocd"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
)

// The example's namespaces, and what the lab's GitHub App signs webhooks with.
const (
	ProwNamespace = "prow"
	PodNamespace  = "test-pods"
	WebhookSecret = github.WebhookSecret
)

// QueueURL is where the example's build cluster reads EC2's notices.
const QueueURL = "https://sqs.us-east-2.amazonaws.com/111122223333/bowsprit-eks-prow-build-cluster-notices"

// InstallExample takes a new lab with ExampleClusters to the example fleet, synced and ready.
func InstallExample(ctx context.Context, l *lab.Lab) error { return InstallExampleWith(ctx, l, nil) }

// Kubeconfigs are files by name, for each program.
type Kubeconfigs map[string]map[string][]byte

// InstallExampleWith gives programs further kubeconfigs, beside the build cluster's.
func InstallExampleWith(ctx context.Context, l *lab.Lab, more Kubeconfigs) error {
	if err := CopyExample(l.Repo.Dir); err != nil {
		return err
	}
	return Install(ctx, l, more)
}

// Install delivers the workspace that is in the lab's repository, and waits until it is Healthy.
func Install(ctx context.Context, l *lab.Lab, more Kubeconfigs) error {
	if err := applyPatch(l); err != nil {
		return err
	}
	l.GitHub.Install("example")
	revision, err := Bootstrap(ctx, l)
	if err != nil {
		return err
	}
	// Plank and sinker restart if they get their rights after their start. Until the Secrets exist,
	// their pods wait.
	if err := wait.For(ctx, "the clusters' Applications to sync", func() error { return clustersSynced(ctx, l) }); err != nil {
		return errors.Join(err, l.Problems())
	}
	if err := createSecrets(ctx, l, more); err != nil {
		return err
	}
	return l.WaitSynced(ctx, revision)
}

// Bootstrap generates and commits the workspace in the lab's repository, and hands it to Argo CD.
func Bootstrap(ctx context.Context, l *lab.Lab) (revision string, err error) {
	if revision, err = Publish(ctx, l, "Add the fleet"); err != nil {
		return "", err
	}
	dir, service := filepath.Join(l.Repo.Dir, "generated", "argocd"), l.Cluster(lab.Service)
	root, rootErr := os.ReadFile(filepath.Join(dir, "root.yaml"))
	settings, readErr := os.ReadFile(filepath.Join(dir, "argocd-cm-patch.yaml"))
	settings, err = yaml.YAMLToJSON(settings)
	if err := errors.Join(rootErr, readErr, err); err != nil {
		return "", err
	}
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: argocd.Namespace, Name: "argocd-cm"}}
	if err := service.Client.Patch(ctx, configMap, client.RawPatch(types.MergePatchType, settings), client.FieldValidation(metav1.FieldValidationStrict)); err != nil {
		return "", err
	}
	return revision, service.Apply(ctx, root)
}

func clustersSynced(ctx context.Context, l *lab.Lab) error {
	var errs []error
	for _, c := range l.Clusters {
		app, err := l.ArgoCD.Application(ctx, "bowsprit-cluster-"+c.Name)
		if err == nil && app.Status.Sync.Status != "Synced" {
			err = errors.New(app.String())
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func createSecrets(ctx context.Context, l *lab.Lab, more Kubeconfigs) error {
	service := l.Cluster(lab.Service)
	for _, program := range []string{"prow-controller-manager", "sinker", "crier", "deck", "revival"} {
		kubeconfig, err := l.Cluster(lab.Build).KubeconfigAs(program, "bowsprit:"+program)
		if err != nil {
			return err
		}
		files := map[string][]byte{lab.Build: kubeconfig}
		maps.Copy(files, more[program])
		if err := service.ApplySecret(ctx, ProwNamespace, "kubeconfigs-"+program, files); err != nil {
			return err
		}
	}
	return service.ApplySecret(ctx, ProwNamespace, "github-app", map[string][]byte{
		"app-id": []byte(github.AppID), "private-key": l.GitHub.PrivateKey, "hmac": []byte(WebhookSecret),
	})
}
