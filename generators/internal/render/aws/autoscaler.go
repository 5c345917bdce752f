package aws

import "github.com/bowsprit-ci/bowsprit/generators/internal/fleet"

// AutoscalerRights let it resize only the groups that are tagged for its cluster.
func AutoscalerRights(cluster *fleet.Cluster) []Statement {
	return []Statement{
		allow("Describe", of("autoscaling", "DescribeAutoScalingGroups DescribeAutoScalingInstances DescribeLaunchConfigurations DescribeScalingActivities")+
			of("ec2", "DescribeImages DescribeInstanceTypes DescribeLaunchTemplateVersions GetInstanceTypesFromInstanceRequirements")+
			of("eks", "DescribeNodegroup"), nil, "*"),
		allow("ScaleOwnGroups", of("autoscaling", "SetDesiredCapacity TerminateInstanceInAutoScalingGroup"), ownGroups(cluster), "*"),
	}
}
