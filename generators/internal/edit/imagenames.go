package edit

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// ImagesField is the struct in which import writes each image once, for the jobs of a folder and those below it.
const ImagesField = "_images"

type namedImage struct {
	key, image, file string
	// written is its field, or for a new entry the one that it follows.
	written *ast.Field
}

// imageNames keeps that struct in step with the jobs that an edit adds and removes.
type imageNames struct {
	draft *Draft
	dirs  []string
	// byDir has the entries of the folders that were read.
	byDir map[string][]namedImage
}

func (d *Draft) imageNames(model *fleet.Fleet) *imageNames {
	return &imageNames{draft: d, dirs: slices.Sorted(maps.Keys(model.Scopes)), byDir: map[string][]namedImage{}}
}

func (n *imageNames) in(dir string) ([]namedImage, error) {
	if entries, known := n.byDir[dir]; known {
		return entries, nil
	}
	pieces, err := n.draft.piecesAt(dir, ImagesField)
	var entries []namedImage
	for _, p := range pieces {
		if nested := literalOf(p.Value); nested != nil {
			for key, field := range plainFields(nested.Elts) {
				if image, ok := stringIn(field.Value); ok {
					entries = append(entries, namedImage{key, image, p.in.syntax.Filename, field})
				}
			}
		}
	}
	n.byDir[dir] = entries
	return entries, err
}

// find returns the nearest entry for an image that a folder can see, or nil.
func (n *imageNames) find(dir, image string) (*namedImage, error) {
	for above := range paths.Upwards(dir) {
		entries, err := n.in(above)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(entries, func(entry namedImage) bool { return entry.image == image }); i >= 0 {
			return &entries[i], nil
		}
	}
	return nil, nil
}

// referTo turns the images that a copy states into references. A new image gets an entry if the original's has one.
func (n *imageNames) referTo(own *tree.Node, c Copy) error {
	was, now := job.Images(c.Of.Stated()), job.Images(c.Fields)
	for _, image := range job.Images(own) {
		entry, err := n.find(c.Of.Scope.Dir, image.Text)
		i := slices.IndexFunc(now, func(other *tree.Node) bool { return other.Text == image.Text })
		if entry == nil && err == nil && i >= 0 && len(was) == len(now) {
			err = n.addBeside(c.Of.Scope.Dir, was[i].Text, image.Text)
		}
		if err != nil {
			return err
		}
	}
	// A variable may hold an image too, but a bare name such as golang is more likely a word.
	candidates := job.Images(own)
	own.Walk(func(field *tree.Node) {
		if strings.ContainsAny(field.Text, ":@") {
			candidates = append(candidates, field)
		}
	})
	for _, field := range candidates {
		entry, err := n.find(c.Of.Scope.Dir, field.Text)
		if err != nil {
			return err
		}
		if entry != nil && field.Kind == tree.String {
			field.Kind, field.Text = tree.Expression, fmt.Sprintf("%s[%s]", ImagesField, literal.String.Quote(entry.key))
		}
	}
	return nil
}

// addBeside names a variant after the original's entry: tools-main leads to tools-1.2. It does nothing if there is no such entry.
func (n *imageNames) addBeside(dir, original, image string) error {
	beside, err := n.find(dir, original)
	if beside == nil {
		return err
	}
	home := path.Dir(beside.file)
	// CUE merges the entries of a folder with those above and below it.
	taken := sets.New[string]()
	for _, other := range n.dirs {
		if !paths.Within(other, home) && !paths.Within(home, other) {
			continue
		}
		entries, err := n.in(other)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if entry.image != image {
				taken.Insert(entry.key)
			}
		}
	}
	variant := func(image string) string { return image[max(strings.LastIndexByte(image, '-'), 0):] }
	key := paths.Unique(strings.TrimSuffix(beside.key, variant(original))+variant(image), "-", taken.Has)
	entry := namedImage{key, image, beside.file, beside.written}
	n.byDir[home] = append(n.byDir[home], entry)
	s, err := n.draft.open(entry.file)
	if err == nil {
		s.addImageAfter(entry.written, cuetext.Fields(tree.NewString(key, image)))
	}
	return err
}

// addImageAfter writes an entry below another and in its form, or else at the end of the file.
func (s *source) addImageAfter(other *ast.Field, line string) {
	from, to := other.Pos().Offset(), other.End().Offset()
	head := s.text[s.startOfLine(from):from]
	tail, _, hasLineEnd := strings.Cut(s.text[to:], "\n")
	beginsLine := slices.Contains([]string{"", ImagesField + ":"}, strings.TrimSpace(head))
	if beginsLine && hasLineEnd && !strings.Contains(tail, "}") {
		s.insert(to+len(tail)+1, head+line)
	} else {
		s.insert(len(s.text), "\n"+ImagesField+": "+line)
	}
}

// removeIdle removes the entries that only removed jobs used. They all stay if CUE still needs one, as a loop may.
func (n *imageNames) removeIdle(removed, remaining []*fleet.Job) error {
	idle, err := n.usedBy(removed)
	if err != nil || len(idle) == 0 {
		return err
	}
	needed, err := n.usedBy(remaining)
	if idle = idle.Difference(needed); err != nil || len(idle) == 0 {
		return err
	}
	d := n.draft
	withAll := d.Source().Overlay
	for entry := range idle {
		if err := d.removeAt(path.Dir(entry.file), ImagesField, entry.key); err != nil {
			return err
		}
	}
	_, findings, err := load.Workspace(d.Source())
	if findings.Errors() > 0 {
		*d = *NewDraft(d.root)
		d.settled = withAll
	}
	return err
}

func (n *imageNames) usedBy(jobs []*fleet.Job) (sets.Set[namedImage], error) {
	used := sets.New[namedImage]()
	for _, j := range jobs {
		for _, image := range job.Images(j.Written) {
			entry, err := n.find(j.Scope.Dir, image.Text)
			if err != nil {
				return nil, err
			}
			if entry != nil && j.YAML == nil {
				used.Insert(*entry)
			}
		}
	}
	return used, nil
}

// stringIn returns the text of a string that is written out.
func stringIn(n ast.Node) (string, bool) {
	written, ok := n.(*ast.BasicLit)
	if !ok {
		return "", false
	}
	text, err := literal.Unquote(written.Value)
	return text, err == nil
}
