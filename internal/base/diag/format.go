package diag

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// WriteText prints one line a finding, but only the first few of a mistake that is made in many places.
func (l List) WriteText(w io.Writer) error {
	if len(l) == 0 {
		return nil
	}
	_, err := fmt.Fprintln(w, l.Error())
	return err
}

type jsonFinding struct {
	Severity Severity `json:"severity"`
	File     string   `json:"file,omitempty"`
	Line     int32    `json:"line,omitempty"`
	Column   int32    `json:"column,omitempty"`
	Job      string   `json:"job,omitempty"`
	Field    string   `json:"field,omitempty"`
	Rule     string   `json:"rule,omitempty"`
	Message  string   `json:"message"`
}

// WriteJSON prints {"findings": [...]}. Programs depend on this form.
func (l List) WriteJSON(w io.Writer) error {
	findings := []jsonFinding{}
	for _, f := range l.Sorted() {
		out := jsonFinding{Severity: f.Severity, File: f.Pos.File, Line: f.Pos.Line, Column: f.Pos.Column, Field: f.Field, Rule: f.Rule, Message: f.Text()}
		if f.Subject == Job(f.Subject.Name) {
			out.Job = f.Subject.Name
		}
		findings = append(findings, out)
	}
	return EncodeJSON(w, map[string][]jsonFinding{"findings": findings})
}

// EncodeJSON prints a value as every --format json does: indented, and with <, > and & as they are.
func EncodeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

var (
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// WriteGitHub prints GitHub Actions annotations.
func (l List) WriteGitHub(w io.Writer) error {
	for _, f := range l.Sorted() {
		place := ""
		if f.Pos.File != "" {
			place = " file=" + githubProperty.Replace(f.Pos.File)
		}
		if f.Pos.Line > 0 {
			place += fmt.Sprintf(",line=%d,col=%d", f.Pos.Line, max(f.Pos.Column, 1))
		}
		if _, err := fmt.Fprintf(w, "::%s%s::%s\n", f.Severity, place, githubMessage.Replace(f.Text())); err != nil {
			return err
		}
	}
	return nil
}

// oneLine escapes control characters, so that text quoted from a file can neither start a line
// of its own nor drive the terminal.
func oneLine(s string) string { return Escape(s, unicode.IsControl) }

// Escape spells out the unsafe characters as Go does, such as \n or \x1b.
func Escape(text string, unsafe func(rune) bool) string {
	var b strings.Builder
	for _, r := range text {
		if unsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Count writes a number with its noun, which takes a plain s in the plural.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
