// Package node runs real jobs under a real kubelet, and loses them in each way that a node can. Run it with `make test-node`.
package node

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/internal/placement"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/cluster"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
)

var (
	machineDir = flag.String("machine", "", "the folder with the machine's disk, kernel and images")
	record     = flag.Bool("record", false, "rewrite the histories that the revival controller's tests replay")

	fleet *drainlab.Fleet
	must  = labtest.Must
)

const (
	shutdownGrace = 45 * time.Second
	// machineTaint keeps all other pods off the machine.
	machineTaint = "example.com/machine"
)

// The machine is the only spot node. So a spot-first job starts there, and is revived on one of kwok's.
var groups = fmt.Sprintf(`package clusters
_groups: machine: capacity: "spot"
clusters: "eks-prow-build-cluster": shutdownGracePeriod: %q`, shutdownGrace)

func TestMain(m *testing.M) {
	var err error
	if fleet, err = drainlab.New(groups, 0, 0); err != nil {
		log.Fatal(err)
	}
	fleet.Options.Clusters[1].NodeGrace = 50 * time.Second // Kubernetes' default.
	fleet.Add(drainlab.SpotFirstJob)
	fleet.Main(m)
}

// await is patient, as the processor is emulated.
func await(t *testing.T, what string, check func() error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	must(t, wait.For(ctx, what, check))
}

func addMachine(t *testing.T) *machine {
	if *machineDir == "" {
		t.Skip("run `make test-node`")
	}
	l := fleet.Get(t)
	build := l.Cluster(lab.Build)
	must(t, build.AddGroup(asg.Group{
		Name: "machine", Min: 1, Max: 1, Taints: []corev1.Taint{{Key: machineTaint, Effect: corev1.TaintEffectNoSchedule}},
		Labels: map[string]string{cluster.BrokenLabel: "true", placement.ManagedLabel: placement.SpotValues[placement.ManagedLabel]},
	}))
	var nodes corev1.NodeList
	await(t, "the machine's Node", func() error {
		if err := build.Cached.List(t.Context(), &nodes, client.HasLabels{cluster.BrokenLabel}); len(nodes.Items) == 0 {
			return errors.Join(err, errors.New("there is none"))
		}
		return nil
	})
	must(t, build.ApplySecret(t.Context(), operator.PodNamespace, s3Secret, map[string][]byte{"service-account.json": fmt.Appendf(nil,
		`{"region": %q, "endpoint": %q, "insecure": true, "s3_force_path_style": true, "access_key": "lab", "secret_key": "lab"}`, asg.Region, fromGuest(l.S3.URL()))}))
	m := &machine{lab: l, build: build, name: nodes.Items[0].Name, dir: filepath.Join(l.Dir, "machine")}
	t.Cleanup(m.cutPower)
	return m
}
