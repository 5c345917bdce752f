package connect

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/terraform"
	"github.com/bowsprit-ci/bowsprit/internal/version"
)

// ArgoCDManifest is where Argo CD's project publishes the release that we install.
const ArgoCDManifest = "https://raw.githubusercontent.com/argoproj/argo-cd/v" + version.ArgoCD + "/manifests/install.yaml"

func (s *Session) installArgoCD(ctx context.Context, home *kube.Cluster, from string) error {
	manifests, err := fetch(ctx, from)
	if err != nil {
		return fmt.Errorf("getting Argo CD; a copy of the file will do, with --argocd-manifest: %w", err)
	} else if fmt.Sprintf("%x", sha256.Sum256(manifests)) != version.ArgoCDManifest {
		return fmt.Errorf("%s is not byte for byte the install.yaml of Argo CD %s, so nothing of it was applied", from, version.ArgoCD)
	}
	objects, err := kube.Objects(manifests)
	namespace, identity := s.Fleet.Delivery.Namespace, terraform.ArgoCDIdentity(s.Fleet)
	if err := errors.Join(err, addNamespace(ctx, home, namespace)); err != nil {
		return err
	}
	for _, object := range objects {
		if isNamespaced, err := home.IsObjectNamespaced(object); err != nil {
			return err
		} else if isNamespaced {
			object.SetNamespace(namespace)
		}
		if identity.ByIRSA && object.GetKind() == "ServiceAccount" && slices.Contains(terraform.ArgoCDAccounts, object.GetName()) {
			object.SetAnnotations(map[string]string{k8s.RoleAnnotation: identity.ARN})
		}
		if err := home.Put(ctx, object); err != nil {
			return err
		}
	}
	s.Out.Linef("Installed Argo CD %s on %s.", version.ArgoCD, home.Name)
	return s.letArgoCDRead(ctx, home)
}

// letArgoCDRead lends it Prow's App, for a fleet's repository that is not public.
func (s *Session) letArgoCDRead(ctx context.Context, home *kube.Cluster) error {
	delivery := s.Fleet.Delivery
	if s.Fleet.Installation == nil || !strings.HasPrefix(delivery.RepoURL, "https://github.com/") {
		return nil
	}
	store, err := s.vault(ctx)
	if err != nil {
		return err
	}
	app, err := store.read(ctx)
	if err != nil {
		return err
	} else if app[fleet.PrivateKey] == "" {
		s.Out.Linef("Argo CD cannot read a private repository yet. Run `bowsprit connect github`, and then this again.")
		return nil
	}
	return home.Put(ctx, newSecret(client.ObjectKey{Namespace: delivery.Namespace, Name: "bowsprit-repository"}, map[string]string{secretType: "repository"},
		map[string]string{"type": "git", "url": delivery.RepoURL, "githubAppID": app[fleet.AppIDKey], "githubAppPrivateKey": app[fleet.PrivateKey]}))
}

func fetch(ctx context.Context, from string) ([]byte, error) {
	const largest = 16 << 20
	if !strings.Contains(from, "://") {
		return os.ReadFile(from)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, from, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", from, response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, largest))
}
