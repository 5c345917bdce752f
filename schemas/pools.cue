package schemas

// A Karpenter NodePool, with a node class of the same name. Karpenter adds the cheapest node that the waiting pods fit.
#NodePool: {
	// The EC2 instance types that it may use. Default: any of its architecture.
	instanceTypes?: [..._#InstanceType] | null @also("They must differ, and have one architecture.")
	// Families such as "m7i", in any size, in place of instanceTypes.
	instanceFamilies?: [..._#InstanceFamily] | null @also("They must differ, and have one architecture.")
	// The nodes' architecture. Default: that of its types or families, else "amd64".
	arch?: "amd64" | "arm64" | null
	// The zones that it may use, such as "us-east-2a". Default: those of its subnets.
	zones?: [..._#Zone] | null @also("They must be in the cluster's region.")
	// How instances may be bought. With both, Karpenter prefers spot.
	capacity?: [..._#Capacity] | null @default(["on-demand"]) @check(capacities)
	// Of the pools that a pod fits, the one of the greatest weight is tried first. Default: it is tried last.
	weight?: int32 & >=1 & <=100 | null
	// The most that all of its nodes may add up to. Default: no limit.
	limits?: null | {
		// Cores.
		cpu?: _#Limit | null
		// Memory.
		memory?: _#Limit | null
		// Nodes.
		nodes?: int32 & >=0 | null
	}
	// Labels that every node has.
	labels?: _#PoolLabels | null
	// Taints that every node has.
	taints?: [..._#Taint] | null @check(poolTaints)
	// Taints that a new node has until a DaemonSet, such as a network plugin, takes them off. Jobs need not tolerate them.
	startupTaints?: [..._#Taint] | null @check(poolTaints)
	// Whether to use only types with local NVMe disks, and keep images and pods' files on those.
	localNVMe?: bool | null @default(false)
	// The size of each node's volume for images and pods' files, which is rounded up to whole GiB.
	// Default: enough for allocatable.disk if that is set, else "20Gi", or "80Gi" in Auto Mode.
	disk?: _#PositiveQuantity | null @check(volumeSize)
	// What a node has for jobs. Default: what the kubelet and the cluster's daemonSetRequests leave of each type.
	allocatable?: _#Allocatable | null @also("A type or family that bowsprit does not know needs cpu and memory.")
	// The nodes' system and its release, such as "bottlerocket@v1.50.0". With "latest", each new release
	// replaces every node. Default: "al2023@latest".
	ami?: =~#"^(al2023|bottlerocket)@(latest|v[0-9][0-9.]{0,14})$"# | null @want(#""al2023@latest", "bottlerocket@latest", or either with a release such as "@v1.50.0""#) @also("Auto Mode and nodeClassRef leave no use for it.")
	// User data, which Karpenter merges with its own: TOML for Bottlerocket, a script or NodeConfig for AL2023.
	userData?: string | null @also("Auto Mode and nodeClassRef leave no use for it.")
	// A node class that exists already, in place of a rendered one. disk and localNVMe then say what it gives.
	nodeClassRef?: null | {
		// Its API group. Default: "karpenter.k8s.aws", or "eks.amazonaws.com" in Auto Mode.
		group?: _#ObjectName | null
		// Its kind. Default: "EC2NodeClass", or "NodeClass" in Auto Mode.
		kind?: =~"^[A-Z][A-Za-z0-9]*$" | null @want(#"a kind such as "EC2NodeClass""#)
		// Its name.
		name!: _#ObjectName
	}
	// How long a node lives. Default: "720h", or "336h" in Auto Mode.
	expireAfter?: _#PeriodOrNever | null @also("In Auto Mode, this and terminationGracePeriod add up to at most 21 days.")
	// How long Karpenter waits for the pods of a node that it is ending, before it deletes them, jobs included.
	// Default: for ever, or "24h" in Auto Mode.
	terminationGracePeriod?: _#Period | null @also("In Auto Mode, this and expireAfter add up to at most 21 days.")
	// How long an empty node is kept for the next job.
	consolidateAfter?: _#PeriodOrNever | null @default("5m")
	// How its nodes are removed, over the cluster's policy.
	drain?: #DrainPolicy | null

	@refuse(instanceType, "a pool takes a list; write instanceTypes")
	@refuse(min, "Karpenter keeps no minimum; use a node group for nodes that must always be there")
	@refuse(max, "write limits: nodes")
} @check(nodePool)

_#InstanceFamily: =~"^[a-z][a-z0-9-]{0,30}[a-z0-9]$" @want(#"an instance family such as "m7i""#)

_#Zone: =~"^[a-z][a-z0-9-]{0,61}[a-z]$" @want(#"a zone such as "us-east-2a""#)

_#Capacity: "spot" | "on-demand"

_#Limit: #Quantity @check(notNegative)

_#PoolLabels: {[string]: _#LabelValue | null} @check(poolLabels)

// Karpenter's CRDs take no fractions, and no unit below a second.
_#Period:        =~"^([0-9]{1,6}[hms]){1,3}$"         @want(#"whole hours, minutes and seconds, such as "1h30m""#) @check(period)
_#PeriodOrNever: =~"^(([0-9]{1,6}[hms]){1,3}|Never)$" @want(#"whole hours, minutes and seconds, such as "1h30m", or "Never""#) @check(period)

// Karpenter, which makes the nodes of a cluster's pools.
#Karpenter: {
	// Who runs it. With "rendered", Bowsprit renders it and its CRDs. With "own", the cluster has one already.
	// "auto" is EKS Auto Mode, which alone also means something on the service cluster.
	mode?: "rendered" | "own" | "auto" | null @default("rendered") @also("The fields from version on apply only to a rendered one.")
	// The name of the IAM role that nodes have. Default: with aws, one that the module makes.
	nodeRole?: =~#"^[\w+=,.@-]{1,64}$"# | null @want(#"the name of a role, not its ARN, such as "KarpenterNodeRole-build""#) @also("Without aws, it is required unless every pool has a nodeClassRef.")
	// The nodes' subnets. Default: those whose tag karpenter.sh/discovery is the cluster's eksName. If the module makes
	// the nodeRole, eks.subnets and then aws.network come first.
	subnets?: null | {
		// Those that have all of these tags. The value "*" stands for any.
		tags?: _#SelectorTags | null
		// These as well.
		ids?: [..._#SubnetID] | null
	} @check(selection)
	// The nodes' security groups. Default: those with that tag, or the cluster's own if the module makes the nodeRole.
	securityGroups?: null | {
		// Those that have all of these tags. The value "*" stands for any.
		tags?: _#SelectorTags | null
		// These as well.
		ids?: [..._#SecurityGroupID] | null
	} @check(selection)
	// Whether to render a disruption budget that lets no job be evicted. Turn it off if the cluster has one:
	// Kubernetes refuses every eviction of a pod that has two.
	protectJobs?: bool | null @default(true)
	// The SQS queue from which Karpenter reads EC2's notices. Default: with aws one that the module makes for a rendered Karpenter, and otherwise none.
	queueURL?: _#QueueURL | null @also("It must be in the cluster's region, and have no other reader: it cannot be drain.queueURL.")
	// Its release.
	version?: =~#"^1\.\d{1,3}\.\d{1,3}$"# | null @default("1.14.1") @want(#"a version such as "1.14.1""#) @also("bowsprit must know it, and it must support the cluster's version.")
	// Where its image is.
	image?: _#ImageRepository | null @default("public.ecr.aws/karpenter/controller")
	// How many run, each on a node of its own. One leads.
	replicas?: int32 & >=0 & <=100 | null @default(2)
	// The IAM role that it assumes by IRSA. Leave it out when using aws or EKS Pod Identity.
	roleARN?: _#RoleARN | null
	// Its requests and limits. CPU is limited only if you set it.
	size?: #Size | null @default({cpu: "500m", memory: "1Gi"})
	// Labels of the nodes that it may run on. It never runs on the nodes of a pool.
	nodeSelector?: _#Labels | null @also("It cannot select a label of Karpenter's.")
	// Kubernetes tolerations for its pods, beside that of CriticalAddonsOnly.
	tolerations?: [..._#core_Toleration] | null
	// Its settings, under the names that its Helm chart gives them, such as batchIdleDuration and featureGates.
	settings?: {[string]: _} | null @also("Each must exist in this version of Karpenter, and have its type.")
}

_#SelectorTags: {[string]: string | null} @check(selectorTags)

_#SubnetID:        =~"^subnet-[0-9a-f]+$" @want(#"an ID such as "subnet-0a1b2c3d""#)
_#SecurityGroupID: =~"^sg-[0-9a-f]+$"     @want(#"an ID such as "sg-0a1b2c3d""#)
