package load

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// folder is a package that has not been evaluated yet.
type folder struct {
	dir         string
	parent      *folder
	packageName string
	firstFile   string
	bytes       int
	refused     bool
}

func (f *folder) unreadable() bool { return f != nil && (f.refused || f.parent.unreadable()) }

// bytesWithAbove is all that CUE reads to evaluate the folder.
func (f *folder) bytesWithAbove() int {
	if f == nil {
		return 0
	}
	return f.bytes + f.parent.bytesWithAbove()
}

type finder struct {
	Source
	folders map[string]*folder
	// yaml has the YAML files under jobs/.
	yaml     []string
	owners   map[string][]byte
	findings diag.List
}

// Folders are those at the top of a workspace that hold its CUE.
var Folders = []string{paths.Clusters, paths.Prow, paths.Jobs}

// isPassedOver reports whether a file is read only through a link or an import.
func isPassedOver(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return !slices.Contains(Folders, top) || strings.Contains(name, "/_") || strings.HasPrefix(path.Base(name), ".")
}

// find lists the packages, and refuses any file that CUE would pass over in silence: the jobs in it would vanish.
func find(source Source) (*finder, error) {
	f := &finder{Source: source, folders: map[string]*folder{}, owners: map[string][]byte{}}
	names := slices.DeleteFunc(slices.Collect(maps.Keys(source.Overlay)), isPassedOver)
	for _, dir := range Folders {
		found, err := f.list(dir)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		var err error
		data, overlaid := source.Overlay[name]
		inJobs := paths.Within(name, paths.Jobs)
		switch extension := strings.ToLower(path.Ext(name)); {
		case overlaid && data == nil:
		case extension == ".cue":
			err = f.add(name)
		case inJobs && yamlsource.IsYAML(extension):
			f.yaml = append(f.yaml, name)
		case inJobs && path.Base(name) == paths.Owners:
			f.addOwners(name)
		}
		if err != nil {
			return nil, err
		}
	}
	return f, nil
}

// addOwners only warns of a file that cannot be read, as no job depends on it.
func (f *finder) addOwners(name string) {
	data, err := f.read(name)
	if err != nil {
		f.findings.About(diag.Subject{}).ByRule(FileRead).Warnf(diag.Pos{File: name}, "", "this file cannot be read (%v), so it names no owners; mend it, or remove it", cmp.Or(errors.Unwrap(err), err))
		return
	}
	_, findings := yamlsource.Documents(name, data)
	for _, mistake := range findings.WithoutWarnings() {
		f.findings.About(diag.Subject{}).ByRule(FileRead).Warnf(mistake.Pos, "", "Prow cannot read this file, so it names no owners: %s", mistake.Message)
	}
	f.owners[path.Dir(name)] = []byte(yamlsource.Normalized(data))
}

func (f *finder) packages() (folders []*folder) {
	for _, dir := range slices.Sorted(maps.Keys(f.folders)) {
		for above := range paths.Upwards(path.Dir(dir)) {
			f.folders[dir].parent = cmp.Or(f.folders[dir].parent, f.folders[above])
		}
		folders = append(folders, f.folders[dir])
	}
	return folders
}

func (f *finder) list(top string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(f.Root), top, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == top && errors.Is(err, fs.ErrNotExist):
			f.findings.Errorf(diag.Pos{File: top}, "this folder is missing, and a workspace needs it, even if it is empty")
			return nil
		case err != nil:
			return err
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "_"):
			return fs.SkipDir
		case entry.IsDir(), isPassedOver(name):
			return nil
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			if info, err := os.Stat(filepath.Join(f.Root, name)); err == nil && info.IsDir() {
				f.findings.Errorf(diag.Pos{File: name}, "a link to a folder is not followed; move the folder here")
			}
		}
		names = append(names, name)
		return nil
	})
	return names, err
}

func (f *finder) add(name string) error {
	dir := path.Dir(name)
	at := diag.Pos{File: name, Line: 1, Column: 1}
	if depth := paths.Level(dir); depth > maxFolderDepth {
		f.findings.Errorf(at, "this folder is over the limit of %d levels below %s/; move it up", maxFolderDepth, paths.Jobs)
		return nil
	} else if depth < 0 && strings.Contains(dir, "/") {
		f.findings.Errorf(at, "this folder is too deep to be read; move the file to %s/", strings.Split(dir, "/")[0])
		return nil
	}
	if f.folders[dir] == nil {
		f.folders[dir] = &folder{dir: dir}
	}
	folder := f.folders[dir]
	data, err := f.read(name)
	if err != nil {
		return err
	}
	folder.bytes += len(data)
	before := len(f.findings)
	switch packageName, pos := f.packageOf(name, data); {
	case packageName == "":
	case folder.packageName == "":
		folder.packageName, folder.firstFile = packageName, name
	case folder.packageName != packageName:
		f.findings.Errorf(pos, "this file is in package %s, and %s is in package %s; a folder holds one package", packageName, folder.firstFile, folder.packageName)
	}
	folder.refused = folder.refused || len(f.findings) > before
	return nil
}

// read returns at most one byte more than a file may have.
func (f Source) read(name string) ([]byte, error) {
	if data, ok := f.Overlay[name]; ok {
		return data, nil
	}
	file, err := os.Open(filepath.Join(f.Root, name))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	return data, errors.Join(err, file.Close())
}

// packageOf returns a file's package, or reports why CUE would not read the file.
func (f *finder) packageOf(name string, data []byte) (string, diag.Pos) {
	at := diag.Pos{File: name, Line: 1, Column: 1}
	c := &converter{root: f.Root, findings: &f.findings}
	switch {
	case path.Ext(name) != ".cue":
		f.findings.Errorf(at, "CUE reads only files that end in .cue, in lower case; rename it")
	case strings.HasSuffix(name, "_test.cue"), strings.HasSuffix(name, "_tool.cue"):
		f.findings.Errorf(at, "CUE leaves out files named *_test.cue and *_tool.cue; rename it")
	case len(data) > maxFileBytes:
		f.findings.Errorf(at, "the file is over the limit of %d MiB; split it", maxFileBytes>>20)
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		f.findings.Errorf(at, "the file is saved as UTF-16; save it as UTF-8")
	case bytes.Contains(data, []byte("\r")) && !bytes.Contains(data, []byte("\n")):
		f.findings.Errorf(at, "the file's lines end in CR alone; save it with LF or CRLF")
	case !utf8.Valid(data):
		at.Line += int32(slices.IndexFunc(bytes.Split(data, []byte("\n")), func(line []byte) bool { return !utf8.Valid(line) }))
		f.findings.Errorf(at, "this line is not UTF-8; save the file as UTF-8")
	default:
		file, err := parser.ParseFile(filepath.Join(f.Root, name), data, parser.PackageClauseOnly)
		if err != nil {
			c.report(err, at)
			break
		}
		for _, declaration := range file.Decls {
			if attribute, ok := declaration.(*ast.Attribute); ok && leavesOut(attribute) {
				f.findings.Errorf(c.pos(attribute.Pos()), "%s can make CUE leave this file out; remove it, or start the file's name with _ to turn its jobs off", attribute.Text)
			}
			if clause, ok := declaration.(*ast.Package); ok && clause.Name.Name != "_" {
				return clause.Name.Name, c.pos(clause.Pos())
			}
		}
		f.findings.Errorf(at, "CUE leaves out a file with no package clause; begin it with `package %s`", strings.Split(name, "/")[0])
	}
	return "", at
}

func leavesOut(attribute *ast.Attribute) bool {
	key, condition := attribute.Split()
	onAnotherTag := key == "if" && strings.TrimPrefix(condition, "!") != buildTag
	return key == "ignore" || onAnotherTag
}
