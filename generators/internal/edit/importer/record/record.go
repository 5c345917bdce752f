// Package record remembers what was imported, so that a later import can tell the source's changes from the workspace's.
package record

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// File is at the root of a workspace.
const File = "imported.json"

const format = 1

// Record is stored, so its form never changes within a format. The paths of source files start at the workspace's root.
type Record struct {
	Format int `json:"format"`
	// Layout and Convert are the choices that later imports keep to.
	Layout  string `json:"layout,omitempty"`
	Convert string `json:"convert,omitempty"`
	// Anchors are the source's folders that have become jobs/.
	Anchors []string `json:"anchors,omitempty"`
	// Settings are by the name of their field in prow/.
	Settings map[string]Fingerprint `json:"settings"`
	// Written has a digest of each CUE file that holds only what an import put there.
	Written map[string]string `json:"written"`
	// Copies are the source files that the workspace has as they are.
	Copies map[string]Copy `json:"copies"`
	// Entries are the jobs and presets of each source file.
	Entries map[string][]*Entry `json:"entries"`
}

// Copy says where a file went, and what it held.
type Copy struct {
	To     string `json:"to"`
	Digest string `json:"digest"`
}

// ID names a job or a preset. Jobs for different branches may share one.
type ID struct{ Section, Repo, Name string }

// Entry is a job or a preset as the source last had it.
type Entry struct {
	ID
	Base Fingerprint
}

// MarshalText keeps an entry on one line.
func (e *Entry) MarshalText() ([]byte, error) {
	base, err := e.Base.MarshalText()
	return fmt.Appendf(nil, "%s %s %s %s", e.Section, e.Repo, e.Name, base), err
}

var entryText = regexp.MustCompile(`(?s)^(\w+) (\S*) (.*) (\S+)$`)

// UnmarshalText is the inverse of MarshalText.
func (e *Entry) UnmarshalText(text []byte) error {
	parts := entryText.FindSubmatch(text)
	if parts == nil {
		return fmt.Errorf("%q is no entry", text)
	}
	e.ID = ID{string(parts[1]), string(parts[2]), string(parts[3])}
	return e.Base.UnmarshalText(parts[4])
}

// Digest is the same for a file however its lines end.
func Digest(data []byte) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
}

// Parse takes the file's text, or nil if there is none.
func Parse(data []byte) (*Record, error) {
	r := &Record{Format: format, Settings: map[string]Fingerprint{}, Written: map[string]string{}, Copies: map[string]Copy{}, Entries: map[string][]*Entry{}}
	if data == nil {
		return r, nil
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	err := cmp.Or(json.Unmarshal(data, r), r.check())
	if err == nil {
		return r, nil
	}
	at := diag.Pos{File: File, Line: 1}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at.Line += int32(bytes.Count(data[:syntax.Offset], []byte("\n")))
	}
	var findings diag.List
	if r.Format > format {
		findings.Errorf(at, "a newer bowsprit wrote this file; use that one")
	} else {
		findings.Errorf(at, "this record of earlier imports cannot be read (%v); restore it from git, or remove it to start afresh", err)
	}
	return nil, findings
}

func (r *Record) check() error {
	if r.Format != format || r.Settings == nil || r.Written == nil || r.Copies == nil || r.Entries == nil {
		return errors.New("a section is missing")
	}
	for file, entries := range r.Entries {
		if slices.Contains(entries, nil) {
			return fmt.Errorf("%s has an empty entry", file)
		}
	}
	// An update removes files that the record names.
	ours := slices.Collect(maps.Keys(r.Written))
	for _, c := range r.Copies {
		ours = append(ours, c.To)
	}
	for _, name := range ours {
		if !fs.ValidPath(name) || !paths.Within(name, paths.Jobs) {
			return fmt.Errorf("%q is not under %s/", name, paths.Jobs)
		}
	}
	return nil
}

// Text is the inverse of Parse.
func (r *Record) Text() ([]byte, error) {
	text, err := json.MarshalIndent(r, "", "\t")
	return append(text, '\n'), err
}
