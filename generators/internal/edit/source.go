package edit

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/parser"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

const byteOrderMark = "\ufeff"

// source is a file, and the changes to make to its text. Printing the syntax tree instead would lose its layout.
type source struct {
	// text has LF line ends and no byte order mark; result puts them back.
	text      string
	crlf, bom bool
	syntax    *ast.File
	top       map[string][]*ast.Field
	// lines are the offsets at which they start.
	lines   []int
	changes []change
	// kept are the structs that stay even if they lose every field that they have now.
	kept    map[*ast.StructLit]bool
	removed map[*ast.Field]bool
	// replaced are the nodes that have new text, or are cut.
	replaced map[ast.Node]bool
}

type change struct {
	from, to int
	text     string
}

func parseSource(name string, data []byte) (s *source, err error) {
	s = &source{
		crlf: bytes.Contains(data, []byte("\r\n")), kept: map[*ast.StructLit]bool{}, removed: map[*ast.Field]bool{}, replaced: map[ast.Node]bool{},
	}
	s.text, s.bom = strings.CutPrefix(strings.ReplaceAll(string(data), "\r\n", "\n"), byteOrderMark)
	if s.syntax, err = parser.ParseFile(name, s.text, parser.ParseComments); err != nil {
		return nil, err
	}
	offset := 0
	for line := range strings.Lines(s.text) {
		s.lines = append(s.lines, offset)
		offset += len(line)
	}
	return s, nil
}

// offsetOf takes a position in the text as it was opened.
func (s *source) offsetOf(at diag.Pos) int {
	if at.Line < 1 || int(at.Line) > len(s.lines) {
		return len(s.text)
	}
	return s.lines[at.Line-1] + int(at.Column) - 1
}

func (s *source) insert(at int, text string) { s.changes = append(s.changes, change{at, at, text}) }

func (s *source) replace(n ast.Node, text string) {
	s.replaced[n] = true
	s.changes = append(s.changes, change{n.Pos().Offset(), n.End().Offset(), text})
}

func (s *source) startOfLine(offset int) int { return strings.LastIndexByte(s.text[:offset], '\n') + 1 }

// startOfComments goes up from the start of a line over the comments that touch it.
func (s *source) startOfComments(start int) int {
	for start > 0 && strings.HasPrefix(strings.TrimSpace(s.text[s.startOfLine(start-1):start]), "//") {
		start = s.startOfLine(start - 1)
	}
	return start
}

// commentsAbove takes the start of a line.
func (s *source) commentsAbove(start int) (comments []string) {
	for line := range strings.Lines(s.text[s.startOfComments(start):start]) {
		comments = append(comments, strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(line), "//"), " "))
	}
	return comments
}

// indentAt returns the white space that begins the line with the offset.
func (s *source) indentAt(offset int) string {
	line := s.text[s.startOfLine(offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// fork returns a copy to try changes on.
func (s *source) fork() *source {
	copied := *s
	copied.changes, copied.removed, copied.replaced = slices.Clone(s.changes), maps.Clone(s.removed), maps.Clone(s.replaced)
	return &copied
}

func (s *source) isChanged() bool { return len(s.changes)+len(s.removed) > 0 }

// result returns the changed text, or nil if nothing is left of it. It uses the source up.
func (s *source) result() []byte {
	if s.isEmptied() {
		return nil
	}
	if s.hasOnlyNotes() {
		s.cutImports()
	}
	s.cutRemoved(s.syntax.Decls)
	slices.SortStableFunc(s.changes, func(a, b change) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
	var out []byte
	done := 0
	for _, c := range s.changes {
		out = append(out, s.text[done:max(done, c.from)]...)
		out = append(out, c.text...)
		done = max(done, c.to)
	}
	out = append(out, s.text[done:]...)
	// A file that was as `cue fmt` leaves it stays so. The formatter aligns some things only in a second pass.
	if tidy, err := format.Source([]byte(s.text)); err == nil && string(tidy) == s.text {
		for range 2 {
			if tidy, err := format.Source(out); err == nil {
				out = tidy
			}
		}
	}
	if s.crlf {
		out = bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n"))
	}
	if s.bom {
		out = append([]byte(byteOrderMark), out...)
	}
	return out
}
