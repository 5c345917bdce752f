package schemas

// The AWS account. With it, generated/aws/ is an OpenTofu and Terraform module, and each role, queue and
// image that is not written follows by name.
#AWS: {
	// Its twelve digits.
	account!: =~#"^\d{12}$"# @want(#"an account's twelve digits in quotes, such as "111122223333""#)
	// What the names of roles, queues and secrets start with. Two fleets in one account need different ones.
	name?: =~"^[a-z]([a-z0-9-]{0,18}[a-z0-9])?$" | null @default("bowsprit") @want("at most 20 lower-case letters, digits and hyphens")
	// How a pod gets its role: by EKS Pod Identity, or by IAM roles for service accounts.
	identity?: "pod-identity" | "irsa" | null @default("pod-identity")
	// What you have already, under the names that the CUE gives. The module leaves these alone.
	existing?: [..._#Existing] | null
	// How many days the bucket keeps a job's log and artifacts. 0 means for ever.
	logDays?: int32 & >=0 & <=36500 | null @default(90)
	// Tags for everything that the module makes.
	tags?: {[string]: string | null} | null @check(awsTags)
	// A network to make for the clusters that have eks.create and no eks.subnets. Each region gets one.
	network?: null | {
		// Its addresses.
		cidr!: string @want(#"a range such as "10.0.0.0/16""#) @check(networkRange)
	}
	// Where the module's state is kept. Default: in a file beside it, which git ignores.
	state?: null | {
		// An S3 bucket that exists already.
		bucket!: _#Bucket
		// That bucket's region.
		region!: _#Region
	}
	// Whether Terraform of your own calls the module, and so gives it a provider and keeps its state.
	asChild?: bool | null @default(false) @also("It excludes state.")
}

_#Existing: "bucket" | "nodeGroups" | "repository"

_#Bucket: =~"^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$" @want(#"the name of an S3 bucket, without "s3://""#)

// What the module in generated/aws/ does with a cluster.
#EKS: {
	// Whether to make the cluster. If not, it adopts the one that has the eksName.
	create?: bool | null @default(false) @also("It needs subnets or aws.network, and nodes for the cluster's own programs.")
	// The private subnets for its nodes. Default: those of aws.network, or the private ones of an adopted cluster.
	subnets?: [..._#SubnetID] | null
	// Roles that administer it. Leave out the one that makes it, which has an access entry already.
	admins?: [..._#RoleARN] | null
	// EKS add-ons to install, such as "eks-pod-identity-agent". A cluster that is made gets that one unasked.
	// They get no IAM role, so install one that needs a role yourself.
	addOns?: [..._#ObjectName] | null
}

// External Secrets, which copies each Secret that the fleet needs from AWS Secrets Manager.
#ExternalSecrets: {
	// A ClusterSecretStore that every cluster has already. Default: Bowsprit installs the operator, and makes a store.
	store?: _#ObjectName | null @also("Without it, the workspace needs aws and delivery.")
}

// Objects for the Prometheus operator, which every cluster must have.
#Monitoring: {
	// The labels by which your Prometheus selects PodMonitors and PrometheusRules.
	labels?: _#Labels | null
}
