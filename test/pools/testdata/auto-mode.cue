package clusters

// An EKS Auto Mode cluster whose nodes live for ten hours.
clusters: "eks-prow-build-cluster": {
	role:    "build"
	version: "1.35"
	region:  "us-west-2"
	karpenter: {mode: "auto", nodeRole: "auto-nodes"}
	nodePools: jobs: {
		instanceFamilies: ["m6a", "m7i"]
		disk:        "200Gi"
		expireAfter: "10h"
		limits: cpu: 1000
	}
}
