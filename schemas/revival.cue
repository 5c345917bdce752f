package schemas

import "regexp"

// What happens to a job that loses its pod. The fleet, a cluster and a job can each have one, and
// the nearest that sets a field wins.
#RevivalPolicy: {
	// Whether the controller looks after the job; if not, Prow treats it as it would by itself. On a
	// job, true also overrides the optOut rules. An external cluster has it off unless it says otherwise.
	enabled?: bool | null @default(true)
	// Whether to change nothing, and report what would have been done.
	observeOnly?: bool | null @default(false)
	// How often a job is revived after its node was lost or ran short, or its pod vanished. The next
	// such loss ends it in error.
	maxRevivals?: #Revivals | null @default(3)
	// Limits for the causes that are counted apart. Each defaults to maxRevivals.
	budgets?: null | {
		// For evictions through the API, as by a drain.
		drained?: #Revivals | null
		// For pods that made room for others of higher priority.
		preempted?: #Revivals | null
		// For pods that a kubelet would not start.
		refused?: #Revivals | null
	} @goType(RevivalBudgets)
	// Whether a lost pod ends the job in error at once.
	errorOnTermination?: bool | null @default(false)
	// The most memory for one more run, after a test is killed for lack of it. That run gets half as much
	// again, up to this. Default: 0, which is no further run.
	retryMemoryUpTo?: #Quantity | null @goType("resource.Quantity")
	// The reasons of pod conditions that mean a loss. A list replaces the default, which has those
	// that Kubernetes and GCP give the DisruptionTarget condition.
	terminationConditionReasons?: [..._#ConditionReason] | null @default([
		"TerminationByKubelet", "DeletionByPodGC", "DeletionByTaintManager", "DeletionByDeviceTaintManager",
		"EvictionByEvictionAPI", "PreemptionByScheduler", "DeletionByGCPControllerManager",
	])
} @want("a struct such as {enabled: false}") @goType(RevivalPolicy)

_#ConditionReason: string @check(conditionReason)

// A number of revivals. It is bounded because each is recorded in an annotation, which the job's pods carry too.
#Revivals: int & >=0 & <=100

// The fleet's policy, and the controller that carries it out.
#Revival: {
	#RevivalPolicy

	// The most revivals in the whole fleet in any hour. Past it, a loss ends the job in error.
	maxPerHour?: int & >=0 & <=1_000_000 | null @default(1000)
	// The most of those that one repo's jobs can have. A periodic that clones nothing counts as a repo. Default: half, rounded up.
	maxPerHourPerRepo?: int & >=0 & <=1_000_000 | null
	// Rules, by name, for jobs to leave to Prow. A job must meet every condition of one rule.
	optOut?: {[string]: _#OptOut | null} | null
	// The controller, which runs beside Prow. If you run Prow yourself, there is none until you set
	// this, if only to {}.
	controller?: #RevivalController | null @default({replicas: 2, size: {cpu: "100m", memory: "512Mi"}})
} @want("a struct such as {enabled: false}")

// Settings for the revival controller. Its replicas are shared between two Deployments, which never share a node.
#RevivalController: {
	#Component

	// Labels of the nodes that it may run on. Default: any that EKS or Karpenter has not labelled as spot.
	nodeSelector?: _#Labels | null
	// Kubernetes tolerations for its pods.
	tolerations?: [..._#core_Toleration] | null
}

_#OptOut: {
	// Labels that the job has.
	labels?: _#Labels | null
	// A regular expression for its name. It is not anchored.
	namePattern?: string & regexp.Valid | null
	// A Boskos pool that its commands, arguments or variables name as a whole word.
	boskosPool?: =~#"^\w[\w.-]*$"# | null @want(#"a Boskos resource type such as "aws-account""#)
	// Whether its cluster is trusted.
	trusted?: bool | null
} @check(someCondition)
