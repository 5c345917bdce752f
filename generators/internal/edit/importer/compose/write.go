package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// The files for what several of a folder's files share.
const (
	defaultsFile  = "defaults"
	templatesFile = "templates"
	listsFile     = "lists"
	valuesFile    = "values"
)

type output struct {
	names *Names
	// files are by folder, and by the name that was asked for.
	files map[[2]string]*outputFile
}

type outputFile struct {
	path string
	root *tree.Node
}

func (o *output) file(dir, name string) *outputFile {
	id := [2]string{dir, name}
	if o.files[id] == nil {
		o.files[id] = &outputFile{o.names.claimFile(dir, name), tree.NewMap("")}
	}
	return o.files[id]
}

// add gives each job or template a declaration of its own, which keeps the indentation shallow and
// lets it move between files as it is.
func (f *outputFile) add(declarations ...*tree.Node) {
	f.root.Children = append(f.root.Children, declarations...)
}

func (o *output) byPath() map[string]*tree.Node {
	files := map[string]*tree.Node{}
	for _, f := range o.files {
		callsStrings := false
		f.root.Walk(func(n *tree.Node) {
			callsStrings = callsStrings || n.Kind == tree.Expression && strings.HasPrefix(n.Text, "let ") && strings.Contains(n.Text, "strings.")
		})
		if callsStrings {
			f.root.Children = slices.Insert(f.root.Children, 0, cuetext.Clause(`import "strings"`))
		}
		files[f.path] = f.root
	}
	return files
}

func (g *group) write(out *output) {
	targets := g.targets(out)
	// home is the file of the units if they have one, and else a shared one.
	home := func(units []*unit, shared string) *outputFile {
		first := targets[units[0]]
		if slices.ContainsFunc(units, func(u *unit) bool { return targets[u] != first }) {
			return out.file(g.Dir, shared)
		}
		return first
	}
	for _, a := range g.axes {
		users := slices.DeleteFunc(slices.Clone(g.units), func(u *unit) bool {
			return !slices.ContainsFunc(u.loops, func(l loop) bool { return l.axis == a })
		})
		home(users, listsFile).add(a.declare(out.names, g.Dir, users))
	}
	for _, file := range g.files {
		for _, preset := range file.Presets {
			out.file(g.Dir, file.Name).add(tree.NewMap("presets", job.InReadingOrder(preset.As("")).As(preset.Key)))
		}
	}
	all := censusOf(g.units)
	var files []*outputFile
	for _, t := range findTemplates(g.units, mostTemplates, nil) {
		file := home(t.heirs, templatesFile)
		file.add(t.declare(out.names, g.Dir, all))
		files = append(files, file)
	}
	type block struct {
		file   *outputFile
		header string
		alone  *unit
	}
	var blocks ordered[block, *unit]
	for _, u := range g.units {
		b := block{file: targets[u], header: u.header()}
		if u.loops == nil {
			b.alone = u
		}
		blocks.add(b, u)
	}
	written := map[string]bool{}
	for _, b := range blocks.keys {
		b.file.add(declareBlock(blocks.values[b], written)...)
		files = append(files, b.file)
	}
	slices.SortFunc(files, func(a, b *outputFile) int { return cmp.Compare(a.path, b.path) })
	g.nameRepeats(out, slices.Compact(files))
}

// targets gives a loop a file that is named without its item, and every other job the file that it came from.
func (g *group) targets(out *output) map[*unit]*outputFile {
	targets, headed := map[*unit]*outputFile{}, map[*File]*outputFile{}
	for _, u := range g.units {
		name := u.file.Name
		for _, l := range u.loops {
			if !g.apart {
				name = cmp.Or(withoutItem(l.axis, name, l.over[len(l.over)-1]), l.variable+"-jobs")
			}
		}
		targets[u] = out.file(g.Dir, name)
		for _, c := range u.cells {
			if headed[c.file] == nil || name == c.file.Name {
				headed[c.file] = targets[u]
			}
		}
	}
	for _, file := range g.files {
		if headed[file] == nil {
			headed[file] = out.file(g.Dir, file.Name)
		}
		heading := &headed[file].root.Comments
		*heading = append(*heading, tree.CommentsWithout(file.Comments, *heading)...)
	}
	return targets
}

func withoutItem(a *axis, name, item string) string {
	general := a.generalized(name, item)
	if general == name {
		return name
	}
	name = cuetext.Rewrite(general, func(text string) string { return strings.Trim(strings.TrimSuffix(text, "-v"), "-_.") }, func(string) string { return "-" })
	return strings.Trim(name, "-")
}

// declareBlock returns units that have the same loops, in those loops, and then their overrides.
// It adds their comments to those that the folder has.
func declareBlock(units []*unit, written map[string]bool) []*tree.Node {
	var body, overrides []*tree.Node
	used := map[string]bool{}
	for _, u := range units {
		own, unneeded := u.own(written)
		kept := slices.Concat(tree.CommentsIn(own, u.inherited), unneeded)
		for _, c := range u.cells {
			lost := tree.CommentsWithout(c.job.Comments, kept)
			kept = append(kept, lost...)
			if override := u.override(c); override != nil {
				override.Comments = lost
				overrides = append(overrides, tree.Under(job.InReadingOrder(override.As("")), "overrides", string(u.kind), c.key))
			} else {
				own.Comments = slices.Concat(own.Comments, lost)
			}
		}
		body = append(body, tree.NewMap(string(u.kind), job.InReadingOrder(own.As("")).As(u.key)))
		u.noteVariables(used)
		for _, comment := range kept {
			written[comment] = true
		}
	}
	return append(inLoops(units[0].loops, used, body), overrides...)
}

// own returns what the unit itself must state. It repeats an inherited field for the sake of a comment, unless the
// folder has that comment already. It returns those comments too.
func (u *unit) own(written map[string]bool) (own *tree.Node, unneeded []string) {
	own = job.Delta(u.fields, u.inherited)
	least := job.Delta(u.fields.Uncommented(), u.inherited)
	for _, field := range own.Without(least.Keys()...).Children {
		if comments := tree.CommentsIn(field); !slices.ContainsFunc(comments, func(line string) bool { return !written[line] }) {
			own.Delete(field.Key)
			unneeded = append(unneeded, comments...)
		}
	}
	extends := tree.NewList("extends")
	for _, t := range u.extends {
		extends.Children = append(extends.Children, tree.NewString("", t.name))
	}
	if len(extends.Children) == 1 {
		own.Set(extends.Children[0].As("extends"))
	} else if len(extends.Children) > 1 {
		own.Set(extends)
	}
	return own, unneeded
}
