package connect

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/cloud"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/controllers"
)

// Clusters gives the user a context for each cluster, Prow its kubeconfigs, and Argo CD the fleet.
// argoCDManifest is the file or URL from which Argo CD is installed, if the fleet asks for that.
func (s *Session) Clusters(ctx context.Context, argoCDManifest string) error {
	if s.Fleet.Home() == nil {
		return errors.New("every cluster is external, so there is nothing to connect")
	}
	account, err := s.signIn(ctx)
	if err != nil {
		return err
	}
	endpoints := map[*fleet.Cluster]cloud.Endpoint{}
	for _, cluster := range s.Fleet.Rendered() {
		if endpoints[cluster], err = account.Endpoint(ctx, cluster); err != nil {
			return err
		}
	}
	if err := s.addContexts(endpoints); err != nil {
		return err
	}
	home, err := s.home()
	if err != nil {
		return err
	}
	if err := s.giveKubeconfigs(ctx, home, endpoints); err != nil || s.Fleet.Delivery == nil {
		return err
	}
	return s.handToArgoCD(ctx, home, endpoints, argoCDManifest)
}

// addContext has the user sign in by a command that prints a token for EKS.
func addContext(config *clientcmdapi.Config, name string, endpoint cloud.Endpoint, command string, args ...string) {
	config.Clusters[name] = endpoint.DeepCopy()
	config.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	config.AuthInfos[name] = &clientcmdapi.AuthInfo{Exec: &clientcmdapi.ExecConfig{APIVersion: "client.authentication.k8s.io/v1beta1", Command: command, Args: args}}
}

func (s *Session) addContexts(endpoints map[*fleet.Cluster]cloud.Endpoint) error {
	files := clientcmd.NewDefaultPathOptions()
	files.LoadingRules.ExplicitPath = s.Kubeconfig
	config, err := files.GetStartingConfig()
	if err != nil {
		return fmt.Errorf("reading the kubeconfig: %w", err)
	}
	var added []string
	for _, cluster := range s.Fleet.Rendered() {
		name, endpoint := cluster.Name, endpoints[cluster]
		if kube.Server(config, name) == endpoint.Server {
			continue
		}
		// A name such as "service" may well be another fleet's, and the next steps write to whatever it leads to.
		if config.Contexts[name] != nil || config.Clusters[name] != nil || config.AuthInfos[name] != nil {
			return fmt.Errorf("your kubeconfig uses the name %s for something other than %s; rename or delete that, or use another file with --kubeconfig", name, endpoint.Server)
		}
		addContext(config, name, endpoint, "aws", "eks", "get-token", "--region", cluster.Region, "--cluster-name", cluster.EKSName, "--output", "json")
		added = append(added, name)
	}
	if err := clientcmd.ModifyConfig(files, *config, false); err != nil {
		return fmt.Errorf("writing the kubeconfig: %w", err)
	}
	for _, name := range added {
		s.Out.Linef("Added the context %s to your kubeconfig.", name)
	}
	return nil
}

// giveKubeconfigs writes no credentials: each program signs in with its pod's role.
func (s *Session) giveKubeconfigs(ctx context.Context, home *kube.Cluster, endpoints map[*fleet.Cluster]cloud.Endpoint) error {
	needed := map[string][]*fleet.Cluster{}
	for _, program := range controllers.ServicePrograms(s.Fleet) {
		if name := program.KubeconfigSecret; name != "" {
			needed[name] = append(needed[name], slices.DeleteFunc(s.Fleet.Rendered(), func(c *fleet.Cluster) bool { return program.Rights[c.Name] == nil })...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Fleet.ProwNamespace(), Name: name}}
		if err := addNamespace(ctx, home, secret.Namespace); err != nil {
			return err
		}
		result, err := controllerutil.CreateOrUpdate(ctx, home, secret, func() error { return addKubeconfigs(secret, needed[name], endpoints) })
		if err != nil {
			return fmt.Errorf("the Secret %s: %w", client.ObjectKeyFromObject(secret), err)
		} else if result != controllerutil.OperationResultNone {
			s.Out.Linef("Gave Prow the build clusters' kubeconfigs, in the Secret %s.", client.ObjectKeyFromObject(secret))
		}
	}
	return nil
}

// addKubeconfigs keeps one that leads to its cluster already, whoever wrote it.
func addKubeconfigs(secret *corev1.Secret, clusters []*fleet.Cluster, endpoints map[*fleet.Cluster]cloud.Endpoint) error {
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	for _, cluster := range clusters {
		key, present := kube.KubeconfigFor(secret, cluster.Name)
		if present != nil && kube.Server(present, cluster.Name) == endpoints[cluster].Server {
			continue
		}
		isOutdatedCopy := key == cluster.Name && len(present.Contexts) == 1
		if isInTheWay := present != nil || secret.Data[cluster.Name] != nil; isInTheWay && !isOutdatedCopy {
			return fmt.Errorf("it has a kubeconfig of yours for %s, which does not lead to %s; correct or remove it", cluster.Name, endpoints[cluster].Server)
		}
		// Prow's images have this program, and not the aws command.
		config := clientcmdapi.NewConfig()
		addContext(config, cluster.Name, endpoints[cluster], "aws-iam-authenticator", "token", "--cluster-id", cluster.EKSName, "--region", cluster.Region)
		text, err := clientcmd.Write(*config)
		if err != nil {
			return err
		}
		secret.Data[cluster.Name] = text
	}
	return nil
}
