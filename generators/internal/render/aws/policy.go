package aws

import (
	"cmp"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

type policyStatement struct {
	Sid       string
	Effect    string
	Action    []string
	Resource  string
	Condition map[string]map[string]string `json:",omitempty"`
}

func policyFile(name string, statements ...policyStatement) encode.File {
	for i := range statements {
		statements[i].Sid = output.PolicyMark + statements[i].Sid
		statements[i].Effect = cmp.Or(statements[i].Effect, "Allow")
	}
	return encode.JSON(name, struct {
		Version   string
		Statement []policyStatement
	}{"2012-10-17", statements})
}

func ownGroups(cluster *fleet.Cluster) map[string]map[string]string {
	return map[string]map[string]string{"StringEquals": {
		"aws:RequestedRegion":                                  cluster.Region,
		"aws:ResourceTag/" + names.AutoscalerEnabledTag:        "true",
		"aws:ResourceTag/" + names.ClusterTag(cluster.EKSName): names.OwnedTagValue,
	}}
}

func partition(cluster *fleet.Cluster) string {
	switch {
	case strings.HasPrefix(cluster.Region, "cn-"):
		return "aws-cn"
	case strings.HasPrefix(cluster.Region, "us-gov-"):
		return "aws-us-gov"
	}
	return "aws"
}
