# `tofu test` runs this without an account: it makes everything with a mock of the provider.
mock_provider "aws" {
  mock_data "aws_eks_cluster" {
    defaults = {
      version                   = "1.36"
      certificate_authority     = [{ data = "bW9jaw==" }]
      identity                  = [{ oidc = [{ issuer = "https://oidc.invalid/id/MOCK" }] }]
      kubernetes_network_config = [{ service_ipv4_cidr = "172.20.0.0/16", service_ipv6_cidr = "", ip_family = "ipv4", elastic_load_balancing = [] }]
      vpc_config = [{
        subnet_ids              = ["subnet-0a"], cluster_security_group_id = "sg-0a", security_group_ids = [], vpc_id = "vpc-0a"
        endpoint_private_access = true, endpoint_public_access = true, public_access_cidrs = []
      }]
    }
  }
  mock_data "aws_availability_zones" {
    defaults = { names = ["mock-1a", "mock-1b", "mock-1c", "mock-1d"] }
  }
  mock_resource "aws_eks_cluster" {
    defaults = {
      certificate_authority = [{ data = "bW9jaw==" }]
      identity              = [{ oidc = [{ issuer = "https://oidc.invalid/id/MOCK" }] }]
    }
  }
  mock_resource "aws_eks_node_group" {
    defaults = { resources = [{ autoscaling_groups = [{ name = "mock" }], remote_access_security_group_id = "" }] }
  }
  mock_resource "aws_acm_certificate" {
    defaults = {
      arn                       = "arn:aws:acm:us-east-2:111122223333:certificate/mock"
      domain_validation_options = [{ domain_name = "mock", resource_record_name = "_mock", resource_record_type = "CNAME", resource_record_value = "mock" }]
    }
  }
  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws:iam::111122223333:role/mock" }
  }
  mock_resource "aws_sqs_queue" {
    defaults = { arn = "arn:aws:sqs:us-east-2:111122223333:mock" }
  }
  mock_resource "aws_launch_template" {
    defaults = { id = "lt-0a", latest_version = 1 }
  }
}

run "make_everything" {
  assert {
    condition     = alltrue([for role in aws_iam_role.pod : can(jsondecode(role.assume_role_policy).Statement[0].Condition.StringEquals)])
    error_message = "A role for pods must trust only its own service accounts."
  }
  assert {
    condition     = alltrue([for policy in aws_iam_role_policy.pod : length(policy.policy) <= 10240])
    error_message = "A role's policy is longer than IAM takes."
  }
  assert {
    condition     = alltrue([for key, group in aws_eks_node_group.managed : tomap(group.labels) == tomap(local.fleet.groups[key].labels) || length(local.fleet.groups[key].labels) == 0])
    error_message = "A group's labels must be its own, and not only tags."
  }
  assert {
    condition     = alltrue([for key, group in aws_eks_node_group.managed : length(group.subnet_ids) == 1 if local.fleet.groups[key].oneZone && length(local.given_subnets[local.fleet.groups[key].cluster]) == 0])
    error_message = "A managed group that runs jobs must have one zone, or AWS ends its nodes to balance them."
  }
}
