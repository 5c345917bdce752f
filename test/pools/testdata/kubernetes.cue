package clusters

// Four pools in the form of those on the Kubernetes project's EKS build cluster.
clusters: "eks-prow-build-cluster": {
	role:    "build"
	version: "1.35"
	region:  "us-east-2"
	eksName: "prow-build-cluster"
	karpenter: {
		nodeRole: "karpenter-nodes"
		tolerations: [{key: "node-group", value: "stable", effect: "NoSchedule"}]
	}
	nodePools: [string]: {
		localNVMe: true
		ami:       "bottlerocket@latest"
		userData: """
			[settings.kernel.sysctl]
			"fs.inotify.max_user_watches" = "1048576"
			"""
	}
	nodePools: {
		// allocatable is written where a type is newer than bowsprit's list.
		"amd64-latest": {
			instanceTypes: ["m8id.2xlarge", "m8idb.2xlarge", "m8idn.2xlarge"]
			allocatable: {cpu: "7700m", memory: "27Gi"}
			weight: 100, limits: cpu: 2400, consolidateAfter: "20m"
		}
		"amd64-fallback": {instanceTypes: ["m6id.2xlarge", "m6idn.2xlarge"], weight: 10, limits: cpu: 400, consolidateAfter: "30s"}
		arm64: {
			instanceTypes: ["m8gd.2xlarge", "m9gd.2xlarge"], allocatable: {cpu: "7700m", memory: "27Gi"}, limits: cpu: 1200
			taints: [{key: "kubernetes.io/arch", value: "arm64", effect: "NoSchedule"}]
		}
		"high-memory": {
			instanceTypes: ["r8id.2xlarge", "r6id.2xlarge"], limits: cpu: 400
			taints: [{key: "highmem", value: "true", effect: "NoSchedule"}]
		}
	}
}
