package prow

// generated/aws/ is a module that makes all that the fleet needs in this account.
aws: account: "ACCOUNT"
aws: network: cidr: "10.0.0.0/16"

// Secrets come from AWS Secrets Manager.
externalSecrets: {}
