package clusters

clusters: [string]: {version: "1.36", region: "us-east-2"}

clusters: service: {
	role: "service"
	eks: {create: true, admins: ["arn:aws:iam::111122223333:role/teams/admins"], addOns: ["metrics-server"]}
	nodeGroups: main: {instanceType: "m7i.2xlarge", min: 2, max: 2}
}

clusters: "eks-prow-build-cluster": {
	role: "build"
	eks: create: true
	nodeGroups: system: {instanceType: "m7i.large", min: 2, max: 3, taints: [{key: "CriticalAddonsOnly", effect: "NoSchedule"}]}
	nodeGroups: spot: {
		instanceTypes: ["m7g.2xlarge", "m6g.2xlarge"]
		managed:  false
		capacity: "spot"
		max:      20
		labels: arm: "yes"
		taints: [{key: "arm", effect: "NoSchedule"}]
	}
	nodePools: jobs: {instanceFamilies: ["m7i"], capacity: ["spot", "on-demand"]}
	offers: secrets: {token: {}, theirs: byHand: true}
}

clusters: adopted: {
	role:       "build"
	jobRoleARN: "arn:aws:iam::111122223333:role/ours"
	drain: queueURL: "https://sqs.us-east-2.amazonaws.com/111122223333/ours"
	nodeGroups: main: {instanceType: "m7i.2xlarge", min: 1, max: 4}
}
