package aws

import "github.com/bowsprit-ci/bowsprit/generators/internal/fleet"

// SecretsRights let External Secrets read one folder of Secrets Manager.
func SecretsRights(model *fleet.Fleet, cluster *fleet.Cluster) []Statement {
	return []Statement{allow("ReadOwnSecrets", of("secretsmanager", "GetSecretValue DescribeSecret"), nil, arn(cluster, "secretsmanager", "secret:"+model.SecretsFolder(cluster)+"/*"))}
}

// DNSRights let external-dns change the records of Prow's host, and those in which it notes that it owns them.
func DNSRights(cluster *fleet.Cluster, ingress *fleet.Ingress) []Statement {
	zones := "arn:" + cluster.Partition() + ":route53:::hostedzone/*"
	ofHost := Condition{"ForAllValues:StringLike": {"route53:ChangeResourceRecordSetsNormalizedRecordNames": "*" + ingress.Host}}
	return []Statement{
		allow("FindZone", "route53:ListHostedZones", nil, "*"),
		allow("ReadRecords", of("route53", "ListResourceRecordSets ListTagsForResources"), nil, zones),
		allow("ChangeHost", "route53:ChangeResourceRecordSets", ofHost, zones),
	}
}

// LoadBalancerRights are what AWS's load balancer controller needs for an Ingress, without WAF, Shield or Cognito.
func LoadBalancerRights(cluster *fleet.Cluster) []Statement {
	const elb, tag = "elasticloadbalancing", "Tag/elbv2.k8s.aws/cluster"
	being := Condition{"StringEquals": {"aws:Request" + tag: cluster.EKSName}}
	own := Condition{"StringEquals": {"aws:Resource" + tag: cluster.EKSName}}
	tagging := func(service string) Condition {
		return Condition{"StringEquals": being["StringEquals"], "Null": {service + ":CreateAction": "false"}}
	}
	inRegion := Condition{"StringEquals": {"aws:RequestedRegion": cluster.Region}}
	return []Statement{
		allow("Describe", of("ec2", `DescribeAccountAttributes DescribeAddresses DescribeAvailabilityZones DescribeInstances DescribeInternetGateways
			DescribeNetworkInterfaces DescribeRouteTables DescribeSecurityGroups DescribeSubnets DescribeTags DescribeVpcPeeringConnections DescribeVpcs
			GetSecurityGroupsForVpc ValidateSecurityGroupQuotasForInterface`)+of(elb, "Describe*")+of("acm", "ListCertificates DescribeCertificate"), nil, "*"),
		allow("FirstLoadBalancer", "iam:CreateServiceLinkedRole", Condition{"StringEquals": {"iam:AWSServiceName": elb + ".amazonaws.com"}}, "*"),
		// It opens the nodes' security group, which is not its own, to the load balancer's.
		allow("Connect", of("ec2", "CreateSecurityGroup AuthorizeSecurityGroupIngress RevokeSecurityGroupIngress"), inRegion, "*"),
		allow("Make", of(elb, "CreateLoadBalancer CreateTargetGroup"), being, "*"),
		allow("TagNewGroups", "ec2:CreateTags", tagging("ec2"), "*"),
		allow("TagNew", elb+":AddTags", tagging(elb), "*"),
		allow("ChangeOwn", of("ec2", "CreateTags DeleteTags DeleteSecurityGroup")+of(elb, `AddTags RemoveTags DeleteLoadBalancer DeleteTargetGroup
			ModifyCapacityReservation ModifyIpPools ModifyListenerAttributes ModifyLoadBalancerAttributes ModifyTargetGroup ModifyTargetGroupAttributes
			SetIpAddressType SetSecurityGroups SetSubnets`), own, "*"),
		allow("Route", of(elb, `CreateListener ModifyListener DeleteListener AddListenerCertificates RemoveListenerCertificates
			CreateRule ModifyRule DeleteRule SetRulePriorities RegisterTargets DeregisterTargets`), inRegion, "*"),
		allow("TagRoutes", of(elb, "AddTags RemoveTags"), nil, arn(cluster, elb, "listener/*"), arn(cluster, elb, "listener-rule/*")),
	}
}
