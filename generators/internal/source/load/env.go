package load

import (
	"cuelang.org/go/cue/ast"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/envorder"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// orderEnv puts each variable after those that it uses, since CUE keeps no order across an if, a for or &.
// Two that stand in one pair of braces stay as they are written, so that an imported job stays the same.
func (c *converter) orderEnv(env *tree.Node) {
	env.Children = envorder.Sorted(env, func(used, user *tree.Node) bool {
		braces := c.structAround(user.Pos)
		writtenLater := braces != nil && braces == c.structAround(used.Pos) && user.Pos.Compare(used.Pos) < 0
		return !writtenLater
	}).Children
}

// structAround returns the struct in which the field at a position is written, or nil.
func (c *converter) structAround(field diag.Pos) *ast.StructLit {
	if c.structs == nil {
		c.structs = map[diag.Pos]*ast.StructLit{}
		for _, file := range c.files {
			ast.Walk(file, nil, func(n ast.Node) {
				if literal, ok := n.(*ast.StructLit); ok {
					for _, element := range literal.Elts {
						c.structs[c.pos(element.Pos())] = literal
					}
				}
			})
		}
	}
	return c.structs[field]
}
