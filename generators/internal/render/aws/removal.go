package aws

import (
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
)

// removalPolicy returns nothing for a cluster with only pools and no queue, where the controller never calls AWS.
func removalPolicy(cluster *fleet.Cluster) []encode.File {
	var statements []policyStatement
	if cluster.RunsAutoscaler() {
		statements = []policyStatement{
			{Sid: "Describe", Resource: "*", Action: []string{"autoscaling:DescribeAutoScalingGroups"}},
			{Sid: "TerminateInOwnGroups", Resource: "*", Action: []string{"autoscaling:TerminateInstanceInAutoScalingGroup"}, Condition: ownGroups(cluster)},
		}
	}
	if region, account, name := cluster.Drain.Queue(); name != "" {
		statements = append(statements, policyStatement{
			Sid: "ReadNotices", Action: []string{"sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:ChangeMessageVisibility"},
			Resource: "arn:" + partition(cluster) + ":sqs:" + region + ":" + account + ":" + name,
		})
	}
	if statements == nil {
		return nil
	}
	return []encode.File{policyFile(filePath(cluster, "removal-policy.json"), statements...)}
}

// noticeRule is the input of `aws events put-rule --cli-input-yaml`. A pattern cannot tell one
// cluster's instances from another's.
func noticeRule(cluster *fleet.Cluster) encode.File {
	const pattern = `{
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
	return encode.YAML(filePath(cluster, "notice-rule.yaml"), encode.Header(cluster.Pos.File),
		encode.FromGo(struct{ Name, EventPattern string }{"bowsprit-notices-" + cluster.Name, pattern}))
}
