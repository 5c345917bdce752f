package clusters

clusters: [string]: {version: "1.35", region: "us-west-2", karpenter: mode: "auto"}

clusters: service: {role: "service", eksName: "test-infra", argoCDName: "in-cluster"}

clusters: "eks-prow-build-cluster": {
	role: "build"
	eks: {create: true, subnets: ["subnet-0a", "subnet-0b"]}
	nodePools: jobs: {instanceFamilies: ["m7i"], expireAfter: "10h"}
}
