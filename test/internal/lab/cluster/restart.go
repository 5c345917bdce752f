package cluster

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
)

// RestartAPIServer kills the API server, and returns when a new one is ready. As behind a load balancer,
// clients do not reach it sooner: until it has read its roles it forbids everything, and Plank takes that as final.
func (c *Cluster) RestartAPIServer(ctx context.Context) error {
	ports, err := process.FreePorts(1)
	if err != nil {
		return err
	}
	c.closeFront()
	if err := c.replaceAPIServer(ports[0]); err != nil {
		return err
	}
	address, config := process.Loopback(ports[0]), rest.CopyConfig(c.Config)
	config.Host = "https://" + address
	direct, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	if err := c.awaitAPIServer(ctx, direct); err != nil {
		return err
	}
	cut, err := process.Forward(strings.TrimPrefix(c.Config.Host, "https://"), address)
	if err == nil {
		c.closeFront = cut
	}
	return err
}

func (c *Cluster) replaceAPIServer(port int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.processes, func(p *process.Process) bool { return filepath.Base(p.Spec.Path) == "kube-apiserver" })
	c.processes[i].Kill()
	spec := c.processes[i].Spec
	spec.Args = append(spec.Args, "--secure-port="+strconv.Itoa(port))
	next, err := process.Start(spec)
	if err == nil {
		c.processes[i] = next
	}
	return err
}

// keepScheduler restarts it, as a real control plane would. It exits on purpose if, after a break in its
// watch, it finds a pod of the same name on another node, which is what a revival leaves.
func (c *Cluster) keepScheduler(ctx context.Context) {
	for wait.Tick(ctx, time.Second) {
		c.mu.Lock()
		for i, p := range c.processes {
			if filepath.Base(p.Spec.Path) != "kube-scheduler" || !p.Exited() {
				continue
			}
			// If it cannot start, Err goes on reporting the one that exited.
			if next, err := process.Start(p.Spec); err == nil {
				c.processes[i] = next
			}
		}
		c.mu.Unlock()
	}
}
