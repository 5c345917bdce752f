package clusters

// With NODES=karpenter, this takes the place of the example's build cluster.
clusters: "eks-prow-build-cluster": {
	role:    "build"
	version: "1.36"
	region:  "us-east-2"

	// Karpenter cannot run on its own nodes. The taint keeps jobs off these.
	nodeGroups: system: {
		instanceType: "r5ad.4xlarge"
		min:          1
		max:          2
		labels: "example.com/capacity": "system"
		taints: [{key: "CriticalAddonsOnly", effect: "NoSchedule"}]
	}
	_onSystem: {
		nodeSelector: "example.com/capacity": "system"
		tolerations: [{key: "CriticalAddonsOnly", operator: "Exists"}]
	}
	autoscaler: _onSystem
	karpenter: {replicas: 1, nodeSelector: _onSystem.nodeSelector}

	nodePools: [Name=string]: {
		instanceTypes: ["r5ad.4xlarge"]
		capacity: [Name]
		disk: "300Gi"
		labels: "example.com/capacity": Name
		// The lab's Karpenter makes Node objects, and has a node class for that.
		nodeClassRef: {group: "karpenter.kwok.sh", kind: "KWOKNodeClass", name: "lab"}
	}
	nodePools: "on-demand": limits: nodes: 10
	nodePools: spot: {weight: 10, limits: nodes: 50}

	offers: boskosPools: "aws-account": {description: "Accounts that an end-to-end test may use up.", communityOwned: true}

	drain: {
		jobTimeout: "3h"
		protected: [{"example.com/keep": "true"}]
		controller: _onSystem
	}
}
