package decide

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/prow/pkg/entrypoint"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// poolScene is a scene whose nodes are in a pool, and a day old.
type poolScene struct {
	*scene
	pool  *drainplan.Pool
	claim *drainplan.Claim
}

func newPoolScene() poolScene {
	s := poolScene{scene: newScene(), pool: &drainplan.Pool{Name: "main", Claims: map[string]*drainplan.Claim{}}}
	s.Groups, s.Pools, s.policy.Renew = nil, []*drainplan.Pool{s.pool}, true
	Release(s.Node)
	for _, node := range s.Nodes {
		node.Labels[names.PoolLabel] = "main"
		s.pool.Claims[node.Spec.ProviderID] = &drainplan.Claim{Name: "claim-" + node.Name, Created: node.CreationTimestamp.Time}
	}
	s.claim = s.pool.Claims[s.Node.Spec.ProviderID]
	Cordon(s.Node)
	LeaveLoadBalancers(s.Node)
	return s
}

func (s poolScene) queuedBehindOthers() {
	s.unstarted()
	s.underway("b", time.Minute)
	s.underway("c", time.Minute)
}

func (s poolScene) drifted() {
	s.unstarted()
	s.spec.Source = v1alpha1.SourceDrift
}

// protects puts a pod with Karpenter's annotation, which started an hour ago, on the node.
func (s poolScene) protects(kind, value string) {
	pod := s.pod(kind)
	pod.Annotations, pod.Status.StartTime = map[string]string{DoNotDisrupt: value}, ago(time.Hour)
	s.PodsOn = func(string) []*corev1.Pod { return s.Pods }
}

func TestNextInAPool(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(poolScene)
		want    string
	}{
		"an empty node":                    {func(poolScene) {}, "Terminating DeletingNodeClaim; delete claim-a"},
		"AWS is no concern":                {func(s poolScene) { s.Trouble = &Trouble{Denied: true, RetryAt: now.Add(time.Hour)} }, "Terminating DeletingNodeClaim; delete claim-a"},
		"nor is a minimum":                 {func(s poolScene) { s.policy.Min = 9 }, "Terminating DeletingNodeClaim; delete claim-a"},
		"a job":                            {func(s poolScene) { s.pod("job") }, "WaitingForJobs JobsRunning"},
		"cancelled at the last":            {func(s poolScene) { s.spec.Cancel = true }, "Cancelled Cancelled"},
		"no claim":                         {func(s poolScene) { clear(s.pool.Claims) }, "Refused NotInGroup"},
		"another pool's label":             {func(s poolScene) { s.Node.Labels[names.PoolLabel] = "other" }, "Refused NotInGroup"},
		"a lost reply":                     {func(s poolScene) { s.status.TerminationRequestedAt = ago(time.Second) }, "Terminating DeletingNodeClaim"},
		"a lost request":                   {func(s poolScene) { s.status.TerminationRequestedAt = ago(time.Minute) }, "Terminating DeletingNodeClaim; delete claim-a"},
		"Karpenter began":                  {func(s poolScene) { s.claim.Deleted = true; s.pod("job") }, "Terminating InstanceEnding"},
		"waiting its turn":                 {func(s poolScene) { s.queuedBehindOthers() }, "Pending Queued; enqueue"},
		"expiry is far off":                {func(s poolScene) { s.queuedBehindOthers(); s.claim.Expires = now.Add(81 * time.Minute) }, "Pending Queued; enqueue"},
		"expiry waits no turn":             {func(s poolScene) { s.queuedBehindOthers(); s.claim.Expires = now.Add(80 * time.Minute) }, "Surging Cordoning"},
		"a suspended queue":                {func(s poolScene) { s.queuedBehindOthers(); Enqueue(s.Node); s.policy.Suspend = true }, "Pending Suspended; dequeue"},
		"drift, with a broken pool":        {func(s poolScene) { s.drifted(); s.pool.Fault, s.pool.Proven = "no role", true }, "Pending NewNodesUnproven; enqueue"},
		"a request, with a broken pool":    {func(s poolScene) { s.unstarted(); s.pool.Fault = "no role" }, "Surging Cordoning"},
		"drift, with no demand yet":        {poolScene.drifted, "Surging Cordoning"},
		"drift, before the first new node": {func(s poolScene) { s.drifted(); s.pool.Starting = true }, "Pending NewNodesUnproven; enqueue"},
		"drift, after the first new node":  {func(s poolScene) { s.drifted(); s.pool.Starting, s.pool.Proven = true, true }, "Surging Cordoning"},
		"drift, with a protected pod":      {func(s poolScene) { s.drifted(); s.protects("ReplicaSet", "true") }, "Pending DoNotDisrupt"},
		"drift, in a pod's period":         {func(s poolScene) { s.drifted(); s.protects("bare", "2h") }, "Pending DoNotDisrupt"},
		"drift, after a pod's period":      {func(s poolScene) { s.drifted(); s.protects("bare", "30m") }, "Surging Cordoning"},
		"drift, with a protected job":      {func(s poolScene) { s.drifted(); s.protects("job", "true") }, "Surging Cordoning"},
		"expiry overrules a pod":           {func(s poolScene) { s.drifted(); s.protects("bare", "true"); s.claim.Expires = now }, "Surging Cordoning"},
		"a budget holds a job":             {func(s poolScene) { s.overdue(); s.blocked("job") }, "Evicting EvictionBlocked; Drained job"},
		"a spot warning, read by both": {func(s poolScene) {
			s.claim.Deleted, s.spec.Source = true, v1alpha1.SourceSpotInterruption
			s.pod("job")
		}, "Terminating InstanceEnding; NodeLost job"},
		"at its limit": {func(s poolScene) {
			s.pool.Exhausted = "nodes: 3"
			s.pod("ReplicaSet").Spec.Containers[0].Resources.Requests[corev1.ResourceCPU] = resource.MustParse("5")
			s.reserved("")
		}, "Surging GroupAtMaximum"},
		"deletion fails for long": {func(s poolScene) {
			s.status.Phase, s.status.TerminationRequestedAt = v1alpha1.RemovalTerminating, ago(time.Minute)
			s.condition(v1alpha1.ConditionTerminated, metav1.ConditionFalse, ReasonDeletingClaim, time.Hour)
		}, "Failed TerminationTimedOut"},
	} {
		s := newPoolScene()
		c.arrange(s)
		if got := summary(Next(s.snapshot())); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRenewalGivesAJobItsOwnTimeout(t *testing.T) {
	for source, want := range map[v1alpha1.RemovalSource]time.Duration{
		v1alpha1.SourceRequest: 50 * time.Minute, v1alpha1.SourceDrift: 11*time.Hour + 15*time.Minute, v1alpha1.SourceExpiry: 11*time.Hour + 15*time.Minute,
	} {
		s := newPoolScene()
		s.spec.Source = source
		job := s.pod("job")
		options, err := entrypoint.Encode(entrypoint.Options{Timeout: 12 * time.Hour})
		if err != nil {
			t.Fatal(err)
		}
		job.Spec.TerminationGracePeriodSeconds, job.Spec.Containers[0].Env = new(int64(600)), []corev1.EnvVar{{Name: entrypoint.JSONConfigEnvVar, Value: options}}
		job.Status.ContainerStatuses = []corev1.ContainerStatus{{State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: *ago(55 * time.Minute)}}}}
		*s.status = Next(s.snapshot()).Status
		s.Pods = nil
		for _, deadline := range []*metav1.Time{s.status.Deadline, Next(s.snapshot()).Status.Deadline} {
			if got := deadline.Sub(now); got != want {
				t.Errorf("%s: the deadline is in %s, want %s", source, got, want)
			}
		}
	}
}

func TestPlaceholdersAvoidTheQueueWhileANodeCanBeAdded(t *testing.T) {
	group, pool := newScene(), newPoolScene()
	for name, c := range map[string]struct {
		*scene
		exhaust func()
	}{"group": {group, func() { group.group.Max = 3 }}, "pool": {pool.scene, func() { pool.pool.Exhausted = "nodes: 3" }}} {
		queued, open := c.Nodes[1], c.Nodes[2]
		c.pod("ReplicaSet")
		c.reserved(queued.Name)
		Enqueue(queued)
		if got := summary(Next(c.snapshot())); got != "Surging AwaitingCapacity; drop room for replicaset" {
			t.Errorf("%s: with room on a node that has since been queued, got %q", name, got)
		}
		c.Placeholders = nil
		c.reserved("")
		placeholder := c.Placeholders[0]
		if drainplan.Selects(placeholder, queued) || !drainplan.Selects(placeholder, open) {
			t.Errorf("%s: the placeholder has %v", name, placeholder.Spec.Affinity)
		}
		if namesHosts := strings.Contains(placeholder.Spec.Affinity.String(), corev1.LabelHostname); namesHosts && name == "pool" {
			t.Error("Karpenter would ignore a placeholder that names nodes")
		}
		c.exhaust()
		if got := summary(Next(c.snapshot())); got != "Surging AwaitingCapacity; drop room for replicaset" {
			t.Errorf("%s: at the limit, got %q", name, got)
		}
		c.Placeholders = nil
		if c.reserved(""); !drainplan.Selects(c.Placeholders[0], queued) {
			t.Errorf("%s: at the limit, room on a queued node is still shunned", name)
		}
	}
}

func TestFenceStandsBrieflyAndOnlyInARoll(t *testing.T) {
	s := newPoolScene()
	s.pod("ReplicaSet").Labels = map[string]string{"pod-template-hash": "abc"}
	s.reserved("c")
	if got := summary(Next(s.snapshot())); got != "Evicting PodsLeaving; make way and evict replicaset" {
		t.Errorf("with no queue, got %q", got)
	}
	Enqueue(s.Nodes[1])
	step := Next(s.snapshot())
	if got := summary(step); got != "Evicting PodsLeaving; fence and evict replicaset" {
		t.Fatalf("with a queue, got %q", got)
	}
	s.Pods, s.Placeholders = nil, []*corev1.Pod{step.Evict[0].Fence}
	s.blocked("bare")
	if step := Next(s.snapshot()); len(step.Drop) > 0 {
		t.Errorf("at once, got %q", summary(step))
	}
	s.Now = now.Add(fenceTime)
	if got := summary(Next(s.snapshot())); got != "Evicting EvictionBlocked; drop fence-replicaset" {
		t.Errorf("when its time is up, got %q", got)
	}
}

func TestRenew(t *testing.T) {
	drifted := func(s poolScene) { s.claim.Drifted = now.Add(-time.Hour) }
	ended := func(source v1alpha1.RemovalSource, phase v1alpha1.RemovalPhase, since time.Duration) *v1alpha1.NodeRemoval {
		return &v1alpha1.NodeRemoval{Spec: v1alpha1.NodeRemovalSpec{Source: source}, Status: v1alpha1.NodeRemovalStatus{Phase: phase, FinishedAt: ago(since)}}
	}
	running := func(source v1alpha1.RemovalSource) *v1alpha1.NodeRemoval {
		return &v1alpha1.NodeRemoval{Spec: v1alpha1.NodeRemovalSpec{Source: source}}
	}
	for name, c := range map[string]struct {
		arrange func(poolScene)
		removal *v1alpha1.NodeRemoval
		want    string
	}{
		"young":                    {func(s poolScene) { s.claim.Expires = now.Add(3 * time.Hour) }, nil, "wake in 20m0s"},
		"old":                      {func(s poolScene) { s.claim.Expires = now.Add(160 * time.Minute) }, nil, "Expiry"},
		"short-lived":              {func(s poolScene) { s.claim.Created, s.claim.Expires = now, now.Add(time.Hour) }, nil, "wake in 30m0s"},
		"drifted":                  {drifted, nil, "Drift"},
		"turned off":               {func(s poolScene) { drifted(s); s.policy.Renew = false }, nil, ""},
		"protected":                {func(s poolScene) { drifted(s); s.policy.Protected = []map[string]string{{corev1.LabelHostname: "a"}} }, nil, ""},
		"kept by its owner":        {func(s poolScene) { drifted(s); s.Node.Annotations[DoNotDisrupt] = "true" }, nil, ""},
		"kept, but expiring":       {func(s poolScene) { s.claim.Expires = now; s.Node.Annotations[DoNotDisrupt] = "true" }, nil, "Expiry"},
		"our own annotation":       {func(s poolScene) { drifted(s); Cordon(s.Node) }, running(v1alpha1.SourceDrift), ""},
		"being ended":              {func(s poolScene) { drifted(s); s.claim.Deleted = true }, nil, ""},
		"drift undone":             {func(poolScene) {}, running(v1alpha1.SourceDrift), "withdraw"},
		"a person's request stays": {func(poolScene) {}, running(v1alpha1.SourceRequest), ""},
		"cancelled since":          {drifted, ended(v1alpha1.SourceRequest, v1alpha1.RemovalCancelled, time.Minute), ""},
		"cancelled before":         {drifted, ended(v1alpha1.SourceDrift, v1alpha1.RemovalCancelled, 2*time.Hour), "Drift"},
		"an ignored notice":        {drifted, ended(v1alpha1.SourceRebalance, v1alpha1.RemovalRefused, time.Minute), "Drift"},
	} {
		s := newPoolScene()
		Release(s.Node)
		c.arrange(s)
		got := ""
		switch renewal := Renew(s.snapshot().State, s.Node, c.removal, now); {
		case renewal.Request != nil:
			got = string(renewal.Request.Source)
		case renewal.Withdraw:
			got = "withdraw"
		case !renewal.Wake.IsZero():
			got = fmt.Sprint("wake in ", renewal.Wake.Sub(now))
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
