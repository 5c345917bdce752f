package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// trait is the least that a template can give a job: one value, at a place in the template.
type trait struct {
	// id is the same for the jobs that could inherit it from one template.
	id    string
	keys  []string
	value *tree.Node
	size  int
}

// traits are those that the unit does not inherit yet.
func (u *unit) traits() []trait {
	// A value that is inherited without its comment is inherited all the same.
	traits := traitsOf(job.Delta(u.fields.Uncommented(), u.inherited), u.kind)
	for i, t := range traits {
		if commented := cmp.Or(u.fields.Get(t.keys...), u.fields.Get(t.keys[1:]...)); tree.Equal(commented, t.value) {
			traits[i].value = commented
		}
	}
	return traits
}

func traitsOf(fields *tree.Node, kind job.Kind) (traits []trait) {
	for _, field := range fields.Without("extraContainers").Children {
		keys := []string{field.Key}
		if job.Form().Defaults.Fields[field.Key] == nil {
			keys = []string{string(kind), field.Key}
		}
		traits = appendTraits(traits, keys, field)
	}
	return traits
}

func appendTraits(traits []trait, keys []string, n *tree.Node) []trait {
	below := func(child *tree.Node) []string { return append(slices.Clip(keys), child.Key) }
	switch {
	case n.Kind != tree.Map, len(n.Children) == 0, n.Key == "size":
		if t, ok := newTrait(keys, n, ""); ok {
			traits = append(traits, t)
		}
	case job.IsOrdered(n.Key):
		// Inherited entries come first, so one can be shared only with all that are before it.
		earlier := ""
		for _, entry := range n.Children {
			t, ok := newTrait(below(entry), entry, earlier)
			if !ok {
				break
			}
			traits, earlier = append(traits, t), t.id
		}
	default:
		for _, child := range n.Children {
			traits = appendTraits(traits, below(child), child)
		}
	}
	return traits
}

// newTrait refuses a value that uses a loop's variable.
func newTrait(keys []string, value *tree.Node, after string) (_ trait, ok bool) {
	var id strings.Builder
	id.WriteString(after + strings.Join(keys, "\x00"))
	job.InReadingOrder(value).Walk(func(n *tree.Node) {
		id.WriteString("\x00" + n.Key + "\x00" + n.Text + string([]byte{0, byte(n.Kind), byte(len(n.Children) % 128)}))
	})
	return trait{id.String(), keys, value, length(value)}, !cuetext.HasVariable(id.String())
}

func sizeOf(traits []trait) (sum int) {
	for _, t := range traits {
		sum += t.size
	}
	return sum
}

// length estimates the bytes that a tree takes as CUE, without its comments.
func length(n *tree.Node) (sum int) {
	const punctuation = 6
	n.Walk(func(n *tree.Node) { sum += len(n.Key) + len(n.Text) + punctuation })
	return sum
}
