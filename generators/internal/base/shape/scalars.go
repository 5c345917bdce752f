package shape

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Parsing a quantity such as 1e999999999 takes minutes.
var hugeExponent = regexp.MustCompile(`[eE][-+]?\d{3}`)

// Quantity is an amount of a Kubernetes resource.
var Quantity = Either(`a quantity such as 2, "500m" or "4Gi"`, String, Number).Where(func(n *tree.Node) error {
	if !hugeExponent.MatchString(n.Text) {
		if _, err := resource.ParseQuantity(strings.TrimSpace(n.Text)); err == nil {
			return nil
		}
	}
	return fmt.Errorf(`%s is not a quantity; write it like 2, "500m" or "4Gi"`, Describe(n))
})

// Duration is a length of time as Go writes it.
var Duration = Text(func(s string) error {
	if _, err := time.ParseDuration(s); err != nil {
		return fmt.Errorf(`%q is not a duration; write it like "90s", "45m" or "24h" (there is no unit for days)`, s)
	}
	return nil
}).Wanting(`a duration such as "45m"`)

// DurationFrom is a Duration of at least some length.
func DurationFrom(least time.Duration) *Shape {
	return Duration.And(func(n *tree.Node) error {
		if length, _ := time.ParseDuration(n.Text); length < least {
			return fmt.Errorf("%q is too short; it must be at least %s", n.Text, least)
		}
		return nil
	})
}

// Regexp is a regular expression in Go's syntax.
var Regexp = Text(func(s string) error {
	var bad *syntax.Error
	if _, err := syntax.Parse(s, syntax.Perl); errors.As(err, &bad) {
		return fmt.Errorf("%q is not a regular expression: %s; Prow uses Go's syntax (RE2), not globs", s, bad.Code)
	}
	return nil
})

// Enum is one of a few strings.
func Enum(choices ...string) *Shape {
	return Text(func(s string) error {
		if slices.Contains(choices, s) {
			return nil
		}
		return fmt.Errorf("%q is not allowed; %s", s, diag.Suggest(s, choices, "see the schema"))
	})
}

// Matching is a string that matches a pattern; want describes it, with an example.
func Matching(pattern *regexp.Regexp, want string) *Shape {
	return Text(func(s string) error {
		if pattern.MatchString(s) {
			return nil
		}
		return fmt.Errorf("%q is not %s", s, want)
	}).Wanting(want)
}

// Between is a whole number from least to most.
func Between(least, most int) *Shape {
	want := fmt.Sprintf("a whole number from %d to %d", least, most)
	return Number.Wanting(want).Where(func(n *tree.Node) error {
		if i, err := strconv.Atoi(n.Text); err != nil || i < least || i > most {
			return fmt.Errorf("%s is not %s", n.Text, want)
		}
		return nil
	})
}
