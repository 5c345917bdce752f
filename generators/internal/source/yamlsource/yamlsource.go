// Package yamlsource reads a YAML file for what decoding it loses: lines, comments and the order
// of keys. It also refuses, before anything expands it, a file that is too large.
package yamlsource

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Limits on one file, with its aliases expanded. docs/commands.md states them.
const (
	maxBytes  = 64 << 20
	maxValues = 2_000_000
	maxDepth  = 90
)

// File is a YAML file's first document.
type File struct {
	Name string
	// Data is the file's content, unzipped.
	Data []byte
	// Root has its aliases and merge keys expanded. It is nil if the file is empty or could not be
	// parsed: Prow's parser is another one, and has the last word on whether the file is sound.
	Root *tree.Node
}

// Read returns nil if the file is unreadable or over a limit.
func Read(name string) (*File, diag.List) {
	data, err := ReadLimited(name)
	if err != nil {
		var findings diag.List
		findings.Errorf(diag.Pos{File: name}, "%v", err)
		return nil, findings
	}
	return Parse(name, data)
}

// FileRead names the warnings about a file, or a part of one, that is left unread.
const FileRead = "file-read"

// Parse returns nil if the file is over a limit.
func Parse(name string, data []byte) (*File, diag.List) {
	var findings diag.List
	file := &File{Name: name, Data: data}
	text := Normalized(data)
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, second yaml.Node
	if parsed := decoder.Decode(&document) == nil && len(document.Content) > 0; !parsed {
		return file, nil
	}
	if decoder.Decode(&second) == nil && len(second.Content) > 0 && second.Content[0].Tag != "!!null" {
		findings.About(diag.Subject{}).ByRule(FileRead).Warnf(diag.Pos{File: name, Line: int32(second.Line)}, "", "Prow reads only a file's first YAML document, and ignores the rest")
	}
	e := &expander{file: name, comments: findComments(document.Content[0], text)}
	file.Root = e.expand(document.Content[0], 0)
	if e.refusal != nil {
		return nil, e.refusal
	}
	return file, append(findings, e.warnings...)
}

var generatedBanner = regexp.MustCompile(`(?i)do not (manually )?(edit|modify)|\b(auto-?|automatically )generated|^[#\s]*(this file (is|was) |code |jobs )?generated (by|file|from|with)\b`)

// SaysGenerated reports whether the comments that open the file say that a program wrote it.
func (f *File) SaysGenerated() bool {
	for line := range strings.Lines(Normalized(f.Data)) {
		switch line = strings.TrimSpace(line); {
		case line == "", line == "---":
		case !strings.HasPrefix(line, "#"):
			return false
		case generatedBanner.MatchString(line):
			return true
		}
	}
	return false
}

// Documents parses every document of a file that Prow will not read.
func Documents(name string, data []byte) ([]*tree.Node, diag.List) {
	var documents []*tree.Node
	e := &expander{file: name}
	for decoder := yaml.NewDecoder(strings.NewReader(Normalized(data))); e.refusal == nil; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, SyntaxError(name, data, err)
		}
		for _, root := range document.Content {
			documents = append(documents, e.expand(root, 0))
		}
	}
	return nil, e.refusal
}

// ReadLimited returns a file's content, unzipped, unless it is over the limit.
func ReadLimited(path string) (data []byte, err error) {
	file, err := os.Open(path)
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return nil, failure.Err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	buffered := bufio.NewReader(file)
	var content io.Reader = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		if content, err = gzip.NewReader(buffered); err != nil {
			return nil, err
		}
	}
	data, err = io.ReadAll(io.LimitReader(content, maxBytes+1))
	if len(data) > maxBytes {
		return nil, fmt.Errorf("the file is over the limit of %d MiB; split it", maxBytes>>20)
	}
	return data, err
}

// Normalized returns UTF-8 with plain line ends.
func Normalized(data []byte) string {
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data); err == nil {
		data = decoded
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
}
