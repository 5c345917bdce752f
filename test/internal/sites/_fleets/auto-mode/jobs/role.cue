package jobs

// Before Kubernetes 1.36, this is what keeps the role for logs from the tests.
fleet: defaults: annotations: "eks.amazonaws.com/skip-containers": "test"
