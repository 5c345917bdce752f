package clusters

// Jobs run here, on nodes of 16 vCPU, 128 GB of memory and 300 GB of disk.
clusters: "eks-prow-build-cluster": {
	role:    "build"
	version: "1.36"
	region:  "us-east-2"

	// [string] applies to every group.
	nodeGroups: [string]: {instanceType: "r5ad.4xlarge", disk: "300Gi"}
	nodeGroups: "on-demand": {min: 1, max: 10, labels: capacity: "on-demand"}
	nodeGroups: spot: {capacity: "spot", min: 0, max: 50}

	autoscaler: onlyDeclaredGroups: true

	// These two must outlive the spot nodes that they look after.
	autoscaler: nodeSelector: capacity: "on-demand"
	// A node whose kubelet keeps refusing jobs is replaced.
	drain: afterRefusals: 5
	drain: controller: nodeSelector: capacity: "on-demand"
}
