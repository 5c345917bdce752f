package load

import (
	"iter"
	"path"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

var (
	jobSections  = []string{"presubmits", "postsubmits", "periodics"}
	levelFolders = []string{"jobs/", "jobs/<org>/"}
)

// checkDeclarations finds the mistakes that evaluation hides, because CUE merges whatever has
// one name. It reports whether the folder is worth evaluating.
func (c *converter) checkDeclarations(files []*ast.File) bool {
	sound := true
	c.files = files
	c.definedTwice = map[[2]string]bool{}
	c.declared = map[[2]string]*ast.Field{}
	for _, file := range files {
		for name, field := range namedFields(file.Decls) {
			at := c.pos(field.Pos())
			if owner := slices.Index(paths.LevelFields, name); owner >= 0 && paths.Level(c.dir) >= 0 && owner != paths.Level(path.Dir(at.File)) {
				c.findings.Errorf(at, "%s: these settings belong in a file directly in %s", name, levelFolders[owner])
				sound = false
			}
			if !strings.HasPrefix(name, "_") && !strings.HasPrefix(name, "#") {
				c.refuseOptionalValues(field)
			}
			if !slices.Contains(jobSections, name) {
				continue
			}
			for job, field := range namedFields(elements(field)) {
				key := [2]string{name, job}
				if earlier := c.declared[key]; earlier == nil {
					c.declared[key] = field
				} else if repeats(earlier, field) {
					c.definedTwice[key] = true
					c.findings.About(diag.Job(job)).Errorf(c.pos(field.Pos()), "",
						"this name is taken by the job at %s; rename one, or write %q if they run on different branches", c.pos(earlier.Pos()), job+"@<branch>")
				}
			}
		}
	}
	return sound
}

// refuseOptionalValues catches a ? copied from the schema, with which a field is not set at all.
func (c *converter) refuseOptionalValues(parent *ast.Field) {
	for _, declaration := range elements(parent) {
		field, ok := declaration.(*ast.Field)
		if !ok {
			continue
		}
		switch name, _, err := ast.LabelName(field.Label); {
		case err != nil || strings.HasPrefix(name, "#"): // a constraint
		case field.Constraint != token.OPTION:
			c.refuseOptionalValues(field)
		case isData(field.Value):
			c.findings.Errorf(c.pos(field.Pos()), "with a ?, %s is not set at all; remove the ?", name)
		}
	}
}

// isData tells a value from a type or a bound.
func isData(e ast.Expr) bool {
	data := true
	ast.Walk(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Field:
			data = data && n.Constraint == token.ILLEGAL && isData(n.Value)
			return false
		case *ast.BasicLit, *ast.ListLit, *ast.StructLit, *ast.CommentGroup, *ast.Comment:
		default:
			data = false
		}
		return data
	}, nil)
	return data
}

// repeats tells a second job of the same name, which sets a value again, from a declaration that
// only adds to the first.
func repeats(earlier, later *ast.Field) bool {
	for name, field := range namedFields(elements(later)) {
		if _, isStruct := field.Value.(*ast.StructLit); isStruct {
			continue
		}
		for other, was := range namedFields(elements(earlier)) {
			if other == name && isLiteral(was.Value) && isLiteral(field.Value) {
				return true
			}
		}
	}
	return false
}

func isLiteral(e ast.Expr) bool {
	switch e.(type) {
	case *ast.BasicLit, *ast.ListLit:
		return true
	}
	return false
}

func elements(field *ast.Field) []ast.Decl {
	if value, ok := field.Value.(*ast.StructLit); ok {
		return value.Elts
	}
	return nil
}

// namedFields yields the regular fields whose names are written out.
func namedFields(declarations []ast.Decl) iter.Seq2[string, *ast.Field] {
	return func(yield func(string, *ast.Field) bool) {
		for _, declaration := range declarations {
			field, ok := declaration.(*ast.Field)
			if !ok || field.Constraint != token.ILLEGAL {
				continue
			}
			if name, _, err := ast.LabelName(field.Label); err == nil && !yield(name, field) {
				return
			}
		}
	}
}
