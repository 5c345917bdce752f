
run "particulars" {
  command = plan
  assert {
    condition     = length(aws_eks_cluster.made) + length(aws_vpc.main) == 0
    error_message = "By default, clusters and networks are adopted."
  }
  assert {
    condition     = aws_eks_node_group.managed["eks-prow-build-cluster/spot"].capacity_type == "SPOT" && aws_eks_node_group.managed["eks-prow-build-cluster/spot"].labels["example.com/capacity"] == "spot"
    error_message = "The spot group must be spot, and have its label."
  }
  assert {
    condition     = aws_launch_template.group["eks-prow-build-cluster/spot"].block_device_mappings[0].ebs[0].volume_size == 300
    error_message = "A group must have its disk."
  }
  assert {
    condition     = aws_autoscaling_group_tag.managed["eks-prow-build-cluster/spot/bowsprit.dev/node-group"].tag[0].value == "spot"
    error_message = "The tags must reach the Auto Scaling group."
  }
  assert {
    condition     = aws_eks_access_entry.role["eks-prow-trusted/bowsprit-service-deck"].kubernetes_groups == toset(["bowsprit:deck"])
    error_message = "Deck must have only its own group."
  }
  assert {
    condition     = aws_eks_pod_identity_association.account["eks-prow-build-cluster/test-pods/prow-job"].cluster_name == "eks-prow-build-cluster"
    error_message = "Jobs must get their role."
  }
  assert {
    condition     = aws_s3_bucket_public_access_block.logs["example-prow-logs"].block_public_policy
    error_message = "The bucket must not be public."
  }
}
