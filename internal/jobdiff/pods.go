package jobdiff

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/base/treediff"
)

// judgePod finds the secrets, privileges and memory limits that are new to a job. For a new job,
// oldFields are what Prow gives any.
func (p *Pair) judgePod(oldFields, newFields *tree.Node) error {
	before, after := containersOf(p.Before), containersOf(p.After)
	powersOf := map[*container]powers{}
	for _, c := range slices.Concat(before, after) {
		var err error
		if powersOf[c], err = c.powers(); err != nil {
			return err
		}
	}
	earlier, newcomer := predecessors(before, after), sharedRestraints(before, powersOf)
	if p.Before == nil {
		newcomer.withholdIf(keptFromRoot(oldFields), rightToRoot)
	}
	ofJob := gained(oldFields, newFields)
	for _, g := range ofJob {
		p.Gains = append(p.Gains, "gains "+string(g))
	}
	p.Gains = append(p.Gains, ofContainers(after, func(c *container) (messages []string) {
		had := newcomer
		if earlier[c] != nil {
			had = powersOf[earlier[c]]
		} else if !c.own {
			return nil
		}
		gains := powersOf[c].since(had)
		for _, g := range gains {
			if !g.goesWithout(slices.Concat(ofJob, gains)) && !g.isAmong(ofJob) {
				messages = append(messages, "gains "+string(g))
			}
		}
		return messages
	})...)
	p.Limits = ofContainers(after, func(c *container) []string { return tighterMemory(earlier[c], c) })
	return nil
}

// mayAffectPowers spares the making of two pods for each of the many jobs that get a new image or value of a variable.
func mayAffectPowers(c treediff.Change) bool {
	isNewText := c.Before.Is(tree.String) && c.After.Is(tree.String)
	return !isNewText || !slices.Contains([]string{"image", "value"}, c.After.Key)
}

// goesWithout reports whether a gain goes without saying, beside the others.
func (g grant) goesWithout(others []grant) bool {
	if path, isWrite := strings.CutPrefix(string(g), writeAccess); isWrite {
		return grant(path).isAmong(others)
	}
	return g == accountToken && slices.ContainsFunc(others, func(other grant) bool {
		return strings.HasPrefix(string(other), serviceAccount) || strings.Contains(string(other), "automountServiceAccountToken")
	})
}

// sharedRestraints are what a new container is held to: all that every one of the job's was kept from.
func sharedRestraints(before []*container, powersOf map[*container]powers) (shared powers) {
	if len(before) == 0 {
		return shared
	}
	for _, g := range powersOf[before[0]].withheld {
		isFree := func(c *container) bool { return c.own && !slices.Contains(powersOf[c].withheld, g) }
		shared.withholdIf(!slices.ContainsFunc(before, isFree), g)
	}
	return shared
}

func tighterMemory(before, after *container) []string {
	if before == nil {
		return nil
	}
	switch was, is := before.memoryLimit(), after.memoryLimit(); {
	case is.IsZero():
	case was.IsZero():
		return []string{fmt.Sprintf("goes from no memory limit to one of %s", is)}
	case is.Cmp(*was) < 0:
		return []string{fmt.Sprintf("goes from a memory limit of %s to one of %s", was, is)}
	}
	return nil
}

// memoryLimit is the most that the container can use before it is killed, or zero.
func (c *container) memoryLimit() *resource.Quantity {
	limit := c.Resources.Limits.Memory()
	if c.pod.Resources != nil && limit.IsZero() {
		return c.pod.Resources.Limits.Memory() // where both are set, the pod's may not be the lower
	}
	return limit
}
