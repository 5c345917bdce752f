package decide

import "strings"

// The reasons of a status, beside those of a drainplan.Refusal. docs/removal.md explains each.
const (
	ReasonSuspended          = "Suspended"
	ReasonOutsideWindow      = "OutsideWindow"
	ReasonQueued             = "Queued"
	ReasonDoNotDisrupt       = "DoNotDisrupt"
	ReasonNewNodesUnproven   = "NewNodesUnproven"
	ReasonAutoscalerRemoving = "AutoscalerRemoving"
	ReasonCordoning          = "Cordoning"
	ReasonAwaitingCapacity   = "AwaitingCapacity"
	ReasonGroupAtMaximum     = "GroupAtMaximum"
	ReasonSurgeTimedOut      = "SurgeTimedOut"
	ReasonJobsRunning        = "JobsRunning"
	ReasonPodsLeaving        = "PodsLeaving"
	ReasonEvictionBlocked    = "EvictionBlocked"
	ReasonVolumesDetaching   = "VolumesDetaching"
	ReasonAwaitingReclaim    = "AwaitingReclaim"
	ReasonAWSThrottled       = "AWSThrottled"
	ReasonAWSError           = "AWSError"
	ReasonAPIError           = "APIError"
	ReasonAwaitingAWS        = "AwaitingAWS"
	ReasonDeletingClaim      = "DeletingNodeClaim"
	ReasonInstanceEnding     = "InstanceEnding"

	ReasonTerminated          = "Terminated"
	ReasonNodeGone            = "NodeGone"
	ReasonCancelled           = "Cancelled"
	ReasonNodeNotFound        = "NodeNotFound"
	ReasonNoticeIgnored       = "NoticeIgnored"
	ReasonNodeDeleted         = "NodeDeleted"
	ReasonDeadline            = "DeadlineExceeded"
	ReasonNotReclaimed        = "NotReclaimed"
	ReasonAWSDenied           = "AWSDenied"
	ReasonTerminationTimedOut = "TerminationTimedOut"
)

const proceedingPrefix = "ProceedingDespite"

// Proceeding reports whether a reason of CapacityReady says that the removal goes on without.
func Proceeding(reason string) bool { return strings.HasPrefix(reason, proceedingPrefix) }
