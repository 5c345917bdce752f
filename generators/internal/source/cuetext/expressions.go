package cuetext

import (
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// variableMark is not UTF-8, so no text from a user has it.
const variableMark = "\xff"

// Variable returns what stands for a variable in a key or a string. It is written as an
// interpolation, or as a plain reference if it is the whole string.
func Variable(name string) string { return variableMark + name + variableMark }

// HasVariable reports whether text holds a Variable.
func HasVariable(text string) bool { return strings.Contains(text, variableMark) }

// AsVariable returns the name, if text is a Variable and no more.
func AsVariable(text string) (name string, isWhole bool) {
	pieces := strings.Split(text, variableMark)
	if len(pieces) == 3 && pieces[0] == "" && pieces[2] == "" {
		return pieces[1], true
	}
	return "", false
}

// Rewrite passes each Variable's name through one function, and the text between them through another. Nil changes nothing.
func Rewrite(text string, plain, variable func(string) string) string {
	pieces := strings.Split(text, variableMark)
	for i, piece := range pieces {
		switch isVariable := i%2 == 1; {
		case isVariable && variable != nil:
			pieces[i] = variable(piece)
		case isVariable:
			pieces[i] = Variable(piece)
		case plain != nil:
			pieces[i] = plain(piece)
		}
	}
	return strings.Join(pieces, "")
}

func interpolate(text, hashes string, plain func(string) string) string {
	return Rewrite(text, plain, func(name string) string { return `\` + hashes + "(" + name + ")" })
}

// Clause returns a declaration that is no field: an import, a let, or with a body a comprehension.
func Clause(text string, body ...*tree.Node) *tree.Node {
	return &tree.Node{Kind: tree.Expression, Text: text, Children: body}
}

// Hidden returns the declaration of a hidden field, whose name Label would put in quotes.
func Hidden(name string, value *tree.Node) *tree.Node {
	clause := Clause(name + ": " + Value(value))
	clause.Comments = value.Comments
	return clause
}
