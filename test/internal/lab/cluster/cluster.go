// Package cluster runs one real Kubernetes control plane, with kwok playing the kubelets.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
)

// Options describe a cluster.
type Options struct {
	Name string
	// Bin holds the programs, Dir gets the state and Logs a file for each process.
	Bin, Dir, Logs string
	// Proxy is the URL of the proxy through which the API server reaches webhooks' Services.
	Proxy string
	// RealImages are last path elements of images. kwok leaves a Deployment's pods that use one
	// to the workload runner.
	RealImages []string
	// NodeGrace is how long a silent node stays Ready. Default: an hour.
	NodeGrace time.Duration
}

// Cluster is a running control plane. Its clients act as an administrator.
type Cluster struct {
	Name      string
	Config    *rest.Config
	Clientset kubernetes.Interface
	// Client knows the built-in types, ProwJobs and NodeRemovals, and reads from the API server.
	Client client.WithWatch
	// Cached reads from watches, for loops that read often.
	Cached client.Client

	opts         Options
	impersonator string
	stopLoops    func()
	// closeFront frees the API server's address, which is forwarded once that has been restarted.
	closeFront func()

	mu        sync.Mutex
	processes process.Set
}

// Start returns when the cluster can run pods, given nodes. ctx bounds only the start.
func Start(ctx context.Context, opts Options) (*Cluster, error) {
	c := &Cluster{Name: opts.Name, opts: opts, stopLoops: func() {}, closeFront: func() {}}
	if err := c.start(ctx); err != nil {
		c.Stop()
		return nil, fmt.Errorf("cluster %s: %w", c.Name, err)
	}
	return c, nil
}

func (c *Cluster) start(ctx context.Context) error {
	ports, err := process.FreePorts(3)
	if err != nil {
		return err
	}
	etcd, peer, apiPort := "http://"+process.Loopback(ports[0]), "http://"+process.Loopback(ports[1]), ports[2]
	if err := c.writeFiles("https://" + process.Loopback(apiPort)); err != nil {
		return err
	}
	if c.Clientset, err = kubernetes.NewForConfig(c.Config); err != nil {
		return err
	}

	if err := errors.Join(
		c.run("etcd", nil, "--data-dir=etcd", "--unsafe-no-fsync", "--log-level=warn",
			"--listen-client-urls="+etcd, "--advertise-client-urls="+etcd, "--listen-peer-urls="+peer,
			"--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer,
			"--watch-progress-notify-interval=5s"),
		c.run("kube-apiserver", []string{"HTTPS_PROXY=" + c.opts.Proxy}, "--etcd-servers="+etcd,
			"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+strconv.Itoa(apiPort),
			"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/16",
			"--tls-cert-file="+certFile, "--tls-private-key-file="+keyFile,
			"--authorization-mode=RBAC", "--token-auth-file="+tokensFile, "--allow-privileged",
			"--service-account-issuer=https://kubernetes.default.svc",
			"--service-account-key-file="+signingKeyFile, "--service-account-signing-key-file="+signingKeyFile,
			"--audit-policy-file="+auditPolicyFile, "--audit-log-path="+auditLogFile, "--audit-log-maxsize=0"),
	); err != nil {
		return err
	}
	if err := c.awaitAPIServer(ctx, c.Clientset); err != nil {
		return err
	}

	shared := []string{"--kubeconfig=" + kubeconfigFile, "--secure-port=0", "--leader-elect=false",
		"--kube-api-qps=500", "--kube-api-burst=1000"}
	if err := errors.Join(
		c.run("kube-scheduler", nil, shared...),
		c.run("kube-controller-manager", nil, append(shared, "--root-ca-file="+certFile,
			"--service-account-private-key-file="+signingKeyFile, "--flex-volume-plugin-dir=plugins",
			// A test must not depend on the minute in which it runs.
			"--controllers=*,-cronjob-controller",
			// On a busy machine kwok's heartbeats come late. Only BreakNode should take a node down.
			"--node-monitor-grace-period="+cmp.Or(c.opts.NodeGrace, time.Hour).String())...),
		c.run("kwok", nil, "--kubeconfig="+kubeconfigFile, "--config="+stagesFile, "--manage-nodes-with-label-selector=!"+BrokenLabel,
			"--node-lease-duration-seconds=40", "--cidr=10.128.0.0/16"),
		c.connect(),
	); err != nil {
		return err
	}
	return c.processes.Await(ctx, "the controller manager", func() error {
		return c.Client.Get(ctx, client.ObjectKey{Namespace: "default", Name: "default"}, &corev1.ServiceAccount{})
	})
}

func (c *Cluster) awaitAPIServer(ctx context.Context, server kubernetes.Interface) error {
	return c.processes.Await(ctx, "the API server", func() error {
		return server.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	})
}

func (c *Cluster) connect() error {
	scheme := runtime.NewScheme()
	err := errors.Join(clientgoscheme.AddToScheme(scheme), prowv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))
	if err != nil {
		return err
	}
	if c.Client, err = client.NewWithWatch(c.Config, client.Options{Scheme: scheme}); err != nil {
		return err
	}
	watches, err := cache.New(c.Config, cache.Options{Scheme: scheme, DefaultTransform: cache.TransformStripManagedFields()})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	var loops sync.WaitGroup
	loops.Go(func() { _ = watches.Start(ctx) }) // Fails only when started twice.
	c.stopLoops = func() { cancel(); loops.Wait() }
	watches.WaitForCacheSync(ctx)
	if c.Cached, err = client.New(c.Config, client.Options{Scheme: scheme, Cache: &client.CacheOptions{Reader: watches}}); err == nil {
		loops.Go(func() { c.completeDeletions(ctx) })
		loops.Go(func() { c.keepScheduler(ctx) })
	}
	return err
}

func (c *Cluster) run(program string, env []string, args ...string) error {
	p, err := process.Start(process.Spec{
		Path: filepath.Join(c.opts.Bin, program), Args: args, Env: append(env, "GOGC=200"), // Tests are short of CPU, not of memory.
		Dir: c.opts.Dir, Log: filepath.Join(c.opts.Logs, program+".log"),
	})
	if err == nil {
		c.processes = append(c.processes, p)
	}
	return err
}

// Err reports each process of the control plane that has died.
func (c *Cluster) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.processes.Err()
}

// Stop ends the control plane and discards its data.
func (c *Cluster) Stop() {
	c.stopLoops()
	c.closeFront()
	c.processes.Kill()
	_ = os.RemoveAll(filepath.Join(c.opts.Dir, "etcd"))
}
