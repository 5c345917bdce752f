package clusters

// Every field of a pool and of Karpenter, and none at its default. values.yaml says the same to the chart.
clusters: "eks-prow-build-cluster": {
	role:    "build"
	version: "1.36"
	region:  "us-east-2"
	eksName: "builds"
	karpenter: {
		nodeRole: "nodes"
		subnets: {tags: {tier: "*", "yes": "no"}, ids: ["subnet-0a1b"]}
		securityGroups: ids: ["sg-0a1b"]
		queueURL: "https://sqs.us-east-2.amazonaws.com/111122223333/karpenter"
		version:  "1.15.3"
		image:    "example.com/karpenter"
		replicas: 3
		roleARN:  "arn:aws:iam::111122223333:role/karpenter"
		size: {cpu: 1, memory: "2Gi"}
		nodeSelector: role: "system"
		tolerations: [{key: "system", operator: "Exists"}]
		settings: {
			amiRefreshInterval:           "2m"
			batchIdleDuration:            "2s"
			batchMaxDuration:             "20s"
			clusterEndpoint:              "https://eks.example.com"
			disableDryRun:                true
			eksControlPlane:              true
			enableZonalShift:             true
			isolatedVPC:                  true
			logLevel:                     "debug"
			preferencePolicy:             "Ignore"
			reservedENIs:                 1
			securityGroupRefreshInterval: "3m"
			subnetRefreshInterval:        "4m"
			vmMemoryOverheadPercent:      0.05
			featureGates: {
				reservedCapacity:          false
				spotToSpotConsolidation:   true
				nodeRepair:                true
				nodeOverlay:               true
				staticCapacity:            true
				terminateFirstDrift:       true
				terminateFirstRepair:      true
				podDeletionCostManagement: true
			}
		}
	}
	nodePools: {
		plain: {}
		full: {
			instanceFamilies: ["m7gd", "c7gd"]
			arch: "arm64"
			capacity: ["spot", "on-demand"]
			weight: 100
			limits: {cpu: "1500m", memory: "1Ti", nodes: 20}
			labels: {"example.com/yes": "no", empty: ""}
			taints: [{key: "a", effect: "NoSchedule"}, {key: "a", value: "1", effect: "NoExecute"}]
			startupTaints: [{key: "starting", effect: "NoExecute"}]
			zones: ["us-east-2a", "us-east-2b"]
			localNVMe:              true
			disk:                   "30500M"
			ami:                    "al2023@v20260101"
			userData:               "#!/bin/sh\necho '--- $(hostname)'\n"
			expireAfter:            "Never"
			terminationGracePeriod: "1h30m5s"
			consolidateAfter:       "Never"
			drain: renew: false
		}
		borrowed: {nodeClassRef: name: "theirs", limits: nodes: 0}
	}
}
