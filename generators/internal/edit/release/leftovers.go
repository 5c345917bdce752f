package release

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// In these a trunk's name is another repo's, or only a word.
var notOfTheTrunk = []string{"extra_refs", "repo", "containerName", "description"}

var goFile = regexp.MustCompile(`main(_test)?\.go`)

// Leftovers warns of each value in a fork or its presets that still names the trunk. It takes the fleet as the cut leaves it.
func (c Cut) Leftovers(after *fleet.Fleet) (warnings diag.List) {
	forks := sets.New[place]()
	for _, fork := range c.Copies {
		forks.Insert(place{fork.Of.Scope.Dir, fork.Of.Kind, fork.Key})
	}
	var trunks []string
	for _, trunk := range c.trunks {
		trunks = append(trunks, regexp.QuoteMeta(trunk))
	}
	mention := regexp.MustCompile(`(?:^|[\W_])(` + strings.Join(trunks, "|") + `)(?:[\W_]|$)`)
	var look func(n *tree.Node, at tree.Path, report diag.Reporter)
	look = func(n *tree.Node, at tree.Path, report diag.Reporter) {
		for word := range strings.FieldsSeq(n.Text) {
			if match := mention.FindStringSubmatch(word); match != nil && !goFile.MatchString(word) {
				report.Warnf(n.Pos, at.String(), "%q still names %s; change it if it should follow the release", word, match[1])
			}
		}
		for i, child := range n.Children {
			if n.Kind == tree.List {
				look(child, append(at, tree.Index(i)), report)
			} else if !slices.Contains(notOfTheTrunk, child.Key) {
				look(child, append(at, tree.Key(child.Key)), report)
			}
		}
	}
	warnings = slices.Clone(c.behind)
	for _, j := range after.Jobs {
		if j.YAML != nil || !forks.Has(place{j.Scope.Dir, j.Kind, j.Own.Key}) {
			continue
		}
		stated, report := j.Stated(), warnings.About(diag.Job(j.Name))
		name := tree.NewString("name", j.Name)
		name.Pos = j.Pos
		look(name, tree.Path{tree.Key("name")}, report)
		look(stated.Without("name"), nil, report)
		labels := map[string]string{}
		for _, label := range stated.Get("labels").Each() {
			labels[label.Key] = label.Text
		}
		for _, preset := range after.PresetsFor(labels) {
			for _, variable := range preset.ProwForm.Get("env").Each() {
				if value := variable.Get("value"); value != nil {
					look(value, tree.Path{tree.Key("env"), tree.Key(variable.Get("name").Value())}, report)
				}
			}
		}
	}
	return warnings
}

// noteTrunkRefs warns of a fork that an earlier cut made without one of the repos.
func (c *cutter) noteTrunkRefs(fork *branchJob) {
	for _, ref := range fork.refs() {
		if base := ref.Get("base_ref"); c.owns(repoOf(ref)) && c.isTrunk(base.Value()) && fork.isInFileOf(c.Branch) {
			c.plan.behind.About(diag.Job(fork.Name)).Warnf(base.Pos, "extra_refs", "this fork was there already, and clones %s at %s; change it if it should follow the release", repoOf(ref), base.Text)
		}
	}
}
