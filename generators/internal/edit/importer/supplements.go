package importer

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// addSupplements merges in the supplemental files in and below the folder of the main one, in the order that Prow does.
func (s *settings) addSupplements(workspace string) error {
	top := filepath.Dir(s.path)
	err := filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrPermission):
		case err != nil:
			return err
		case entry.IsDir() && name != top:
			// A folder with a main file of its own is another installation's.
			absolute, _ := filepath.Abs(name) // The working directory is known: it led to the workspace.
			if strings.HasPrefix(entry.Name(), ".") || absolute == workspace || exists(filepath.Join(name, filepath.Base(s.path))) {
				return fs.SkipDir
			}
		case strings.HasSuffix(entry.Name(), s.kind.suffix) && name != filepath.Clean(s.path):
			s.supplements = append(s.supplements, name)
		}
		return nil
	})
	for _, name := range s.supplements {
		fields, jobs, err := s.readFile(name)
		if err != nil {
			return err
		}
		if len(jobs) > 0 {
			s.findings.Errorf(jobs[0].Fields.Pos, "Prow reads no jobs from a supplemental file; move them to a job file")
		}
		if fields != nil {
			s.fields = s.supplemented(s.fields, fields.As(s.fields.Key))
		}
	}
	return err
}

// supplemented joins structs by key and lists end to end. Prow refuses a value that two files set.
func (s *settings) supplemented(main, more *tree.Node) *tree.Node {
	switch {
	case main == nil:
		return more
	case main.Kind == tree.List && more.Kind == tree.List:
		return main.Holding(tree.List, slices.Concat(main.Children, more.Children)...)
	case main.Kind == tree.Map && more.Kind == tree.Map:
		joined := main.Without()
		joined.Comments = slices.Concat(main.Comments, more.Comments)
		for _, field := range more.Children {
			joined.Set(s.supplemented(main.Get(field.Key), field))
		}
		return joined
	case !tree.Equal(main, more):
		s.findings.About(diag.Subject{}).Errorf(more.Pos, more.Key, "%s sets this too, to another value; remove one", main.Pos)
	}
	return main
}
