package clusters

// The module makes both clusters. To adopt one that you have, remove its line.
clusters: service: eks: create:                  true
clusters: "eks-prow-build-cluster": eks: create: true

// Prow and Argo CD run on these. The revival controller needs two.
clusters: service: nodeGroups: main: {instanceType: "m7i.2xlarge", disk: "50Gi", min: 2, max: 2}
