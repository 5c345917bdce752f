package decide

import (
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// on adds a Node to those that have had the name of the pod's.
func on(changes ...func(*Node)) change {
	node := Node{Node: &corev1.Node{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: at(-3600)}}}
	for _, change := range changes {
		change(&node)
	}
	return func(p *Pod) { p.Nodes = append(p.Nodes, node) }
}

func nodeCreated(seconds int) func(*Node) { return func(n *Node) { n.CreationTimestamp = at(seconds) } }

func nodeDeleted(seconds int) func(*Node) {
	return func(n *Node) { n.DeletionTimestamp = new(at(seconds)) }
}

func nodeWent(seconds int) func(*Node) {
	return func(n *Node) { n.Gone, n.GoneAt = true, at(seconds).Time }
}

func tainted(key, value string) func(*Node) {
	return func(n *Node) { n.Spec.Taints = append(n.Spec.Taints, corev1.Taint{Key: key, Value: value}) }
}

func scaledDown(seconds int) func(*Node) {
	return tainted(names.AutoscalerTaint, fmt.Sprint(at(seconds).Unix()))
}

var onEndingNode = on(nodeDeleted(-60))

// deleted is a job whose pod was deleted at 0, once Plank has had its time to say that it did that.
func deleted(changes ...change) Snapshot {
	s := pending(newPod(1, append([]change{deleting(30)}, changes...)...))
	s.Now = now.Add(plankLag)
	return s
}

func TestDeletionIsJudgedByTheNode(t *testing.T) {
	// The kubelet deletes the pod again once its containers have stopped.
	stopped := func(p *Pod) {
		p.FirstDeleted, p.Status.Phase = now, corev1.PodFailed
		p.DeletionTimestamp, p.DeletionGracePeriodSeconds = new(at(4)), new(int64(0))
	}
	for name, c := range map[string]struct {
		changes []change
		want    string
	}{
		"Nodes cannot be read":             {nil, ""},
		"healthy":                          {[]change{on()}, ""},
		"cordoned":                         {[]change{on(func(n *Node) { n.Spec.Unschedulable = true })}, ""},
		"only tainted by Karpenter":        {[]change{on(tainted("karpenter.sh/disrupted", ""))}, ""},
		"being deleted":                    {[]change{onEndingNode}, "Drained"},
		"deleted in the same second":       {[]change{on(nodeDeleted(0))}, "Drained"},
		"deleted once it was empty":        {[]change{on(nodeDeleted(1), nodeWent(2))}, ""},
		"being scaled down":                {[]change{on(scaledDown(-1))}, "Drained"},
		"scaled down, and deleted later":   {[]change{on(scaledDown(-1), nodeDeleted(3))}, "Drained"},
		"scaled down once it was empty":    {[]change{on(scaledDown(1))}, ""},
		"scaled down at an unknown time":   {[]change{on(tainted(names.AutoscalerTaint, ""))}, "Drained"},
		"ended, and gone by now":           {[]change{on(nodeDeleted(-60), nodeWent(8))}, "Drained"},
		"gone, as we heard a moment after": {[]change{on(nodeWent(1))}, "NodeLost"},
		"gone well after":                  {[]change{on(nodeWent(8))}, ""},
		"gone unseen":                      {[]change{on(func(n *Node) { n.Gone = true })}, "NodeLost"},
		"its name taken since":             {[]change{on(nodeDeleted(-60), nodeWent(0)), on(nodeCreated(0))}, "Drained"},
		"its name taken, and never seen":   {[]change{on(nodeCreated(1))}, "NodeLost"},
		"an earlier namesake was ended":    {[]change{on(nodeDeleted(-900), nodeWent(-800)), on(nodeCreated(-700))}, ""},
		"a later namesake is being ended":  {[]change{on(nodeWent(6)), on(nodeCreated(7), tainted(names.AutoscalerTaint, ""))}, ""},

		"pod not deleted":               {[]change{onEndingNode, func(p *Pod) { p.DeletionTimestamp, p.DeletionGracePeriodSeconds = nil, nil }}, ""},
		"pod deleted by force":          {[]change{onEndingNode, deleting(0)}, "Vanished"},
		"pod not started":               {[]change{onEndingNode, phase(corev1.PodPending, "", "")}, "Drained"},
		"pod past its deadline":         {[]change{onEndingNode, phase(corev1.PodFailed, "DeadlineExceeded", ""), exit("test", 130, -5)}, ""},
		"a reason that policy excludes": {[]change{onEndingNode, marked("DeletionByOurCloud")}, ""},
		"test had failed":               {[]change{onEndingNode, exit("test", 1, -1)}, "failure"},
		"pod had failed":                {[]change{onEndingNode, failed, exit("test", 1, -1)}, ""},
		"test had passed":               {[]change{onEndingNode, exit("test", 0, -1)}, "success"},
		"stopped by the deletion":       {[]change{onEndingNode, undecorated, stopped, exit("test", 143, 2)}, "Drained"},
		"stopped, then node deleted":    {[]change{on(nodeDeleted(3)), stopped, exit("test", 130, 2)}, ""},
	} {
		s := deleted(c.changes...)
		if _, held := holds(s); summary(Next(s)) != c.want || held != (c.want != "") {
			t.Errorf("%s: got %q, want %q; held is %t", name, summary(Next(s)), c.want, held)
		}
	}
}

func TestPlankHasTimeToClaimADeletion(t *testing.T) {
	s := deleted(onEndingNode)
	s.Now = now
	if _, held := holds(s); !held || Next(s).Step != Wait || !Next(s).Until.Equal(now.Add(plankLag)) {
		t.Errorf("held is %t, and the next step %+v", held, Next(s))
	}
	for name, c := range map[string]struct {
		change func(*Snapshot)
		want   string
	}{
		"timed out":   {func(s *Snapshot) { s.Status.State, s.Status.Description = prowv1.ErrorState, "Pod pending timeout." }, ""},
		"aborted":     {func(s *Snapshot) { s.Status.State = prowv1.AbortedState }, ""},
		"undecorated": {func(s *Snapshot) { s.Pods = []Pod{newPod(1, deleting(30), onEndingNode, undecorated)} }, "Drained"},
		"replaced":    {func(s *Snapshot) { s.Pods = []Pod{newPod(1, deleting(30), onEndingNode, gone), newPod(2)} }, "Drained"},
	} {
		changed := s
		c.change(&changed)
		if got := summary(Next(changed)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}

	// Nothing would bring a job that has ended back for a second look.
	s.Status.State, s.Status.Description = prowv1.ErrorState, "Pod got deleted unexpectedly"
	if actions := Rehearse(s); len(actions) != 1 || actions[0].Step != Record {
		t.Errorf("a job that Plank ended would have had %+v", actions)
	}
}

func TestDeletedPodHasGraceWhileItsNodeLasts(t *testing.T) {
	for want, node := range map[Step]change{Wait: onEndingNode, Remove: on(nodeDeleted(-60), nodeWent(1))} {
		s := deleted(node)
		s.Record.Revivals = []v1alpha1.PodLoss{{PodUID: "pod1"}}
		if got := Next(s); got.Step != want || want == Wait && !got.Until.Equal(now.Add(30*time.Second)) {
			t.Errorf("got %q until %v, want %q", got.Step, got.Until, want)
		}
	}
}

func TestOnlyAnUnexplainedDeletionNeedsItsNode(t *testing.T) {
	unscheduled := func(p *Pod) { p.Spec.NodeName = "" }
	pods := []Pod{
		newPod(0, deleting(30)), newPod(1, deleting(30), on()),
		newPod(2, failed), newPod(3, deleting(30), byAPI), newPod(4, deleting(0), unscheduled), newPod(5, deleting(0), phase(corev1.PodSucceeded, "", "")),
	}
	for i, pod := range pods {
		if got := pending().NeedsNode(pod); got != slices.Contains([]int{0, 1}, i) {
			t.Errorf("for %s it is %t", pod.UID, got)
		}
	}
}
