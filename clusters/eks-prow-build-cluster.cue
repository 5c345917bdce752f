package clusters

// Most jobs run here, on nodes of 16 vCPU, 128 GB of memory and 300 GB of disk.
clusters: "eks-prow-build-cluster": {
	role:    "build"
	version: "1.36"
	region:  "us-east-2"

	// [string] applies to every group.
	nodeGroups: [string]: {instanceType: "r5ad.4xlarge", disk: "300Gi"}
	nodeGroups: "on-demand": {
		min: 1
		max: 10
		labels: "example.com/capacity": "on-demand"
	}
	nodeGroups: spot: {
		capacity: "spot"
		max:      50
		labels: "example.com/capacity": "spot"
		// Spot capacity may not come, and a node that is going anyway should not wait for it.
		drain: withoutCapacity: "proceed"
	}

	offers: {
		boskosPools: "aws-account": {description: "Accounts that an end-to-end test may use up.", communityOwned: true}
	}

	autoscaler: {
		nodeSelector: "example.com/capacity": "on-demand"
		// Each flag is checked against the autoscaler of this cluster's version.
		flags: {
			"scale-down-unneeded-time": "15m"
			"max-node-provision-time":  "12m"
		}
	}

	drain: {
		// Longer than any job here takes.
		jobTimeout: "3h"
		// A node whose kubelet keeps refusing jobs is replaced.
		afterRefusals: 5
		protected: [{"example.com/keep": "true"}]
		controller: nodeSelector: "example.com/capacity": "on-demand"
	}
}
