package prow

// Argo CD follows this repository. Put its own URL here.
delivery: repoURL: "https://github.com/example/fleet.git"

// It gets only the commits that .github/workflows/fleet-deliver.yml has checked.
delivery: onlyChecked: true

// The S3 bucket for logs.
_bucket: "example-prow-logs"

// Prow runs on the service cluster. If you run Prow already, remove this line, and that cluster
// gets only the job ConfigMaps.
installation: bucket: _bucket

// With your account, generated/aws/ becomes a module that makes the roles, queues, groups and bucket.
// aws: account: "111122223333"
