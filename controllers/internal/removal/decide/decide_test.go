package decide

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

const (
	shrinks  = "Terminating AwaitingAWS; shrink"
	replaces = "Terminating AwaitingAWS; replace"
	starts   = "Surging Cordoning"
	awaits   = "Surging AwaitingCapacity"
	ending   = "Terminating InstanceEnding"
	spot     = v1alpha1.SourceSpotInterruption
	capacity = v1alpha1.ConditionCapacityReady
)

var trouble = &Trouble{Throttled: true, RetryAt: now.Add(time.Second)}

type cases map[string]struct {
	arrange func(*scene)
	want    string
}

func (all cases) run(t *testing.T) {
	for name, c := range all {
		s := newScene()
		c.arrange(s)
		step := Next(s.snapshot())
		if got := summary(step); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s\n(%s)", name, got, c.want, step.Status.Message)
		}
		if (step.Terminate || step.Status.Phase.Finished()) && !step.Weighty {
			t.Errorf("%s: the step cannot be undone, and may rest on caches", name)
		}
		if errs := validation.ValidateConditions(step.Status.Conditions, field.NewPath("conditions")); len(errs) > 0 {
			t.Errorf("%s: the API server would refuse the status: %v", name, errs)
		}
	}
}

func TestIdentityAndRefusals(t *testing.T) {
	cases{
		"an empty node":           {func(*scene) {}, shrinks},
		"a new request":           {(*scene).unstarted, starts},
		"no such node":            {func(s *scene) { s.unstarted(); s.Node = nil }, "Refused NodeNotFound"},
		"a node newer than it":    {func(s *scene) { s.unstarted(); s.Node.CreationTimestamp = *ago(0) }, "Refused NodeNotFound"},
		"for another instance":    {func(s *scene) { s.unstarted(); s.spec.ProviderID = "aws:///zone/i-b" }, "Refused NodeNotFound"},
		"a name reused":           {func(s *scene) { s.Node = s.Nodes[1]; delete(s.group.Instances, "i-a") }, "Succeeded NodeGone"},
		"a Node deleted":          {func(s *scene) { s.Node = nil }, "Failed NodeDeleted"},
		"no provider ID":          {func(s *scene) { s.unstarted(); s.Node.Spec.ProviderID = "" }, "Refused NotInGroup"},
		"another cloud":           {func(s *scene) { s.unstarted(); s.Node.Spec.ProviderID = "gce://p/z/i-a" }, "Refused NotInGroup"},
		"an undeclared group":     {func(s *scene) { s.unstarted(); s.group.Name = "other" }, "Refused NotInGroup"},
		"detached on the way":     {func(s *scene) { delete(s.group.Instances, "i-a") }, "Refused NotInGroup"},
		"groups never read":       {func(s *scene) { s.unstarted(); s.Groups, s.Trouble = nil, trouble }, "Pending AWSThrottled"},
		"disabled on the way":     {func(s *scene) { s.policy.Enabled = false }, "Refused Disabled"},
		"protected on the way":    {func(s *scene) { s.policy.Protected = []map[string]string{{"x": "y"}, s.Node.Labels} }, "Refused Protected"},
		"half of a protected set": {func(s *scene) { s.policy.Protected = []map[string]string{{"x": "y", corev1.LabelHostname: "a"}} }, shrinks},
		"an ignored notice":       {func(s *scene) { s.unstarted(); s.spec.Source, s.policy.OnMaintenance = "Maintenance", false }, "Refused NoticeIgnored"},
		"suspended":               {func(s *scene) { s.policy.Suspend = true }, "Surging Suspended"},
		"cancelled in suspension": {func(s *scene) { s.policy.Suspend, s.spec.Cancel, s.Trouble = true, true, trouble }, "Cancelled Cancelled"},
		"deleted":                 {func(s *scene) { s.Removal.DeletionTimestamp = ago(0) }, "Cancelled Cancelled"},
		"uncordoned by someone":   {func(s *scene) { s.Node.Spec.Unschedulable = false }, "Surging Cordoning; cordon"},
		"the autoscaler's":        {func(s *scene) { s.Node.Spec.Taints = []corev1.Taint{{Key: "ToBeDeletedByClusterAutoscaler"}} }, "Surging AutoscalerRemoving"},
	}.run(t)
}

func TestLongRefusalFitsInACondition(t *testing.T) {
	cases{"a wordy webhook": {func(s *scene) {
		s.blocked("bare")
		s.Blocked["bare"] = strings.Repeat("é", 40000)
	}, "Evicting EvictionBlocked"}}.run(t)
}

func TestWindowsAndTurns(t *testing.T) {
	window := func(s *scene, cron string) {
		s.unstarted()
		s.policy.Windows = []v1alpha1.DrainWindow{{Cron: cron, Duration: metav1.Duration{Duration: 2 * time.Hour}}}
	}
	crowd := func(s *scene, group string, nodes ...string) {
		s.unstarted()
		for _, node := range nodes {
			s.underway(node, time.Minute).Status.NodeGroup = group
		}
	}
	const closed = "Pending OutsideWindow"
	cases{
		"as a window opens": {func(s *scene) { window(s, "0 12 * * TUE") }, starts},
		"as it closes":      {func(s *scene) { window(s, "0 10 * * *") }, closed},
		"on another day":    {func(s *scene) { window(s, "0 12 * * WED") }, closed},
		"in another zone":   {func(s *scene) { window(s, "CRON_TZ=Asia/Tokyo 0 20 * * *") }, starts},
		"closed on the way": {func(s *scene) { s.policy.Windows = []v1alpha1.DrainWindow{{Cron: "0 0 * * *"}} }, shrinks},
		"maintenance is far": {func(s *scene) {
			window(s, "0 0 * * *")
			s.spec.Source, s.spec.Deadline = "Maintenance", ago(-2*time.Hour)
		}, closed},
		"maintenance is near": {func(s *scene) {
			window(s, "0 0 * * *")
			s.spec.Source, s.spec.Deadline = "Maintenance", ago(-time.Hour)
		}, starts},
		"a person's deadline": {func(s *scene) { window(s, "0 0 * * *"); s.overdue() }, closed},
		"one ahead":           {func(s *scene) { crowd(s, "main", "b") }, starts},
		"the group is full":   {func(s *scene) { crowd(s, "main", "b", "c") }, "Pending Queued; enqueue"},
		"the cluster is full": {func(s *scene) { crowd(s, "other", "x", "y", "z") }, "Pending Queued; enqueue"},
		"a spot warning": {func(s *scene) {
			window(s, "0 0 * * *")
			crowd(s, "main", "b", "c")
			s.spec.Source = spot
			s.Trouble = trouble
		}, starts + "; cordon"},
	}.run(t)
}

func TestSurge(t *testing.T) {
	waited := func(s *scene, reason string) { s.condition(capacity, metav1.ConditionFalse, reason, 20*time.Minute) }
	cases{
		"a pod must move":          {func(s *scene) { s.pod("ReplicaSet") }, awaits + "; create room for replicaset"},
		"it has no place":          {func(s *scene) { s.pod("ReplicaSet"); s.reserved("") }, awaits},
		"no place by the deadline": {func(s *scene) { s.pod("ReplicaSet"); s.reserved(""); s.overdue(); s.policy.AtDeadline = "stop" }, "Failed DeadlineExceeded"},
		"it has a place":           {func(s *scene) { s.pod("ReplicaSet"); s.reserved("b") }, "Evicting PodsLeaving; make way and evict replicaset"},
		"its place was cordoned":   {func(s *scene) { s.pod("ReplicaSet"); s.reserved("b"); Cordon(s.Nodes[1]) }, awaits + "; drop room for replicaset"},
		"its place is not Ready":   {func(s *scene) { s.pod("ReplicaSet"); s.reserved("b"); setReady(s.Nodes[1], "False", 0) }, awaits},
		"it has gone":              {func(s *scene) { s.pod("ReplicaSet"); s.reserved("b"); s.Pods = nil; s.pod("job") }, "WaitingForJobs JobsRunning; drop room for replicaset"},
		"its successor comes late": {func(s *scene) { p := s.pod("StatefulSet"); s.reserved("b"); p.DeletionTimestamp = ago(0) }, "Evicting PodsLeaving"},
		"it is pinned":             {func(s *scene) { s.pod("Job").Spec.NodeSelector = s.Node.Labels }, "Evicting PodsLeaving; evict job"},
		"it is expendable":         {func(s *scene) { s.pod("Job").Spec.Priority = new(int32(-1)) }, "Evicting PodsLeaving; evict job"},
		"it has no controller":     {func(s *scene) { s.pod("bare") }, "Evicting PodsLeaving; evict bare"},
		"surge is off":             {func(s *scene) { s.policy.Surge, s.group.Min = false, 3 }, replaces},

		"at the minimum":             {func(s *scene) { s.group.Min = 3 }, awaits + "; create spare"},
		"at the workspace's minimum": {func(s *scene) { s.policy.Min = 3 }, awaits + "; create spare"},
		"another node is broken":     {func(s *scene) { s.group.Min = 2; setReady(s.Nodes[1], "Unknown", 0) }, awaits + "; create spare"},
		"another is terminating":     {func(s *scene) { s.group.Min, s.group.Instances["i-b"] = 2, "Terminating:Wait" }, awaits + "; create spare"},
		"another goes first":         {func(s *scene) { s.group.Min = 2; s.underway("b", time.Hour) }, awaits + "; create spare"},
		"another goes after":         {func(s *scene) { s.group.Min = 2; s.underway("b", time.Minute) }, shrinks},
		"another has overtaken":      {func(s *scene) { s.group.Min = 2; s.underway("b", time.Minute).Status.TerminationRequestedAt = ago(0) }, awaits + "; create spare"},
		"the spare has its node":     {func(s *scene) { s.group.Min = 3; s.reserved("d"); s.addNode("d"); s.group.Desired++ }, shrinks},
		"one node was not enough":    {func(s *scene) { s.group.Min = 4; s.reserved("d"); s.addNode("d") }, awaits + "; drop spare"},
		"the spare is not needed":    {func(s *scene) { s.group.Min = 3; s.reserved(""); s.group.Min = 1 }, "Terminating AwaitingAWS; drop spare; shrink"},
		"shrunk while jobs run":      {func(s *scene) { s.group.Min, s.status.Phase = 3, "WaitingForJobs"; s.pod("job") }, "WaitingForJobs JobsRunning"},
		"and when they have ended":   {func(s *scene) { s.group.Min, s.status.Phase = 3, "WaitingForJobs" }, awaits + "; create spare"},

		"at the maximum":           {(*scene).stuck, "Surging GroupAtMaximum"},
		"there, stop":              {func(s *scene) { s.stuck(); s.policy.WithoutCapacity = "stop" }, "Failed GroupAtMaximum"},
		"there, proceed":           {func(s *scene) { s.stuck(); s.policy.WithoutCapacity = "proceed" }, "Evicting PodsLeaving; make way and evict replicaset"},
		"there, on old news":       {func(s *scene) { s.stuck(); s.policy.WithoutCapacity, s.Trouble = "stop", trouble }, "Surging AWSThrottled"},
		"there, with room untried": {func(s *scene) { s.group.Max = 3; s.pod("ReplicaSet"); s.reserved("") }, awaits},
		"there, a node is coming":  {func(s *scene) { s.stuck(); s.group.Desired, s.group.Max = 4, 4 }, awaits},
		"just off the maximum": {func(s *scene) {
			s.stuck()
			s.group.Max++
			s.policy.WithoutCapacity = "proceed"
			waited(s, "ProceedingDespiteGroupAtMaximum")
		}, awaits + "; drop room for replicaset"}, // It has waited long, and makes way for a firm one.
		"timed out": {func(s *scene) { s.group.Min = 3; s.reserved(""); waited(s, "AwaitingCapacity") }, "Surging SurgeTimedOut"},
		"evicted without room": {func(s *scene) {
			waited(s, "ProceedingDespiteGroupAtMaximum")
			s.condition(v1alpha1.ConditionDrained, metav1.ConditionFalse, "PodsLeaving", 0)
		}, replaces},
	}.run(t)
}

func TestJobsAndEvictions(t *testing.T) {
	tolerant := func(s *scene, age time.Duration) {
		pod := s.pod("Job")
		pod.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
		pod.CreationTimestamp = *ago(age)
		s.reserved("b")
	}
	const waits, leaving = "WaitingForJobs JobsRunning", "Evicting PodsLeaving"
	cases{
		"a job and another pod": {func(s *scene) { s.pod("job"); s.pod("bare") }, waits},
		"a finished job":        {func(s *scene) { p := s.pod("job"); p.Status.Phase, p.DeletionTimestamp = "Failed", ago(-time.Hour) }, shrinks},
		"daemon and static pods": {func(s *scene) {
			s.pod("DaemonSet")
			s.pod("Node").Annotations = map[string]string{corev1.MirrorPodAnnotationKey: ""}
		}, shrinks},
		"jobTimeout is up":      {func(s *scene) { s.pod("job"); s.policy.JobTimeout.Duration = 10 * time.Minute }, awaits + "; create room for job"},
		"a person gives longer": {func(s *scene) { s.pod("job"); s.policy.JobTimeout.Duration, s.spec.Deadline = 0, ago(-time.Hour) }, waits},
		"a notice cannot": {func(s *scene) {
			s.pod("job")
			s.policy.JobTimeout.Duration = 0
			s.spec.Deadline = ago(-time.Hour)
			s.spec.Source = "Maintenance"
		}, awaits + "; create room for job"},
		"overdue, with room":      {func(s *scene) { s.pod("job"); s.overdue(); s.reserved("b") }, leaving + "; evict job"},
		"overdue, stop":           {func(s *scene) { s.pod("job"); s.overdue(); s.policy.AtDeadline = "stop" }, "Failed DeadlineExceeded"},
		"overdue, stop, no job":   {func(s *scene) { s.pod("bare"); s.overdue(); s.policy.AtDeadline = "stop" }, leaving + "; evict bare"},
		"blocked, force not yet":  {func(s *scene) { s.blocked("bare"); s.policy.AtDeadline = "force" }, "Evicting EvictionBlocked"},
		"blocked, overdue":        {func(s *scene) { s.overdue(); s.blocked("bare") }, "Evicting EvictionBlocked"},
		"blocked, overdue, force": {func(s *scene) { s.overdue(); s.blocked("job"); s.policy.AtDeadline = "force" }, leaving + "; Drained job; delete job"},
		"blocked, overdue, stop":  {func(s *scene) { s.overdue(); s.blocked("bare"); s.policy.AtDeadline = "stop" }, "Failed DeadlineExceeded"},
		"in its grace period":     {func(s *scene) { s.pod("job").DeletionTimestamp = ago(-time.Minute) }, leaving},
		"stuck well past it":      {func(s *scene) { s.pod("bare").DeletionTimestamp = ago(time.Minute) }, shrinks},
		"tolerates the cordon":    {func(s *scene) { tolerant(s, time.Hour) }, leaving + "; evict job"},
		"and has come back":       {func(s *scene) { tolerant(s, time.Minute) }, shrinks},
		"only just cordoned":      {func(s *scene) { s.status.Conditions[0].LastTransitionTime = *ago(2 * time.Second) }, leaving},
		"broken, at the minimum": {func(s *scene) {
			setReady(s.Node, "Unknown", 0)
			s.group.Min = 3
			s.pod("job").DeletionTimestamp = ago(-time.Hour)
		}, replaces},
		"not Ready, a job is left": {func(s *scene) { setReady(s.Node, "Unknown", 0); s.pod("job") }, waits},

		"spot": {func(s *scene) {
			s.spec.Source, s.spec.Deadline = spot, ago(-2*time.Minute)
			s.pod("job")
			s.pod("ReplicaSet")
		}, awaits + "; create room for replicaset; NodeLost job"},
		"spot, time runs out": {func(s *scene) { s.spec.Source, s.spec.Deadline = spot, ago(-time.Minute); s.pod("Job"); s.reserved("") }, leaving + "; evict job"},
		"spot, a job runs on": {func(s *scene) {
			s.spec.Source, s.spec.Deadline = spot, ago(-time.Minute)
			s.pod("job").Annotations = map[string]string{
				v1alpha1.RestartRequestedAnnotation: "NodeLost", v1alpha1.RestartDeadlineAnnotation: s.spec.Deadline.Format(time.RFC3339),
			}
		}, "Evicting AwaitingReclaim"},
		"spot, a job expects its whole grace period": {func(s *scene) {
			s.spec.Source = spot
			s.pod("job").Annotations = map[string]string{v1alpha1.RestartRequestedAnnotation: "Drained"}
		}, "Evicting AwaitingReclaim; NodeLost job"},
		"spot never forces":     {func(s *scene) { s.spec.Source, s.policy.AtDeadline = spot, "force"; s.blocked("bare") }, "Evicting EvictionBlocked"},
		"spot, nothing happens": {func(s *scene) { s.spec.Source, s.spec.Deadline = spot, ago(time.Hour) }, "Failed NotReclaimed"},
	}.run(t)
}

func TestTermination(t *testing.T) {
	asked := func(s *scene, since time.Duration) { s.status.TerminationRequestedAt = ago(since) }
	cases{
		"throttled":               {func(s *scene) { s.Trouble = trouble }, "Terminating AWSThrottled"},
		"on standby":              {func(s *scene) { s.group.Instances["i-a"] = "Standby" }, "Terminating AwaitingAWS"},
		"by someone else":         {func(s *scene) { s.group.Instances["i-a"] = "Terminating"; s.pod("job") }, ending + "; NodeLost job"},
		"no reply yet":            {func(s *scene) { asked(s, 9*time.Second); s.spec.Cancel = true }, "Terminating AwaitingAWS"},
		"no reply, it worked":     {func(s *scene) { asked(s, time.Hour); s.spec.Cancel, s.group.Instances["i-a"] = true, "Terminating" }, ending},
		"no reply, nor news":      {func(s *scene) { asked(s, time.Hour); s.spec.Cancel, s.Trouble = true, trouble }, "Terminating AWSThrottled"},
		"no reply, no effect":     {func(s *scene) { asked(s, 10*time.Second) }, replaces},
		"and a job has come":      {func(s *scene) { asked(s, time.Hour); s.pod("job") }, "WaitingForJobs JobsRunning"},
		"and it was cancelled":    {func(s *scene) { asked(s, time.Hour); s.spec.Cancel = true }, "Cancelled Cancelled"},
		"accepted, but not shown": {func(s *scene) { asked(s, time.Hour); Accepted(s.status); s.spec.Cancel = true }, ending},
		"accepted, name reused":   {func(s *scene) { asked(s, time.Hour); Accepted(s.status); s.Node = s.Nodes[1]; s.pod("job") }, "Succeeded Terminated"},
	}.run(t)
}
