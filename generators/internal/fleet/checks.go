package fleet

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/schema"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// checks are all that the schemas name with @check.
var checks = job.Checks.With(repo.Checks).With(schema.Checks{
	"awsTags":         schema.Rule(checkAWSTags),
	"capacities":      schema.Rule(checkCapacities),
	"gitURL":          schema.Text(checkRepoURL),
	"jobsFolder":      schema.Text(checkJobsFolder),
	"labelKey":        schema.Text(checkLabelKey),
	"labelKeys":       schema.Rule(checkLabelKeys),
	"labelValue":      schema.Text(checkLabelValue),
	"networkRange":    schema.Text(checkNetworkRange),
	"nodeGroup":       schema.Rule(checkNodeGroup),
	"nodePool":        schema.Rule(checkNodePool),
	"notNegative":     schema.Rule(checkNotNegative),
	"period":          schema.Text(checkPeriod),
	"poolLabels":      schema.Rule(checkPoolLabels),
	"poolTaints":      schema.Rule(checkPoolTaints),
	"positive":        schema.Rule(checkPositive),
	"protectedLabels": schema.Rule(checkProtectedLabels),
	"relativePath":    schema.Text(checkRelativePath),
	"selection":       schema.Rule(checkSelection),
	"selectorTags":    schema.Rule(checkSelectorTags),
	"someCondition":   schema.Rule(checkSomeCondition),
	"someOwner":       schema.Rule(checkSomeOwner),
	"volumeSize":      schema.Rule(checkVolumeSize),
	"windowCron":      schema.Text(checkWindowCron),
	// checkNodeGroup judges min and max together.
	"boundedByGroup": schema.Instead(shape.Of[int32]()),
})

func checkJobsFolder(text string) error {
	if !fs.ValidPath(text) || paths.Level(text) < 0 || strings.ContainsAny(text, "*?") {
		return fmt.Errorf(`%q is not a folder such as "jobs/example/infra" or "jobs/example"`, text)
	}
	return nil
}

func checkProtectedLabels(labels *tree.Node) error {
	if len(withoutNulls(labels).Children) == 0 {
		return errors.New("this has no label, and would protect every node; for that, write drain: enabled: false")
	}
	return checkLabelKeys(labels)
}

func checkSomeCondition(rule *tree.Node) error {
	isCondition := func(field *tree.Node) bool { return field.Text != "" || len(field.Children) > 0 }
	if !slices.ContainsFunc(rule.Children, isCondition) {
		return errors.New("this rule has no condition, and would opt out every job; for that, write revival: enabled: false")
	}
	return nil
}

func checkSomeOwner(owners *tree.Node) error {
	if len(owners.Children) == 0 {
		return errors.New("name an owner, or remove this to leave the folder to the owners above")
	}
	return nil
}

func checkWindowCron(text string) error {
	_, err := drainplan.ParseCron(text)
	return err
}

func checkPositive(n *tree.Node) error {
	if q, _ := resource.ParseQuantity(strings.TrimSpace(n.Text)); q.Sign() <= 0 {
		return errors.New("it must be more than zero")
	}
	return nil
}

func checkNotNegative(n *tree.Node) error {
	if q, _ := resource.ParseQuantity(strings.TrimSpace(n.Text)); q.Sign() < 0 {
		return errors.New("it cannot be less than zero")
	}
	return nil
}

func checkLabelKeys(labels *tree.Node) error {
	for _, key := range labels.Keys() {
		if err := checkLabelKey(key); err != nil {
			return err
		}
	}
	return nil
}

func checkLabelKey(key string) error {
	if len(validation.IsQualifiedName(key)) > 0 {
		return fmt.Errorf(`%q is not a key that Kubernetes allows; write it like "pool" or "example.com/pool"`, key)
	}
	return nil
}

func checkLabelValue(value string) error {
	if len(validation.IsValidLabelValue(value)) > 0 {
		return fmt.Errorf("%q is not a value that Kubernetes allows; use at most 63 letters, digits, dots, hyphens and underscores", value)
	}
	return nil
}

func checkRepoURL(text string) error {
	parsed, err := url.Parse(text)
	namesHost := strings.Contains(text, "://") || strings.Contains(text, "@")
	switch {
	case strings.ContainsAny(text, "*?[]!{} \t\r\n"), !namesHost:
		return fmt.Errorf(`%q is not a git URL such as "https://github.com/org/fleet.git"`, text)
	case err == nil && parsed.User != nil && strings.HasPrefix(parsed.Scheme, "http"):
		return errors.New("credentials in the URL would be rendered into git; register the repository with Argo CD instead")
	}
	return nil
}

func checkRelativePath(text string) error {
	if !fs.ValidPath(text) {
		return fmt.Errorf(`%q is not a path inside the repository, such as "ci/fleet"`, text)
	}
	return nil
}
