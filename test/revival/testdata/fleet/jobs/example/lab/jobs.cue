package jobs

defaults: {
	command: ["make"]
	size: {cpu: "10m", memory: "16Mi"}
	periodics: interval: "24h"
}

periodics: {
	plain: {}
	undecorated: {decorate: false, decoration_config: null}
	far: cluster:          "far"
	trusted: cluster:      "eks-prow-trusted"
	"trusted-anyway": {cluster: "eks-prow-trusted", revival: enabled: true}

	once: revival: maxRevivals:                            1
	never: revival: maxRevivals:                           0
	budgets: revival: {maxRevivals: 1, budgets: {drained: 2, refused: 1}}
	"error-on-termination": revival: errorOnTermination:   true
	"error-on-eviction": error_on_eviction:                true
	"own-reasons": revival: terminationConditionReasons: ["DeletionByOurCloud"]
	"opted-out": revival: enabled:                         false
	hungry: revival: retryMemoryUpTo: "20Mi"
	costly: labels: cost:                                  "high"
	"ci-5000-nodes": {}
	boskos: env: BOSKOS_RESOURCE_TYPE: "scale-account"

	unschedulable: {
		decoration_config: pod_unscheduled_timeout: "5s"
		spec: nodeSelector: pool:                   "none"
	}
	"never-starts": {
		decoration_config: pod_pending_timeout: "5m"
		spec: nodeName:                         "none"
	}
	"never-ends": decoration_config: pod_running_timeout: "5m"
}
