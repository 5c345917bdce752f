locals {
  made     = { for name, cluster in local.fleet.clusters : name => cluster if cluster.create != null }
  adopted  = { for name, cluster in local.fleet.clusters : name => cluster if cluster.create == null }
  clusters = merge(data.aws_eks_cluster.adopted, aws_eks_cluster.made)
}

data "aws_eks_cluster" "adopted" {
  for_each = local.adopted
  region   = each.value.region
  name     = each.value.eksName

  lifecycle {
    postcondition {
      condition     = alltrue([for config in self.access_config : config.authentication_mode != "CONFIG_MAP"])
      error_message = "Access entries need another authentication mode. Run: aws eks update-cluster-config --region ${each.value.region} --name ${each.value.eksName} --access-config authenticationMode=API_AND_CONFIG_MAP"
    }
  }
}

resource "aws_eks_cluster" "made" {
  for_each                      = local.made
  region                        = each.value.region
  name                          = each.value.eksName
  version                       = each.value.create.version
  role_arn                      = aws_iam_role.service[each.value.create.role].arn
  bootstrap_self_managed_addons = each.value.create.autoModeRole == ""
  tags                          = local.tags

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    endpoint_private_access = true
    subnet_ids = coalescelist(each.value.subnets, [
      for name, zone in local.zones : aws_subnet.private[name].id if zone.region == each.value.region
    ])
  }

  dynamic "compute_config" {
    for_each = compact([each.value.create.autoModeRole])
    content {
      enabled       = true
      node_pools    = each.value.create.autoModePools
      node_role_arn = "arn:${local.fleet.partition}:iam::${local.fleet.account}:role/${compute_config.value}"
    }
  }

  kubernetes_network_config {
    ip_family = "ipv4"

    dynamic "elastic_load_balancing" {
      for_each = compact([each.value.create.autoModeRole])
      content {
        enabled = true
      }
    }
  }

  dynamic "storage_config" {
    for_each = compact([each.value.create.autoModeRole])
    content {
      block_storage {
        enabled = true
      }
    }
  }

  depends_on = [aws_iam_role_policy_attachment.managed, aws_route.private, aws_route_table_association.private]
}

resource "aws_eks_access_entry" "role" {
  for_each          = local.fleet.access
  region            = local.fleet.clusters[each.value.cluster].region
  cluster_name      = local.clusters[each.value.cluster].name
  principal_arn     = each.value.role
  type              = each.value.type
  kubernetes_groups = length(each.value.groups) > 0 ? each.value.groups : null
  tags              = local.tags
  depends_on        = [aws_iam_role.service, aws_iam_role.pod]
}

resource "aws_eks_access_policy_association" "role" {
  for_each      = { for key, entry in local.fleet.access : key => entry if entry.policy != "" }
  region        = aws_eks_access_entry.role[each.key].region
  cluster_name  = aws_eks_access_entry.role[each.key].cluster_name
  principal_arn = aws_eks_access_entry.role[each.key].principal_arn
  policy_arn    = "arn:${local.fleet.partition}:eks::aws:cluster-access-policy/${each.value.policy}"

  access_scope {
    type = "cluster"
  }
}

resource "aws_eks_addon" "listed" {
  for_each                 = local.fleet.addOns
  region                   = local.fleet.clusters[each.value.cluster].region
  cluster_name             = local.clusters[each.value.cluster].name
  addon_name               = each.value.name
  service_account_role_arn = each.value.irsaRole == "" ? null : each.value.irsaRole
  configuration_values     = each.value.settings == null ? null : jsonencode(each.value.settings)
  tags                     = local.tags

  # A new cluster has its own copies of some, such as vpc-cni. Those of an adopted one may be somebody's work.
  resolve_conflicts_on_create = contains(keys(local.made), each.value.cluster) ? "OVERWRITE" : "NONE"

  # Its pods need nodes, and get a role only if they have it when they are made.
  depends_on = [aws_eks_node_group.managed, aws_autoscaling_group.unmanaged, aws_eks_pod_identity_association.account, aws_iam_role_policy.pod]
}
