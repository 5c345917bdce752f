package v1alpha1

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

const (
	// RevivalsAnnotation holds a ProwJob's RevivalRecord, as JSON. Read it with RevivalsOf.
	RevivalsAnnotation = "bowsprit.dev/revivals"
	// LostPodLabel is "true" on each ProwJob that has that annotation.
	LostPodLabel = "bowsprit.dev/lost-pod"
	// RevivalPolicyAnnotation holds a job's own RevivalPolicy, as JSON.
	RevivalPolicyAnnotation = "bowsprit.dev/revival-policy"
	// CapacityAnnotation holds a job's capacity: "spot-first", "on-demand" or "spot".
	CapacityAnnotation = "bowsprit.dev/capacity"
	// SpotBuildAnnotation, on a ProwJob, has the id of its latest build that ran on a spot node.
	SpotBuildAnnotation = "bowsprit.dev/spot-build"
	// OriginalSpecAnnotation, on a ProwJob whose pod spec the controller has changed, has the affinity and the
	// containers' resources that it began with, as JSON.
	OriginalSpecAnnotation = "bowsprit.dev/original-spec"
	// RestartRequestedAnnotation, on a job's pod, asks for a new pod. Its value is CauseNodeLost
	// or CauseDrained. If the policy allows no revival, the pod is left to run.
	RestartRequestedAnnotation = "bowsprit.dev/restart-requested"
	// RestartDeadlineAnnotation, beside that, says in RFC 3339 when the pod's time to clean up ends. Without it,
	// the pod has its whole grace period.
	RestartDeadlineAnnotation = "bowsprit.dev/restart-deadline"
)

// Cause is how a job lost its pod. Later releases may add to the causes.
type Cause string

// The causes.
const (
	// CauseNodeLost is a node that was reclaimed, shut down, deleted or cut off.
	CauseNodeLost Cause = "NodeLost"
	// CauseNodePressure is a kubelet that ran short of memory, disk or process ids.
	CauseNodePressure Cause = "NodePressure"
	// CauseVanished is a pod that went with no stated reason.
	CauseVanished Cause = "Vanished"
	// CauseDrained is an eviction through the API, or a deletion on a node that is being ended.
	CauseDrained Cause = "Drained"
	// CausePreempted is a pod that made room for one of higher priority.
	CausePreempted Cause = "Preempted"
	// CauseRefused is a kubelet that would not start the pod.
	CauseRefused Cause = "Refused"
	// CauseDiskLimit is a pod that was evicted for passing its own limit. It is never revived.
	CauseDiskLimit Cause = "DiskLimit"
	// CauseOutOfMemory is a test that the kernel killed. It is revived only with more memory.
	CauseOutOfMemory Cause = "OutOfMemory"
	// CauseUnscheduled is a pod that the controller had kept off some nodes, and that found no other.
	CauseUnscheduled Cause = "Unscheduled"
)

// IsReclaim reports whether such a loss, on a spot node, may have been EC2's doing. EKS and Karpenter drain a node that is at risk.
func (c Cause) IsReclaim() bool { return c == CauseNodeLost || c == CauseDrained || c == CauseVanished }

// RevivalRecord lists the pods that a ProwJob has lost.
type RevivalRecord struct {
	// ProwJobUID tells a job's own record from one that a rerun has copied.
	ProwJobUID types.UID `json:"prowJobUID"`
	// Revivals are the losses after which the job got a new pod, oldest first.
	Revivals []PodLoss `json:"revivals,omitempty"`
	// Final is the loss at which the controller ended the job.
	Final *PodLoss `json:"final,omitempty"`
}

// PodLoss is one lost pod. It had the ProwJob's name, as its replacement has.
type PodLoss struct {
	Time   metav1.Time `json:"time"`
	Cause  Cause       `json:"cause"`
	Node   string      `json:"node,omitempty"`
	PodUID types.UID   `json:"podUID"`
	// BuildID names the folder of the pod's logs, and NextBuildID that of its replacement's.
	BuildID     string `json:"buildID,omitempty"`
	NextBuildID string `json:"nextBuildID,omitempty"`
	// Seconds is how long the pod had run.
	Seconds int64 `json:"seconds"`
	// Spot means that the node was known to be a spot instance.
	Spot bool `json:"spot,omitempty"`
}

// RevivalsOf returns a ProwJob's record. It is empty if the job has none that is readable and its own.
func RevivalsOf(prowJob metav1.Object) RevivalRecord {
	var record RevivalRecord
	text := prowJob.GetAnnotations()[RevivalsAnnotation]
	if text == "" || json.Unmarshal([]byte(text), &record) != nil || record.ProwJobUID != prowJob.GetUID() {
		return RevivalRecord{ProwJobUID: prowJob.GetUID()}
	}
	return record
}
