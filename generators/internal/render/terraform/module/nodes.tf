locals {
  managed   = { for key, group in local.fleet.groups : key => group if group.managed }
  unmanaged = { for key, group in local.fleet.groups : key => group if !group.managed }

  given_subnets = merge(
    { for name, cluster in local.made : name => cluster.subnets },
    { for name, cluster in local.adopted : name => coalescelist(cluster.subnets, tolist(data.aws_eks_cluster.adopted[name].vpc_config[0].subnet_ids)) },
  )

  # Each cluster's subnets for nodes. An adopted one may also have public subnets, for its load balancers.
  node_subnets = { for name, cluster in local.fleet.clusters : name => concat(
    [for key, subnet in data.aws_subnet.given : { id = subnet.id, zone = subnet.availability_zone }
    if startswith(key, "${name}/") && (length(cluster.subnets) > 0 || !subnet.map_public_ip_on_launch)],
    [for zone_name, zone in local.zones : { id = aws_subnet.private[zone_name].id, zone = zone_name }
    if zone.region == cluster.region && length(local.given_subnets[name]) == 0],
  ) }

  group_subnets = { for key, group in local.fleet.groups : key => [
    for subnet in local.node_subnets[group.cluster] : subnet.id
    if !group.oneZone || subnet.zone == coalesce(group.zone, sort(local.node_subnets[group.cluster][*].zone)...)
  ] }
}

data "aws_subnet" "given" {
  for_each = merge([for name, ids in local.given_subnets : {
    for id in ids : "${name}/${id}" => { id = id, region = local.fleet.clusters[name].region }
  } if contains(values(local.fleet.groups)[*].cluster, name)]...)
  region = each.value.region
  id     = each.value.id
}

resource "aws_iam_instance_profile" "unmanaged" {
  for_each = toset([for group in local.unmanaged : group.role])
  name     = each.key
  role     = aws_iam_role.service[each.key].name
  tags     = local.tags
}

resource "aws_launch_template" "group" {
  for_each = local.fleet.groups
  region   = local.fleet.clusters[each.value.cluster].region
  name     = each.value.fullName
  tags     = local.tags

  # EKS supplies these to a managed group.
  image_id = each.value.managed ? null : format(
    "resolve:ssm:/aws/service/eks/optimized-ami/%s/amazon-linux-2023/%s/%s/recommended/image_id",
    local.clusters[each.value.cluster].version, each.value.arm ? "arm64" : "x86_64", each.value.nvidia ? "nvidia" : "standard",
  )
  vpc_security_group_ids = each.value.managed ? null : [local.clusters[each.value.cluster].vpc_config[0].cluster_security_group_id]
  user_data = each.value.managed ? null : base64encode(yamlencode({
    apiVersion = "node.eks.aws/v1alpha1"
    kind       = "NodeConfig"
    spec = {
      cluster = {
        name                 = local.clusters[each.value.cluster].name
        apiServerEndpoint    = local.clusters[each.value.cluster].endpoint
        certificateAuthority = local.clusters[each.value.cluster].certificate_authority[0].data
        cidr                 = local.clusters[each.value.cluster].kubernetes_network_config[0].service_ipv4_cidr
      }
      kubelet = { flags = each.value.kubeletFlags }
    }
  }))

  dynamic "iam_instance_profile" {
    for_each = each.value.managed ? [] : [each.value.role]
    content {
      name = aws_iam_instance_profile.unmanaged[iam_instance_profile.value].name
    }
  }

  block_device_mappings {
    device_name = "/dev/xvda"
    ebs {
      volume_size           = each.value.diskGiB
      volume_type           = "gp3"
      encrypted             = true
      delete_on_termination = true
    }
  }

  metadata_options {
    http_tokens                 = "required"
    http_put_response_hop_limit = each.value.metadataHops
  }

  tag_specifications {
    resource_type = "instance"
    tags          = merge(local.tags, { Name = each.value.fullName })
  }

  lifecycle {
    precondition {
      condition     = length(local.group_subnets[each.key]) > 0
      error_message = "The group ${each.key} has no private subnet in its zone. Change its zone, or list the cluster's eks.subnets."
    }
  }
}

# This has no version: upgrading a managed group in place evicts its jobs.
resource "aws_eks_node_group" "managed" {
  for_each        = local.managed
  region          = local.fleet.clusters[each.value.cluster].region
  cluster_name    = local.clusters[each.value.cluster].name
  node_group_name = each.value.name
  node_role_arn   = aws_iam_role.service[each.value.role].arn
  subnet_ids      = local.group_subnets[each.key]
  ami_type        = "AL2023_${each.value.arm ? "ARM_64" : "x86_64"}_${each.value.nvidia ? "NVIDIA" : "STANDARD"}"
  capacity_type   = each.value.spot ? "SPOT" : "ON_DEMAND"
  instance_types  = each.value.instanceTypes
  labels          = each.value.labels
  tags            = local.tags

  dynamic "taint" {
    for_each = each.value.taints
    content {
      key    = taint.value.key
      value  = taint.value.value
      effect = taint.value.effect
    }
  }

  launch_template {
    id      = aws_launch_template.group[each.key].id
    version = aws_launch_template.group[each.key].latest_version
  }

  scaling_config {
    min_size     = each.value.min
    desired_size = each.value.min
    max_size     = each.value.max
  }

  lifecycle {
    ignore_changes = [scaling_config[0].desired_size]
  }

  depends_on = [aws_iam_role_policy_attachment.managed]
}

# EKS does not copy a managed group's tags to its Auto Scaling group, where the autoscaler reads them.
resource "aws_autoscaling_group_tag" "managed" {
  for_each = merge([for key, group in local.managed : {
    for tag, value in group.tags : "${key}/${tag}" => { group = key, tag = tag, value = value }
  }]...)
  region                 = aws_eks_node_group.managed[each.value.group].region
  autoscaling_group_name = aws_eks_node_group.managed[each.value.group].resources[0].autoscaling_groups[0].name

  tag {
    key                 = each.value.tag
    value               = each.value.value
    propagate_at_launch = false
  }
}

resource "aws_autoscaling_group" "unmanaged" {
  for_each            = local.unmanaged
  region              = local.fleet.clusters[each.value.cluster].region
  name                = each.value.fullName
  min_size            = each.value.min
  max_size            = each.value.max
  vpc_zone_identifier = local.group_subnets[each.key]

  # Either would end nodes while jobs run on them. The removal controller acts on rebalance recommendations instead.
  suspended_processes = ["AZRebalance"]
  capacity_rebalance  = false

  mixed_instances_policy {
    instances_distribution {
      on_demand_percentage_above_base_capacity = each.value.spot ? 0 : 100
      spot_allocation_strategy                 = "price-capacity-optimized"
    }

    launch_template {
      launch_template_specification {
        launch_template_id = aws_launch_template.group[each.key].id
        version            = "$Latest"
      }

      dynamic "override" {
        for_each = each.value.instanceTypes
        content {
          instance_type = override.value
        }
      }
    }
  }

  dynamic "tag" {
    for_each = merge(local.tags, each.value.tags)
    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = false
    }
  }

  tag {
    key                 = "kubernetes.io/cluster/${local.fleet.clusters[each.value.cluster].eksName}"
    value               = "owned"
    propagate_at_launch = true
  }

  depends_on = [aws_iam_role_policy_attachment.managed]
}
