package release

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"text/template"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// replace applies a job's own replacements to its tags, commands, arguments and variables.
func (c *cutter) replace(fork *tree.Node, report diag.Reporter) {
	annotation := fork.Get("annotations", replacementsKey)
	fail := func(format string, args ...any) {
		report.Errorf(annotation.Pos, "annotations."+replacementsKey, format, args...)
	}
	var pairs []string
	for _, rule := range splitList(annotation.Value()) {
		old, next, err := c.parseReplacement(rule)
		if err != nil {
			fail("%v", err)
			return
		}
		pairs = append(pairs, old, next)
	}
	replacer := strings.NewReplacer(pairs...)
	var seen []string
	for _, n := range slices.Concat(fork.Get("tags").Each(), arguments(fork)) {
		seen = append(seen, n.Text)
		n.Text = replacer.Replace(n.Text)
	}
	for _, container := range job.Containers(fork) {
		for name, value := range variables(container) {
			setting := *name + "=" + *value
			seen = append(seen, setting)
			if replacer.Replace(setting) == setting {
				continue
			}
			var whole bool
			*name, *value, whole = strings.Cut(replacer.Replace(setting), "=")
			if !whole {
				fail("this turns the variable %s into %q, which is not NAME=VALUE", setting, *name)
			}
		}
	}
	// A stale rule would leave the fork testing the trunk.
	for pair := range slices.Chunk(pairs, 2) {
		if !slices.ContainsFunc(seen, func(text string) bool { return strings.Contains(text, pair[0]) }) {
			fail("%q is in none of the job's commands, arguments, variables or tags; correct or remove this replacement", pair[0])
		}
	}
}

func (c *cutter) parseReplacement(rule string) (old, next string, err error) {
	old, next, found := strings.Cut(rule, " -> ")
	if !found || old == "" || strings.Contains(next, " -> ") {
		return "", "", fmt.Errorf(`%q is not a replacement; write "old -> new, old -> new"`, rule)
	}
	if strings.Contains(next, ".GoVersion") && c.GoVersion == "" {
		return "", "", errors.New("this needs the release's version of Go; give it with --go-version")
	}
	var out strings.Builder
	parsed, err := template.New("").Option("missingkey=error").Parse(next)
	if err != nil || parsed.Execute(&out, map[string]string{"Version": c.Branch.version(), "GoVersion": c.GoVersion}) != nil {
		return "", "", fmt.Errorf("%q cannot be filled in; it may use {{.Version}} and {{.GoVersion}}", next)
	}
	return old, out.String(), nil
}

func arguments(fields *tree.Node) (all []*tree.Node) {
	for _, container := range job.Containers(fields) {
		all = slices.Concat(all, container.Get("command").Each(), container.Get("args").Each())
	}
	return all
}

// variables yields the names and values of those that have a plain value, for the caller to change.
func variables(container *tree.Node) iter.Seq2[*string, *string] {
	return func(yield func(name, value *string) bool) {
		for _, variable := range container.Get("env").Each() {
			name, value := &variable.Key, variable
			// An init container has them as Kubernetes does.
			if listed := variable.Get("name"); listed != nil {
				name = &listed.Text
			}
			if variable.Kind == tree.Map {
				value = variable.Get("value")
			}
			if value != nil && !yield(name, &value.Text) {
				return
			}
		}
	}
}
