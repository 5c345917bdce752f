// Package repo defines what a folder under jobs/ says about its repos besides their jobs,
// and writes that into Prow's config.yaml and plugins.yaml.
package repo

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	_ "sigs.k8s.io/prow/pkg/hook/plugin-imports" // registers the plugins that hook has
	"sigs.k8s.io/prow/pkg/plugins"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/schema"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// The sections of a level's settings.
const (
	Plugins    = "plugins"
	Tide       = "tide"
	Protection = "branch_protection"
	External   = "external"
)

// What Tide can ask of a label or context.
const (
	Required  = "required"
	Forbidden = "forbidden"
	Optional  = "optional"
)

// Checks are those that the schemas of these sections name with @check.
var Checks = schema.Checks{
	"noNulls":       schema.Rule(refuseNulls),
	"plugins":       knownPlugins,
	"protection":    schema.Rule(checkProtection),
	"searchable":    schema.Text(CheckSearchable),
	"searchableKey": schema.Rule(func(n *tree.Node) error { return CheckSearchable(n.Key) }),
	"someBranch":    schema.Rule(checkSomeBranch),
}

// AboveRepo returns the shape of a level's settings without what only a repo can have.
func AboveRepo(level *shape.Shape) *shape.Shape {
	return level.With(shape.Fields{Protection: level.Fields[Protection].Refusing(map[string]string{
		"branches": "Prow has policies for single branches only in a repo; move this to the repo's folder, or choose branches with include",
	})})
}

// knownPlugins narrows a struct of any plugins to those that the linked Prow has, each with its options.
func knownPlugins(anyPlugins *shape.Shape) *shape.Shape {
	plain := shape.Any.Where(func(n *tree.Node) error {
		switch n.Kind {
		case tree.Bool:
			return nil
		case tree.Map:
			return errors.New("this plugin takes no options here; write true, and put its options under plugins: in prow/")
		}
		return fmt.Errorf("want true or false, not %s", shape.Describe(n))
	})
	fields := shape.Fields{}
	for name := range plugins.HelpProviders() {
		fields[name] = plain
	}
	for _, home := range optionHomes {
		fields[home.plugin] = shape.Either(anyPlugins.Elem.Want, shape.Bool,
			home.shape.Refusing(map[string]string{"repos": "the folder names the repo; remove this field"}))
	}
	return shape.Struct(fields).Wanting(anyPlugins.Want)
}

// CheckSearchable refuses what would end the quotes that Tide puts around text in a search.
func CheckSearchable(text string) error {
	if strings.TrimSpace(text) == "" || strings.ContainsFunc(text, func(r rune) bool { return r == '"' || unicode.IsControl(r) }) {
		return fmt.Errorf("%q cannot go into Tide's search: it must not be blank, nor hold a quote or a control character", text)
	}
	return nil
}

func checkSomeBranch(branches *tree.Node) error {
	if len(branches.Children) == 0 {
		return errors.New("an empty list would mean every branch to Tide; name a branch, or write null")
	}
	return nil
}

func checkProtection(policy *tree.Node) error {
	branchName := schema.Definition("_#TideBranch").Pattern
	for _, branch := range policy.Get("branches").Keys() {
		if !branchName.MatchString(branch) {
			return fmt.Errorf("%q is not the name of a branch, and Prow takes no pattern under branches; name each, or choose branches with include", branch)
		}
	}
	return refuseNulls(policy)
}

// refuseNulls is for what Prow itself passes from an org to its repos.
func refuseNulls(n *tree.Node) (err error) {
	n.Walk(func(field *tree.Node) {
		if field.Kind == tree.Null && err == nil {
			err = fmt.Errorf("%q is null, but Prow has no way to drop what is inherited here; give it a value, or set it only for the repos that need it", field.Key)
		}
	})
	return err
}
