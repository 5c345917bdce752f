// Package manifests builds each kustomization as Argo CD will, and decodes the result strictly.
package manifests

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// Check works in memory, on the rendered files and the user's own under clusters/.
func Check(root string, checked *fleet.Fleet, files output.Files) (diag.List, error) {
	var findings diag.List
	own, err := readOwnFiles(root, &findings)
	if err != nil {
		return nil, err
	}
	memory := filesys.MakeFsInMemory()
	for name, data := range files {
		err = errors.Join(err, memory.WriteFile(path.Join("/", output.Dir, name), data))
	}
	for name, data := range own {
		err = errors.Join(err, memory.WriteFile("/"+name, data))
	}
	if err != nil {
		return nil, err
	}
	own.checkKustomizations(checked, &findings)
	if findings.Errors() > 0 {
		return findings, nil
	}
	if checked.Delivery != nil {
		build(memory, paths.ArgoCD, origin{fallback: checked.Delivery.Pos}, &findings)
	}
	for _, cluster := range checked.Clusters {
		from := origin{fallback: cluster.Pos}
		if cluster.Customized {
			dir := path.Join(paths.Clusters, cluster.Name)
			from = origin{files: own, dir: dir, fallback: diag.Pos{File: path.Join(dir, paths.Kustomization), Line: 1}}
		}
		if cluster.Role != fleet.RoleExternal {
			build(memory, encode.ClusterDir(cluster), from, &findings)
		}
	}
	return findings, nil
}

func build(memory filesys.FileSystem, dir string, from origin, findings *diag.List) {
	defer func() {
		if cause := recover(); cause != nil {
			findings.Errorf(from.fallback, "kustomize fails on this (%v)", cause)
		}
	}()
	objects, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(memory, path.Join("/", output.Dir, dir))
	if err != nil {
		message := lastCause(err)
		findings.Errorf(from.find(quotedIn(message)...), "kustomize cannot build this: %s", message)
		return
	}
	for _, object := range objects.Resources() {
		report := findings.About(diag.Subject{Kind: object.GetKind(), Name: object.GetName()})
		data, err := object.Map()
		if err != nil {
			report.Errorf(from.find("name: "+object.GetName()), "", "%v", err)
			continue
		}
		from := from.narrowed(object.GetKind(), object.GetName())
		checkObject(data, from, report)
		if object.GetNamespace() == "" {
			if namespaced, known := openapi.IsNamespaceScoped(object.GetGvk().AsTypeMeta()); known && namespaced {
				report.Errorf(from.find("metadata:"), "metadata", "namespace is missing, which would fail the cluster's whole sync")
			}
		}
	}
}

// Kustomize wraps a cause in every step that led to it.
var steps = regexp.MustCompile(`^(accumulating \w+|accumulateDirectory|recursed accumulation of path '[^']*'|accumulation err=|trouble configuring builtin \w+ with config: ` + "`[^`]*`" + `|loader.New|["':\s]+)+`)

func lastCause(err error) string {
	message := steps.ReplaceAllString(fmt.Sprint(err), "")
	return strings.TrimSuffix(strings.NewReplacer("'/", "'", `\"`, `"`).Replace(message), `"`)
}

var names = regexp.MustCompile(`'([^' ]+)'|"([^" ]+)"|\w+\.v\d\w*\.[^/ ]+/([\w-]+)`)

// quotedIn returns the names that a message quotes, to look for in the user's files.
func quotedIn(message string) []string {
	var found []string
	for _, match := range names.FindAllStringSubmatch(message, -1) {
		found = append(found, path.Base(match[1]+match[2]+match[3]))
	}
	return found
}
