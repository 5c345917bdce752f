package job

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"github.com/robfig/cron/v3"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/schema"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

// Checks are those that the schemas of jobs name with @check.
var Checks = schema.Checks{
	"branchName":      schema.Text(checkBranchName),
	"conditionReason": schema.Text(checkConditionReason),
	"cron":            schema.Text(checkCron),
	"notBlank":        schema.Text(checkNotBlank),
	"quantity":        schema.Instead(shape.Quantity),
	"repoName":        schema.Text(checkRepoName),
	"size":            schema.Rule(checkSize),
}

func checkNotBlank(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("this is empty; write a sentence for whoever reads it next")
	}
	return nil
}

// A list of reasons replaces the defaults, so a slip in one would turn its cause off.
func checkConditionReason(text string) error {
	for _, known := range revivalpolicy.Defaults.TerminationConditionReasons {
		if text != known && levenshtein.ComputeDistance(strings.ToLower(text), strings.ToLower(known)) <= 3 {
			return fmt.Errorf("no pod has the reason %q; did you mean %q?", text, known)
		}
	}
	if text == "" || strings.ContainsFunc(text, unicode.IsSpace) {
		return fmt.Errorf(`%q is not the reason of a pod condition, such as "DeletionByPodGC"`, text)
	}
	return nil
}

var cronParser = cron.NewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor)

// ParseCron reads a periodic's schedule.
func ParseCron(spec string) (cron.Schedule, error) {
	// The parser panics on a time zone that no schedule follows.
	if strings.Contains(spec, "TZ=") && !strings.Contains(spec, " ") {
		spec += " "
	}
	return cronParser.Parse(spec)
}

func checkCron(spec string) error {
	if _, err := ParseCron(spec); err != nil {
		return fmt.Errorf(`%q is not a schedule: %w; write "minute hour day month weekday", such as "0 4 * * *"`, spec, err)
	}
	return nil
}

// CheckState refuses a name that is not a ProwJob's state.
func CheckState(name string) error {
	states := []string{string(prowapi.SchedulingState)}
	for _, state := range prowapi.GetAllProwJobStates() {
		states = append(states, string(state))
	}
	if slices.Contains(states, name) {
		return nil
	}
	return fmt.Errorf("no job has the state %q; %s", name, diag.Suggest(name, states, ""))
}

// CheckResourceName refuses a name that Kubernetes would refuse in a container's resources.
func CheckResourceName(name string) error {
	size := schema.Definition("#Size")
	if size.Field(name) != nil || size.Pattern.MatchString(name) {
		return nil
	}
	return fmt.Errorf("%q is not a resource; %s", name, diag.Suggest(name, size.FieldNames(), ""))
}

func checkSize(size *tree.Node) error {
	for _, amount := range size.Children {
		if err := CheckResourceName(amount.Key); err != nil {
			return err
		}
		if strings.HasPrefix(amount.Text, "-") {
			return fmt.Errorf("%s is negative", amount.Key)
		}
	}
	return nil
}

func checkRepoName(name string) error {
	if !strings.Contains(name, "/") {
		return fmt.Errorf(`%q is not a repo; write it as "org/repo"`, name)
	}
	return nil
}
