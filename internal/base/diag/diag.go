// Package diag describes what is wrong with a user's files, and where.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Pos is a place in a file. Line and Column count from 1, and are 0 when unknown.
type Pos struct {
	File         string
	Line, Column int32
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, max(p.Column, 1))
}

// Compare orders positions as a reader meets them.
func (p Pos) Compare(q Pos) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// Severity says whether a finding stops the command.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Subject is the named thing that a finding is about, such as a job or a cluster.
type Subject struct{ Kind, Name string }

// Job is the subject for a job of any kind.
func Job(name string) Subject { return Subject{"job", name} }

func (s Subject) String() string { return strings.TrimSpace(s.Kind + " " + s.Name) }

// Finding is one thing that is wrong. Message says what, and what to do about it.
type Finding struct {
	Severity Severity
	Pos      Pos
	Subject  Subject
	Field    string
	Message  string
	// Rule names the rule that is broken, if that is what is wrong.
	Rule string
	// Others counts further subjects that share this finding through one line of source.
	Others int
}

// Text is the finding without its position and severity.
func (f Finding) Text() string {
	subject := f.Subject.String()
	if f.Others > 0 {
		subject += fmt.Sprintf(" (and %d more)", f.Others)
	}
	return joinNonEmpty(subject, f.Rule, f.Field, f.Message)
}

func (f Finding) String() string {
	label := ""
	if f.Severity == Warning {
		label = "warning"
	}
	return oneLine(joinNonEmpty(f.Pos.String(), label, f.Text()))
}

func joinNonEmpty(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ": ")
}

// List collects findings so that one run can report them all. It is also an error.
type List []Finding

// Errorf adds an error that concerns no particular subject.
func (l *List) Errorf(pos Pos, format string, args ...any) {
	l.About(Subject{}).Errorf(pos, "", format, args...)
}

// Warnf adds a warning that concerns no particular subject.
func (l *List) Warnf(pos Pos, format string, args ...any) {
	l.About(Subject{}).Warnf(pos, "", format, args...)
}

// About returns a reporter that adds findings on one subject.
func (l *List) About(s Subject) Reporter { return Reporter{list: l, subject: s} }

// Errors counts the findings that stop a command.
func (l List) Errors() int {
	n := 0
	for _, f := range l {
		if f.Severity == Error {
			n++
		}
	}
	return n
}

// WithoutWarnings returns the findings that stop a command.
func (l List) WithoutWarnings() List {
	return slices.DeleteFunc(slices.Clone(l), func(f Finding) bool { return f.Severity == Warning })
}

// AsWarnings returns the findings, none of which stops a command.
func (l List) AsWarnings() List {
	warnings := slices.Clone(l)
	for i := range warnings {
		warnings[i].Severity = Warning
	}
	return warnings
}

// Sorted puts findings in file order and folds together those with one cause: a bad default is
// one mistake, however many jobs inherit it.
func (l List) Sorted() List {
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, func(a, b Finding) int {
		return cmp.Or(a.Pos.Compare(b.Pos), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message),
			cmp.Compare(a.Subject.Name, b.Subject.Name))
	})
	var folded List
	for _, f := range slices.Compact(sorted) {
		if n := len(folded) - 1; n >= 0 && folded[n].Pos == f.Pos && folded[n].Field == f.Field && folded[n].Message == f.Message {
			folded[n].Others += 1 + f.Others
			continue
		}
		folded = append(folded, f)
	}
	return folded
}

// Reporter adds findings about one subject to a List.
type Reporter struct {
	list    *List
	subject Subject
	prefix  string
	rule    string
}

// ByRule returns a reporter whose findings name a rule.
func (r Reporter) ByRule(name string) Reporter {
	r.rule = name
	return r
}

// Under returns a reporter whose fields are named from below the given one.
func (r Reporter) Under(field string) Reporter {
	r.prefix = r.qualified(field)
	return r
}

func (r Reporter) qualified(field string) string {
	if r.prefix == "" || field == "" || field[0] == '[' {
		return r.prefix + field
	}
	return r.prefix + "." + field
}

// Errorf adds an error about a field of the subject; field may be empty.
func (r Reporter) Errorf(pos Pos, field, format string, args ...any) {
	r.add(Error, pos, field, fmt.Sprintf(format, args...))
}

// Warnf adds a warning about a field of the subject; field may be empty.
func (r Reporter) Warnf(pos Pos, field, format string, args ...any) {
	r.add(Warning, pos, field, fmt.Sprintf(format, args...))
}

func (r Reporter) add(severity Severity, pos Pos, field, message string) {
	*r.list = append(*r.list, Finding{Severity: severity, Pos: pos, Subject: r.subject, Field: r.qualified(field), Rule: r.rule, Message: message})
}
