resource "aws_s3_bucket" "logs" {
  for_each = local.fleet.buckets
  region   = local.fleet.region
  bucket   = each.key
  tags     = local.tags
}

resource "aws_s3_bucket_public_access_block" "logs" {
  for_each                = local.fleet.buckets
  region                  = local.fleet.region
  bucket                  = aws_s3_bucket.logs[each.key].id
  block_public_acls       = true
  block_public_policy     = true
  ignore_public_acls      = true
  restrict_public_buckets = true
}

resource "aws_s3_bucket_lifecycle_configuration" "logs" {
  for_each = local.fleet.buckets
  region   = local.fleet.region
  bucket   = aws_s3_bucket.logs[each.key].id

  rule {
    id     = "uploads-of-lost-pods"
    status = "Enabled"
    filter {}
    abort_incomplete_multipart_upload {
      days_after_initiation = 1
    }
  }

  # Only these two folders, since Prow's own state must not expire.
  dynamic "rule" {
    for_each = each.value.logDays > 0 ? ["logs", "pr-logs"] : []
    content {
      id     = rule.value
      status = "Enabled"
      filter {
        prefix = "${rule.value}/"
      }
      expiration {
        days = each.value.logDays
      }
    }
  }
}

resource "aws_ecr_repository" "controller" {
  for_each = local.fleet.repositories
  region   = each.value.region
  name     = each.key
  tags     = local.tags
}

# These have no values here, or the values would be in the state.
resource "aws_secretsmanager_secret" "delivered" {
  for_each = local.fleet.secrets
  region   = each.value.region
  name     = each.key
  tags     = local.tags
}
