package clusters

for name in [
	"second-mark", "deleted-mark", "fits", "at-minimum", "slow", "requester", "marks", "jobs", "overdue", "broken", "cancel", "roll", "refusals",
	"max-wait", "budget-evict", "throttled", "lost-reply", "apart", "spot-warning", "suspended", "unread",
	"kill-surge", "kill-evict", "kill-terminate", "kill-reuse", "denied", "foreign-job",
	"late-room", "host-port", "spread", "notice-mark",
] {
	_groups: (name): {}
}

_groups: {
	"max-proceed": drain: withoutCapacity: "proceed"
	"max-stop": drain: withoutCapacity:    "stop"
	"timeout": drain: {withoutCapacity: "stop", surgeTimeout: "2s"}
	"budget-force": drain: atDeadline: "force"
	"budget-stop": drain: atDeadline:  "stop"
	"kill-jobs": drain: maxConcurrent: 1
	"roll": drain: maxConcurrent:      2
	"taint-roll": drain: maxConcurrent: 1
	"once": drain: maxConcurrent: 1
	"avoid": drain: maxConcurrent: 1
	"backlog": drain: surgeTimeout: "20s"
	"below": min: 3
	"refusals": drain: {onRebalance: false, windows: [{cron: "0 0 29 2 *", duration: "1m"}]}
}

// For the tests of notices and commands.
for name in [
	"notice-spot", "notice-stop", "notice-order", "notice-junk", "notice-early", "notice-reuse",
	"drain-name", "drain-selector", "drain-dry", "drain-cancel", "drain-late", "drain-outage",
] {
	_groups: (name): {}
}

_groups: {
	"notice-policy": drain: onMaintenance: false
	"drain-fail": drain: atDeadline:       "stop"
}

// These tests also run on a pool, with their group's policy.
for name in [
	"marks", "taint-roll", "cancel", "jobs", "overdue", "fits", "slow", "requester", "late-room", "broken", "once", "avoid", "spot-warning",
	"drain-name", "drain-dry", "drain-cancel", "budget-evict", "budget-force", "budget-stop",
	"kill-surge", "kill-jobs", "kill-evict", "kill-terminate",
] {
	_pools: "\(name)-pool": _groups[name]
}

_pools: {
	"drift-pool": drain: maxConcurrent: 2
	"unproven-pool": drain: maxConcurrent: 1
	"undrift-pool": {}
	"overtaken-pool": {}
	"expiry-pool": expireAfter: "5m"
	"forced-pool": terminationGracePeriod: "5s"
	"limit-pool": limits: nodes: 1
}

// For spot_test.go. The autoscaler finds a pair's on-demand group first, so only its ranking can put spot ahead.
_groups: mixed: {}
_groups: "mixed-spot": {capacity: "spot", labels: "example.com/group": "mixed"}
_pools: "mixed-pool": capacity: ["spot", "on-demand"]
_groups: refusing: drain: afterRefusals:       3
_pools: "refusing-pool": drain: afterRefusals: 3
clusters: "eks-prow-build-cluster": spotStorm: {nodes: 3, pause: "45s"}
