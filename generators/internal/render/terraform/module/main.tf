terraform {
  required_version = ">= 1.10"
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.46"
    }
  }
}

locals {
  fleet = jsondecode(file("${path.module}/fleet.json"))
  tags  = local.fleet.tags
}

output "role_arns" {
  description = "Each role, by name. Attach further policies to them from your own Terraform."
  value       = { for name, role in merge(aws_iam_role.service, aws_iam_role.pod) : name => role.arn }
}

output "clusters" {
  description = "Each cluster, by its name in the CUE."
  value = { for name, cluster in local.clusters : name => {
    arn               = cluster.arn
    endpoint          = cluster.endpoint
    security_group_id = cluster.vpc_config[0].cluster_security_group_id
  } }
}

output "image_repositories" {
  description = "Where `make publish` must push the controllers' image."
  value       = [for repository in aws_ecr_repository.controller : repository.repository_url]
}
