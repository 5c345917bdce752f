package tree

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// YAML encodes the data as one document, in the tree's order, leaving out what is Invalid.
// Of the comments, it writes those on the items of lists.
func (n *Node) YAML() ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	if err := encoder.Encode(n.yamlNode()); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return out.Bytes(), err
}

func (n *Node) yamlNode() *yaml.Node {
	switch n.Kind {
	case String:
		return yamlString(n.Text)
	case Bool, Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}
	case List, Map:
		out := &yaml.Node{Kind: yaml.SequenceNode}
		if n.Kind == Map {
			out.Kind = yaml.MappingNode
		}
		if n.OneLine {
			out.Style = yaml.FlowStyle
		}
		for _, c := range n.Children {
			if c.Kind == Invalid {
				continue
			}
			if n.Kind == Map {
				out.Content = append(out.Content, yamlString(c.Key))
			}
			child := c.yamlNode()
			if n.Kind == List {
				child.HeadComment = yamlComment(c.Comments)
			}
			out.Content = append(out.Content, child)
		}
		return out
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
}

func yamlComment(lines []string) string {
	comment := ""
	for _, line := range lines {
		comment += "# " + Printable(line) + "\n"
	}
	return strings.TrimSuffix(comment, "\n")
}

// Printable makes text safe for one line of a comment.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}

// The encoder follows YAML 1.2, and Prow and Kubernetes read YAML 1.1, where more words are not strings.
var notAStringInYAML11 = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|<<|=|[-+]?[0-9][0-9_]*(:[0-9_]+)+(\.[0-9_]*)?)$`)

func yamlString(s string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	odd := strings.ContainsFunc(s, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) })
	// This spares most strings the regular expression.
	isWordOrTime := len(s) <= 4 || len(s) < 24 && strings.Contains(s, ":")
	switch {
	case odd, isWordOrTime && notAStringInYAML11.MatchString(s):
		n.Style = yaml.DoubleQuotedStyle
	case strings.Contains(s, "\n"):
		n.Style = yaml.LiteralStyle
		// The encoder's blocks do not read back when they open with white space, and one that
		// ends in a blank line depends on what follows it.
		if unicode.IsSpace(rune(s[0])) || strings.HasSuffix(s, "\n\n") {
			n.Style = yaml.DoubleQuotedStyle
		}
	}
	return n
}
