package iam

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

type statement struct {
	Effect           string
	Action, Resource patterns
	Condition        map[string]map[string]string
}

// patterns are a string or a list, in which * stands for anything.
type patterns []string

func (p *patterns) UnmarshalJSON(data []byte) error {
	*p = make(patterns, 1)
	if json.Unmarshal(data, &(*p)[0]) == nil {
		return nil
	}
	return json.Unmarshal(data, (*[]string)(p))
}

func (p patterns) match(text string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(text)
	})
}

func allows(statements []statement, request Request, facts map[string]string) (allowed bool) {
	for _, s := range statements {
		if !s.Action.match(request.Action) || !s.Resource.match(request.Resource) || !s.holds(facts) {
			continue
		} else if s.Effect == "Deny" {
			return false
		}
		allowed = true
	}
	return allowed
}

// holds knows only the operator that the policies of the lab's programs have. No other condition is met.
func (s statement) holds(facts map[string]string) bool {
	for operator, wanted := range s.Condition {
		for key, value := range wanted {
			if fact, known := facts[key]; operator != "StringEquals" || !known || fact != value {
				return false
			}
		}
	}
	return true
}
