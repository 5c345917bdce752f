package fleet

import (
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Rules are the settings in schemas/rules.cue. They stay trees, since findings point into them.
type Rules struct {
	Severity, TrustedFolders, MaxSize, Dashboards, Baseline *tree.Node
	Custom                                                  []CustomRule
}

// CustomRule is one of the fleet's own rules.
type CustomRule struct {
	Name, Reason, Fix string
	Pos               diag.Pos
	Condition         *load.Condition
}

func (b *builder) addRules(written *tree.Node, conditions map[string]*load.Condition) {
	if written == nil {
		return
	}
	n := withoutNulls(written)
	b.fleet.Rules = Rules{Severity: n.Get("severity"), TrustedFolders: n.Get("trustedFolders"), MaxSize: n.Get("maxSize"), Dashboards: n.Get("dashboards"), Baseline: n.Get("baseline")}
	for _, rule := range n.Get("custom").Each() {
		if conditions[rule.Key] == nil && !rule.Broken() {
			b.findings.About(diag.Subject{}).Errorf(rule.Pos, "rules.custom."+rule.Key, "it has no condition; add `#job: _`, and `#holds:` with an expression about #job")
		}
		b.fleet.Rules.Custom = append(b.fleet.Rules.Custom, CustomRule{rule.Key, rule.Get("reason").Value(), rule.Get("fix").Value(), rule.Pos, conditions[rule.Key]})
	}
}
