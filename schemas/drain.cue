package schemas

// How nodes are removed. A cluster, a node group and a node pool can each have one. The group's or
// pool's fields win, except as suspend and protected say.
#DrainPolicy: {
	// Whether nodes may be removed. If not, requests are refused.
	enabled?: bool | null @default(true)
	// Whether to pause every removal where it is. Cancelling still works. A group cannot lift its cluster's.
	suspend?: bool | null @default(false)
	// How long running jobs get to finish, from the start of a removal to its deadline.
	jobTimeout?: _#ZeroOrLonger | null @default("4h")
	// How long an evicted pod gets to stop. Default: each pod's own.
	podGracePeriod?: _#SecondOrLonger | null
	// What happens if pods are left at the deadline. "evict" evicts jobs, or has them restarted if a disruption
	// budget holds them, and goes on honouring other pods' budgets. "force" also deletes the pods that a budget holds. "stop" fails the removal
	// and gives the node back.
	atDeadline?: "evict" | "force" | "stop" | null @default("evict") @goType(DeadlineAction)
	// Whether to have a node added first, if pods need one or the group would fall below its minimum.
	surge?: bool | null @default(true)
	// How long to wait for that node. The autoscaler itself gives up on a node after 15 minutes.
	surgeTimeout?: _#SecondOrLonger | null @default("20m")
	// What happens if the group is at its maximum, or that time runs out. "wait" keeps the node cordoned
	// until there is room. "proceed" removes it, and the group then replaces it. "stop" fails the
	// removal and gives the node back.
	withoutCapacity?: "wait" | "proceed" | "stop" | null @default("wait") @goType(CapacityAction)
	// How many nodes may be in removal at once. A cluster's limit covers all of its groups together.
	maxConcurrent?: int32 & >=1 & <=1000 | null @default(3)
	// When removals may start. One that has started goes on. Default: at any time.
	windows?: [..._#Window] | null
	// Sets of labels. A node that has all of one set is never removed. A group's add to its cluster's.
	protected?: [..._#ProtectedLabels] | null
	// Whether an EC2 rebalance recommendation starts a removal.
	onRebalance?: bool | null @default(true)
	// Whether scheduled maintenance starts a removal.
	onMaintenance?: bool | null @default(true)
	// Whether a pool's node is removed when it has drifted from its pool or nears its expiry. Groups have neither.
	renew?: bool | null @default(true)
	// How many jobs' pods a kubelet may refuse in ten minutes before its node is removed. 0 means any number.
	afterRefusals?: int32 & >=0 | null @default(0)

	@refuse(queueURL, placeholderImage, controller, "this is set for the whole cluster; move it to the cluster's drain")
} @goType(DrainPolicy)

// A recurring time in which removals may start.
_#Window: {
	// When it opens, such as "0 22 * * MON-FRI". The time is UTC, unless it follows "CRON_TZ=Europe/Berlin ".
	cron!: string @want(#"a schedule such as "0 22 * * MON-FRI""#) @check(windowCron)
	// How long it stays open.
	duration!: _#MinuteOrLonger
} @goType(DrainWindow)

_#ProtectedLabels: {[string]: _#LabelValue | null} @check(protectedLabels)

// A cluster's policy, and the controller that carries it out.
#Drain: {
	#DrainPolicy

	// The SQS queue that gets EC2's notices. Default: with aws one that the module makes, and otherwise none.
	queueURL?: _#QueueURL | null @also("It must be in the cluster's region, and serve no other cluster.")
	// The image of the idle pods that hold room on a node. Default: Kubernetes' pause image.
	placeholderImage?: _#PinnedImage | null
	// The controller that every build cluster gets.
	controller?: null | {
		// How many run. One leads, and 0 turns it off.
		replicas?: int32 & >=0 & <=100 | null @default(2)
		// The IAM role that it assumes by IRSA. Leave it out when using aws or EKS Pod Identity.
		roleARN?: _#RoleARN | null
		// Its requests and limits. CPU is limited only if you set it.
		size?: #Size | null @default({cpu: "100m", memory: "512Mi"})
		// Labels of the nodes that it may run on. Choose nodes that are not spot.
		nodeSelector?: _#Labels | null
		// Kubernetes tolerations for its pods.
		tolerations?: [..._#core_Toleration] | null
	}
}

_#QueueURL: =~#"^https://sqs\.[a-z0-9-]+\.amazonaws\.com(\.cn)?/\d{12}/[\w-]{1,80}$"# @want(#"the URL of a standard queue, such as "https://sqs.us-east-2.amazonaws.com/111122223333/name""#)
