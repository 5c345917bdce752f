package decide

import (
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/types"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
)

const (
	// ReadTimeout is long, since a build cluster is slowest just when many of its nodes go. It is under
	// the webhook's 10 s, so that a cluster which hangs shows in our metrics.
	ReadTimeout = 8 * time.Second
	// Each wait takes one of Plank's ten workers from the other clusters.
	readTimeoutIfDown = time.Second
)

// Update is an attempt to change a job's status, with all that the gate's answer depends on.
type Update struct {
	// Snapshot has the job as it is before the update.
	Snapshot
	To      prowv1.ProwJobStatus
	DryRun  bool
	Cluster Connection
	// HeldUntil returns the deadline of this replica's hold for a pod, or zero if it has none.
	HeldUntil func(pod types.UID) time.Time
	MaxHold   time.Duration
}

// Connection is how well a job's cluster can be reached.
type Connection struct {
	// Known means that a kubeconfig has the cluster, and Watched that the watch of its pods works.
	Known, Watched bool
	// BriefOutage means that reads have begun to fail, but only just.
	BriefOutage bool
}

// Decision is what becomes of an update. It is a metric's label.
type Decision string

// The decisions.
const (
	Allowed Decision = "allowed"
	Refused Decision = "refused"
	// FailedOpen allows an update that could not be judged.
	FailedOpen Decision = "failed-open"
	// ReadFirst is not final: read the pod afresh, and then call GateAfterRead.
	ReadFirst Decision = "read-first"
)

// Answer is the gate's decision, and what goes with it.
type Answer struct {
	Decision Decision
	// Message is for Refused, Err for FailedOpen, and Timeout for ReadFirst.
	Message string
	Err     error
	Timeout time.Duration
	// Hold is to be remembered, if it is set. With Allowed, it has expired.
	Hold *Hold
}

// Gate answers an update from what the watch has seen. It takes the watch's word for a refusal, since
// Plank tries again. To allow is final, so for that it has the cluster asked.
func Gate(u Update) Answer {
	concernsUs := ReactsToPod(u.To) || madePodTwice(u.To) || u.reopens()
	switch {
	case !concernsUs:
		return Answer{Decision: Allowed}
	case u.resultStands():
		return refuse("the job has ended already, as " + string(u.Status.State))
	case !u.revives() || !u.mayHavePod():
		return Answer{Decision: Allowed}
	case !u.Cluster.Known:
		return Answer{Decision: FailedOpen, Err: errors.New("no kubeconfig has the job's cluster")}
	case !u.Cluster.Watched:
		return Answer{Decision: ReadFirst, Timeout: readTimeoutIfDown}
	}
	if hold, held := holds(u.Snapshot); held {
		return u.byPods(hold, true)
	}
	if u.Cluster.BriefOutage {
		return Answer{Decision: ReadFirst, Timeout: readTimeoutIfDown}
	}
	return Answer{Decision: ReadFirst, Timeout: ReadTimeout}
}

// GateAfterRead answers an update for which Gate said ReadFirst. If a doubt lasts, it allows.
func GateAfterRead(u Update, readErr error) Answer {
	switch {
	case readErr == nil:
		return u.byPods(holds(u.Snapshot))
	case u.Cluster.BriefOutage:
		return refuse("the job's cluster does not answer just now, so its pod cannot be judged: " + readErr.Error())
	}
	return Answer{Decision: FailedOpen, Err: readErr}
}

// byPods answers once the job's pods are known well enough.
func (u Update) byPods(hold Hold, held bool) Answer {
	const podLost = "the job's pod was lost with its node, and Bowsprit is seeing to it; Plank need do nothing"
	twice := madePodTwice(u.To)
	switch {
	case twice && u.hasNewPod():
		return refuse("the job has its pod already, which Plank has yet to see")
	case twice, !held, hold.Pod == u.HandedBack:
		return Answer{Decision: Allowed}
	case u.DryRun:
		return refuse(podLost)
	case u.Now.Before(hold.Deadline(u.HeldUntil(hold.Pod), u.Now, u.MaxHold)):
		return Answer{Decision: Refused, Message: podLost, Hold: &hold}
	}
	return Answer{Decision: Allowed, Hold: &hold}
}

func refuse(message string) Answer { return Answer{Decision: Refused, Message: message} }

func (u Update) reopens() bool {
	return u.Status.CompletionTime != nil && u.To.State == prowv1.PendingState
}

// resultStands is needed because Plank patches without a precondition. A retry that was under way, or
// a second start from a stale cache, would overwrite the result.
func (u Update) resultStands() bool {
	endedByUs := u.Record.Final != nil && u.Status.CompletionTime != nil
	aborted := u.revives() && u.Status.State == prowv1.AbortedState
	return endedByUs || aborted
}

// mayHavePod includes a job that is still triggered, if Plank has met the pod that it made for it.
func (u Update) mayHavePod() bool {
	starting := u.Status.State == prowv1.TriggeredState && madePodTwice(u.To)
	return starting || u.Status.State == prowv1.PendingState
}

// hasNewPod bounds how long Plank is given to notice a pod that it has made.
func (u Update) hasNewPod() bool {
	return len(u.Pods) > 0 && u.Now.Sub(u.Pods[len(u.Pods)-1].CreationTimestamp.Time) < u.MaxHold
}
