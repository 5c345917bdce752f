data "aws_availability_zones" "all" {
  for_each = local.fleet.networks
  region   = each.key
  state    = "available"
  # EKS refuses these.
  exclude_zone_ids = ["use1-az3", "usw1-az2", "cac1-az3"]

  filter {
    name   = "opt-in-status"
    values = ["opt-in-not-required"]
  }
}

locals {
  zones = merge([for region, network in local.fleet.networks : {
    for index, zone in sort(data.aws_availability_zones.all[region].names) : zone => { region = region, index = index, cidr = network.cidr } if index < 3
  }]...)
  network_tags = merge(local.tags, { Name = local.fleet.name, "bowsprit.dev/network" = local.fleet.name })
}

resource "aws_vpc" "main" {
  for_each             = local.fleet.networks
  region               = each.key
  cidr_block           = each.value.cidr
  enable_dns_hostnames = true
  tags                 = local.network_tags
}

# Every pod takes an address, so these are large.
resource "aws_subnet" "private" {
  for_each          = local.zones
  region            = each.value.region
  vpc_id            = aws_vpc.main[each.value.region].id
  availability_zone = each.key
  cidr_block        = cidrsubnet(each.value.cidr, 2, each.value.index)
  tags              = merge(local.network_tags, { "kubernetes.io/role/internal-elb" = "1" })
}

resource "aws_subnet" "public" {
  for_each          = local.zones
  region            = each.value.region
  vpc_id            = aws_vpc.main[each.value.region].id
  availability_zone = each.key
  cidr_block        = cidrsubnet(each.value.cidr, 8, 192 + each.value.index)
  tags              = merge(local.tags, { Name = "${local.fleet.name}-public", "kubernetes.io/role/elb" = "1" })
}

resource "aws_internet_gateway" "main" {
  for_each = local.fleet.networks
  region   = each.key
  vpc_id   = aws_vpc.main[each.key].id
  tags     = local.tags
}

resource "aws_eip" "nat" {
  for_each = local.fleet.networks
  region   = each.key
  domain   = "vpc"
  tags     = local.tags
}

resource "aws_nat_gateway" "main" {
  for_each      = local.fleet.networks
  region        = each.key
  allocation_id = aws_eip.nat[each.key].id
  subnet_id     = one([for name, zone in local.zones : aws_subnet.public[name].id if zone.region == each.key && zone.index == 0])
  tags          = local.tags
  depends_on    = [aws_internet_gateway.main]
}

resource "aws_route_table" "public" {
  for_each = local.fleet.networks
  region   = each.key
  vpc_id   = aws_vpc.main[each.key].id
  tags     = local.tags
}

resource "aws_route_table" "private" {
  for_each = local.fleet.networks
  region   = each.key
  vpc_id   = aws_vpc.main[each.key].id
  tags     = local.tags
}

resource "aws_route" "public" {
  for_each               = local.fleet.networks
  region                 = each.key
  route_table_id         = aws_route_table.public[each.key].id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.main[each.key].id
}

resource "aws_route" "private" {
  for_each               = local.fleet.networks
  region                 = each.key
  route_table_id         = aws_route_table.private[each.key].id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.main[each.key].id
}

resource "aws_route_table_association" "public" {
  for_each       = local.zones
  region         = each.value.region
  subnet_id      = aws_subnet.public[each.key].id
  route_table_id = aws_route_table.public[each.value.region].id
}

resource "aws_route_table_association" "private" {
  for_each       = local.zones
  region         = each.value.region
  subnet_id      = aws_subnet.private[each.key].id
  route_table_id = aws_route_table.private[each.value.region].id
}

# Logs and images then go round the NAT gateway, which charges by the byte.
resource "aws_vpc_endpoint" "s3" {
  for_each        = local.fleet.networks
  region          = each.key
  vpc_id          = aws_vpc.main[each.key].id
  service_name    = "com.amazonaws.${each.key}.s3"
  route_table_ids = [aws_route_table.private[each.key].id]
  tags            = local.tags
}
