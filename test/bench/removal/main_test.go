// Package removal measures the generated removal controller in the lab.
package removal

import (
	"log"
	"testing"

	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
)

// atOnce is how many nodes are removed at a time, by us and by kubectl. Karpenter allows itself a tenth of the pool.
const atOnce = 5

const groups = `package clusters

for name in ["small", "large", "storm"] {
	_groups: (name): drain: maxConcurrent: 5
}
for name in ["ours", "kubectl", "karpenter"] {
	_pools: (name): {consolidateAfter: "30s", drain: maxConcurrent: 5}
}
_pools: karpenter: drain: renew: false

// Nodes start about ten times as fast here as in EC2, so Karpenter gathers pods for a tenth of its usual time.
// At 10 s, one pool's waiting jobs would double the time until another pool got a node.
clusters: "eks-prow-build-cluster": karpenter: settings: {batchIdleDuration: "100ms", batchMaxDuration: "1s"}
`

var (
	fleet *drainlab.Fleet
	must  = labtest.Must
)

func TestMain(m *testing.M) {
	var err error
	// The autoscaler keeps its default pace, and so also its stale view of the groups.
	if fleet, err = drainlab.New(groups, 0, 0); err != nil {
		log.Fatal(err)
	}
	fleet.Main(m)
}
