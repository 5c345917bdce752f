
run "particulars" {
  command = plan
  assert {
    condition     = length(aws_eks_pod_identity_association.account) == 0 && strcontains(aws_iam_role.pod["ci-service-deck"].assume_role_policy, "system:serviceaccount:prow:deck")
    error_message = "With IRSA, a role must trust its account by name."
  }
  assert {
    condition     = !contains(keys(aws_iam_role.pod), "ci-adopted-jobs") && !contains(keys(aws_sqs_queue.notices), "ci-adopted-notices")
    error_message = "A written role or queue must win."
  }
  assert {
    condition     = contains(aws_autoscaling_group.unmanaged["eks-prow-build-cluster/spot"].suspended_processes, "AZRebalance")
    error_message = "AWS must not rebalance a group."
  }
  assert {
    condition     = strcontains(base64decode(aws_launch_template.group["eks-prow-build-cluster/spot"].user_data), "--register-with-taints=arm=:NoSchedule")
    error_message = "A kubelet must register with its taints."
  }
  assert {
    condition     = aws_eks_access_entry.role["eks-prow-build-cluster/ci-eks-prow-build-cluster-own-nodes"].type == "EC2_LINUX"
    error_message = "Karpenter's nodes must be let in."
  }
  assert {
    condition     = contains(keys(aws_sqs_queue.notices), "ci-eks-prow-build-cluster-karpenter")
    error_message = "Karpenter must have a queue of its own."
  }
  assert {
    condition     = length(aws_subnet.private) == 3 && aws_vpc.main["us-east-2"].tags.team == "test infra"
    error_message = "The network must have three zones, and the tags."
  }
  assert {
    condition     = !contains(keys(aws_secretsmanager_secret.delivered), "ci/eks-prow-build-cluster/test-pods/theirs") && contains(keys(aws_secretsmanager_secret.delivered), "ci/eks-prow-build-cluster/test-pods/token")
    error_message = "Only the Secrets that are delivered are in Secrets Manager."
  }
}
