
run "particulars" {
  command = plan
  assert {
    condition     = aws_eks_cluster.made["eks-prow-build-cluster"].compute_config[0].node_pools == toset(["system"])
    error_message = "Jobs must have no pool but ours."
  }
  assert {
    condition     = length(aws_eks_node_group.managed) + length(aws_eks_addon.listed) == 0
    error_message = "Auto Mode needs no group and no agent."
  }
  assert {
    condition     = endswith(aws_eks_access_policy_association.role["eks-prow-build-cluster/argocd-capability"].policy_arn, "/AmazonEKSClusterAdminPolicy")
    error_message = "The managed Argo CD must administer a new cluster."
  }
  assert {
    condition     = data.aws_eks_cluster.adopted["service"].name == "test-infra"
    error_message = "A cluster is adopted by its name in EKS."
  }
}
