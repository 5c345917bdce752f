package clusters

clusters: "eks-prow-build-cluster": shutdownGracePeriod: "5s"
