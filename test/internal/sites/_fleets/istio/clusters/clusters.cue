package clusters

clusters: [string]: {version: "1.36", region: "us-west-2"}

// Prow's own cluster also runs the jobs that publish.
clusters: prow: {
	role:       "both"
	trusted:    true
	argoCDName: "in-cluster"
	nodeGroups: main: {instanceType: "m7i.2xlarge", min: 2, max: 6, labels: pool: "prow"}
	offers: secrets: "release-key": {}
}

clusters: "eks-prow-build-cluster": {
	role:    "build"
	eksName: "prow-build"
	nodeGroups: [string]: {disk: "256Gi", max: 60}
	nodeGroups: amd64: {instanceType: "m6a.4xlarge", min: 1, zone: "us-west-2a"}
	nodeGroups: graviton: {instanceType: "m7g.4xlarge", taints: [{key: "arch", value: "arm64", effect: "NoSchedule"}]}
}
