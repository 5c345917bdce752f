package clusters

// Jobs that publish run here, apart from any code that came in a pull request.
clusters: "eks-prow-trusted": {
	role:    "build"
	trusted: true
	version: "1.36"
	region:  "us-east-2"

	nodeGroups: main: {
		instanceType: "m6i.2xlarge"
		allocatable: {cpu: "7910m", memory: "29Gi", disk: "90Gi"}
		min: 1
		max: 4
	}

	offers: {
		secrets: "github-token": {description: "Edits labels and releases in the example org.", communityOwned: true}
		serviceAccounts: publisher: {description: "Pushes images.", communityOwned: true}
	}
}
