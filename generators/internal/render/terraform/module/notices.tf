resource "aws_sqs_queue" "notices" {
  for_each                = local.fleet.queues
  region                  = each.value.region
  name                    = each.key
  sqs_managed_sse_enabled = true
  tags                    = local.tags
}

resource "aws_cloudwatch_event_rule" "notices" {
  for_each      = local.fleet.queues
  region        = each.value.region
  name          = each.key
  event_pattern = each.value.pattern
  tags          = local.tags
}

# A notice ends a node, so only this queue's own rule may send one.
resource "aws_sqs_queue_policy" "notices" {
  for_each  = local.fleet.queues
  region    = each.value.region
  queue_url = aws_sqs_queue.notices[each.key].url
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "events.amazonaws.com" }
      Action    = "sqs:SendMessage"
      Resource  = aws_sqs_queue.notices[each.key].arn
      Condition = { ArnEquals = { "aws:SourceArn" = aws_cloudwatch_event_rule.notices[each.key].arn } }
    }]
  })
}

resource "aws_cloudwatch_event_target" "notices" {
  for_each  = local.fleet.queues
  region    = each.value.region
  rule      = aws_cloudwatch_event_rule.notices[each.key].name
  target_id = "queue"
  arn       = aws_sqs_queue.notices[each.key].arn
}
