// Package load evaluates a workspace's CUE into plain trees. No other package evaluates CUE.
package load

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	cueload "cuelang.org/go/cue/load"
	"cuelang.org/go/cue/parser"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Source is a workspace on disk, and files that count as written to it.
type Source struct {
	Root    string            // absolute
	Overlay map[string][]byte // by slash-separated path from Root; nil counts as removed
}

// Packages maps each folder that holds CUE to its value, which is Invalid if the folder could not
// be evaluated at all.
type Packages map[string]*tree.Node

// Loaded is all that rendering depends on.
type Loaded struct {
	Packages Packages
	// Customized has the name of each folder in clusters/ that holds a KustomizationFile.
	Customized map[string]bool
	// Conditions has each rule of the fleet's own that states one.
	Conditions map[string]*Condition
	Format     int
	// Imports has, for each folder, the other folders under jobs/ whose CUE it imports.
	Imports map[string][]Import
	// YAML has the files that each folder declares.
	YAML map[string][]DeclaredYAML
	// OtherJobs are the files under jobsOnly.otherJobs that may hold presets.
	OtherJobs []*yamlsource.File
	// Owners has the text of each OWNERS file under jobs/, by its folder, as UTF-8 with LF line ends.
	Owners map[string][]byte
}

// Workspace evaluates every folder, each in a context of its own. Mistakes are findings. The
// error is for what ends the run, and the process should then exit: CUE cannot be interrupted,
// so an evaluation that broke a limit is still running.
func Workspace(source Source) (Loaded, diag.List, error) {
	format, err := readFormat(source)
	if err != nil {
		return Loaded{}, nil, err
	}
	found, err := find(source)
	if err != nil {
		return Loaded{}, nil, err
	}
	folders, findings := found.packages(), found.findings
	// Largest first, so that no worker starts a long one last.
	slices.SortStableFunc(folders, func(a, b *folder) int { return cmp.Compare(b.bytes, a.bytes) })
	results, err := parallel.Map(folders, func(f *folder) (result, error) { return evaluateWithinLimits(source, f) })
	if err != nil {
		return Loaded{}, findings, err
	}
	loaded := Loaded{Packages: Packages{}, Customized: map[string]bool{}, Format: format, Imports: map[string][]Import{}, Owners: found.owners}
	for i, r := range results {
		loaded.Packages[folders[i].dir] = r.value
		loaded.Imports[folders[i].dir] = r.imports
		findings = append(findings, r.findings...)
		if r.conditions != nil {
			loaded.Conditions = r.conditions
		}
	}
	loaded.readDeclaredYAML(source, found.yaml, &findings)
	loaded.readOtherJobs(source, &findings)
	kustomizations, err := fs.Glob(os.DirFS(source.Root), path.Join(paths.Clusters, "*", paths.Kustomization))
	for _, name := range kustomizations {
		loaded.Customized[path.Base(path.Dir(name))] = true
	}
	return loaded, findings, err
}

type result struct {
	value      *tree.Node
	findings   diag.List
	conditions map[string]*Condition
	imports    []Import
}

// Files marked @if(!bowsprit) bind the schemas for editors and cue vet. Leaving them out makes
// evaluation several times cheaper, and the checks that package schema derives from them report the
// same mistakes more clearly.
const buildTag = "bowsprit"

func evaluate(source Source, f *folder, parsed *parsedFiles) (r result) {
	r.value = &tree.Node{Kind: tree.Invalid, Pos: diag.Pos{File: f.dir}}
	if f.unreadable() {
		return r
	}
	c := &converter{root: source.Root, dir: f.dir, findings: &r.findings}
	defer func() {
		if cause := recover(); cause != nil {
			r.findings.Errorf(diag.Pos{File: f.dir}, "CUE failed on this folder (%v); undo the last change to find the cause", cause)
		}
	}()
	instance := loadInstance(source, f)
	if instance.Err != nil {
		c.report(instance.Err, diag.Pos{File: f.dir})
		return r
	}
	r.imports = c.importsOf(instance)
	c.keepOwnAbove(instance.Files)
	parsed.Store(&instance.Files)
	if !c.checkDeclarations(instance.Files) {
		return r
	}
	built := cuecontext.New().BuildInstance(instance)
	if f.dir == paths.Prow {
		r.conditions = conditionsIn(built)
	}
	if value, err := c.convertPackage(built); err != nil {
		r.findings.Errorf(c.likelyRunaway(instance.Files), "%s", err)
	} else {
		r.value = value
	}
	return r
}

// loadInstance first leaves out the overlay's files for other folders, which in a large import are thousands.
func loadInstance(source Source, f *folder) *build.Instance {
	nearby := Source{Root: source.Root, Overlay: maps.Clone(source.Overlay)}
	maps.DeleteFunc(nearby.Overlay, func(name string, _ []byte) bool { return !paths.Within(f.dir, path.Dir(name)) })
	instance := cueload.Instances([]string{"."}, loadConfig(nearby, f))[0]
	mayNeedOthers := instance.Err != nil || len(instance.Imports) > 0
	if mayNeedOthers && len(nearby.Overlay) < len(source.Overlay) {
		return cueload.Instances([]string{"."}, loadConfig(source, f))[0]
	}
	return instance
}

func loadConfig(source Source, f *folder) *cueload.Config {
	abs := func(name string) string { return filepath.Join(source.Root, filepath.FromSlash(name)) }
	overlay := map[string]cueload.Source{
		// CUE refuses a tag that no file uses, and a folder whose every file is left out.
		abs(path.Join(f.dir, "bowsprit-tag.cue")): cueload.FromString("@if(" + buildTag + ")\npackage " + f.packageName + "\n"),
	}
	for name, data := range source.Overlay {
		if path.Ext(name) != ".cue" || name == paths.ModuleFile {
			continue
		}
		if data == nil {
			data = []byte("package " + f.packageName + "\n")
		}
		overlay[abs(name)] = cueload.FromBytes(data)
	}
	return &cueload.Config{ModuleRoot: source.Root, Dir: abs(f.dir), Package: f.packageName, Tags: []string{buildTag}, Overlay: overlay, ParseFile: parseWithLF}
}

// parseWithLF is needed because CUE refuses an empty line that ends in CRLF inside a multi-line string.
func parseWithLF(name string, text any, config parser.Config) (*ast.File, error) {
	if data, ok := text.([]byte); ok && bytes.IndexByte(data, '\r') >= 0 {
		text = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	return parser.ParseFile(name, text, config)
}
