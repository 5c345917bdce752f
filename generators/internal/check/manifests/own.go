package manifests

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// ownFiles are the user's files in the folders under clusters/, by path from the workspace's root.
type ownFiles map[string][]byte

// readOwnFiles refuses YAML that is malformed or over the limits before kustomize expands it.
func readOwnFiles(root string, findings *diag.List) (ownFiles, error) {
	own := ownFiles{}
	err := fs.WalkDir(os.DirFS(root), paths.Clusters, func(name string, entry fs.DirEntry, err error) error {
		if name == paths.Clusters && errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || entry.IsDir() {
			return err
		}
		isHiddenLink := strings.HasPrefix(entry.Name(), ".") && entry.Type() == fs.ModeSymlink
		if isHiddenLink || path.Dir(name) == paths.Clusters {
			return nil
		}
		data, refusal := yamlsource.ReadLimited(filepath.Join(root, name))
		if refusal != nil {
			findings.Errorf(diag.Pos{File: name}, "%v", refusal)
			return nil
		}
		own[name] = data
		if isYAML(name) {
			_, problems := yamlsource.Documents(name, data)
			*findings = append(*findings, problems...)
		}
		return nil
	})
	return own, err
}

func isYAML(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }

var remote = regexp.MustCompile(`://|^git(::|@)|^github\.com[:/]|^\w+@`)

func (own ownFiles) checkKustomizations(checked *fleet.Fleet, findings *diag.List) {
	for _, name := range slices.Sorted(maps.Keys(own)) {
		folder := strings.Split(name, "/")[1]
		cluster := checked.Cluster(folder)
		top := path.Join(paths.Clusters, folder, paths.Kustomization)
		switch {
		case !isYAML(name) || strings.HasPrefix(folder, "_"):
		case cluster == nil || cluster.Role == fleet.RoleExternal:
			findings.Errorf(diag.Pos{File: path.Dir(top)}, "no cluster that we render is called %q, so this would not be delivered; start the name with _ if others share it", folder)
		case own[top] == nil:
			findings.Errorf(diag.Pos{File: path.Dir(top)}, "this would not be delivered; add a %s of kind Component that lists the files", paths.Kustomization)
		}
		if !strings.HasPrefix(strings.ToLower(path.Base(name)), "kustomization") {
			continue
		}
		documents, _ := yamlsource.Documents(name, own[name]) // reported when read
		for _, k := range documents {
			if name == top && cluster != nil && k.Get("kind").Value() != "Component" {
				findings.Errorf(cmp.Or(k.Get("kind"), k).Pos, "to be able to patch generated objects, this must have kind: Component and apiVersion: kustomize.config.k8s.io/v1alpha1")
			}
			for _, field := range []string{"namespace", "namePrefix", "nameSuffix"} {
				if name == top && k.Get(field) != nil {
					findings.Errorf(k.Get(field).Pos, "%s would change the generated objects too, which Prow finds by name; set it in a kustomization in a subfolder", field)
				}
			}
			for _, field := range []string{"resources", "components", "bases", "crds", "patches", "patchesStrategicMerge", "transformers", "generators"} {
				for _, entry := range k.Get(field).Each() {
					entry = cmp.Or(entry.Get("path"), entry)
					if entry.Is(tree.String) && !strings.Contains(entry.Text, "\n") && remote.MatchString(entry.Text) {
						findings.Errorf(entry.Pos, "a remote resource can change without review, and check works offline; copy it into this repository")
					}
				}
			}
		}
	}
}

// origin finds the line to blame. Kustomize keeps no positions, so it searches the user's files.
type origin struct {
	files    ownFiles
	dir      string
	fallback diag.Pos
}

// narrowed keeps the files that mention an object's kind and name, if any do.
func (o origin) narrowed(kind, name string) origin {
	files := maps.Clone(o.files)
	maps.DeleteFunc(files, func(file string, data []byte) bool {
		return !strings.HasPrefix(file, o.dir+"/") || !bytes.Contains(data, []byte(kind)) || !bytes.Contains(data, []byte(name))
	})
	if len(files) > 0 {
		o.files = files
	}
	return o
}

// find returns the first place that has one of the texts, trying them in order.
func (o origin) find(texts ...string) diag.Pos {
	for _, text := range texts {
		for _, name := range slices.Sorted(maps.Keys(o.files)) {
			before, _, found := bytes.Cut(o.files[name], []byte(text))
			if found && strings.HasPrefix(name, o.dir+"/") && isYAML(name) {
				return diag.Pos{File: name, Line: int32(1 + bytes.Count(before, []byte("\n"))), Column: int32(len(before) - bytes.LastIndexByte(before, '\n'))}
			}
		}
	}
	return o.fallback
}
