package load

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// converter turns one folder's CUE value into a tree, and its errors into findings.
type converter struct {
	root, dir string
	findings  *diag.List

	path          tree.Path
	definedTwice  map[[2]string]bool       // by section and job
	declared      map[[2]string]*ast.Field // likewise
	files         []*ast.File
	structs       map[diag.Pos]*ast.StructLit // by the positions of their fields
	fileNames     map[string]string
	values, bytes int
	overLimit     error
	// lastPos is where conversion had got to.
	lastPos diag.Pos
}

func (c *converter) convertPackage(v cue.Value) (*tree.Node, error) {
	n := c.convert(v, diag.Pos{File: c.dir})
	if n.Kind != tree.Map && n.Kind != tree.Invalid {
		c.findings.Errorf(n.Pos, "a package must hold fields, not a single value")
		n = &tree.Node{Kind: tree.Invalid}
	}
	return n, c.overLimit
}

func (c *converter) convert(v cue.Value, parent diag.Pos) *tree.Node {
	n := &tree.Node{Kind: tree.Invalid, Pos: c.pos(v.Pos())}
	if !isUsers(n.Pos) {
		n.Pos = parent
	}
	if !c.withinLimits(n) {
		return n
	}
	v, _ = v.Default()
	var err error
	switch v.Kind() {
	case cue.NullKind:
		n.Kind = tree.Null
	case cue.BoolKind:
		var b bool
		b, err = v.Bool()
		n.Kind, n.Text = tree.Bool, strconv.FormatBool(b)
	case cue.IntKind, cue.FloatKind:
		var text []byte
		text, err = v.MarshalJSON()
		n.Kind, n.Text = tree.Number, string(text)
	case cue.StringKind:
		n.Kind = tree.String
		n.Text, err = v.String()
		c.bytes += len(n.Text)
	case cue.BytesKind:
		c.errorf(n.Pos, `single quotes make bytes in CUE; use "double quotes" for a string`)
	case cue.ListKind:
		err = c.convertItems(v, n)
	case cue.StructKind:
		err = c.convertFields(v, n)
	default:
		c.convertFaulty(v, n)
	}
	if err != nil {
		n.Kind = tree.Invalid
		c.report(err, n.Pos)
	}
	return n
}

func (c *converter) withinLimits(n *tree.Node) bool {
	c.values++
	switch {
	case c.overLimit != nil:
	case c.values > maxValues:
		c.overLimit = tooMuch(fmt.Sprintf("%d values", maxValues))
	case c.bytes > maxTextBytes:
		c.overLimit = tooMuch(fmt.Sprintf("%d MiB of text", maxTextBytes>>20))
	case len(c.path) > maxDepth:
		c.findings.Errorf(n.Pos, "values are nested deeper than the limit of %d levels", maxDepth)
		return false
	default:
		c.lastPos = n.Pos
	}
	return c.overLimit == nil
}

// convertFaulty handles a value that has an error or is not concrete. An error spreads to every
// struct above it, so this goes down to the cause and keeps the sound values beside it.
func (c *converter) convertFaulty(v cue.Value, n *tree.Node) {
	if len(c.path) == 2 && c.definedTwice[[2]string{c.path[0].Key, c.path[1].Key}] {
		return
	}
	err := v.Err()
	if err == nil && v.IncompleteKind() == cue.TopKind {
		c.errorf(n.Pos, "this has no value; in `x: x` the second x is the field itself, so give the variable another name")
		return
	} else if err == nil {
		c.errorf(n.Pos, "this has no value yet, only the constraint %v; give it one, or mark a default with *", v)
		return
	}
	if c.convertFields(v, n) != nil || !n.Broken() {
		n.Kind, n.Children = tree.Invalid, nil
		c.report(err, n.Pos)
	}
}

func (c *converter) convertItems(v cue.Value, n *tree.Node) error {
	items, err := v.List()
	if err != nil {
		return err
	}
	n.Kind = tree.List
	for items.Next() {
		n.Children = append(n.Children, c.convertChild(tree.Index(len(n.Children)), items.Value(), n.Pos))
	}
	return nil
}

func (c *converter) convertFields(v cue.Value, n *tree.Node) error {
	// In these, a key that starts with _ is more likely data than a helper.
	freeKeys := len(c.path) > 0 && slices.Contains([]string{"env", "labels", "annotations"}, c.path[len(c.path)-1].Key)
	fields, err := v.Fields(cue.Hidden(freeKeys), cue.Definitions(false))
	if err != nil {
		return err
	}
	n.Kind = tree.Map
	for fields.Next() {
		switch selector := fields.Selector(); selector.LabelType() {
		case cue.IndexLabel:
			n.Kind = tree.List
			n.Children = append(n.Children, c.convertChild(tree.Index(selector.Index()), fields.Value(), n.Pos))
		case cue.StringLabel:
			if key := selector.Unquoted(); !c.belongsToParent(key) {
				n.Children = append(n.Children, c.convertChild(tree.Key(key), fields.Value(), n.Pos))
			}
		case cue.HiddenLabel:
			c.errorf(c.pos(fields.Value().Pos()), "CUE hides a field that starts with _, so this would be lost; write %q in quotes, or move a helper out of here", selector.String())
		}
	}
	return nil
}

func (c *converter) belongsToParent(key string) bool {
	owner := slices.Index(paths.LevelFields, key)
	return len(c.path) == 0 && owner >= 0 && owner < paths.Level(c.dir)
}

func (c *converter) convertChild(step tree.Step, v cue.Value, parent diag.Pos) *tree.Node {
	c.path = append(c.path, step)
	child := c.convert(v, parent)
	if len(c.path) == 2 && slices.Contains(jobSections, c.path[0].Key) {
		c.placeJob(child)
	}
	c.path = c.path[:len(c.path)-1]
	child.Key = step.Key
	if step.Key == "env" && child.Kind == tree.Map {
		c.orderEnv(child)
	}
	return child
}

// placeJob is needed because CUE may place a job at a pattern that applies to it, even in a folder above.
func (c *converter) placeJob(job *tree.Node) {
	inFolder := func(n *tree.Node) bool { return path.Dir(n.Pos.File) == c.dir }
	if own := c.declared[[2]string{c.path[0].Key, c.path[1].Key}]; own != nil {
		job.Pos = c.pos(own.Pos())
	} else if i := slices.IndexFunc(job.Children, inFolder); i >= 0 && !inFolder(job) {
		job.Pos = job.Children[i].Pos
	}
}

func (c *converter) pos(p token.Pos) diag.Pos {
	if !p.IsValid() {
		return diag.Pos{}
	}
	at := p.Position()
	return diag.Pos{File: c.relative(at.Filename), Line: int32(at.Line), Column: int32(at.Column)}
}

// relative names a file from the workspace's root.
func (c *converter) relative(absolute string) string {
	name, ok := c.fileNames[absolute]
	if !ok {
		name = absolute
		if relative, err := filepath.Rel(c.root, name); err == nil {
			name = filepath.ToSlash(relative)
		}
		if c.fileNames == nil {
			c.fileNames = map[string]string{}
		}
		c.fileNames[absolute] = name
	}
	return name
}

// isUsers reports whether a position is in a file that the user wrote.
func isUsers(p diag.Pos) bool { return p.Line > 0 && !strings.HasPrefix(p.File, "cue.mod/gen/") }
