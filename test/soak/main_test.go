// Package soak runs jobs under faults, and then checks what became of every job and node.
package soak

import (
	"flag"
	"fmt"
	"log"
	"testing"
	"time"

	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
)

var (
	seed        = flag.Uint64("seed", 1, "decides the jobs and the faults")
	jobCount    = flag.Int("jobs", 60, "how many jobs to run")
	onKarpenter = flag.Bool("karpenter", false, "run the jobs in a pool, and not in groups")
	baseline    = flag.Bool("baseline", false, "turn Bowsprit's controllers off, and only count")

	fleet *drainlab.Fleet
	must  = labtest.Must
)

func TestMain(m *testing.M) {
	flag.Parse()
	var err error
	nodes := groups
	if *onKarpenter {
		nodes += pool
	}
	if fleet, err = drainlab.New(nodes, time.Second, time.Second); err != nil {
		log.Fatal(err)
	}
	first := policy{revival: !*baseline, maxRevivals: mostRevivals, removal: true, removalReplicas: 2}
	if *baseline {
		first.removalReplicas = 0
	}
	fleet.Add(first.files())
	fleet.Add(drainlab.SpotFirstJob)
	fleet.Add(map[string]string{"prow/pace.cue": pace})
	fleet.Main(m)
}

const groups = `package clusters
_groups: {soak: {}, off: {}, "soak-spot": {capacity: "spot", labels: "example.com/group": "soak"}}
// A storm would take the jobs off spot, and so out of the way of most faults.
clusters: "eks-prow-build-cluster": spotStorm: nodes: 0
`

const pool = `_pools: "soak-pool": capacity: ["spot", "on-demand"]`

const pace = `package prow
// Crier makes 5 calls a second to a build cluster, and cannot keep up with every pod. This share gets its finalizer.
installation: components: crier: args: ["--kubernetes-report-fraction=0.4"]
// If the API server is down when a job ends, Crier leaves that finalizer for sinker.
installation: components: sinker: replicas: 1
config: sinker: resync_period: "20s"`

// Changes of policy keep each budget within these.
const fewestRevivals, mostRevivals = 2, 3

type policy struct {
	revival, removal             bool
	maxRevivals, removalReplicas int
}

func (p policy) files() map[string]string {
	return map[string]string{
		"prow/soak.cue": fmt.Sprintf("package prow\nrevival: {enabled: %t, maxRevivals: %d, controller: replicas: 2}", p.revival, p.maxRevivals),
		"clusters/soak.cue": fmt.Sprintf(`package clusters
			clusters: "eks-prow-trusted": revival: enabled: %t
			clusters: "eks-prow-build-cluster": drain: {enabled: %t, controller: replicas: %d, podGracePeriod: "%ds"}`, p.revival, p.removal, p.removalReplicas, 30+p.maxRevivals),
	}
}
