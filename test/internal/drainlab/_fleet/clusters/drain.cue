package clusters

// Each test adds the groups and pools that it uses to these, and makes them in the lab.
_groups: [string]: {...}
_pools: [string]: {...}

clusters: "eks-prow-build-cluster": {
	for name, group in _groups {
		nodeGroups: (name): group & {max: 2000, labels: "example.com/group": *name | string}
	}
	for poolName, pool in _pools {
		nodePools: (poolName): pool & {
			instanceTypes: ["r5ad.4xlarge"]
			disk:             "300Gi"
			consolidateAfter: *"1h" | string
			nodeClassRef: {group: "karpenter.kwok.sh", kind: "KWOKNodeClass", name: *poolName | string}
			labels: "example.com/group": poolName
			taints: [{key: "example.com/group", value: poolName, effect: "NoSchedule"}]
		}
	}
	if len(_pools) > 0 {
		karpenter: {replicas: 1, nodeSelector: "example.com/capacity": "on-demand"}
	}
	drain: maxConcurrent: 100
}
