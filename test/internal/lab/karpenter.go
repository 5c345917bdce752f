package lab

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"path/filepath"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
)

var (
	//go:embed karpenter/instance-types.json
	instanceTypes []byte
	//go:embed karpenter/provider.yaml
	providerObjects []byte
)

// karpenterImage is the last path element of Karpenter's image.
const karpenterImage = "controller"

// karpenterProgram is the real controller, built with a provider that makes Node objects in place of instances.
func karpenterProgram(bin, dir string) (workload.Program, error) {
	catalogue := filepath.Join(dir, "instance-types.json")
	return workload.Program{
		Path:  filepath.Join(bin, "karpenter"),
		Ports: map[string]string{"metrics-port": "8080", "health-probe-port": "8081"},
		// Outside a pod it cannot find its own namespace.
		Env: []string{"INSTANCE_TYPES_FILE_PATH=" + catalogue, "LEADER_ELECTION_NAMESPACE=kube-system"},
	}, os.WriteFile(catalogue, instanceTypes, 0o600)
}

// AddKarpenterProvider gives a cluster what that provider needs beyond the generated objects:
// its kind of node class, the class "lab", and the right to create Nodes.
func (c *Cluster) AddKarpenterProvider(ctx context.Context) error {
	return errors.Join(c.AddCRDs(ctx, "karpenter", "kwok/apis/crds/karpenter.kwok.sh_kwoknodeclasses.yaml"), c.Apply(ctx, providerObjects))
}
