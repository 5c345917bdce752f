// Package kube connects a command to a live cluster, and prints what comes from it safely.
package kube

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	builtin "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

// Target chooses a cluster as kubectl's flags of these names do. Either may be empty.
type Target struct{ Kubeconfig, Context string }

// Cluster is a connection.
type Cluster struct {
	client.Client
	// Name is the context's, for messages.
	Name string
	// Namespace is the context's.
	Namespace string
	Config    *rest.Config
}

// Connect reads the kubeconfig. It makes no call yet.
func (t Target) Connect() (*Cluster, error) {
	// What these libraries log is also returned as an error, which is then escaped.
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())

	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = t.Kubeconfig
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: t.Context})
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster is chosen; set KUBECONFIG and a current context, or use --kubeconfig and --context")
	} else if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	config.Timeout = time.Minute
	config.QPS = -1
	config.UserAgent = "bowsprit"

	raw, rawErr := loader.RawConfig()
	namespace, _, namespaceErr := loader.Namespace()
	scheme := runtime.NewScheme()
	if err := errors.Join(rawErr, namespaceErr, builtin.AddToScheme(scheme), v1alpha1.AddToScheme(scheme), prowv1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	c := &Cluster{Name: cmp.Or(t.Context, raw.CurrentContext, config.Host), Namespace: namespace, Config: config}
	c.Client, err = client.New(config, client.Options{Scheme: scheme})
	return c, err
}
