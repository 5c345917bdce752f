package compose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// axis is a named list of branches or versions, which loops run over.
type axis struct {
	// variable holds an item. If the list has columns, its items are structs, and row holds those.
	variable, row string
	// prefix comes before the version in the name of a release branch.
	prefix string
	// items are in order, the newest last.
	items   []string
	columns []*column
	repo    string
	name    string
}

// column is a field whose value depends on the item alone.
type column struct {
	name, key string
	values    map[string]*tree.Node
}

// form is one way to write an item, such as release-1-2 for release-1.2.
type form struct{ name, expression, text string }

// reserved are the names that a loop may use. A field of such a name would hide the variable.
var reserved = []string{"branch", "branchSlug", "release", "releaseSlug", "onBranch", "version", "versionSlug", "atVersion"}

func branchAxis(prefix string) *axis {
	return &axis{variable: "branch", row: "onBranch", prefix: prefix}
}
func versionAxis() *axis              { return &axis{variable: "version", row: "atVersion"} }
func (a *axis) isOfBranches() bool    { return a.variable == "branch" }
func (a *axis) newest() string        { return a.items[len(a.items)-1] }
func (a *axis) cell(c *column) string { return a.row + "." + c.name }

// forms come longest first.
func (a *axis) forms(item string) []form {
	slug := func(name, of, text string) form {
		return form{name, fmt.Sprintf(`strings.Replace(%s, ".", "-", -1)`, of), strings.ReplaceAll(text, ".", "-")}
	}
	forms := []form{{a.variable, a.row + "." + a.variable, item}, slug(a.variable+"Slug", a.variable, item)}
	if a.prefix == "" {
		return forms
	}
	release := form{"release", fmt.Sprintf("strings.TrimPrefix(%s, %q)", a.variable, a.prefix), strings.TrimPrefix(item, a.prefix)}
	return append(forms, release, slug("releaseSlug", release.expression, release.text))
}

// binding gives each variable its value.
type binding map[string]*tree.Node

func (a *axis) bind(item string) binding {
	b := binding{}
	for _, f := range a.forms(item) {
		b[f.name] = tree.NewString("", f.text)
	}
	for _, c := range a.columns {
		b[a.cell(c)] = c.values[item]
	}
	return b
}

func (b binding) text(text string) string {
	if !cuetext.HasVariable(text) {
		return text
	}
	return cuetext.Rewrite(text, nil, func(name string) string { return cmp.Or(b[name].Value(), cuetext.Variable(name)) })
}

// apply returns a copy without comments, in which the variables have their values.
func (b binding) apply(n *tree.Node) *tree.Node {
	n = n.Uncommented()
	n.Walk(func(n *tree.Node) {
		if name, isWhole := cuetext.AsVariable(n.Text); isWhole && b[name] != nil {
			n.Kind, n.Text = b[name].Kind, b[name].Text
		}
		n.Text = b.text(n.Text)
	})
	return n
}

// generalized returns text with a variable wherever a form of the item stands as a word.
func (a *axis) generalized(text, item string) string {
	for _, f := range a.forms(item) {
		if strings.Contains(text, f.text) {
			text = cuetext.Rewrite(text, func(plain string) string { return replaceWord(plain, f.text, cuetext.Variable(f.name)) }, nil)
		}
	}
	return text
}

var (
	// A version may follow a letter, as in v1.2 or k8s1.2.
	endsInNumber = regexp.MustCompile(`\d\.?$`)
	endsInWord   = regexp.MustCompile(`[a-zA-Z0-9]$`)
	beginsInWord = regexp.MustCompile(`^[a-zA-Z0-9]`)
)

func replaceWord(text, word, with string) string {
	joinsBefore := endsInWord
	if word[0] >= '0' && word[0] <= '9' {
		joinsBefore = endsInNumber
	}
	pieces := strings.Split(text, word)
	var out strings.Builder
	for i, piece := range pieces {
		if i > 0 {
			before := pieces[i-1]
			if joinsBefore.MatchString(before[max(0, len(before)-2):]) || beginsInWord.MatchString(piece) {
				out.WriteString(word)
			} else {
				out.WriteString(with)
			}
		}
		out.WriteString(piece)
	}
	return out.String()
}

var (
	releaseBranch = regexp.MustCompile(`^([a-zA-Z/_-]*)\d+(?:\.\d+)+(?:\.x)?$`)
	versionInName = regexp.MustCompile(`\d+[.-]\d+\b`)
	notInHint     = regexp.MustCompile(`[^\w./-]`)
	digits        = regexp.MustCompile(`\d+`)
)

// IsRelease reports whether a branch is named after a version.
func IsRelease(branch string) bool { return releaseBranch.MatchString(branch) }

func isTrunk(branch string) bool { return branch == "main" || branch == "master" }

// compareItems puts the trunk first, and then orders by number.
func compareItems(a, b string) int {
	numbers := func(item string) (found []int) {
		for _, text := range digits.FindAllString(item, -1) {
			n, _ := strconv.Atoi(text) // The largest int, if it is larger.
			found = append(found, n)
		}
		return found
	}
	return cmp.Or(slices.Compare(numbers(a), numbers(b)), cmp.Compare(a, b))
}

// BranchHint returns a job's first branch, or "". Of a pattern it keeps what could be in a name.
func BranchHint(fields *tree.Node) string {
	branches := fields.Get("branches").Each()
	if len(branches) == 0 {
		return ""
	}
	return strings.TrimRight(notInHint.ReplaceAllString(job.BranchRegexp(branches[0]), ""), ".")
}

type ref struct{ repo, branch string }

// clonedRef is the first of a job's extra_refs that is on a release branch, or else the first.
func clonedRef(fields *tree.Node) ref {
	refs := fields.Get("extra_refs").Each()
	if len(refs) == 0 {
		return ref{}
	}
	chosen := refs[max(0, slices.IndexFunc(refs, func(r *tree.Node) bool { return releaseBranch.MatchString(r.Get("base_ref").Value()) }))]
	return ref{chosen.Get("org").Value() + "/" + chosen.Get("repo").Value(), chosen.Get("base_ref").Value()}
}

// branch is the one branch that a job is for, or "".
func (u *unit) branch() string {
	if u.kind == job.Periodic {
		return clonedRef(u.fields).branch
	} else if len(u.fields.Get("branches").Each()) == 1 {
		return BranchHint(u.fields)
	}
	return ""
}
