package node

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/cluster"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
)

// machine is a virtual machine that plays one instance of an Auto Scaling group, and takes over its Node.
type machine struct {
	lab       *lab.Lab
	build     *lab.Cluster
	name, dir string
	qemu      *process.Process
	boots     int
}

const kubeletConfig = `apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: systemd
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
authentication: {webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
evictionHard: {nodefs.available: 2Gi}
runtimeRequestTimeout: 10m
shutdownGracePeriod: %s
`

// fromGuest turns an address on loopback into the one at which the machine reaches it.
func fromGuest(address string) string {
	return strings.Replace(address, "127.0.0.1", cluster.HostAlias, 1)
}

func (m *machine) path(name string) string { return filepath.Join(m.dir, name) }

// writeSettings writes the archive that the guest unpacks as it boots.
func (m *machine) writeSettings(shutdownGrace time.Duration) error {
	access := cluster.Kubeconfig(m.build.Cluster)
	access.Clusters[m.build.Name].Server = fromGuest(m.build.Config.Host)
	kubeconfig, err := clientcmd.Write(access)
	if err != nil {
		return err
	}
	files := fstest.MapFS{
		"etc/kubelet/name": {Data: []byte(m.name)}, "etc/kubelet/kubeconfig": {Data: kubeconfig},
		"etc/kubelet/config.yaml": {Data: fmt.Appendf(nil, kubeletConfig, shutdownGrace)},
	}
	if m.boots == 0 {
		images, _ := filepath.Glob(filepath.Join(*machineDir, "images", "*.tar")) // The pattern is valid.
		for _, image := range images {
			data, err := os.ReadFile(image)
			if err != nil {
				return err
			}
			files["images/"+filepath.Base(image)] = &fstest.MapFile{Data: data}
		}
	}
	out, err := os.Create(m.path("settings.tar"))
	if err != nil {
		return err
	}
	archive := tar.NewWriter(out)
	return errors.Join(archive.AddFS(files), archive.Close(), out.Close())
}

// boot returns when the kubelet of this boot is Ready.
func (m *machine) boot(t *testing.T, shutdownGrace time.Duration) {
	t.Helper()
	must(t, errors.Join(os.MkdirAll(m.dir, 0o700), m.writeSettings(shutdownGrace)))
	if m.boots == 0 {
		must(t, exec.Command("cp", "--sparse=always", filepath.Join(*machineDir, "root.ext4"), m.dir).Run())
	}
	m.boots++
	lastBoot := m.node(t).Status.NodeInfo.BootID
	var err error
	m.qemu, err = process.Start(process.Spec{Path: "qemu-system-x86_64", Dir: m.dir, Log: m.path("console.log"), Args: []string{
		"-accel", "tcg", "-machine", "q35", "-cpu", "Nehalem", "-smp", "2", "-m", "3G", "-nodefaults", "-no-reboot",
		"-display", "none", "-serial", "stdio", "-monitor", "unix:monitor,server,nowait",
		"-kernel", filepath.Join(*machineDir, "kernel"), "-append", "root=/dev/nvme0n1 rootwait rw console=ttyS0 quiet net.ifnames=0 mitigations=off",
		"-drive", "file=root.ext4,format=raw,if=none,id=root,cache=unsafe", "-drive", "file=settings.tar,format=raw,if=none,id=settings",
		"-device", "nvme,serial=lab", "-device", "nvme-ns,drive=root", "-device", "nvme-ns,drive=settings",
		"-device", "virtio-rng-pci", "-nic", "user,model=virtio-net-pci,ipv6=off",
	}})
	must(t, err)
	await(t, "the machine to boot", func() error {
		node := m.node(t)
		switch {
		case m.qemu.Exited():
			return wait.Final(m.qemu.Err())
		case node.Status.NodeInfo.BootID == lastBoot || !drainplan.Ready(node) || len(node.Spec.Taints) > 1:
			return fmt.Errorf("its Node has %+v and %v\n%s", drainplan.ReadyCondition(node), node.Spec.Taints, m.qemu.Tail())
		}
		return nil
	})
}

func (m *machine) node(t *testing.T) *corev1.Node {
	node := &corev1.Node{}
	must(t, m.build.Cached.Get(t.Context(), client.ObjectKey{Name: m.name}, node))
	return node
}

// pressPowerButton is how EC2 ends an instance. It returns at once.
func (m *machine) pressPowerButton(t *testing.T) {
	monitor, err := net.Dial("unix", m.path("monitor"))
	must(t, err)
	t.Cleanup(func() { _ = monitor.Close() })
	_, err = io.WriteString(monitor, "system_powerdown\n")
	must(t, err)
}

func (m *machine) awaitOff(t *testing.T) {
	await(t, "the machine to stop", func() error {
		if !m.qemu.Exited() {
			return errors.New(m.qemu.Tail())
		}
		return nil
	})
}

func (m *machine) cutPower() {
	if m.qemu != nil {
		m.qemu.Kill()
	}
}
