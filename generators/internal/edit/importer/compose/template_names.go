package compose

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

const mostWordsInName = 3

// fillers would leave a name hanging.
var fillers = []string{"on", "to", "with", "in", "for", "and", "of"}

// census counts the jobs that have each word in their name.
type census struct {
	jobs  int
	words map[string]int
}

func censusOf(units []*unit) census {
	c := census{len(units), map[string]int{}}
	for _, u := range units {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words(job.NameOf(u.key))))) {
			c.words[word]++
		}
	}
	return c
}

// declare names a template after what sets its heirs' names apart from all the others, or else after what it holds.
func (t *template) declare(names *Names, dir string, all census) *tree.Node {
	own := censusOf(t.heirs)
	telling := slices.DeleteFunc(words(job.NameOf(t.heirs[0].key)), func(word string) bool {
		return own.words[word] < own.jobs || 5*all.words[word] > 4*all.jobs
	})
	family := phrase(telling)
	var choices []string
	if family != "" {
		choices = append(choices, family)
	} else if 3*own.jobs >= 2*all.jobs {
		choices = append(choices, "common")
	}
	for _, topic := range t.topics() {
		choices = append(choices, phrase(words(family), words(topic)))
	}
	choices = slices.DeleteFunc(choices, func(name string) bool { return name == "" })
	t.name = names.claimFirst(dir, Templates, "-", append(choices, phrase(words(family), []string{"shared"})))
	return tree.NewMap(Templates, job.InReadingOrder(t.fields).As(t.name))
}

// phrase joins the last few words of each part, and has no word twice.
func phrase(parts ...[]string) string {
	var all []string
	for _, part := range parts {
		for _, word := range part[max(0, len(part)-mostWordsInName):] {
			if !slices.Contains(all, word) && !slices.Contains(fillers, word) && len(word) > 1 {
				all = append(all, word)
			}
		}
	}
	return strings.Join(all, "-")
}

var fieldTopics = map[string]string{
	"run_if_changed": "when-changed", "skip_if_only_changed": "when-changed", "decoration_config": "timeouts", "securityContext": "security", "spec": "pod",
}

// topics are what a person might call the template, the most telling first.
func (t *template) topics() (topics []string) {
	fields := job.Inherit(nil, t.fields, t.heirs[0].kind)
	if fields.Get("securityContext", "privileged").True() && fields.Get("labels") == nil {
		topics = append(topics, "privileged")
	}
	for _, label := range fields.Get("labels").Keys() {
		topics = append(topics, strings.TrimSuffix(strings.TrimPrefix(path.Base(label), "preset-"), "-enabled"))
	}
	topics = append(topics, fields.Get("volumes").Keys()...)
	topics = append(topics, fields.Get("spec", "serviceAccountName").Value())
	for _, clone := range fields.Get("extra_refs").Each() {
		topics = append(topics, "clones-"+clone.Get("repo").Value())
	}
	for _, key := range []string{"args", "command"} {
		if line := fields.Get(key).Each(); len(line) > 0 && len(words(line[0].Text)) <= mostWordsInName {
			topics = append(topics, strings.TrimSuffix(line[0].Text, path.Ext(line[0].Text)))
		}
	}
	biggestFirst := slices.SortedStableFunc(slices.Values(fields.Each()), func(a, b *tree.Node) int { return length(b) - length(a) })
	for _, field := range biggestFirst {
		topics = append(topics, cmp.Or(fieldTopics[field.Key], field.Key))
	}
	return slices.DeleteFunc(topics, func(topic string) bool { return topic == "" })
}
