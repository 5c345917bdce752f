package revival

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
)

const (
	trusted = "eks-prow-trusted"
	// guests is the controller's group under that name. As on an external cluster, it has rights to pods only.
	guests = "guests"
)

func grantGuests(ctx context.Context, build *lab.Cluster, resource, verbs string) error {
	return build.Apply(ctx, fmt.Appendf(nil, `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: %[1]s-%[2]s}
rules: [{apiGroups: [""], resources: [%[2]s], verbs: [%[3]s]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]s-%[2]s}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: %[1]s}]
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]s-%[2]s}`, guests, resource, verbs))
}

// disrupt leaves a node as Karpenter does one that it has chosen, and may yet spare.
func (p pool) disrupt(node *corev1.Node) {
	p.t.Helper()
	must(p.t, p.build.Client.Patch(p.t.Context(), node, client.RawPatch(types.JSONPatchType, []byte(`[
		{"op": "add", "path": "/metadata/finalizers", "value": ["karpenter.sh/termination"]},
		{"op": "add", "path": "/spec/taints/-", "value": {"key": "karpenter.sh/disrupted", "effect": "NoSchedule"}}]`))))
}

// end leaves a node as Karpenter does one whose NodeClaim is deleted.
func (p pool) end(node *corev1.Node) {
	p.t.Helper()
	p.disrupt(node)
	must(p.t, p.build.Client.Delete(p.t.Context(), node))
}

// deleteAtDeadline is Karpenter's deletion, with the time that the node has left.
func (r *run) deleteAtDeadline() {
	r.t.Helper()
	must(r.t, r.build.Client.Delete(r.t.Context(), r.pod.DeepCopy(), client.GracePeriodSeconds(*r.pod.Spec.TerminationGracePeriodSeconds-1)))
}

// endsRed allows for Plank saying error or failure, by whether it sees a deleted pod before or after its end.
func (r *run) endsRed() {
	r.t.Helper()
	state := prowv1.ErrorState
	if r.await("the end", func(job *prowv1.ProwJob) bool { return job.Complete() || job.Status.PodRevivalCount > 0 }).Status.State == prowv1.FailureState {
		state = prowv1.FailureState
	}
	r.ends(state, 0, "")
}

func TestDeletedAtKarpentersDeadline(t *testing.T) {
	t.Parallel()
	p := newPool(t)
	node, runs := p.startPair()
	p.end(node)
	for _, r := range runs {
		r.deleteAtDeadline()
	}
	reviveAll(runs, v1alpha1.CauseDrained)
}

func TestDeletedByHandOnANodeThatMayStay(t *testing.T) {
	t.Parallel()
	p := newPool(t)
	node := p.addNode("only")
	r := start(t, "plain", p.job)
	p.disrupt(node)
	must(t, p.build.Client.Patch(t.Context(), node, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"unschedulable":true}}`))))
	must(t, p.build.Client.Delete(t.Context(), r.pod))
	r.endsRed()
}

func TestWithoutTheRightToReadNodes(t *testing.T) {
	t.Parallel()
	p := newPool(t)
	node := p.addNode("first")
	before, after := trigger(t, "trusted-anyway", p.job), trigger(t, "trusted-anyway", p.job)
	before.awaitStarted()
	after.awaitStarted()
	p.addNode("spare")
	p.end(node)
	before.deleteAtDeadline()
	before.endsRed()

	const readable = "bowsprit_revival_nodes_readable"
	l := before.lab
	awaitReady(t, l)
	awaitMetric(t, l, 2, readable, lab.Build)
	if sum, err := metric(l, readable, trusted); sum != 0 || err != nil {
		t.Errorf("Nodes count as readable: %v, %v", sum, err)
	}

	must(t, grantGuests(t.Context(), p.build, "nodes", "get, list, watch"))
	awaitMetric(t, l, 2, readable, trusted)
	for _, replica := range replicas(l) {
		log, err := os.ReadFile(replica.Log)
		must(t, err)
		if said := strings.Count(string(log), "No right to read Nodes"); said < 1 || said > 1+replica.Restarts {
			t.Errorf("with %d restarts, a replica has said %d times that it lacks the right", replica.Restarts, said)
		}
	}
	after.deleteAtDeadline()
	after.awaitRevival(v1alpha1.CauseDrained)
	after.succeeds()
}
