// Code generated from schemas/ by `make codegen`. DO NOT EDIT.

package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// DrainPolicy is how the nodes of one group are removed, with every default applied.
type DrainPolicy struct {
	// Min is the group's minimum in the workspace. The higher of this and AWS's applies.
	Min int32 `json:"min"`
	// Whether nodes may be removed. If not, requests are refused.
	Enabled bool `json:"enabled"`
	// Whether to pause every removal where it is. Cancelling still works. A group cannot lift its cluster's.
	Suspend bool `json:"suspend"`
	// How long running jobs get to finish, from the start of a removal to its deadline.
	JobTimeout metav1.Duration `json:"jobTimeout"`
	// How long an evicted pod gets to stop. Default: each pod's own.
	PodGracePeriod *metav1.Duration `json:"podGracePeriod,omitempty"`
	// What happens if pods are left at the deadline. "evict" evicts jobs, or has them restarted if a disruption
	// budget holds them, and goes on honouring other pods' budgets. "force" also deletes the pods that a budget
	// holds. "stop" fails the removal and gives the node back.
	AtDeadline DeadlineAction `json:"atDeadline"`
	// Whether to have a node added first, if pods need one or the group would fall below its minimum.
	Surge bool `json:"surge"`
	// How long to wait for that node. The autoscaler itself gives up on a node after 15 minutes.
	SurgeTimeout metav1.Duration `json:"surgeTimeout"`
	// What happens if the group is at its maximum, or that time runs out. "wait" keeps the node cordoned until
	// there is room. "proceed" removes it, and the group then replaces it. "stop" fails the removal and gives the
	// node back.
	WithoutCapacity CapacityAction `json:"withoutCapacity"`
	// How many nodes may be in removal at once. A cluster's limit covers all of its groups together.
	MaxConcurrent int32 `json:"maxConcurrent"`
	// When removals may start. One that has started goes on. Default: at any time.
	Windows []DrainWindow `json:"windows,omitempty"`
	// Sets of labels. A node that has all of one set is never removed. A group's add to its cluster's.
	Protected []map[string]string `json:"protected,omitempty"`
	// Whether an EC2 rebalance recommendation starts a removal.
	OnRebalance bool `json:"onRebalance"`
	// Whether scheduled maintenance starts a removal.
	OnMaintenance bool `json:"onMaintenance"`
	// Whether a pool's node is removed when it has drifted from its pool or nears its expiry. Groups have neither.
	Renew bool `json:"renew"`
	// How many jobs' pods a kubelet may refuse in ten minutes before its node is removed. 0 means any number.
	AfterRefusals int32 `json:"afterRefusals"`
}

// DrainWindow is part of DrainPolicy.Windows.
type DrainWindow struct {
	// When it opens, such as "0 22 * * MON-FRI". The time is UTC, unless it follows "CRON_TZ=Europe/Berlin ".
	Cron string `json:"cron"`
	// How long it stays open.
	Duration metav1.Duration `json:"duration"`
}

// RevivalPolicy is one layer of settings. What is unset is inherited.
type RevivalPolicy struct {
	// Whether the controller looks after the job; if not, Prow treats it as it would by itself. On a job, true
	// also overrides the optOut rules. An external cluster has it off unless it says otherwise.
	Enabled *bool `json:"enabled,omitempty"`
	// Whether to change nothing, and report what would have been done.
	ObserveOnly *bool `json:"observeOnly,omitempty"`
	// How often a job is revived after its node was lost or ran short, or its pod vanished. The next such loss
	// ends it in error.
	MaxRevivals *int `json:"maxRevivals,omitempty"`
	// Limits for the causes that are counted apart. Each defaults to maxRevivals.
	Budgets RevivalBudgets `json:"budgets,omitzero"`
	// Whether a lost pod ends the job in error at once.
	ErrorOnTermination *bool `json:"errorOnTermination,omitempty"`
	// The most memory for one more run, after a test is killed for lack of it. That run gets half as much again,
	// up to this. Default: 0, which is no further run.
	RetryMemoryUpTo *resource.Quantity `json:"retryMemoryUpTo,omitempty"`
	// The reasons of pod conditions that mean a loss. A list replaces the default, which has those that Kubernetes
	// and GCP give the DisruptionTarget condition.
	TerminationConditionReasons []string `json:"terminationConditionReasons,omitzero"`
}

// RevivalBudgets is part of RevivalPolicy.Budgets.
type RevivalBudgets struct {
	// For evictions through the API, as by a drain.
	Drained *int `json:"drained,omitempty"`
	// For pods that made room for others of higher priority.
	Preempted *int `json:"preempted,omitempty"`
	// For pods that a kubelet would not start.
	Refused *int `json:"refused,omitempty"`
}
