package aws

import (
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// KarpenterRights let it launch instances that carry its cluster's tags, and change nothing that lacks them.
func KarpenterRights(cluster *fleet.Cluster) []Statement {
	ec2 := func(kinds string) (arns []string) {
		for kind := range strings.FieldsSeq(kinds) {
			arns = append(arns, "arn:"+cluster.Partition()+":ec2:"+cluster.Region+":*:"+kind+"/*")
		}
		return arns
	}
	// tagged takes "Request" for what is being made, and "Resource" for what exists.
	tagged := func(where, ownTag string) Condition {
		prefix := "aws:" + where + "Tag/"
		return Condition{"StringEquals": {prefix + "kubernetes.io/cluster/" + cluster.EKSName: "owned"}, "StringLike": {prefix + ownTag: "*"}}
	}
	const classTag = "karpenter.k8s.aws/ec2nodeclass"
	launched := ec2("fleet instance volume network-interface launch-template spot-instances-request")
	asItIsMade := tagged("Request", names.PoolLabel)
	asItIsMade["Null"] = map[string]string{"ec2:CreateAction": "false"}
	profiles := "arn:" + cluster.Partition() + ":iam::" + cluster.AWS.Account + ":instance-profile/*"
	toEC2 := Condition{"StringLike": {"iam:PassedToService": "ec2.amazonaws.com*"}}
	return []Statement{
		allow("Describe", of("ec2", `DescribeCapacityReservations DescribeImages DescribeInstances DescribeInstanceStatus DescribeInstanceTypeOfferings
			DescribeInstanceTypes DescribeLaunchTemplates DescribePlacementGroups DescribeSecurityGroups DescribeSpotPriceHistory DescribeSubnets`)+
			" pricing:GetProducts iam:ListInstanceProfiles arc-zonal-shift:GetManagedResource", nil, "*"),
		allow("FindImages", "ssm:GetParameter", nil, "arn:"+cluster.Partition()+":ssm:"+cluster.Region+"::parameter/aws/service/*"),
		allow("FindCluster", "eks:DescribeCluster", nil, arn(cluster, "eks", "cluster/"+cluster.EKSName)),
		allow("LaunchFrom", of("ec2", "RunInstances CreateFleet"), nil, ec2("image snapshot security-group subnet capacity-reservation placement-group")...),
		allow("Launch", of("ec2", "RunInstances CreateFleet CreateLaunchTemplate"), tagged("Request", names.PoolLabel), launched...),
		allow("TagAtLaunch", "ec2:CreateTags", asItIsMade, launched...),
		allow("UseOwnTemplates", of("ec2", "RunInstances CreateFleet DeleteLaunchTemplate"), tagged("Resource", names.PoolLabel), ec2("launch-template")...),
		allow("ChangeOwnInstances", of("ec2", "CreateTags TerminateInstances"), tagged("Resource", names.PoolLabel), ec2("instance")...),
		allow("ReadProfiles", "iam:GetInstanceProfile", nil, profiles),
		allow("MakeProfiles", "iam:CreateInstanceProfile", tagged("Request", classTag), profiles),
		allow("ChangeOwnProfiles", of("iam", "TagInstanceProfile AddRoleToInstanceProfile RemoveRoleFromInstanceProfile DeleteInstanceProfile"), tagged("Resource", classTag), profiles),
		// An account that has never used spot lacks this role.
		allow("FirstSpotInstance", "iam:CreateServiceLinkedRole", Condition{"StringEquals": {"iam:AWSServiceName": "spot.amazonaws.com"}}, "*"),
		allow("ReadNotices", of("sqs", "GetQueueUrl ReceiveMessage DeleteMessage"), nil, cluster.QueueARN(cluster.Karpenter.QueueURL)),
		allow("GiveNodesTheirRole", "iam:PassRole", toEC2, cluster.RoleARN(cluster.Karpenter.NodeRole)),
	}
}
