package shape

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Check reports everything in n that does not have the shape, and marks it Invalid so that later
// stages neither use it nor report it again. A null field counts as unset.
func (s *Shape) Check(n *tree.Node, report diag.Reporter) {
	(&checker{report: report}).check(n, s)
}

// CheckAsProwReads is Check for YAML that Prow has to read, and so has Prow's tolerance: keys
// match in any case and list items may be null. An unknown field is a warning, and is returned.
// With values false it looks at nothing but the keys.
func (s *Shape) CheckAsProwReads(n *tree.Node, report diag.Reporter, values bool) (unknown []*tree.Node) {
	c := &checker{report: report, lenient: true, keysOnly: !values}
	c.check(n, s)
	return c.unknown
}

type checker struct {
	report            diag.Reporter
	lenient, keysOnly bool
	path              tree.Path
	unknown           []*tree.Node
}

func (c *checker) refuse(n *tree.Node, format string, args ...any) {
	if c.keysOnly {
		return
	}
	c.report.Errorf(n.Pos, c.path.String(), format, args...)
	n.Kind, n.Text, n.Children = tree.Invalid, "", nil
}

func (c *checker) check(n *tree.Node, s *Shape) {
	inList := len(c.path) > 0 && c.path[len(c.path)-1].Index >= 0
	nullIsUnset := c.lenient || !inList
	unset := n == nil || n.Kind == tree.Null && nullIsUnset
	if unset || n.Kind == tree.Invalid {
		return
	}
	if s.Kinds != nil && !slices.Contains(s.Kinds, n.Kind) {
		c.refuse(n, "want %s, not %s%s", s.Want, Describe(n), kindAdvice(n, s))
		return
	}
	for _, alternative := range s.Either {
		if slices.Contains(alternative.Kinds, n.Kind) {
			c.check(n, alternative)
		}
	}
	if s.Fields != nil || s.Elem != nil {
		c.checkChildren(n, s)
	}
	if s.Rule != nil && !c.keysOnly && !n.Broken() {
		if err := s.Rule(n); err != nil {
			c.refuse(n, "%s", err)
		}
	}
}

func (c *checker) checkChildren(n *tree.Node, s *Shape) {
	misspelt := false
	for i, child := range n.Children {
		step, childShape := tree.Key(child.Key), s.Elem
		if n.Kind == tree.List {
			step = tree.Index(i)
		} else if s.Fields != nil {
			childShape = c.field(s, child.Key)
		}
		c.path = append(c.path, step)
		switch {
		case childShape != nil:
			c.check(child, childShape)
		case child.Kind == tree.Invalid:
		case c.lenient:
			c.report.Warnf(child.Pos, c.path.String(), "Prow ignores this field; %s", s.adviceOn(child.Key))
			c.unknown = append(c.unknown, child)
		case s.Advice[child.Key] != "":
			misspelt = true
			c.refuse(child, "%s", s.Advice[child.Key])
		default:
			misspelt = true
			c.refuse(child, "unknown field; %s", s.adviceOn(child.Key))
		}
		c.path = c.path[:len(c.path)-1]
	}
	for _, key := range s.Required {
		if field := n.Get(key); !misspelt && (field == nil || field.Kind == tree.Null) {
			missing := &tree.Node{Key: key, Pos: n.Pos}
			c.refuse(missing, "%s is missing; set it to %s", key, s.Fields[key].Want)
			n.Set(missing)
		}
	}
}

func (c *checker) field(s *Shape, key string) *Shape {
	if found := s.Fields[key]; found != nil || !c.lenient {
		return found
	}
	for name, found := range s.Fields {
		if strings.EqualFold(name, key) {
			return found
		}
	}
	return nil
}

// adviceOn says what to do about a key that a struct does not have.
func (s *Shape) adviceOn(key string) string {
	if homes := slices.DeleteFunc(s.Names(), func(name string) bool { return s.Fields[name].Fields[key] == nil }); len(homes) > 0 {
		return "it belongs under " + strings.Join(homes, " or ")
	}
	return diag.Suggest(key, s.Names(), "check its spelling and its nesting")
}

func kindAdvice(n *tree.Node, s *Shape) string {
	_, notANumber := strconv.ParseFloat(n.Text, 64)
	isBare := n.Kind == tree.Number || n.Kind == tree.Bool
	spellsBool := n.Text == "true" || n.Text == "false"
	switch {
	case isBare && strings.HasPrefix(s.Want, String.Want), n.Kind == tree.Number && strings.Contains(s.Want, "version"):
		return "; put it in quotes"
	case n.Kind != tree.String:
		return ""
	case slices.Contains(s.Kinds, tree.List):
		return "; put it in [ ]"
	case s.Kinds[0] == tree.Bool && spellsBool, s.Kinds[0] == tree.Number && notANumber == nil:
		return "; write it without quotes"
	}
	return ""
}

// Describe names a value in a message, briefly.
func Describe(n *tree.Node) string {
	switch n.Kind {
	case tree.String:
		if len(n.Text) > 60 {
			return fmt.Sprintf("%.57q...", n.Text)
		}
		return fmt.Sprintf("%q", n.Text)
	case tree.List:
		return "a list"
	case tree.Map:
		return "a struct"
	case tree.Null:
		return "null"
	}
	return n.Text
}
