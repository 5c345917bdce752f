package compose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// A value gets a name only if it is about a line long, and the name saves a few lines in all. In bytes.
const (
	shortestNamed   = 80
	leastSavedByOne = 130
	costOfName      = 20
)

// use is a place where a long value is written.
type use struct {
	value *tree.Node
	// field is the value's key, or its list's. Owner is the key of its job or template.
	field, owner string
	file         *outputFile
}

// nameRepeats moves each long value that several jobs spell out to a hidden field. A template cannot
// hold such a value where it is one item of lists that differ.
func (g *group) nameRepeats(out *output, files []*outputFile) {
	var uses ordered[string, use]
	for _, file := range files {
		file.root = file.root.Clone()
		eachOwner(file.root, func(owner *tree.Node) {
			findLongValues(owner, owner.Key, func(value *tree.Node, field string) {
				if t, ok := newTrait(nil, value.As(""), ""); ok {
					uses.add(t.id, use{value, field, owner.Key, file})
				}
			})
		})
	}
	named := map[*outputFile][]*tree.Node{}
	for _, id := range uses.keys {
		all := uses.values[id]
		if size := length(all[0].value.As("")); len(all)*(size-costOfName)-size < leastSavedByOne {
			continue
		}
		home := all[0].file
		if slices.ContainsFunc(all, func(u use) bool { return u.file != home }) {
			home = out.file(g.Dir, valuesFile)
		}
		name := out.names.claimFirst(g.Dir, Hidden, "", namesFor(all))
		named[home] = append(named[home], cuetext.Hidden(name, all[0].value.Uncommented().As("")))
		for _, u := range all {
			*u.value = tree.Node{Kind: tree.Expression, Key: u.value.Key, Text: name, Comments: u.value.Comments}
		}
	}
	for file, declarations := range named {
		file.root.Children = append(declarations, file.root.Children...)
	}
}

// eachOwner visits the jobs and templates among some declarations.
func eachOwner(declarations *tree.Node, visit func(*tree.Node)) {
	for _, declaration := range declarations.Children {
		switch {
		case declaration.Kind == tree.Expression, declaration.Key == "overrides":
			eachOwner(declaration, visit)
		case declaration.Key != "presets":
			visit(declaration.Children[0])
		}
	}
}

// findLongValues reports strings, and structs that are items of a list.
func findLongValues(parent *tree.Node, field string, report func(value *tree.Node, field string)) {
	for _, n := range parent.Children {
		isItem := n.Kind == tree.Map && parent.Kind == tree.List && tree.CommentsIn(n.Children...) == nil
		if (n.Kind == tree.String || isItem) && length(n.As("")) >= shortestNamed {
			report(n, cmp.Or(n.Key, field))
		} else {
			findLongValues(n, cmp.Or(n.Key, field), report)
		}
	}
}

var assignment = regexp.MustCompile(`^-*([\w-]+)=`)

// namesFor says what the value is, and then also whose.
func namesFor(uses []use) []string {
	first := uses[0]
	what := first.field
	if flag := assignment.FindStringSubmatch(first.value.Text); flag != nil {
		what = flag[1]
	} else if repo := first.value.Get("repo"); repo != nil {
		what = repo.Text + "-ref"
	} else if strings.Contains(first.value.Text, "\n") {
		what = "script"
	}
	var sharedWords []string
	for _, word := range words(job.NameOf(first.owner)) {
		if !slices.ContainsFunc(uses, func(u use) bool { return !slices.Contains(words(u.owner), word) }) {
			sharedWords = append(sharedWords, word)
		}
	}
	what = cmp.Or(identifier(what), "value")
	choices := []string{"_" + what}
	for _, whose := range []string{first.value.Get("base_ref").Value(), phrase(sharedWords), phrase(words(job.NameOf(first.owner)))} {
		if whose = identifier(whose); whose != "" {
			choices = append(choices, "_"+whose+strings.ToUpper(what[:1])+what[1:])
		}
	}
	return choices
}
