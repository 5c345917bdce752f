package schemas

// The package in clusters/.
#Clusters: {
	// The clusters, each under the name that jobs use.
	clusters?: {[string]: {#Cluster} | null} | null @also("Unless a cluster is external, its name must be a DNS label of at most 46 characters.")
} @also("bowsprit also refuses a field that is not listed here.")

// A Kubernetes cluster.
#Cluster: {
	// "service" runs Prow, "build" runs jobs and "both" does both. Jobs may name an "external" cluster,
	// and nothing is rendered for it.
	role!: "service" | "build" | "both" | "external" @also("At most one cluster runs Prow, and no job runs on one that only does that.")
	// Whether it holds credentials that code from a pull request must not reach.
	trusted?: bool | null @default(false) @also("The rules hold its jobs to rules.trustedFolders.")
	// Whether its jobs can use GCP. Default: true for an external cluster, else false.
	gcpAccess?: bool | null
	// Whether each container with a CPU limit gets GOMAXPROCS, set to that limit rounded up, unless it
	// has the variable already. Go before 1.25 ignores the limit.
	setGOMAXPROCS?: bool | null @default(false)
	// The Kubernetes version.
	version?: _#KubernetesVersion | null @also("It is required unless the cluster is external, and bowsprit must know an autoscaler or Karpenter for a build cluster's.")
	// The AWS region.
	region?: _#Region | null @also("It is required unless the cluster is external.")
	// The cluster's name in EKS, which its groups' tags carry. Default: its name here.
	eksName?: =~#"^[0-9A-Za-z][\w-]{0,99}$"# | null @want("the name of an EKS cluster")
	// The name under which Argo CD knows it, such as "in-cluster". Default: its name here.
	argoCDName?: =~#"^\w[\w.:/@-]*$"# | null @want("the name of a cluster in Argo CD") @also("No two clusters can share it.")
	// The IAM role that job pods with the service account prow-job assume by IRSA, to upload logs.
	// Leave it out when using aws or EKS Pod Identity.
	jobRoleARN?: _#RoleARN | null
	// Whether a job's own containers get that role too, and not only Prow's. A pull request's code can then
	// write to the bucket. Default: false, or true before format 3.
	jobRoleInTests?: bool | null
	// What the module does with it.
	eks?: #EKS | null @also("It needs aws in prow/.")
	// The Auto Scaling groups, by name.
	nodeGroups?: {[string]: #NodeGroup | null} | null @also("A cluster that runs jobs needs a group or a pool, unless it is external.")
	// The Karpenter node pools, by name.
	nodePools?: {[string]: #NodePool | null} | null @also("A name must be a DNS label, and no group's.")
	// What DaemonSets request on every node, in all. The default is for EKS's aws-node and kube-proxy.
	daemonSetRequests?: #Size | null @default({cpu: "150m"}) @also("They must leave some of each node whose size is derived.")
	// What exists there for jobs to use.
	offers?: null | {
		// Secrets in the namespace of job pods, by name.
		secrets?: {[string]: #Offer | null} | null
		// Service accounts in the namespace of job pods, by name.
		serviceAccounts?: {[string]: #Offer | null} | null
		// Boskos pools, by resource type.
		boskosPools?: {[string]: #Offer | null} | null
	}
	// The cluster-autoscaler that a build cluster with node groups gets.
	autoscaler?: #Autoscaler | null
	// The Karpenter of a build cluster with node pools.
	karpenter?: #Karpenter | null @also("Without aws, a cluster with pools needs its nodeRole, unless each has a nodeClassRef.")
	// How its nodes are removed.
	drain?: #Drain | null
	// The revival policy for its jobs, over the fleet's.
	revival?: #RevivalPolicy | null
	// The kubelets' shutdownGracePeriod, which a Node does not publish. A job is revived this long after its node
	// announces a shutdown. Default: when Kubernetes gives the node up, after about five minutes.
	shutdownGracePeriod?: _#SecondOrLonger | null
	// When so many spot nodes are lost that new spot-first jobs go to on-demand nodes.
	spotStorm?: #SpotStorm | null @default({nodes: 5, within: "10m", pause: "30m"})
}

// A rate of spot losses, and what follows it. Only a node that had a job counts.
#SpotStorm: {
	// How many lost nodes make a storm. 0 means that none does.
	nodes?: int32 & >=0 | null
	// The time in which they must be lost.
	within?: _#SecondOrLonger | null
	// For how long after that new jobs avoid spot.
	pause?: _#SecondOrLonger | null
}

_#KubernetesVersion: =~#"^1\.\d{1,3}$"# @want(#"a Kubernetes version such as "1.34""#)

_#Region: =~#"^[a-z]{2,4}(-[a-z]+)+-\d+$"# @want(#"an AWS region such as "us-east-2""#)

// An Auto Scaling group. The module makes it, and generated/aws/<cluster>/node-groups.yaml lists what one of your own needs.
#NodeGroup: {
	// The EC2 instance type.
	instanceType?: _#InstanceType | null @also("A group needs this or instanceTypes, and not both.")
	// Several types, of which AWS picks one for each node. A spot group should have them.
	instanceTypes?: [..._#InstanceType] | null @also("They must differ, and have one architecture.")
	// Whether it is an EKS managed node group. Only those have the labels eks.amazonaws.com/nodegroup and capacityType.
	managed?: bool | null @default(true)
	// The size of each node's volume, which is rounded up to whole GiB. Default: enough for allocatable.disk if that is set, else "20Gi".
	disk?: _#PositiveQuantity | null @check(volumeSize)
	// What one node has for jobs. Default: what the kubelet and the cluster's daemonSetRequests leave of its smallest type.
	allocatable?: _#Allocatable | null @also("A type that bowsprit does not know needs cpu and memory.")
	// The zone in which the module makes it. Default: for a managed group that runs jobs the first, and otherwise all.
	zone?: _#Zone | null @also("It must be in the cluster's region.")
	// The fewest nodes.
	min?: _#NodeCount | null @default(0)
	// The most nodes.
	max!: _#NodeCount
	// How instances are bought.
	capacity?: "spot" | "on-demand" | null @default("on-demand") @want("a string")
	// Labels that every node has.
	labels?: _#Labels | null
	// Taints that every node has, one for each key.
	taints?: [..._#Taint] | null
	// How its nodes are removed, over the cluster's policy.
	drain?: #DrainPolicy | null
} @check(nodeGroup)

_#Allocatable: {
	// Cores.
	cpu?: _#PositiveQuantity | null
	// Memory.
	memory?: _#PositiveQuantity | null
	// Ephemeral storage.
	disk?: _#PositiveQuantity | null
}

_#Taint: {
	// The taint's key.
	key!: string @check(labelKey)
	// The taint's value. Default: none.
	value?: _#LabelValue | null
	// What happens to a pod that does not tolerate it.
	effect!: "NoSchedule" | "PreferNoSchedule" | "NoExecute"
}

_#InstanceType: =~#"^[a-z][a-z0-9-]*\.[a-z0-9-]+$"# @want(#"an instance type such as "r5ad.4xlarge""#)

_#PositiveQuantity: #Quantity @check(positive)

_#NodeCount: int32 & >=0 @check(boundedByGroup)

// Something that a cluster offers jobs.
#Offer: {
	// What it is for, for the reader.
	description?: string | null
	// Whether the project's infrastructure leads control what it gives access to.
	communityOwned?: bool | null @default(false)
	// Whether it is known only because imported jobs use it. The rule community-owned then lets it pass.
	inferred?: bool | null @default(false)
	// Whether a Secret comes from elsewhere, although the fleet has externalSecrets. An inferred one always does.
	byHand?: bool | null @default(false)
}

// Settings for cluster-autoscaler.
#Autoscaler: {
	// Its release. Default: the newest that bowsprit knows for the cluster's version.
	version?: =~#"^1\.\d{1,3}\.\d+$"# | null @want(#"a version such as "1.34.1""#) @also("It must have the cluster's minor version.")
	// Where its image is.
	image?: _#ImageRepository | null @default("registry.k8s.io/autoscaling/cluster-autoscaler")
	// The IAM role that it assumes by IRSA. Leave it out when using aws or EKS Pod Identity.
	roleARN?: _#RoleARN | null
	// Its requests and limits.
	size?: #Size | null @default({cpu: "500m", memory: "1Gi"})
	// Labels of the nodes that it may run on. Choose nodes that are not spot.
	nodeSelector?: _#Labels | null
	// Kubernetes tolerations for its pod.
	tolerations?: [..._#core_Toleration] | null
	// Whether it scales only groups with the tag bowsprit.dev/node-group. Otherwise it also scales
	// every managed group, declared here or not, since EKS tags them all for it.
	onlyDeclaredGroups?: bool | null @default(false)
	// Flags, without their dashes. A list repeats the flag, and null drops one of Bowsprit's defaults.
	// Values of status-taint add to Bowsprit's own.
	flags?: {[string]: _} | null @also("Each must exist in this version of the autoscaler, and have its type.")
}
