package prow

_bucket: "mesh-prow"

// Its own Terraform calls the module, and has installed External Secrets and the load balancer controller.
aws: {account: "111122223333", asChild: true, existing: ["bucket"]}
externalSecrets: store: "aws-secrets-manager"
delivery: {repoURL: "https://github.com/example/test-infra.git", argoCD: version: "3.6"}

installation: {
	bucket: _bucket
	nodeSelector: pool: "prow"
	ingress: {host: "prow.example.com", certificateARN: "arn:aws:acm:us-west-2:111122223333:certificate/0a1b"}
	privateRepos: repos: ["example-private"]
}

config: deck: default_rerun_auth_configs: [{rerun_auth_configs: github_orgs: ["example"]}]
config: slack_reporter_configs: "*": {channel: "ci", job_types_to_report: ["postsubmit"], job_states_to_report: ["failure"]}
plugins: plugins: example: plugins: ["trigger"]
plugins: external_plugins: example: [
	{name: "needs-rebase", events: ["pull_request", "issue_comment"]},
	{name: "cherrypicker", events: ["pull_request", "issue_comment"]},
]
