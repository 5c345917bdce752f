// Package argocd runs Argo CD's repository server and application controller.
package argocd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/alicebob/miniredis/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/cluster"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
)

// Namespace holds Argo CD's settings and the Applications.
const Namespace = "argocd"

// What a stock installation has. The API server, which the lab leaves out, makes the default project.
const installation = `
{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-cm, namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}}
---
apiVersion: v1
kind: Secret
metadata: {name: argocd-secret, namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}}
stringData: {server.secretkey: lab}
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: default, namespace: argocd}
spec:
  sourceRepos: ["*"]
  destinations: [{server: "*", namespace: "*"}]
  clusterResourceWhitelist: [{group: "*", kind: "*"}]
`

// Options describe an installation.
type Options struct {
	// Bin holds argocd and what it runs, Dir gets the state and Logs a file for each process.
	Bin, Dir, Logs string
	// Source is Argo CD's module folder, for its CRDs.
	Source string
	// Clusters are registered by name. Argo CD runs on the first.
	Clusters []*cluster.Cluster
}

// ArgoCD is a running installation.
type ArgoCD struct {
	opts      Options
	home      *cluster.Cluster
	redis     *miniredis.Miniredis
	processes process.Set
}

// Start returns when Argo CD is ready for Applications. ctx bounds only the start.
func Start(ctx context.Context, opts Options) (*ArgoCD, error) {
	a := &ArgoCD{opts: opts, home: opts.Clusters[0], redis: miniredis.NewMiniRedis()}
	err := a.install(ctx)
	if err == nil {
		err = a.start(ctx)
	}
	if err != nil {
		a.Stop()
		return nil, fmt.Errorf("starting Argo CD: %w", err)
	}
	return a, nil
}

func (a *ArgoCD) install(ctx context.Context) error {
	for _, name := range []string{"application-crd.yaml", "appproject-crd.yaml"} {
		crd, err := os.ReadFile(filepath.Join(a.opts.Source, "manifests", "crds", name))
		if err != nil {
			return err
		}
		if err := a.home.Apply(ctx, crd); err != nil {
			return err
		}
	}
	if err := a.home.Apply(ctx, []byte(installation)); err != nil {
		return err
	}
	for _, c := range a.opts.Clusters {
		if err := a.register(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

func (a *ArgoCD) register(ctx context.Context, c *cluster.Cluster) error {
	var credentials struct {
		BearerToken string `json:"bearerToken,omitempty"`
		TLS         struct {
			CAData []byte `json:"caData,omitempty"`
		} `json:"tlsClientConfig"`
	}
	// Argo CD knows its own cluster by this address, and reaches it through KUBECONFIG.
	server := "https://kubernetes.default.svc"
	if c != a.home {
		server, credentials.BearerToken, credentials.TLS.CAData = c.Config.Host, c.Config.BearerToken, c.Config.CAData
	}
	config, err := json.Marshal(credentials)
	if err != nil {
		return err
	}
	return a.home.Client.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: Namespace, Name: c.Name,
			Labels: map[string]string{"argocd.argoproj.io/secret-type": "cluster"},
		},
		StringData: map[string]string{"name": c.Name, "server": server, "config": string(config)},
	})
}

func (a *ArgoCD) start(ctx context.Context) error {
	kubeconfig := filepath.Join(a.opts.Dir, "kubeconfig")
	ports, err := process.FreePorts(3)
	if err := errors.Join(err, a.redis.Start(), clientcmd.WriteToFile(cluster.Kubeconfig(a.home), kubeconfig)); err != nil {
		return err
	}
	repoPort, repoMetricsPort, controllerPort := ports[0], ports[1], ports[2]

	// run starts one of the program's roles and waits until it listens on the port.
	run := func(role string, port int, args ...string) error {
		p, err := process.Start(process.Spec{
			Path: filepath.Join(a.opts.Bin, "argocd"), Args: append(args, "--redis="+a.redis.Addr()),
			Dir: a.opts.Dir, Log: filepath.Join(a.opts.Logs, role+".log"),
			Env: []string{
				"ARGOCD_BINARY_NAME=" + role, "ARGOCD_FAKE_IN_CLUSTER=true", "KUBECONFIG=" + kubeconfig,
				"ARGOCD_GPG_ENABLED=false", "ARGOCD_SYNC_WAVE_DELAY=0",
				"ARGOCD_ASK_PASS_SOCK=askpass.sock", // The default is one path for the whole machine.
				"PATH=" + a.opts.Bin + string(os.PathListSeparator) + os.Getenv("PATH"),
			},
		})
		if err != nil {
			return err
		}
		a.processes = append(a.processes, p)
		return a.processes.Await(ctx, role, func() error {
			conn, err := net.Dial("tcp", process.Loopback(port))
			if err != nil {
				return err
			}
			return conn.Close()
		})
	}
	repoArgs := []string{"--disable-tls",
		"--address=127.0.0.1", "--port=" + strconv.Itoa(repoPort),
		"--metrics-address=127.0.0.1", "--metrics-port=" + strconv.Itoa(repoMetricsPort)}
	version, err := versionOf(filepath.Join(a.opts.Bin, "argocd"))
	if err != nil {
		return err
	}
	// Release 3 refuses to run without TLS while this flag has its default. Release 2 lacks the flag.
	if !strings.HasPrefix(version, "v2.") {
		repoArgs = append(repoArgs, "--client-ca-path=")
	}
	if err := run("argocd-repo-server", repoPort, repoArgs...); err != nil {
		return err
	}
	return run("argocd-application-controller", controllerPort, "--namespace="+Namespace,
		"--repo-server="+process.Loopback(repoPort), "--repo-server-plaintext",
		"--metrics-port="+strconv.Itoa(controllerPort),
		// Release 3 would keep each object's health only in Redis. Tests read it from the Application.
		"--persist-resource-health")
}

// Err reports each of Argo CD's processes that has died.
func (a *ArgoCD) Err() error { return a.processes.Err() }

// Stop ends Argo CD.
func (a *ArgoCD) Stop() {
	a.processes.Kill()
	a.redis.Close()
	// The repository server takes away its own right to list its clones, which blocks their removal.
	clones := filepath.Join(a.opts.Dir, "_argocd-repo")
	_ = os.Chmod(clones, 0o700)
	entries, _ := os.ReadDir(clones)
	for _, entry := range entries {
		_ = os.Chmod(filepath.Join(clones, entry.Name()), 0o700)
	}
	_ = os.RemoveAll(clones)
}

// Pause stops Argo CD from mending anything, until resume.
func (a *ArgoCD) Pause() (resume func()) {
	signal := func(signal syscall.Signal) {
		for _, p := range a.processes {
			_ = syscall.Kill(p.PID(), signal) // Err reports one that has died.
		}
	}
	signal(syscall.SIGSTOP)
	return func() { signal(syscall.SIGCONT) }
}

// Manifest is the path of its install.yaml.
func (a *ArgoCD) Manifest() string { return filepath.Join(a.opts.Source, "manifests", "install.yaml") }
