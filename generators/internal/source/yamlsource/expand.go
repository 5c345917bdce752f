package yamlsource

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// expander turns the parser's nodes into a tree, within the limits.
type expander struct {
	file          string
	comments      map[*yaml.Node][]string
	values, bytes int
	// alias is the outermost alias being expanded, which is where a user can see a bomb.
	alias             *yaml.Node
	refusal, warnings diag.List
}

func (e *expander) pos(n *yaml.Node) diag.Pos {
	return diag.Pos{File: e.file, Line: int32(n.Line), Column: int32(n.Column)}
}

func (e *expander) withinLimits(n *yaml.Node, depth int) bool {
	e.values++
	e.bytes += len(n.Value)
	var limit string
	switch {
	case e.refusal != nil:
		return false
	case e.values > maxValues:
		limit = fmt.Sprintf("%d values", maxValues)
	case e.bytes > maxBytes:
		limit = fmt.Sprintf("%d MiB", maxBytes>>20)
	case depth > maxDepth:
		limit = fmt.Sprintf("%d levels of nesting", maxDepth)
	default:
		return true
	}
	if e.alias != nil {
		e.refusal.Errorf(e.pos(e.alias), "with its aliases expanded, the file is over the limit of %s", limit)
	} else {
		e.refusal.Errorf(e.pos(n), "the file is over the limit of %s", limit)
	}
	return false
}

func (e *expander) expand(n *yaml.Node, depth int) *tree.Node {
	out := &tree.Node{Pos: e.pos(n)}
	if !e.withinLimits(n, depth) {
		return out
	}
	switch n.Kind {
	case yaml.AliasNode:
		if e.alias == nil {
			e.alias = n
			defer func() { e.alias = nil }()
		}
		out = e.expand(n.Alias, depth)
		out.Pos, out.Comments = e.pos(n), nil
	case yaml.SequenceNode:
		out.Kind = tree.List
		for _, item := range n.Content {
			out.Children = append(out.Children, e.expand(item, depth+1))
		}
	case yaml.MappingNode:
		out.Kind = tree.Map
		e.expandFields(n, out, depth)
	default:
		out.Kind, out.Text = scalar(n)
	}
	out.Comments = slices.Concat(e.comments[n], out.Comments)
	return out
}

func (e *expander) expandFields(n *yaml.Node, out *tree.Node, depth int) {
	places, written := map[string]int{}, map[string]int{}
	set := func(field *tree.Node) {
		if i, twice := places[field.Key]; twice {
			field.Comments = slices.Concat(out.Children[i].Comments, field.Comments)
			out.Children[i] = field
		} else {
			places[field.Key] = len(out.Children)
			out.Children = append(out.Children, field)
		}
	}
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0], e.expand(pair[1], depth+1)
		e.bytes += len(key.Value)
		value.Key, value.Pos, value.Comments = key.Value, e.pos(key), slices.Concat(e.comments[key], value.Comments)
		if key.Tag != "!!merge" {
			if line, twice := written[key.Value]; twice && e.alias == nil {
				e.warnings.About(diag.Subject{}).ByRule(FileRead).Warnf(value.Pos, "", "%q is on line %d too, and only this one counts", key.Value, line)
			}
			written[key.Value] = key.Line
			set(value)
			continue
		}
		out.Comments = append(out.Comments, value.Comments...)
		merged := []*tree.Node{value}
		if value.Kind == tree.List {
			merged = value.Children
		}
		for _, source := range slices.Backward(merged) {
			for _, field := range source.Children {
				set(field)
			}
		}
	}
}

// Prow reads YAML 1.1, which has more ways to write a bool.
var bools = map[string]string{
	"true": "true", "yes": "true", "y": "true", "on": "true",
	"false": "false", "no": "false", "n": "false", "off": "false",
}

func scalar(n *yaml.Node) (tree.Kind, string) {
	if len(n.Value) <= len("false") && n.Style == 0 && bools[strings.ToLower(n.Value)] != "" {
		return tree.Bool, bools[strings.ToLower(n.Value)]
	}
	switch n.Tag {
	case "!!null":
		return tree.Null, ""
	case "!!int":
		if i, err := strconv.ParseInt(n.Value, 0, 64); err == nil {
			return tree.Number, strconv.FormatInt(i, 10)
		}
	case "!!float":
		if json.Valid([]byte(n.Value)) {
			return tree.Number, n.Value
		}
	}
	return tree.String, n.Value
}
