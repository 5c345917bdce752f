package prow

_bucket: "every-option"

aws: {
	account:  "111122223333"
	name:     "ci"
	identity: "irsa"
	logDays:  30
	tags: team: "test infra"
	network: cidr: "10.8.0.0/16"
	state: {bucket: "state", region: "us-east-1"}
}
externalSecrets: {}
monitoring: labels: release: "prometheus"
delivery: {repoURL: "https://github.com/example/fleet.git", argoCD: mode: "installed"}

installation: {
	bucket: _bucket
	ingress: {
		host:        "prow.example.com"
		zone:        "example.com"
		externalDNS: true
		controller:  "installed"
		annotations: "example.com/note": "${file(\"/etc/hostname\")} %{ if true }"
	}
	privateRepos: {repos: ["example/secret"], appID: "7"}
}

config: "branch-protection": orgs: example: protect: true
plugins: plugins: example: plugins: ["trigger", "config-updater", "slackevents"]
plugins: config_updater: maps: "boskos.yaml": {name: "resources", clusters: "eks-prow-build-cluster": ["test-pods"]}
