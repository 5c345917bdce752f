package prow

_bucket: "controllers-prow-logs"

aws: account: "111122223333"
externalSecrets: {}
delivery: {
	repoURL: "https://github.com/example/test-infra.git"
	argoCD: {mode: "managed", roleARN: "arn:aws:iam::111122223333:role/argocd-capability"}
}
installation: {bucket: _bucket, ingress: {host: "prow.example.com", zone: "example.com"}}
plugins: plugins: example: plugins: ["trigger"]
