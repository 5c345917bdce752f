package gitrev

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// Git's modes for what is not a plain file.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

type entry struct{ mode, id, name string }

func (e entry) top() string { top, _, _ := strings.Cut(e.name, "/"); return top }

// Contents are a workspace as a commit has it.
type Contents struct {
	// Files has links followed. It is empty if the commit has no workspace there. A name may start with ../, and then stays in the repository.
	Files output.Files
	// Dir leads from the top of the repository to the workspace.
	Dir string
	// Missing names what the commit does not hold itself, such as a submodule.
	Missing diag.List
}

// Read takes the files from git's objects.
//
// `git archive` would be shorter, but .gitattributes can make it drop and rewrite files.
func (b *Base) Read() (Contents, error) {
	entries, err := b.list()
	if err != nil {
		return Contents{}, err
	}
	var missing diag.List
	miss := func(e entry) {
		if e.top() == paths.Jobs || e.top() == paths.Clusters || path.Ext(e.name) == ".cue" {
			missing.Errorf(diag.Pos{File: e.name}, "the commit does not hold this itself; it is a submodule, or a link to something other than a file in the repository")
		}
	}
	var asked []entry
	var request bytes.Buffer
	for _, e := range entries {
		switch {
		case e.mode == submoduleMode, e.mode == linkMode && strings.Contains(b.prefix+e.name, "\n"):
			miss(e)
			continue
		case e.mode == linkMode:
			request.WriteString(b.Commit + ":" + path.Join(b.prefix, e.name) + "\n")
		default:
			request.WriteString(e.id + "\n")
		}
		asked = append(asked, e)
	}
	answers, err := b.git(&request, "cat-file", "--batch=%(objecttype) %(objectsize)", "--follow-symlinks")
	if err != nil {
		return Contents{}, err
	}
	files := output.Files{}
	for _, e := range asked {
		header, rest, _ := bytes.Cut(answers, []byte("\n"))
		kind, sizeText, _ := strings.Cut(string(header), " ")
		size, err := strconv.Atoi(sizeText)
		if err != nil || size >= len(rest) {
			return Contents{}, fmt.Errorf("git cannot read %s at %s: %s", e.name, b.Commit, header)
		}
		answers = rest[size+1:]
		if kind == "blob" {
			files[e.name] = rest[:size]
		} else {
			miss(e)
		}
	}
	return Contents{files, b.prefix, missing}, nil
}

// list leaves out the top-level folders without CUE: a workspace may share its folder with a large project.
func (b *Base) list() ([]entry, error) {
	entries, err := b.entriesIn(".")
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e entry) bool { return e.name == name })
	}
	if err != nil || !has(paths.ModuleFile) {
		return nil, err
	}
	needed := map[string]bool{paths.Jobs: true, paths.Clusters: true, paths.Prow: true, output.Dir: true}
	for _, e := range entries {
		needed[e.top()] = needed[e.top()] || path.Ext(e.name) == ".cue"
	}
	// A workspace that renders only jobs reads other teams' YAML, which can be anywhere in the repository.
	jobsOnly := !has(path.Join(output.Dir, paths.ProwConfig))
	if jobsOnly && b.prefix != "" {
		entries, err = b.entriesIn(strings.Repeat("../", strings.Count(b.prefix, "/")))
	}
	return slices.DeleteFunc(entries, func(e entry) bool {
		isJobConfig := yamlsource.IsYAML(path.Ext(e.name)) || path.Base(e.name) == config.ProwIgnoreFileName
		isOthers := jobsOnly && isJobConfig
		return !needed[e.top()] && !isOthers
	}), err
}

// entriesIn takes a folder, and names its files, from the workspace's root.
func (b *Base) entriesIn(dir string) (entries []entry, _ error) {
	listing, err := b.git(nil, "ls-tree", "-r", "-z", b.Commit, "--", dir)
	for line := range strings.SplitSeq(string(listing), "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		if parts := strings.Fields(about); len(parts) == 3 && filepath.IsLocal(b.prefix+name) {
			entries = append(entries, entry{mode: parts[0], id: parts[2], name: name})
		}
	}
	return entries, err
}
