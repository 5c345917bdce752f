package load

import (
	"cmp"
	"slices"

	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/literal"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// Import is a folder under jobs/ whose CUE another package uses.
type Import struct {
	Dir string
	// Pos is the line that imports it, or that imports a package which does.
	Pos diag.Pos
}

func (c *converter) importsOf(instance *build.Instance) (imports []Import) {
	lines := map[*build.Instance]diag.Pos{}
	for _, file := range instance.Files {
		for spec := range file.ImportSpecs() {
			path, _ := literal.Unquote(spec.Path.Value) // The loader has read it.
			lines[instance.LookupImport(path)] = c.pos(spec.Pos())
		}
	}
	for _, direct := range instance.Imports {
		for _, imported := range reachable(direct, nil) {
			if dir := c.relative(imported.Dir); paths.Level(dir) >= 0 {
				imports = append(imports, Import{dir, cmp.Or(lines[direct], diag.Pos{File: c.dir})})
			}
		}
	}
	return imports
}

// reachable adds a package and all that it imports.
func reachable(instance *build.Instance, found []*build.Instance) []*build.Instance {
	if slices.Contains(found, instance) {
		return found
	}
	found = append(found, instance)
	for _, imported := range instance.Imports {
		found = reachable(imported, found)
	}
	return found
}
