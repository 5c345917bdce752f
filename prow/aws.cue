package prow

// With the account, generated/aws/ is a module that makes the roles, queues, groups and bucket, and the
// manifests use their names.
aws: account: "111122223333"
