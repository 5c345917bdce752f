package edit

import (
	"path"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Copy is a new job beside another, with the same defaults and templates.
type Copy struct {
	Of  *fleet.Job
	Key string
	// Fields are the whole job, in the form of fleet.Job.Stated.
	Fields *tree.Node
	// File is its name within the folder. It is made if need be.
	File string
}

func (d *Draft) addCopy(c Copy, images *imageNames) error {
	if c.Of.YAML != nil {
		return errYAML
	}
	own := job.Delta(c.Fields, c.Of.Inherited())
	own.Set(c.Of.Own.Get("extends"))
	own = job.InReadingOrder(own.As("")).Clone()
	own.Key = c.Key
	own.Pos = c.Of.Pos
	if err := d.copyComments(own, c.Of); err != nil {
		return err
	}
	if err := images.referTo(own, c); err != nil {
		return err
	}
	return d.Append(path.Join(c.Of.Scope.Dir, c.File), tree.NewMap(string(c.Of.Kind), own))
}

// copyComments gives fields the comments that stand above them in the original. Those of templates stay there.
func (d *Draft) copyComments(own *tree.Node, original *fleet.Job) error {
	if path.Dir(original.Pos.File) != original.Scope.Dir {
		return nil
	}
	s, err := d.open(original.Pos.File)
	if err != nil {
		return err
	}
	unclaimed := map[int32]bool{}
	original.Own.Walk(func(n *tree.Node) {
		if n.Pos.File == original.Pos.File && n.Pos.Line >= original.Pos.Line {
			unclaimed[n.Pos.Line] = true
		}
	})
	own.Walk(func(n *tree.Node) {
		if n.Pos.File == original.Pos.File && unclaimed[n.Pos.Line] {
			unclaimed[n.Pos.Line] = false
			n.Comments = s.commentsAbove(s.lines[n.Pos.Line-1])
		}
	})
	return nil
}
