package aws

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Policy is an IAM policy.
type Policy struct {
	Version   string
	Statement []Statement
}

// Statement allows its actions, unless its Effect says otherwise.
type Statement struct {
	Sid       string
	Effect    string
	Action    []string
	Resource  Resources
	Condition Condition `json:",omitempty"`
}

// Condition has values by operator, and then by key.
type Condition map[string]map[string]string

// Resources are ARNs. IAM lets one stand without a list.
type Resources []string

// MarshalJSON leaves out the list for one.
func (r Resources) MarshalJSON() ([]byte, error) {
	if len(r) == 1 {
		return json.Marshal(r[0])
	}
	return json.Marshal([]string(r))
}

// UnmarshalJSON takes either form.
func (r *Resources) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(r))
}

// NewPolicy returns nil without statements.
func NewPolicy(statements ...Statement) *Policy {
	if len(statements) == 0 {
		return nil
	}
	policy := &Policy{Version: "2012-10-17"}
	for _, statement := range statements {
		statement.Sid, statement.Effect = output.PolicyMark+statement.Sid, cmp.Or(statement.Effect, "Allow")
		policy.Statement = append(policy.Statement, statement)
	}
	return policy
}

// allow takes its actions as words.
func allow(sid, actions string, condition Condition, resources ...string) Statement {
	return Statement{Sid: sid, Action: strings.Fields(actions), Resource: resources, Condition: condition}
}

// of puts a service's name before each word.
func of(service, actions string) string {
	return " " + service + ":" + strings.Join(strings.Fields(actions), " "+service+":")
}

func policyFile(name string, statements []Statement) encode.File {
	return encode.JSON(name, NewPolicy(statements...))
}

func ownGroups(cluster *fleet.Cluster) Condition {
	return Condition{"StringEquals": {
		"aws:RequestedRegion":                                  cluster.Region,
		"aws:ResourceTag/" + names.AutoscalerEnabledTag:        "true",
		"aws:ResourceTag/" + names.ClusterTag(cluster.EKSName): names.OwnedTagValue,
	}}
}

// arn is for something in the cluster's region and the module's account.
func arn(cluster *fleet.Cluster, service, resource string) string {
	return strings.Join([]string{"arn", cluster.Partition(), service, cluster.Region, cluster.AWS.Account, resource}, ":")
}
