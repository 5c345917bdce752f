data "aws_route53_zone" "prow" {
  for_each     = local.fleet.certificates
  name         = each.value.zone
  private_zone = false
}

# The load balancer finds this by its host.
resource "aws_acm_certificate" "prow" {
  for_each          = local.fleet.certificates
  region            = local.fleet.region
  domain_name       = each.key
  validation_method = "DNS"
  tags              = local.tags

  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_route53_record" "validation" {
  for_each        = local.fleet.certificates
  zone_id         = data.aws_route53_zone.prow[each.key].zone_id
  name            = one(aws_acm_certificate.prow[each.key].domain_validation_options).resource_record_name
  type            = "CNAME"
  records         = [one(aws_acm_certificate.prow[each.key].domain_validation_options).resource_record_value]
  ttl             = 300
  allow_overwrite = true
}

resource "aws_acm_certificate_validation" "prow" {
  for_each        = local.fleet.certificates
  region          = local.fleet.region
  certificate_arn = aws_acm_certificate.prow[each.key].arn
  depends_on      = [aws_route53_record.validation]
}
