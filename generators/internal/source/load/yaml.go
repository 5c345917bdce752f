package load

import (
	"bytes"
	"path"
	"path/filepath"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// FileRead names the warnings about a file that is left unread.
const FileRead = yamlsource.FileRead

// DeclaredYAML is a job file that a folder lists under yaml:.
type DeclaredYAML struct {
	*yamlsource.File
	Declaration *tree.Node
}

// readDeclaredYAML takes the names of all the YAML files under jobs/.
func (l *Loaded) readDeclaredYAML(source Source, names []string, findings *diag.List) {
	used := map[*tree.Node]bool{}
	var declared []string
	for _, name := range names {
		pkg := l.Packages[path.Dir(name)]
		declaration := declarationOf(pkg.Get("yaml"), path.Base(name))
		used[declaration] = true
		switch {
		case isRead(declaration):
			declared = append(declared, name)
		case declaration == nil && !pkg.Is(tree.Invalid):
			findings.About(diag.Subject{}).ByRule(FileRead).Warnf(diag.Pos{File: name}, "", "this file is not read; list it under yaml: in its folder's CUE, or convert it with `bowsprit import --jobs FILE`")
		}
	}
	for _, pkg := range l.Packages {
		for _, declaration := range pkg.Get("yaml").Each() {
			switch report := findings.About(diag.Subject{}); {
			case !isRead(declaration), used[declaration]:
			case strings.Contains(declaration.Key, "/"):
				report.Errorf(declaration.Pos, "yaml", "%q is in another folder; list it in that folder's own CUE", declaration.Key)
			case strings.IndexAny(declaration.Key, "_.") == 0:
				report.Errorf(declaration.Pos, "yaml", "a file whose name starts with %c is never read; rename it", declaration.Key[0])
			case !isFilePattern(declaration.Key):
				report.Errorf(declaration.Pos, "yaml", "this folder has no YAML file called %q; correct the name, or remove it", declaration.Key)
			}
		}
	}
	l.YAML = map[string][]DeclaredYAML{}
	for _, file := range source.readYAML(declared, nil, findings) {
		dir := path.Dir(file.Name)
		l.YAML[dir] = append(l.YAML[dir], DeclaredYAML{file, declarationOf(l.Packages[dir].Get("yaml"), path.Base(file.Name))})
	}
}

// declarationOf prefers a file's own name to a pattern, and a pattern that leaves it unread to the others.
func declarationOf(declarations *tree.Node, name string) (found *tree.Node) {
	for _, declaration := range declarations.Each() {
		matched, _ := path.Match(declaration.Key, name) // A bad pattern matches nothing, so its files are reported.
		switch {
		case declaration.Is(tree.Null):
		case declaration.Key == name:
			return declaration
		case matched && isFilePattern(declaration.Key) && (found == nil || !isRead(declaration)):
			found = declaration
		}
	}
	return found
}

func isFilePattern(key string) bool { return strings.Contains(key, "*") }

func isRead(declaration *tree.Node) bool { return declaration.True() || declaration.Is(tree.Map) }

// readYAML passes over the files that lack the word.
func (s Source) readYAML(names []string, word []byte, findings *diag.List) (files []*yamlsource.File) {
	type parsed struct {
		file     *yamlsource.File
		findings diag.List
	}
	all, _ := parallel.Map(names, func(name string) (p parsed, err error) {
		data, overlaid := s.Overlay[name]
		if !overlaid {
			data, err = yamlsource.ReadLimited(filepath.Join(s.Root, name))
		}
		if err != nil {
			p.findings.Errorf(diag.Pos{File: name}, "%v", err)
		} else if bytes.Contains(data, word) {
			p.file, p.findings = yamlsource.Parse(name, data)
		}
		return p, nil
	})
	for _, p := range all {
		*findings = append(*findings, p.findings...)
		if p.file != nil {
			files = append(files, p.file)
		}
	}
	return files
}

// Declares reports whether a folder's list of YAML files has one read.
func Declares(declarations *tree.Node, name string) bool {
	return yamlsource.IsYAML(path.Ext(name)) && isRead(declarationOf(declarations, name))
}

// Declines reports whether it leaves one unread on purpose.
func Declines(declarations *tree.Node, name string) bool {
	declaration := declarationOf(declarations, name)
	return declaration != nil && !isRead(declaration)
}
