package prow

delivery: {
	// Argo CD follows this repository.
	repoURL: "https://github.com/ORG/NAME.git"
	// It gets only the commits that .github/workflows/fleet-deliver.yml has checked.
	onlyChecked: true
	// `bowsprit connect clusters` installs it.
	argoCD: mode: "installed"
}

// The S3 bucket for logs.
_bucket: "prow-logs-ACCOUNT-us-east-2"

installation: bucket: _bucket

// The module makes the certificate, and installs what points the host at the load balancer.
installation: ingress: {
	host:        "prow.DOMAIN"
	zone:        "DOMAIN"
	externalDNS: true
	controller:  "installed"
}
