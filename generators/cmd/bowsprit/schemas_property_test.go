package main

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
	cueload "cuelang.org/go/cue/load"
	"github.com/rogpeppe/go-internal/txtar"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/schema"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

var schemasSeed = flag.Int("schemas.seed", 1, "the seed of the values that TestCUEAndBowspritAgree tries")

// TestCUEAndBowspritAgree sets each field of a sound workspace, one at a time, to values that are
// right, nearly right and wrong. CUE must accept all that bowsprit accepts. Bowsprit may refuse a
// field of its own that CUE accepts only if an attribute says so.
func TestCUEAndBowspritAgree(t *testing.T) {
	j := newJudges(t)
	seen, outcomes := map[any]bool{}, map[string]int{}
	for _, root := range []struct{ dir, definition string }{{"clusters", "#Clusters"}, {"prow", "#Prow"}, {"jobs/acme/app", "#Jobs"}} {
		sound := j.sound.Packages[root.dir]
		var accepted []*tree.Node
		for i, at := range placesIn(schema.Definition(root.definition), sound, seen) {
			for _, value := range at.values(*schemasSeed<<16 + i) {
				changed := withValue(sound, at.path, value)
				cueErr := j.vet(root.definition, tree.NewMap("", changed.Get(at.path[0].Key)))
				refusal := j.check(root.dir, changed, at)
				switch {
				case refusal == nil && cueErr != nil:
					t.Errorf("%s: %s: bowsprit accepts it, and CUE says: %v", at.path, value.JSON(), cueErr)
				case refusal == nil:
					outcomes["both accept"]++
					accepted = append(accepted, withValue(sound, at.path, value))
				case cueErr != nil:
					outcomes["both refuse"]++
				case at.excuses(changed, value.Kind == tree.Null):
					outcomes["only bowsprit refuses"]++
				default:
					t.Errorf("%s: %s: CUE accepts it, no attribute says otherwise, and bowsprit says: %v", at.path, value.JSON(), refusal)
				}
			}
		}
		vetWithTheTool(t, root.definition, accepted)
	}
	t.Logf("%d fields: %v", len(seen), outcomes)
	if len(outcomes) < 3 || slices.Min(slices.Collect(maps.Values(outcomes))) < 50 {
		t.Errorf("too few cases to tell: %v", outcomes)
	}
}

type judges struct {
	context *cue.Context
	schemas cue.Value
	vetted  int
	sound   load.Loaded
	prow    *config.Config
}

func newJudges(t *testing.T) *judges {
	archive, err := txtar.ParseFile("testdata/every-section.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	source := load.Source{Root: t.TempDir()}
	writeTree(t, source.Root, files)
	built, err := workspace.Build(source)
	if err != nil {
		t.Fatal(err)
	}
	sound, _, err := load.Workspace(source)
	if err != nil {
		t.Fatal(err)
	}
	return &judges{sound: sound, prow: built.Prow}
}

// asPackage gives the fields of a package that embeds a definition, as a workspace's schema.cue does.
func asPackage(definition string, data *tree.Node) string {
	text := definition + "\n"
	for _, field := range data.Children {
		text += fmt.Sprintf("%q: %s\n", field.Key, field.JSON())
	}
	return text
}

// vet does what `cue vet` does, without starting a program for each case.
func (j *judges) vet(definition string, data *tree.Node) error {
	// A context keeps all that it has built.
	j.vetted++
	if j.vetted%200 == 1 {
		j.context = cuecontext.New()
		j.schemas = j.context.BuildInstance(cueload.Instances([]string{"./schemas"}, &cueload.Config{Dir: repositoryRoot})[0])
	}
	return j.context.CompileString(asPackage(definition, data), cue.Scope(j.schemas)).Validate(cue.Concrete(true))
}

// check marks what it refuses in changed. It leaves out Prow's loader, and so accepts more than `bowsprit check`.
func (j *judges) check(dir string, changed *tree.Node, at place) error {
	loaded := j.sound
	loaded.Packages = maps.Clone(loaded.Packages)
	loaded.Packages[dir] = changed
	model, findings := fleet.Build(loaded)
	if findings.Errors() == 0 && at.isOurs() {
		var err error
		if findings, err = rules.Check(model, j.prow); err != nil {
			return err
		}
	}
	if findings.Errors() > 0 {
		return findings.WithoutWarnings()
	}
	return nil
}

// vetWithTheTool gives a share of the accepted cases to the real `cue vet`, each as a package of a workspace.
func vetWithTheTool(t *testing.T, definition string, accepted []*tree.Node) {
	files := map[string]string{}
	for cases := range slices.Chunk(accepted, 25) {
		files[fmt.Sprintf("cases/%d/case.cue", len(files))] = "package p\nimport \"bowsprit.dev/schemas\"\n" + asPackage("schemas."+definition, cases[0])
	}
	run(t, initWorkspace(t, files), "cue", "vet", "-c", "./cases/...")
}

// isOurs reports whether the field is Bowsprit's, and not one of Prow's or Kubernetes's.
func (p place) isOurs() bool {
	if p.linked != nil {
		return false
	}
	inJob := slices.ContainsFunc(p.types, func(t *schema.Type) bool { return t.Field("containerName") != nil })
	return !inJob || !slices.ContainsFunc(p.path, func(step tree.Step) bool { return theirFields.Fields[step.Key] != nil })
}

var theirFields = shape.Of[config.Presubmit]().With(shape.Of[config.Periodic]().Fields).With(shape.Of[corev1.Container]().Fields)

// excuses reports whether bowsprit may refuse what CUE accepts here. It takes the tree as bowsprit marked it.
func (p place) excuses(marked *tree.Node, isNull bool) bool {
	if !marked.Broken() {
		// The value has its shape, and disagrees with something else.
		return !p.isOurs() || p.field.Also != ""
	}
	for i, t := range p.types {
		if t.Checks != nil && nodeAt(marked, p.path[:i]).Is(tree.Invalid) {
			return true
		}
	}
	if p.linked != nil {
		return p.linked.Kinds == nil // a Go type with an encoding of its own
	}
	// What the value lacks may be required because of other fields, or the value may hold a checked one.
	value, refused := p.types[len(p.types)-1], nodeAt(marked, p.path)
	if p.field.Also != "" && (isNull || value.Kind == schema.Any || !refused.Is(tree.Invalid)) {
		return true
	}
	near := slices.Concat(value.Alternatives, []*schema.Type{value.Elem})
	if parent := p.types[len(p.types)-2]; parent.Kind == schema.Map {
		near = append(near, parent) // Its check may be about the key.
	}
	return slices.ContainsFunc(near, func(t *schema.Type) bool { return t != nil && t.Checks != nil })
}

func nodeAt(n *tree.Node, path tree.Path) *tree.Node {
	for _, step := range path {
		n = childAt(n, step)
	}
	return n
}

func childAt(n *tree.Node, step tree.Step) *tree.Node {
	if step.Index < 0 {
		return n.Get(step.Key)
	}
	if n.Is(tree.List) && len(n.Children) > step.Index {
		return n.Children[step.Index]
	}
	return nil
}

// withValue returns a copy of n, which shares no nodes with it.
func withValue(n *tree.Node, path tree.Path, value *tree.Node) *tree.Node {
	if len(path) == 0 {
		return value.Clone()
	}
	child := withValue(childAt(n, path[0]), path[1:], value).As(path[0].Key)
	if path[0].Index >= 0 {
		return tree.NewList("", child)
	}
	changed := tree.NewMap("")
	if n.Is(tree.Map) {
		changed = n.Clone()
	}
	changed.Set(child)
	return changed
}
