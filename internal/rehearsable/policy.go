// Package rehearsable decides which of a change's jobs may run before it merges, and which are worth running.
// It takes every permission from the base.
package rehearsable

import (
	"fmt"

	"sigs.k8s.io/yaml"
)

// PolicyFile is under generated/.
const PolicyFile = "prow/rehearsal.yaml"

// Policy is what the base allows.
type Policy struct {
	// Limit is the most rehearsals that a pull request has running.
	Limit int `json:"limit"`
	// Required means that a pull request waits for its rehearsal.
	Required bool `json:"required,omitempty"`
	// Clusters are those that run jobs and are not trusted.
	Clusters []string `json:"clusters"`
	// Owners has the @logins and @org/teams of CODEOWNERS, by folder from the workspace's top.
	Owners map[string][]string `json:"owners,omitempty"`
}

// ParsePolicy allows unknown fields, since a new policy merges before the program that knows them is deployed.
func ParsePolicy(data []byte) (*Policy, error) {
	var policy Policy
	if err := yaml.Unmarshal(data, &policy); err != nil {
		return nil, fmt.Errorf("%s: %w", PolicyFile, err)
	}
	return &policy, nil
}
