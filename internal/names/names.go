// Package names has the names and tags by which the controllers and commands find what is rendered.
// Running clusters have them, so none can change.
package names

// The revival controller's objects.
const (
	// Revival names the controller and its lease, Secret, first Service and webhook configuration.
	Revival = "bowsprit-revival"
	// RevivalSecond names its second Service and Deployment.
	RevivalSecond = Revival + "-" + SecondDoor
	// GatePath is where it serves its webhook.
	GatePath = "/prowjobs"
	// IntakePath is where it serves the webhook for new ProwJobs.
	IntakePath = "/new-prowjobs"
)

// The API server does not retry a webhook, so one call would be lost with the replica that had it. It therefore asks
// through two Services at once, the doors, which have different replicas. One refusal is enough.
const (
	// DoorLabel says which Service a replica is behind.
	DoorLabel  = "bowsprit.dev/door"
	FirstDoor  = "first"
	SecondDoor = "second"
)

// The removal controller's objects.
const (
	// Removal names the controller and its lease.
	Removal = "bowsprit-removal"
	// RemovalNamespace holds the controller, its placeholders and StateConfigMap.
	RemovalNamespace = "bowsprit"
	// RemovalRequester names the role that may ask for removals, and the group that has it.
	RemovalRequester = groupPrefix + "removal-requester"

	// PlaceholderClass is the priority class of placeholders.
	PlaceholderClass = "bowsprit-placeholder"
	// FirmPlaceholderClass is for those that have waited long, and go before jobs.
	FirmPlaceholderClass = PlaceholderClass + "-firm"
	// PlaceholderLabel marks a placeholder. Its value stands for the removal or group that it serves.
	PlaceholderLabel = "bowsprit.dev/placeholder"

	// QueuedTaint steers pods away from a node that waits its turn. cluster-autoscaler leaves a taint
	// with this prefix out of its idea of a new node.
	QueuedTaint = "status-taint.cluster-autoscaler.kubernetes.io/bowsprit-queued"
	// LeavingLabel is on a pool's nodes that are queued or being drained. Placeholders avoid it,
	// since Karpenter ignores a pod that names nodes.
	LeavingLabel = "bowsprit.dev/leaving"

	// StateConfigMap has what the controller knows of the node groups, as JSON under StateKey. With
	// it, a forecast needs no access to AWS.
	StateConfigMap = "node-removal-state"
	StateKey       = "state.json"
)

// Either controller's policy.
const (
	// PolicyKey is its key, in the ConfigMap that has the controller's name.
	PolicyKey = "policy.yaml"
	// PolicyDir is where that ConfigMap is mounted.
	PolicyDir  = "/etc/bowsprit"
	PolicyFile = PolicyDir + "/" + PolicyKey
)

const groupPrefix = "bowsprit:"

// AccessGroup names the role that a program has on a build cluster, and the group that has it.
func AccessGroup(program string) string { return groupPrefix + program }

// Autoscaler names cluster-autoscaler's Deployment, account and roles.
const Autoscaler = "cluster-autoscaler"

// AutoscalerTaint is on a node that cluster-autoscaler is removing. Its value is the Unix time when that began.
const AutoscalerTaint = "ToBeDeletedByClusterAutoscaler"

// AutoscalerPriorities is the ConfigMap in which it looks for a ranking of groups.
const AutoscalerPriorities = Autoscaler + "-priority-expander"

// A Node that has either of these is to be removed. They are from a proposal to cluster-autoscaler.
const (
	RequestAnnotation = "cluster-autoscaler.kubernetes.io/scale-down-requested"
	RequestTaint      = "cluster-autoscaler.kubernetes.io/force-scale-down-with-grace-period-minutes"
)

// ManagedGroupLabel is EKS's label on each node of a managed group. Its value is the group's name.
const ManagedGroupLabel = "eks.amazonaws.com/nodegroup"

// PoolLabel is Karpenter's label on each node and NodeClaim of a pool. Its value is the pool's name.
const PoolLabel = "karpenter.sh/nodepool"

// GroupTag gives an Auto Scaling group's name in the workspace, if AWS has another for it.
const GroupTag = "bowsprit.dev/node-group"

// The tags of an Auto Scaling group that cluster-autoscaler reads. Those of the node template
// describe the group's nodes while it has none.
const (
	autoscalerTags = "k8s.io/cluster-autoscaler/"

	AutoscalerEnabledTag = autoscalerTags + "enabled"
	TemplateDiskTag      = TemplateResourceTag + "ephemeral-storage"
	// A resource's name, or a label's or taint's key, follows these three.
	TemplateResourceTag = autoscalerTags + "node-template/resources/"
	TemplateLabelTag    = autoscalerTags + "node-template/label/"
	TemplateTaintTag    = autoscalerTags + "node-template/taint/"
)

// ClusterTag marks the Auto Scaling groups of one EKS cluster.
func ClusterTag(eksName string) string { return autoscalerTags + eksName }

// OwnedTagValue is the value of ClusterTag that the IAM policies require.
const OwnedTagValue = "owned"

// StateFolder is the part of the bucket that holds Prow's own state.
const StateFolder = "prow-state"

// ArtifactsPath is where `bowsprit-controller artifacts` serves the bucket, whose name follows.
const ArtifactsPath = "/artifacts/"

// A new ProwJob that has ProbeAnnotation in a dry run gets ProbeAnswer added to it, once for each door that the API server reaches.
const (
	ProbeAnnotation = "bowsprit.dev/probe"
	ProbeAnswer     = "+"
)

// Trying a job before it merges.
const (
	// TrialAnnotation is on each run of `bowsprit try` and each rehearsal. It has the real job's name.
	TrialAnnotation = "bowsprit.dev/trial-of"
	// RehearseAnnotation holds a job's rehearse field.
	RehearseAnnotation = "bowsprit.dev/rehearse"
	// RehearsalContext is the status that a policy can require. Each job's own has this, a slash and its name.
	RehearsalContext = "rehearse"
)
