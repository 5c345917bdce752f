package aws

import (
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
)

// RemovalRights are none for a cluster with only pools and no queue, where the controller never calls AWS.
func RemovalRights(cluster *fleet.Cluster) (statements []Statement) {
	if cluster.RunsAutoscaler() {
		statements = []Statement{
			allow("Describe", "autoscaling:DescribeAutoScalingGroups", nil, "*"),
			allow("TerminateInOwnGroups", "autoscaling:TerminateInstanceInAutoScalingGroup", ownGroups(cluster), "*"),
		}
	}
	if url := cluster.Drain.QueueURL; url != "" {
		statements = append(statements, allow("ReadNotices", of("sqs", "ReceiveMessage DeleteMessage ChangeMessageVisibility"), nil, cluster.QueueARN(url)))
	}
	return statements
}

// NoticePattern picks EC2's notices for EventBridge. It cannot tell one cluster's instances from another's.
const NoticePattern = `{
  "$or": [
    {
      "source": ["aws.ec2"],
      "detail-type": ["EC2 Spot Instance Interruption Warning", "EC2 Instance Rebalance Recommendation"]
    },
    {
      "source": ["aws.ec2"],
      "detail-type": ["EC2 Instance State-change Notification"],
      "detail": {"state": ["stopping", "shutting-down"]}
    },
    {
      "source": ["aws.health"],
      "detail-type": ["AWS Health Event"],
      "detail": {"service": ["EC2"], "eventTypeCategory": ["scheduledChange"]}
    }
  ]
}
`

// noticeRule is the input of `aws events put-rule --cli-input-yaml`.
func noticeRule(cluster *fleet.Cluster) encode.File {
	return encode.YAML(filePath(cluster, "notice-rule.yaml"), encode.Header(cluster.Pos.File),
		encode.FromGo(struct{ Name, EventPattern string }{"bowsprit-notices-" + cluster.Name, NoticePattern}))
}
