package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// NodeRemoval asks for a node to be drained and its instance terminated. It has the node's name,
// so a node has at most one.
//
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Group,type=string,JSONPath=`.status.nodeGroup`
// +kubebuilder:printcolumn:name=Source,type=string,JSONPath=`.spec.source`
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Status,type=string,JSONPath=`.status.message`
// +kubebuilder:printcolumn:name=Deadline,type=string,JSONPath=`.status.deadline`,priority=1
// +kubebuilder:printcolumn:name=Instance,type=string,JSONPath=`.status.providerID`,priority=1
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.spec.reason`,priority=1
type NodeRemoval struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the request.
	// ---
	// The rules are not on its type, in whose comment gofmt would curl their quotes.
	// +optional
	// +kubebuilder:default={}
	// +kubebuilder:validation:XValidation:rule=`(has(self.providerID) ? self.providerID : '') == (has(oldSelf.providerID) ? oldSelf.providerID : '')`,message="providerID cannot change"
	// +kubebuilder:validation:XValidation:rule=`!(has(oldSelf.cancel) && oldSelf.cancel) || (has(self.cancel) && self.cancel)`,message="a cancellation cannot be taken back; make a new request"
	Spec NodeRemovalSpec `json:"spec"`
	// Status is how far the removal has come.
	Status NodeRemovalStatus `json:"status,omitzero"`
}

// NodeRemovalList is a list of NodeRemovals.
type NodeRemovalList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NodeRemoval `json:"items"`
}

// NodeRemovalSpec is the request.
//
// +kubebuilder:object:generate=true
type NodeRemovalSpec struct {
	// ProviderID is that of the Node, whose name another instance may take later. It cannot change.
	// Without it, the request is for the Node that had the name when the request was made.
	// +kubebuilder:validation:MaxLength=256
	ProviderID string `json:"providerID,omitempty"`
	// Reason says why, for people.
	// +kubebuilder:validation:MaxLength=1024
	Reason string `json:"reason,omitempty"`
	// Source is what asked. The API server defaults it to Request.
	// +kubebuilder:default=Request
	Source RemovalSource `json:"source,omitempty"`
	// Deadline ends the wait for jobs, in place of the policy's jobTimeout. That of a notice from
	// AWS can only shorten the wait.
	// ---
	// The format alone admits times that Go cannot read, and one would stop every list.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$`
	Deadline *metav1.Time `json:"deadline,omitempty"`
	// MaintenanceDeadline is that of a maintenance notice, where something else has asked for the removal too.
	// Jobs get no longer than this, whatever the other fields say.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$`
	MaintenanceDeadline *metav1.Time `json:"maintenanceDeadline,omitempty"`
	// JobTimeoutSeconds is how long jobs get once the removal starts, in place of the policy's jobTimeout.
	// A deadline goes over it.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	JobTimeoutSeconds *int64 `json:"jobTimeoutSeconds,omitempty"`
	// GracePeriodSeconds is how long evicted pods get to stop, in place of the policy's podGracePeriod.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	GracePeriodSeconds *int64 `json:"gracePeriodSeconds,omitempty"`
	// Cancel undoes the removal, unless AWS or Karpenter has been asked to terminate. It cannot be unset.
	Cancel bool `json:"cancel,omitempty"`
}

// RemovalSource is what asked for a removal.
//
// +kubebuilder:validation:Enum=Request;Annotation;Taint;Rebalance;Maintenance;SpotInterruption;Drift;Expiry;Refusals
type RemovalSource string

// The sources.
const (
	SourceRequest    RemovalSource = "Request"
	SourceAnnotation RemovalSource = "Annotation"
	SourceTaint      RemovalSource = "Taint"
	// SourceRebalance and SourceMaintenance start an ordinary removal, or are refused by policy.
	SourceRebalance   RemovalSource = "Rebalance"
	SourceMaintenance RemovalSource = "Maintenance"
	// SourceSpotInterruption waits for no window, turn or capacity, and has jobs restarted at once.
	// It leaves the termination to EC2.
	SourceSpotInterruption RemovalSource = "SpotInterruption"
	// SourceDrift and SourceExpiry renew a node of a Karpenter pool.
	SourceDrift  RemovalSource = "Drift"
	SourceExpiry RemovalSource = "Expiry"
	// SourceRefusals is for a node whose kubelet keeps refusing pods.
	SourceRefusals RemovalSource = "Refusals"
)

// IsNotice reports whether AWS asked.
func (s RemovalSource) IsNotice() bool {
	return s == SourceRebalance || s == SourceMaintenance || s == SourceSpotInterruption
}

// NodeRemovalStatus is how far a removal has come.
//
// +kubebuilder:object:generate=true
type NodeRemovalStatus struct {
	// ObservedGeneration is the generation of the spec that this status answers.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Phase is Pending, Surging, WaitingForJobs, Evicting or Terminating; then Succeeded, Cancelled,
	// Refused or Failed. It is empty until the controller has seen the request.
	Phase RemovalPhase `json:"phase,omitempty"`
	// Reason is one word for what the removal waits for, or for why it ended.
	Reason string `json:"reason,omitempty"`
	// Message says the same in full.
	Message string `json:"message,omitempty"`
	// ProviderID names the only instance that this removal may terminate.
	ProviderID string `json:"providerID,omitempty"`
	// NodeGroup is the group or pool whose policy applies.
	NodeGroup string `json:"nodeGroup,omitempty"`
	// StartedAt is when it left Pending.
	StartedAt *metav1.Time `json:"startedAt,omitempty"`
	// Deadline is when the wait for jobs ends.
	Deadline *metav1.Time `json:"deadline,omitempty"`
	// TerminationRequestedAt is set before the one call to AWS that may lower the group's capacity,
	// and cleared if AWS refuses that call. In a pool, it is set before the NodeClaim is deleted.
	TerminationRequestedAt *metav1.Time `json:"terminationRequestedAt,omitempty"`
	// FinishedAt is when it reached a final phase.
	FinishedAt *metav1.Time `json:"finishedAt,omitempty"`
	// Conditions has Cordoned, CapacityReady, JobsFinished, Drained and Terminated, each once its stage has begun.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// RemovalPhase is the stage that a removal is in, or its outcome.
type RemovalPhase string

// The stages in order, and then the outcomes.
const (
	RemovalPending        RemovalPhase = "Pending"
	RemovalSurging        RemovalPhase = "Surging"
	RemovalWaitingForJobs RemovalPhase = "WaitingForJobs"
	RemovalEvicting       RemovalPhase = "Evicting"
	RemovalTerminating    RemovalPhase = "Terminating"

	RemovalSucceeded RemovalPhase = "Succeeded"
	RemovalCancelled RemovalPhase = "Cancelled"
	RemovalRefused   RemovalPhase = "Refused"
	RemovalFailed    RemovalPhase = "Failed"
)

// Finished reports whether the phase is an outcome. By then the controller has cleaned up.
func (p RemovalPhase) Finished() bool {
	return p == RemovalSucceeded || p == RemovalCancelled || p == RemovalRefused || p == RemovalFailed
}

// The types of a removal's conditions.
const (
	ConditionCordoned      = "Cordoned"
	ConditionCapacityReady = "CapacityReady"
	ConditionJobsFinished  = "JobsFinished"
	ConditionDrained       = "Drained"
	ConditionTerminated    = "Terminated"
)
