package repos

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/merging"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/schema"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// checkBranchNames holds the settings in prow/ to what the schemas ask of a folder's.
func (c *checker) checkBranchNames() {
	plainName := schema.Definition("_#TideBranch").Pattern
	check := func(n *tree.Node, name, reader string) {
		if !plainName.MatchString(name) || strings.Contains(name, ".+") {
			c.add(branchLiteral, name, n.Pos, "", fmt.Sprintf("%q is not the name of a branch, and %s takes no patterns here. It matches no branch. Name each one.", name, reader))
		}
	}
	for _, query := range c.fleet.WrittenConfig.Get("tide", "queries").Each() {
		for _, branch := range slices.Concat(query.Get("includedBranches").Each(), query.Get("excludedBranches").Each()) {
			check(branch, branch.Text, byTide)
		}
	}
	for reader, top := range map[string][]string{byTide: repo.ContextsPath, byProtection: repo.ProtectionPath} {
		for _, org := range c.fleet.WrittenConfig.Get(top...).Get("orgs").Each() {
			for _, policy := range org.Get("repos").Each() {
				for _, branch := range policy.Get("branches").Each() {
					check(branch, branch.Key, reader)
				}
			}
		}
	}
}

// mergeFields are the fields of a presubmit that decide what it asks of a merge.
var mergeFields = []string{"branches", "skip_branches", "always_run", "run_if_changed", "skip_if_only_changed", "optional", "skip_report"}

// requirements returns a repo's presubmits with only those fields, which is much cheaper than having Prow load them.
func (c *checker) requirements(target string) ([]config.Presubmit, error) {
	var presubmits []config.Presubmit
	for _, written := range c.jobs[target] {
		if written.Kind != job.Presubmit {
			continue
		}
		fields := tree.NewMap("", tree.NewString("context", written.Context()))
		for _, key := range mergeFields {
			fields.Set(written.Fields.Get(key))
		}
		var presubmit config.Presubmit
		if err := job.Expand(written.Name, fields).Decode(&presubmit); err != nil {
			return nil, err
		}
		presubmits = append(presubmits, presubmit)
	}
	return presubmits, config.SetPresubmitRegexes(presubmits)
}

// sampleBranches stands in for a repo's branches, which only GitHub knows: each that is named, and one for each pattern.
func (c *checker) sampleBranches(target string, presubmits []config.Presubmit) []string {
	org, name, _ := strings.Cut(target, "/")
	expressions := slices.Clone(c.prow.BranchProtection.GetOrg(org).GetRepo(name).Include)
	for i := range presubmits {
		expressions = append(expressions, presubmits[i].Branches...)
	}
	slices.Sort(expressions)
	branches := merging.For(c.prow, target).NamedBranches()
	for _, expression := range slices.Compact(expressions) {
		if parsed, err := syntax.Parse(expression, syntax.Perl); err == nil {
			branches = append(branches, examplesOf(parsed)...)
		}
	}
	slices.Sort(branches)
	return append(slices.DeleteFunc(slices.Compact(branches), func(branch string) bool { return branch == "" }), "main", "master")
}

const mostExamples = 8

// examplesOf returns short texts that an expression matches, one for each of its first alternatives.
func examplesOf(re *syntax.Regexp) (examples []string) {
	switch re.Op {
	case syntax.OpLiteral:
		return []string{string(re.Rune)}
	case syntax.OpCharClass:
		if len(re.Rune) > 0 {
			return []string{string(re.Rune[len(re.Rune)-1])}
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return []string{"x"}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpStar:
		return examplesOf(re.Sub[0])
	case syntax.OpRepeat:
		return []string{strings.Repeat(examplesOf(re.Sub[0])[0], re.Min)}
	case syntax.OpAlternate:
		for _, alternative := range re.Sub {
			examples = append(examples, examplesOf(alternative)...)
		}
		return examples
	case syntax.OpConcat:
		examples = []string{""}
		for _, part := range re.Sub {
			var longer []string
			for _, end := range examplesOf(part) {
				for _, start := range examples {
					longer = append(longer, start+end)
				}
			}
			examples = longer[:min(len(longer), mostExamples)]
		}
		return examples
	}
	return []string{""}
}
