// Package cuetext writes a tree as the CUE that a person would write for it.
package cuetext

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/literal"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// A list or small struct stays on one line up to this length.
const inlineWidth = 100

// File returns a formatted CUE file with the comments and fields of root.
func File(packageName string, root *tree.Node) ([]byte, error) {
	var w writer
	w.comments(root.Comments)
	if len(root.Comments) > 0 {
		w.WriteString("\n")
	}
	w.WriteString("package " + packageName + "\n")
	for _, field := range root.Children {
		w.WriteString("\n")
		w.field(field)
	}
	// The formatter aligns some things only once their neighbours have settled.
	text, err := format.Source([]byte(w.String()))
	if err != nil {
		return nil, fmt.Errorf("writing CUE: %w", err)
	}
	return format.Source(text)
}

// Fields returns the lines that declare the fields, unindented and not aligned.
func Fields(fields ...*tree.Node) string {
	var w writer
	for _, field := range fields {
		w.field(field)
	}
	return w.String()
}

// Value returns a field's value.
func Value(n *tree.Node) string {
	var w writer
	w.value(n, slices.Contains(short, n.Key))
	return w.String()
}

// Item returns an item of a list.
func Item(n *tree.Node) string {
	var w writer
	w.value(n, true)
	return w.String()
}

type writer struct {
	strings.Builder
	depth int
}

func (w *writer) line(text string) {
	w.WriteString(strings.Repeat("\t", w.depth) + text)
}

func (w *writer) comments(lines []string) {
	for _, comment := range lines {
		w.line(strings.TrimRight("// "+tree.Printable(comment), " ") + "\n")
	}
}

func (w *writer) field(n *tree.Node) {
	if n.Kind == tree.Expression && n.Key == "" {
		w.clause(n)
		return
	}
	// A struct of one field goes on its parent's line, and their comments above that line.
	chain, comments := Label(n.Key)+": ", n.Comments
	for n.Kind == tree.Map && len(n.Children) == 1 {
		n = n.Children[0]
		if len(comments) > 0 && len(n.Comments) > 0 {
			comments = slices.Concat(comments, []string{""})
		}
		chain, comments = chain+Label(n.Key)+": ", slices.Concat(comments, n.Comments)
	}
	w.comments(comments)
	w.line(chain)
	w.value(n, slices.Contains(short, n.Key))
	w.WriteString("\n")
}

// clause parts the declarations of a comprehension as a file's are parted, but keeps its lets together.
func (w *writer) clause(n *tree.Node) {
	w.comments(n.Comments)
	w.line(n.Text)
	if len(n.Children) > 0 {
		w.WriteString(" {\n")
		w.depth++
		for i, declaration := range n.Children {
			if i > 0 && !isOneLineClause(declaration) {
				w.WriteString("\n")
			}
			w.field(declaration)
		}
		w.depth--
		w.line("}")
	}
	w.WriteString("\n")
}

func isOneLineClause(n *tree.Node) bool {
	return n.Kind == tree.Expression && n.Key == "" && len(n.Children) == 0
}

// short are the structs that read best on one line.
var short = []string{"size", "requests", "limits", "decoration_config", "nodeSelector", "hostPath", "secret"}

func (w *writer) value(n *tree.Node, mayInlineStruct bool) {
	if text, ok := inline(n, mayInlineStruct); ok {
		w.WriteString(text)
		return
	}
	switch {
	case n.Kind == tree.String:
		w.WriteString(block(n.Text, w.depth+1))
	case n.Kind == tree.Map:
		w.WriteString("{\n")
		w.depth++
		for _, field := range n.Children {
			w.field(field)
		}
		w.depth--
		w.line("}")
	case slices.ContainsFunc(n.Children, func(item *tree.Node) bool { return item.Kind != tree.Map || len(item.Comments) > 0 }),
		!slices.ContainsFunc(n.Children, func(item *tree.Node) bool { _, fits := inline(item, true); return !fits }):
		w.itemsOnLines(n.Children)
	default:
		w.WriteString("[")
		for i, item := range n.Children {
			if i > 0 {
				w.WriteString(", ")
			}
			w.value(item, false)
		}
		w.WriteString("]")
	}
}

func (w *writer) itemsOnLines(items []*tree.Node) {
	w.WriteString("[\n")
	w.depth++
	for _, item := range items {
		w.comments(item.Comments)
		w.line("")
		w.value(item, true)
		w.WriteString(",\n")
	}
	w.depth--
	w.line("]")
}

// inline returns a value as one line, if it reads well as one.
func inline(n *tree.Node, mayInlineStruct bool) (string, bool) {
	switch n.Kind {
	case tree.String:
		return quote(n.Text), !isBlock(n.Text)
	case tree.Number:
		if mode, err := strconv.ParseUint(n.Text, 10, 9); err == nil && (n.Key == "defaultMode" || n.Key == "mode") {
			return fmt.Sprintf("0o%o", mode), true
		}
		return n.Text, true
	case tree.Bool:
		return n.Text, true
	case tree.Expression:
		return interpolate(n.Text, "", nil), true
	case tree.List, tree.Map:
		return inlineChildren(n, mayInlineStruct)
	}
	return "null", true
}

func inlineChildren(n *tree.Node, mayInlineStruct bool) (string, bool) {
	brackets := "[%s]"
	if n.Kind == tree.Map {
		brackets = "{%s}"
		if !mayInlineStruct && len(n.Children) > 0 {
			return "", false
		}
	}
	var parts []string
	for _, child := range n.Children {
		text, ok := inline(child, n.Kind == tree.List)
		if !ok || len(child.Comments) > 0 {
			return "", false
		}
		if n.Kind == tree.Map {
			text = Label(child.Key) + ": " + text
		}
		parts = append(parts, text)
	}
	text := fmt.Sprintf(brackets, strings.Join(parts, ", "))
	return text, len(text) <= inlineWidth
}

// Label returns a key, in quotes if it needs them.
func Label(key string) string {
	if HasVariable(key) {
		return `"` + interpolate(key, "", escape) + `"`
	}
	if ast.StringLabelNeedsQuoting(key) || slices.Contains(keywords, key) {
		return literal.Label.Quote(key)
	}
	return key
}

var keywords = strings.Fields("package import for in if let else try otherwise fallback func true false null")

// isPlain reports whether text can stand in a file as it is.
func isPlain(text string) bool {
	return !strings.ContainsFunc(strings.ReplaceAll(text, variableMark, ""), func(r rune) bool {
		return r != '\n' && r != '\t' && (!unicode.IsPrint(r) || r == unicode.ReplacementChar)
	})
}

func isBlock(text string) bool {
	return strings.Contains(strings.TrimSpace(text), "\n") && isPlain(text)
}

// hashesFor returns the fewest hashes that turn off every escape and closing quote in text.
func hashesFor(text, closing string) string {
	hashes := ""
	for strings.Contains(text, `\`+hashes) || strings.Contains(text, closing+hashes) {
		hashes += "#"
	}
	return hashes
}

// quote prefers a raw string, so that a regular expression or a command reads as it did.
func quote(text string) string {
	if name, isWhole := AsVariable(text); isWhole {
		return name
	}
	if !isPlain(text) || strings.ContainsAny(text, "\n\t") || strings.HasPrefix(text, `"`) {
		return `"` + interpolate(text, "", escape) + `"`
	}
	hashes := hashesFor(text, `"`)
	return hashes + `"` + interpolate(text, hashes, nil) + `"` + hashes
}

func escape(text string) string { return string(literal.String.AppendEscaped(nil, text)) }

func block(text string, depth int) string {
	indent, hashes := strings.Repeat("\t", depth), hashesFor(text, `"""`)
	var b strings.Builder
	b.WriteString(hashes + `"""` + "\n")
	for line := range strings.SplitSeq(text, "\n") {
		if line != "" {
			b.WriteString(indent + interpolate(line, hashes, nil))
		}
		b.WriteString("\n")
	}
	return b.String() + indent + `"""` + hashes
}
