package decide

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// version is what a Node says, some seconds from now.
type version struct {
	seconds       int
	ready         corev1.ConditionStatus
	message, boot string
}

var healthy = version{seconds: -3600, ready: corev1.ConditionTrue}

func through(versions ...version) change {
	return func(p *Pod) {
		var node Node
		for _, v := range append([]version{healthy}, versions...) {
			next := &corev1.Node{UID: "node"}
			next.Status.NodeInfo.BootID = "boot" + v.boot
			next.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: v.ready, Message: v.message, LastHeartbeatTime: at(v.seconds)}}
			node = node.Then(next, at(v.seconds).Time)
		}
		p.Nodes = []Node{node}
	}
}

func announced(seconds int) version {
	return version{seconds: seconds, ready: corev1.ConditionFalse, message: "node is shutting down"}
}

func silent(seconds int) version { return version{seconds: seconds, ready: corev1.ConditionUnknown} }

func rebooted(seconds int) version {
	return version{seconds: seconds, ready: corev1.ConditionTrue, boot: "2"}
}

func nodeIsGone(p *Pod) { p.Nodes[0].Gone = true }

func TestWhatOnlyTheNodeTells(t *testing.T) {
	stopped := func(code int32, seconds int) change {
		return func(p *Pod) {
			failed(p)
			exit("test", code, seconds)(p)
			exit(sidecar, 0, seconds)(p)
		}
	}
	for name, c := range map[string]struct {
		changes []change
		want    string
	}{
		"within the shutdown's grace":      {[]change{through(announced(-59))}, "wait"},
		"past it":                          {[]change{through(announced(-60), silent(-5))}, "NodeLost"},
		"failed before it":                 {[]change{through(announced(-60)), exit("test", 1, -70)}, "failure"},
		"shutdown called off":              {[]change{through(announced(-90), version{seconds: -80, ready: corev1.ConditionTrue})}, ""},
		"stuck after a reboot":             {[]change{through(rebooted(-1)), phase(corev1.PodPending, "", "")}, "NodeLost"},
		"started after a reboot":           {[]change{through(rebooted(-600))}, ""},
		"merely unreachable":               {[]change{through(silent(-200))}, ""},
		"Node deleted":                     {[]change{through(), nodeIsGone}, "NodeLost"},
		"failed, and its Node deleted":     {[]change{through(), nodeIsGone, stopped(1, -5)}, ""},
		"signalled, and the node silent":   {[]change{through(silent(-1)), stopped(130, -50)}, "NodeLost"},
		"signalled, and the node back":     {[]change{through(rebooted(-2)), stopped(130, -300)}, "NodeLost"},
		"signalled, and too soon to tell":  {[]change{through(), stopped(130, -89)}, "wait"},
		"130 on a node that lives on":      {[]change{through(), stopped(130, -90)}, "hand-back"},
		"130 long after an outage":         {[]change{through(silent(-900), rebooted(-800)), stopped(130, -90)}, "hand-back"},
		"130, with no right to read Nodes": {[]change{stopped(130, -1)}, ""},
		"137 from the test's own shell":    {[]change{through(), stopped(137, -1)}, ""},
		"failed during an outage":          {[]change{through(silent(-60)), stopped(1, -5)}, ""},
		"clone stopped by a reboot":        {[]change{through(rebooted(-1)), failed, exit("initupload", 2, -60)}, "NodeLost"},
		"could not clone, then a reboot":   {[]change{through(rebooted(-1)), failed, exit("initupload", 1, -60)}, ""},
		"130 on a node that waited for it": {[]change{through(silent(-1)), stopped(130, -50), func(p *Pod) { p.Nodes[0].Spec.Unschedulable = true }}, ""},
		"137 passed on, and a slow upload": {[]change{through(), exit("test", 137, -600), func(p *Pod) {
			p.Status.ContainerStatuses[0].State.Terminated.Message = EntrypointsLastWords
		}}, ""},
		"entrypoint killed just now":      {[]change{through(), exit("test", 137, -5)}, "wait"},
		"entrypoint killed":               {[]change{through(), exit("test", 137, -90)}, "error"},
		"entrypoint killed with its node": {[]change{through(silent(-40)), exit("test", 137, -90)}, "NodeLost"},
	} {
		s := pending(newPod(1, c.changes...))
		s.Policy.ShutdownGrace = time.Minute
		if got := summary(Next(s)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if c.want != "" && !s.Pods[0].Troubled() {
			t.Errorf("%s: the controller would not look", name)
		}
	}
	if got := Next(pending(newPod(1, through(announced(-200))))); got.Step != Nothing {
		t.Errorf("with no grace period set, a shutdown is met with %s", got.Step)
	}
}

func TestTimeToCleanUp(t *testing.T) {
	within := func(seconds int) change {
		return func(p *Pod) { p.Annotations[v1alpha1.RestartDeadlineAnnotation] = at(seconds).Format(time.RFC3339) }
	}
	longGrace := func(p *Pod) { p.Spec.TerminationGracePeriodSeconds = new(int64(900)) }
	for name, c := range map[string]struct {
		changes []change
		step    Step
		seconds int
	}{
		"no deadline":               {nil, Interrupt, 900},
		"a spot warning":            {[]change{within(110)}, Interrupt, 110},
		"a deadline past its grace": {[]change{within(2000)}, Interrupt, 900},
		"evicted before a warning":  {[]change{byAPI, deleting(800), within(110)}, Wait, 110},
		"time is up":                {[]change{deleting(5), within(0)}, Remove, 0},
		"done":                      {[]change{deleting(100), failed, exit("test", 130, 0)}, Remove, 0},
		"undecorated":               {[]change{undecorated}, Remove, 0},
		"unreachable":               {[]change{through(silent(-1))}, Remove, 0},
		"its Node is gone":          {[]change{deleting(100), through(), nodeIsGone}, Remove, 0},
	} {
		s := pending(newPod(1, append([]change{longGrace, requested("NodeLost")}, c.changes...)...))
		s.Record.Revivals = []v1alpha1.PodLoss{{PodUID: "pod1", Cause: v1alpha1.CauseNodeLost}}
		if got := Next(s); got.Step != c.step || c.step != Remove && !got.Until.Equal(at(c.seconds).Time) {
			t.Errorf("%s: got %s until %s", name, got.Step, got.Until)
		}
	}
}

func TestTheNextPod(t *testing.T) {
	labelled := func(key, value string) change {
		return func(p *Pod) {
			through()(p)
			p.Nodes[0].Labels = map[string]string{key: value}
		}
	}
	spot, refusal := labelled(placement.PoolLabel, "spot"), phase(corev1.PodFailed, "OutOfcpu", "")
	for name, c := range map[string]struct {
		capacity placement.Capacity
		changes  []change
		want     string
	}{
		"spot first, lost on spot":   {placement.SpotFirst, []change{spot, shutdown}, "Required"},
		"spot first, node unknown":   {placement.SpotFirst, []change{shutdown}, "Required"},
		"spot first, lost on demand": {placement.SpotFirst, []change{through(), shutdown}, ""},
		"spot first, preempted":      {placement.SpotFirst, []change{spot, marked("PreemptionByScheduler"), deleting(30)}, ""},
		"spot only":                  {placement.SpotOnly, []change{spot, shutdown}, ""},
		"refused in a group":         {"", []change{through(), refusal}, "Required"},
		"refused in a pool":          {"", []change{labelled(names.PoolLabel, "a"), refusal}, "Preferred"},
		"evicted for pressure":       {"", []change{through(), byKubelet, phase(corev1.PodFailed, "Evicted", "low on memory")}, "Preferred"},
	} {
		s := pending(newPod(1, c.changes...))
		s.Spec, s.Capacity, s.Policy.SpotLabels = &corev1.PodSpec{}, c.capacity, []string{placement.PoolLabel}
		action, got := Next(s), ""
		if action.NextSpec != nil {
			got = "Preferred"
			if action.NextSpec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
				got = "Required"
			}
		}
		if action.Step != Record || got != c.want || s.Spec.Affinity != nil {
			t.Errorf("%s: it is met with %s, and the affinity %q", name, action.Step, got)
		}
	}
}

func TestAPodThatFindsNoOtherNodeGetsItsOwnBack(t *testing.T) {
	for waited, want := range map[int]string{239: "wait", 240: "Unscheduled"} {
		s := pending(newPod(1, phase(corev1.PodPending, "", ""), func(p *Pod) { p.Spec.NodeName, p.CreationTimestamp = "", at(-waited) }))
		s.Policy.MaxRevivals = 0
		if got := Next(s); got.Step != Nothing {
			t.Errorf("a pod that we have not confined is met with %s", got.Step)
		}
		s.Widened = &corev1.PodSpec{}
		action := Next(s)
		if summary(action) != want {
			t.Errorf("after %d s: got %q, want %q", waited, summary(action), want)
		}
		if action.Step == Record {
			if s.Record.Revivals = []v1alpha1.PodLoss{action.Loss}; action.NextSpec != s.Widened || Next(s).Step != Remove {
				t.Errorf("it gets %v, and then %s", action.NextSpec, Next(s).Step)
			}
		}
	}
}

func TestOneNodesRefusalsBackOffAndAreBounded(t *testing.T) {
	s := pending()
	s.Policy.Refused = 1
	var waits []time.Duration
	for n := 1; ; n++ {
		s.Pods = []Pod{newPod(n, phase(corev1.PodFailed, "OutOfcpu", ""))}
		action := Next(s)
		if action.Step != Record {
			break
		}
		s.Record.Revivals = append(s.Record.Revivals, action.Loss)
		waits = append(waits, Next(s).Until.Sub(now))
	}
	if len(waits) != 8 || waits[0] != 2*time.Second || waits[1] != 4*time.Second || waits[7] != time.Minute {
		t.Errorf("it waits %v", waits)
	}
}

func TestOutOfMemory(t *testing.T) {
	oom := func(p *Pod) {
		exit("test", 137, 0)(p)
		p.Status.ContainerStatuses[0].State.Terminated.Reason = reasonOOM
	}
	for _, c := range []struct {
		kill       change
		most, want string
	}{
		{oom, "0", ""},
		{oom, "8Gi", "Job ran out of memory, and is revived once with 3Gi."},
		{oom, "2Gi", "no request or limit to raise below 2Gi"},
		{exit("test", 137, -90), "0", "Job was killed, most likely for lack of memory."},
		{exit("test", 137, -90), "2500Mi", "and is revived once with 2500Mi."},
	} {
		s := pending(newPod(1, c.kill))
		s.Policy.RetryMemoryUpTo = resource.MustParse(c.most)
		s.Spec = &corev1.PodSpec{Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{Limits: corev1.ResourceList{"memory": resource.MustParse("2Gi")}}}}}
		if got := Next(s).Description; !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("up to %s: got %q, want %q", c.most, got, c.want)
		}
	}
	// Plank's word on a second pod is not a late one about the first.
	s := pending(newPod(2, oom))
	s.Record.Revivals = []v1alpha1.PodLoss{{PodUID: "pod1", Cause: v1alpha1.CauseNodeLost, NextBuildID: "2"}}
	if _, held := holds(s); held {
		t.Error("a revived job that runs out of memory is held")
	}
}
