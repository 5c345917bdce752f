package connect

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/cloud"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/argocd"
)

const secretType = "argocd.argoproj.io/secret-type"

func (s *Session) handToArgoCD(ctx context.Context, home *kube.Cluster, endpoints map[*fleet.Cluster]cloud.Endpoint, manifest string) error {
	if s.Fleet.Delivery.ArgoCD.IsInstalled() {
		if err := s.installArgoCD(ctx, home, manifest); err != nil {
			return err
		}
	} else if _, err := home.RESTMapper().RESTMapping(schema.GroupKind{Group: argocd.Group, Kind: "Application"}); meta.IsNoMatchError(err) {
		return fmt.Errorf(`%s has no Argo CD; install one, or set delivery: argoCD: mode: "installed" in prow/`, home.Name)
	}
	if err := s.register(ctx, home, endpoints); err != nil {
		return err
	}
	if err := s.addHealthCheck(ctx, home); err != nil {
		return err
	}
	root, err := kube.Objects(s.Files[path.Join(paths.ArgoCD, argocd.RootFile)])
	if err != nil {
		return err
	}
	for _, object := range root {
		// The root syncs itself, and could never drop a field that another manager had set.
		if err := home.PutAs(ctx, "argocd-controller", object); err != nil {
			return err
		}
	}
	s.Out.Linef("Argo CD now follows %s of %s. `bowsprit doctor` shows how far it has got.", s.Fleet.Delivery.Followed(), s.Fleet.Delivery.RepoURL)
	return nil
}

// register leaves alone a cluster that Argo CD knows by its name already, unless that is by our own doing.
func (s *Session) register(ctx context.Context, home *kube.Cluster, endpoints map[*fleet.Cluster]cloud.Endpoint) error {
	delivery := s.Fleet.Delivery
	var known corev1.SecretList
	if err := home.List(ctx, &known, client.InNamespace(delivery.Namespace), client.MatchingLabels{secretType: "cluster"}); err != nil {
		return err
	}
	for _, cluster := range s.Fleet.Rendered() {
		key := client.ObjectKey{Namespace: delivery.Namespace, Name: argocd.ClusterApplication(cluster)}
		values := s.registration(cluster, endpoints[cluster])
		others := slices.DeleteFunc(slices.Clone(known.Items), func(secret corev1.Secret) bool { return secret.Name == key.Name })
		has := func(field string) int {
			return slices.IndexFunc(others, func(secret corev1.Secret) bool { return string(secret.Data[field]) == values[field] })
		}
		if has("name") >= 0 {
			continue
		} else if i := has("server"); i >= 0 {
			return fmt.Errorf("%s is in Argo CD already, as %q; set its argoCDName to that, and generate", cluster.Name, others[i].Data["name"])
		}
		if err := home.Put(ctx, newSecret(key, map[string]string{secretType: "cluster"}, values)); err != nil {
			return err
		}
		s.Out.Linef("Registered %s with Argo CD.", cluster.ArgoCDName)
	}
	return nil
}

// registration has no token, since Argo CD signs in with its role.
func (s *Session) registration(cluster *fleet.Cluster, endpoint cloud.Endpoint) map[string]string {
	switch {
	case s.Fleet.Delivery.ArgoCD.IsManaged():
		return map[string]string{"name": cluster.ArgoCDName, "server": endpoint.ARN}
	case cluster == s.Fleet.Home():
		return map[string]string{"name": cluster.ArgoCDName, "server": argocd.InCluster}
	}
	var config struct {
		AWS struct {
			ClusterName string `json:"clusterName"`
		} `json:"awsAuthConfig"`
		TLS struct {
			CAData []byte `json:"caData"`
		} `json:"tlsClientConfig"`
	}
	config.AWS.ClusterName, config.TLS.CAData = cluster.EKSName, endpoint.CertificateAuthorityData
	text, _ := json.Marshal(config) // Strings always encode.
	return map[string]string{"name": cluster.ArgoCDName, "server": endpoint.Server, "config": string(text)}
}

// addHealthCheck keeps one that is there, since it applies to every Application of this Argo CD.
func (s *Session) addHealthCheck(ctx context.Context, home *kube.Cluster) error {
	settings := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: s.Fleet.Delivery.Namespace, Name: "argocd-cm"}}
	_, err := controllerutil.CreateOrPatch(ctx, home, settings, func() error {
		metav1.SetMetaDataLabel(&settings.ObjectMeta, "app.kubernetes.io/part-of", "argocd")
		if settings.Data == nil {
			settings.Data = map[string]string{}
		}
		if settings.Data[argocd.HealthKey] == "" {
			settings.Data[argocd.HealthKey] = argocd.ApplicationHealth
		}
		return nil
	})
	return err
}
