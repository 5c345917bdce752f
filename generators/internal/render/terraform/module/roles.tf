locals {
  service_roles = { for name, role in local.fleet.roles : name => role if role.service != "" }
  pod_roles     = { for name, role in local.fleet.roles : name => role if role.service == "" }

  oidc_providers = merge(data.aws_iam_openid_connect_provider.adopted, aws_iam_openid_connect_provider.made)
  issuers        = { for name in keys(local.oidc_providers) : name => trimprefix(local.clusters[name].identity[0].oidc[0].issuer, "https://") }
}

resource "aws_iam_role" "service" {
  for_each = local.service_roles
  name     = each.key
  tags     = local.tags
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Principal = { Service = each.value.service }, Action = ["sts:AssumeRole", "sts:TagSession"] }]
  })
}

resource "aws_iam_role_policy_attachment" "managed" {
  for_each = merge([for name, role in local.service_roles : {
    for policy in role.managed : "${name}/${policy}" => { role = name, policy = policy }
  }]...)
  role       = aws_iam_role.service[each.value.role].name
  policy_arn = "arn:${local.fleet.partition}:iam::aws:policy/${each.value.policy}"
}

data "aws_iam_openid_connect_provider" "adopted" {
  for_each = { for name, cluster in local.adopted : name => cluster if cluster.irsa }
  url      = data.aws_eks_cluster.adopted[each.key].identity[0].oidc[0].issuer
}

resource "aws_iam_openid_connect_provider" "made" {
  for_each       = { for name, cluster in local.made : name => cluster if cluster.irsa }
  url            = aws_eks_cluster.made[each.key].identity[0].oidc[0].issuer
  client_id_list = ["sts.amazonaws.com"]
  tags           = local.tags
}

resource "aws_iam_role" "pod" {
  for_each = local.pod_roles
  name     = each.key
  tags     = local.tags
  assume_role_policy = local.fleet.clusters[each.value.cluster].irsa ? jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Federated = local.oidc_providers[each.value.cluster].arn }
      Action    = "sts:AssumeRoleWithWebIdentity"
      Condition = { StringEquals = {
        "${local.issuers[each.value.cluster]}:aud" = "sts.amazonaws.com"
        "${local.issuers[each.value.cluster]}:sub" = [for account in each.value.accounts : "system:serviceaccount:${each.value.namespace}:${account}"]
      } }
    }]
    }) : jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "pods.eks.amazonaws.com" }
      Action    = ["sts:AssumeRole", "sts:TagSession"]
      Condition = { StringEquals = {
        "aws:RequestTag/kubernetes-namespace"       = each.value.namespace
        "aws:RequestTag/kubernetes-service-account" = each.value.accounts
      } }
    }]
  })
}

resource "aws_iam_role_policy" "pod" {
  for_each = { for name, role in local.pod_roles : name => role if role.policy != null }
  name     = "bowsprit"
  role     = aws_iam_role.pod[each.key].name
  policy   = jsonencode(each.value.policy)
}

resource "aws_eks_pod_identity_association" "account" {
  for_each = merge([for name, role in local.pod_roles : {
    for account in role.accounts : "${role.cluster}/${role.namespace}/${account}" => { role = name, cluster = role.cluster, namespace = role.namespace, account = account }
    if !local.fleet.clusters[role.cluster].irsa
  }]...)
  region          = local.fleet.clusters[each.value.cluster].region
  cluster_name    = local.clusters[each.value.cluster].name
  namespace       = each.value.namespace
  service_account = each.value.account
  role_arn        = aws_iam_role.pod[each.value.role].arn
  tags            = local.tags
}
